#pragma once

#include "app/cli/commands.h"
#include "app/control/film.h"

#include <QImage>

#include <cstdint>
#include <memory>
#include <optional>

class QCoreApplication;

namespace nanscope {

/// The pictures, recording and plots that `run` was asked for, made without a display.
class PictureOutputs {
public:
    PictureOutputs(const Options& options, const Timeline& timeline, std::int64_t last_step);
    ~PictureOutputs();

    std::int64_t steps_until_frame() const { return film_ ? film_->steps_until_frame() : INT64_MAX; }
    void follow();
    void write_plots() const;
    /// Writes the screenshot and ends the recording, both with the cause where one is known.
    void finish(const std::optional<Cause>& cause);
    QImage last_state();

private:
    const Options& options_;
    const Timeline& timeline_;
    QSize size_;
    std::unique_ptr<QCoreApplication> application_;
    std::optional<Studio> studio_;
    std::optional<Film> film_;
};

} // namespace nanscope
