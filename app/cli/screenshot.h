#pragma once

#include "app/cli/commands.h"
#include "app/control/picture.h"
#include "render/headless_context.h"
#include "sim/engine/engine.h"

#include <QImage>

class QCoreApplication;

namespace nanscope {

/// The picture for --screenshot and --report, drawn without a display.
class Screenshot {
public:
    explicit Screenshot(const Options& options);
    ~Screenshot();

    QImage take(Engine& engine) const;

private:
    QSize size_;
    HeadlessContext gl_;
    std::unique_ptr<QCoreApplication> application_;
};

} // namespace nanscope
