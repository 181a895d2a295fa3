#include "app/window/viewport.h"

#include "app/control/overlay.h"
#include "render/particle_stream.h"
#include "render/picking.h"
#include "sim/core/frame.h"
#include "sim/diagnose/compare.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <utility>

namespace nanscope {

Viewport::Viewport(QWidget* parent) : QOpenGLWidget(parent) {
    setMinimumSize(240, 160);
    setFocusPolicy(Qt::ClickFocus);

    flight_.setDuration(450);
    flight_.setStartValue(0.0);
    flight_.setEndValue(1.0);
    flight_.setEasingCurve(QEasingCurve::InOutCubic);
    connect(&flight_, &QVariantAnimation::valueChanged, this, [this](const QVariant& fraction) {
        picture_.view.camera = flight_start_.towards(flight_end_, fraction.toDouble());
        update();
    });
    connect(&flight_, &QVariantAnimation::finished, this, qOverload<>(&QWidget::update));
}

Viewport::~Viewport() {
    makeCurrent();
    particles_.reset();
    renderer_.reset();
    doneCurrent();
}

void Viewport::show_snapshot(const Snapshot& snapshot) {
    const RunInfo& run = *snapshot.run;
    const bool new_scene = !run_ || run_->opening != run.opening;
    const bool new_start = new_scene || run_->start != run.start;
    run_ = snapshot.run;
    if (new_scene || (new_start && picture_.selected_id))
        reset_camera();
    if (picture_.view.coloring.by == Coloring::By::Divergence)
        picture_.view.coloring = {};
    if (new_start) {
        picture_.view.coloring = {};
        picture_.selected_id.reset();
        broken_ = false;
    }
    picture_.update(run.scene, run.box, run.count, snapshot.sample, snapshot.fault);
    picture_.trail = snapshot.inspection ? snapshot.inspection->trail : Trail();
    pending_frame_ = snapshot.frame;
    playing_ = snapshot.playing;
    update();
}

void Viewport::show_divergence(const Comparison& comparison) {
    if (comparison.separations.size() != run_->count || run_->count == 0)
        return;
    const double top = std::ranges::max(comparison.separations);
    std::vector<FrameParticle> frame;
    for (std::uint32_t i = 0; i < run_->count; ++i) {
        const glm::vec3 at = in_view_units(comparison.end.positions[i], run_->box);
        const double height = std::fmax(0, Coloring::decades + std::log10(comparison.separations[i] / top));
        frame.push_back({at.x, at.y, at.z, static_cast<float>(comparison.end.radii[i] / run_->box.longest_edge()),
                         static_cast<float>(height), i});
    }
    auto buffer = std::make_shared<Buffer>(*run_->device.context, "a frame", frame.size() * sizeof(FrameParticle));
    Queue(run_->device.context).write(*buffer, frame);
    pending_frame_ = std::move(buffer);
    picture_ = {.view = {run_->box, picture_.view.camera, {Coloring::By::Divergence, Coloring::decades, top}},
                .count = run_->count};
    update();
}

void Viewport::reset_camera() {
    flight_.stop();
    picture_.aim(run_->scene);
    update();
}

void Viewport::fly(const Camera& destination) {
    flight_.stop();
    flight_start_ = picture_.view.camera;
    flight_end_ = destination;
    flight_.start();
}

void Viewport::fly_to(std::int64_t id) {
    if (!picture_.fault)
        return;
    const View& view = picture_.view;
    for (const Offender& offender : picture_.fault->offenders)
        if (offender.id == id) {
            picture_.selected_id = id;
            fly(view.camera.close_to(in_view_units(offender.shown_at, view.box),
                                     offender.radius / view.box.longest_edge(), view.box, aspect()));
        }
}

void Viewport::load_pending_frame() {
    if (!renderer_)
        renderer_ = std::make_unique<Renderer>();
    if (!pending_frame_)
        return;
    if (!particles_ || !particles_->suits(run_->device, run_->count)) {
        particles_.reset();
        particles_ = std::make_unique<ParticleStream>(run_->device, run_->count);
    }
    particles_->load(*pending_frame_);
    pending_frame_.reset();
    ++frames_drawn_;
}

void Viewport::paintGL() {
    if (!run_ || broken_)
        return;
    try {
        load_pending_frame();
        const QSize pixels = size() * devicePixelRatio();
        const bool still = !playing_ && !dragging_ && flight_.state() != QAbstractAnimation::Running;
        renderer_->draw(*particles_, picture_.view, defaultFramebufferObject(), pixels.width(), pixels.height(), still);
    } catch (const std::exception& error) {
        broken_ = true;
        emit failed(QString::fromStdString(describe(error)));
        return;
    }
    // Painted in software, as Qt's OpenGL painter draws jagged curves without multisampling.
    const QRect area =
        picture_.view.highlights_offenders || !picture_.trail.empty() ? rect() : QRect(0, height() - 80, 220, 80);
    QImage overlay(area.size() * devicePixelRatio(), QImage::Format_ARGB32_Premultiplied);
    overlay.setDevicePixelRatio(devicePixelRatio());
    overlay.fill(Qt::transparent);
    {
        QPainter painter(&overlay);
        painter.translate(-area.topLeft());
        paint_overlay(painter, size(), picture_);
    }
    QPainter(this).drawImage(area.topLeft(), overlay);
}

QImage Viewport::screenshot() {
    makeCurrent();
    load_pending_frame();
    QImage image = capture_picture(*renderer_, *particles_, picture_, size() * 2);
    doneCurrent();
    return image;
}

std::uint64_t Viewport::host_traffic() const {
    return particles_ ? particles_->host_traffic() : 0;
}

void Viewport::mousePressEvent(QMouseEvent* event) {
    last_mouse_ = event->position();
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - last_mouse_;
    if (!dragging_ && moved.manhattanLength() < 4)
        return;
    dragging_ = true;
    last_mouse_ = event->position();
    flight_.stop();
    Camera& camera = picture_.view.camera;
    if (event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier))
        camera.orbit(-0.35 * moved.x(), 0.35 * moved.y());
    else
        camera.pan(moved.x() / height(), -moved.y() / height(), picture_.view.box, aspect());
    update();
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
    update();
    if (std::exchange(dragging_, false) || event->button() != Qt::LeftButton || !particles_)
        return;
    std::optional<std::int64_t> nearest;
    double least = HUGE_VAL;
    for (const Offender& offender : picture_.fault ? picture_.fault->offenders : std::vector<Offender>()) {
        const Marker marker = marker_of(offender, picture_.view, size());
        const double distance = QLineF(marker.centre, event->position()).length();
        if (distance < std::min(least, marker.radius + 2)) {
            least = distance;
            nearest = offender.id;
        }
    }
    if (nearest) {
        emit offender_clicked(*nearest);
        return;
    }
    makeCurrent();
    const glm::vec2 point(2 * event->position().x() / width() - 1, 1 - 2 * event->position().y() / height());
    const std::optional<std::size_t> index =
        pick(*particles_, picture_.view, point, aspect(), 6.0F / static_cast<float>(height()));
    doneCurrent();
    emit particle_clicked(index.value_or(SIZE_MAX));
}

void Viewport::wheelEvent(QWheelEvent* event) {
    flight_.stop();
    picture_.view.camera.magnify(std::pow(1.15, event->angleDelta().y() / 120.0));
    update();
}

} // namespace nanscope
