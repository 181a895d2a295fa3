#pragma once

#include "app/control/picture.h"
#include "app/control/snapshot.h"

#include <QOpenGLWidget>
#include <QVariantAnimation>

namespace nanscope {

struct Comparison;

/// Shows the particles, and moves the camera with mouse and wheel.
class Viewport : public QOpenGLWidget {
    Q_OBJECT

public:
    explicit Viewport(QWidget* parent = nullptr);
    ~Viewport() override;

    void show_snapshot(const Snapshot& snapshot);
    /// Shows where the first variant ended, coloured by the distance to the second, until the next snapshot.
    void show_divergence(const Comparison& comparison);
    /// Selects an offender and takes the camera to it.
    void fly_to(std::int64_t id);
    void reset_camera();

    const Picture& picture() const { return picture_; }
    /// The view as it is now, at twice its size on the screen.
    QImage screenshot();

    /// How many new states of the run have been drawn.
    std::int64_t frames_drawn() const { return frames_drawn_; }
    /// Bytes of particle data that have passed through the host for this run.
    std::uint64_t host_traffic() const;

signals:
    void offender_clicked(std::int64_t id);
    /// An index beyond the count stands for empty space.
    void particle_clicked(std::size_t index);
    void failed(const QString& message);

protected:
    void paintGL() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    double aspect() const { return static_cast<double>(width()) / height(); }
    void load_pending_frame();
    void fly(const Camera& destination);

    std::unique_ptr<Renderer> renderer_;
    std::unique_ptr<ParticleStream> particles_;
    std::shared_ptr<const RunInfo> run_;
    std::shared_ptr<const Buffer> pending_frame_;
    Picture picture_;
    bool playing_ = false;
    bool broken_ = false;
    std::int64_t frames_drawn_ = 0;

    QVariantAnimation flight_;
    Camera flight_start_;
    Camera flight_end_;
    QPointF last_mouse_;
    bool dragging_ = false;
};

} // namespace nanscope
