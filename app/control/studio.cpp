#include "app/control/studio.h"

#include <QImage>

namespace nanscope {

Studio::Studio(const Timeline& timeline)
    : timeline_(timeline),
      frame_(*timeline.engine().context(), "a frame", timeline.engine().count() * sizeof(FrameParticle)),
      particles_({.context = timeline.engine().context()}, timeline.engine().count()) {
    picture.aim(timeline.engine().scene(), timeline.engine().box());
}

void Studio::look() {
    Engine& engine = timeline_.engine();
    picture.update(timeline_.setup(), engine.ramped_scene(), engine.sample(), engine.fault(),
                   engine.write_frame(frame_));
    particles_.load(frame_);
}

QImage Studio::draw(QSize size) {
    return capture_picture(renderer_, particles_, picture, size);
}

} // namespace nanscope
