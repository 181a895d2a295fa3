#pragma once

#include "render/renderer.h"
#include "sim/core/fault.h"
#include "sim/core/scene.h"
#include "sim/core/trail.h"

#include <QImage>

namespace nanscope {

class Engine;

/// Everything in a picture but the particles themselves.
struct Picture {
    View view;
    std::size_t count = 0;
    std::optional<Fault> fault;
    std::optional<std::int64_t> selected_id;
    Trail trail; ///< of the inspected particle

    /// Points the camera as the scene's [view] says.
    void aim(const Scene& scene);
    /// Takes up a new state of the run. At a fault the colours keep their range.
    void update(const Scene& scene, const Box& box, std::size_t particles, const Sample& sample,
                const std::optional<Fault>& now);
};

/// The particles with their legend and markers, drawn with the current OpenGL context.
QImage capture_picture(Renderer& renderer, const ParticleStream& particles, const Picture& picture, QSize size);

/// A run's current state, drawn with a current HeadlessContext. A QGuiApplication must exist, for its fonts.
QImage headless_picture(Engine& engine, const Picture& picture, QSize size);

QByteArray png_bytes(const QImage& image);

} // namespace nanscope
