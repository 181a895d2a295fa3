#include "app/cli/screenshot.h"

#include "app/cli/qt_application.h"
#include "sim/engine/engine.h"

#include <QCoreApplication>

namespace nanscope {

Screenshot::Screenshot(const Options& options)
    : size_(options.width > 0 ? QSize(options.width, options.height) : QSize(1920, 1080)),
      application_(make_headless_application()) {}

Screenshot::~Screenshot() = default;

QImage Screenshot::take(Engine& engine) const {
    Picture picture;
    picture.aim(engine.scene());
    picture.update(engine.scene(), engine.box(), engine.count(), engine.sample(), engine.fault());
    return headless_picture(engine, picture, size_);
}

} // namespace nanscope
