#include "app/control/picture.h"

#include "app/control/overlay.h"
#include "render/particle_stream.h"
#include "sim/core/frame.h"
#include "sim/engine/engine.h"

#include <QBuffer>
#include <QPainter>

namespace nanscope {

void Picture::aim(const Scene& scene) {
    view.camera = Camera::facing(scene.number("view.yaw"), scene.number("view.pitch"), scene.number("view.zoom"));
}

void Picture::update(const Scene& scene, const Box& box, std::size_t particles, const Sample& sample,
                     const std::optional<Fault>& now) {
    count = particles;
    fault = now;
    view.box = box;
    view.highlights_offenders = fault && !fault->offenders.empty();
    view.coloring.by = scene.text("view.color_by") == "id" ? Coloring::By::Index : Coloring::By::Speed;
    if (!fault) {
        view.coloring.follow(sample);
        selected_id.reset();
    }
}

QImage capture_picture(Renderer& renderer, const ParticleStream& particles, const Picture& picture, QSize size) {
    const std::vector<std::uint8_t> pixels = renderer.capture(particles, picture.view, size.width(), size.height());
    QImage image = QImage(pixels.data(), size.width(), size.height(), QImage::Format_RGBX8888)
                       .mirrored()
                       .convertToFormat(QImage::Format_RGB32);
    const double scale = std::max(1.0, std::min(size.width() / 1200.0, size.height() / 750.0));
    QPainter painter(&image);
    painter.scale(scale, scale);
    paint_overlay(painter, QSizeF(size) / scale, picture);
    paint_fault_caption(painter, picture);
    return image;
}

QImage headless_picture(Engine& engine, const Picture& picture, QSize size) {
    const Buffer frame(*engine.context(), "a frame", engine.count() * sizeof(FrameParticle));
    engine.write_frame(frame);
    ParticleStream particles({.context = engine.context()}, engine.count());
    particles.load(frame);
    Renderer renderer;
    return capture_picture(renderer, particles, picture, size);
}

QByteArray png_bytes(const QImage& image) {
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        throw MachineError("the picture could not be encoded as PNG");
    return buffer.data();
}

} // namespace nanscope
