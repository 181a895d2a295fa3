#include "app/cli/screenshot.h"

#include "app/cli/qt_application.h"
#include "sim/engine/engine.h"

#include <QCoreApplication>

namespace nanscope {

Screenshot::Screenshot(const Options& options)
    : file_(options.screenshot, OutputFile::Mode::Replace),
      size_(options.width > 0 ? QSize(options.width, options.height) : QSize(1920, 1080)),
      application_(make_headless_application()) {}

Screenshot::~Screenshot() = default;

void Screenshot::save(Engine& engine) {
    Picture picture;
    picture.aim(engine.scene());
    picture.update(engine.scene(), engine.box(), engine.count(), engine.sample(), engine.fault());
    file_.write(png_bytes(headless_picture(engine, picture, size_)).toStdString());
    file_.commit();
}

} // namespace nanscope
