#pragma once

#include "app/control/figure.h"
#include "render/headless_context.h"
#include "render/particle_stream.h"
#include "render/renderer.h"
#include "sim/engine/timeline.h"

#include <QImage>

#include <optional>

namespace nanscope {

/// Draws a run with no display, on the thread that made it. A QGuiApplication must exist, for its fonts.
class Studio {
public:
    explicit Studio(const Timeline& timeline);
    /// Brings the picture up to the run's current step.
    void look();
    QImage draw(QSize size);

    Picture picture;

private:
    const Timeline& timeline_;
    HeadlessContext gl_;
    Renderer renderer_;
    Buffer frame_;
    std::optional<ParticleStream> particles_;
};

} // namespace nanscope
