#pragma once

#include "app/cli/commands.h"
#include "app/control/picture.h"
#include "render/headless_context.h"
#include "sim/io/files.h"

class QCoreApplication;

namespace nanscope {

/// The picture that --screenshot asks for, drawn without a display.
class Screenshot {
public:
    explicit Screenshot(const Options& options);
    ~Screenshot();

    void save(Engine& engine);

private:
    OutputFile file_;
    QSize size_;
    HeadlessContext gl_;
    std::unique_ptr<QCoreApplication> application_;
};

} // namespace nanscope
