#include "app/control/figure.h"

#include "app/control/annotations.h"
#include "app/control/overlay.h"
#include "app/control/qt_text.h"
#include "render/renderer.h"
#include "sim/core/files.h"
#include "sim/core/saved_run.h"
#include "sim/io/scene_file.h"
#include "sim/io/scene_writer.h"
#include "sim/models/models.h"

#include <QBuffer>
#include <QPainter>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace nanscope {

namespace {

constexpr const char* scene_chunk = "Scene";
/// Then the kernel that the scene names is no file.
constexpr const char* built_in_chunk = "Built-in scene";

} // namespace

QImage capture_particles(Renderer& renderer, const ParticleStream& particles, const View& view, QSize size,
                         bool smooth) {
    const std::vector<std::uint8_t> pixels = renderer.capture(particles, view, size.width(), size.height(), smooth);
    const bool clear = view.background == Background::Transparent;
    return QImage(pixels.data(), size.width(), size.height(),
                  clear ? QImage::Format_RGBA8888_Premultiplied : QImage::Format_RGBX8888)
        .mirrored()
        .convertToFormat(clear ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
}

QImage capture_picture(Renderer& renderer, const ParticleStream& particles, const Picture& picture, QSize size) {
    QImage image = capture_particles(renderer, particles, picture.view, size, true);
    // Text keeps its share of the picture, so that it can be read on a slide.
    const double scale = std::max(1.0, std::min(size.width() / 1000.0, size.height() / 600.0));
    QPainter painter(&image);
    painter.scale(scale, scale);
    paint_story(painter, QSizeF(size) / scale, picture);
    paint_overlay(painter, QSizeF(size) / scale, picture);
    return image;
}

QByteArray png_bytes(const QImage& image) {
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        throw MachineError("the picture could not be encoded as PNG");
    return buffer.data();
}

void write_figure(const std::string& path, QImage image, const Scene& scene) {
    image.setText("Software", qt("Nanscope " + std::string(program_version())));
    image.setText(scene_chunk,
                  qt(scene_toml(scene, scene.built_in ? "" : std::filesystem::path(path).parent_path().string())));
    if (scene.built_in)
        image.setText(built_in_chunk, qt(scene.name));
    write_file(path, png_bytes(image).toStdString());
}

Scene scene_in_figure(const std::string& path) {
    const QImage image = QImage::fromData(QByteArray::fromStdString(read_file(path)), "PNG");
    if (image.text(scene_chunk).isEmpty())
        throw InputError(image.isNull() ? "this is not a whole PNG picture"
                                        : "this picture carries no scene; only those that Nanscope has saved do",
                         {path});
    Scene scene = parse_scene(scene_schema(), image.text(scene_chunk).toStdString(), path);
    scene.built_in = !image.text(built_in_chunk).isEmpty();
    scene.folder = scene.built_in ? "" : std::filesystem::path(path).parent_path().string();
    return scene;
}

} // namespace nanscope
