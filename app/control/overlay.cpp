#include "app/control/overlay.h"

#include "sim/core/text.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace nanscope {
namespace {

const QColor text_color(214, 221, 232);

QColor color_of(const glm::vec3& color) {
    return QColor::fromRgbF(color.x, color.y, color.z);
}

void set_text_size(QPainter& painter, int pixels) {
    QFont font = painter.font();
    font.setPixelSize(pixels);
    painter.setFont(font);
}

void paint_legend(QPainter& painter, QSizeF size, const Picture& picture) {
    const QRectF bar(22, size.height() - 40, std::min(170.0, size.width() - 44), 9);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(12, 15, 21, 170));
    painter.drawRoundedRect(bar.adjusted(-10, -24, 10, 22), 6, 6);

    QLinearGradient gradient(bar.topLeft(), bar.topRight());
    for (std::size_t stop = 0; stop < color_stops.size(); ++stop)
        gradient.setColorAt(static_cast<double>(stop) / (color_stops.size() - 1), color_of(color_stops[stop]));
    painter.setBrush(gradient);
    painter.drawRoundedRect(bar, 2, 2);

    const Coloring& coloring = picture.view.coloring;
    const auto figure = [](double value) { return QString::number(value, 'g', 3); };
    const QStringList words =
        coloring.by == Coloring::By::Index ? QStringList{"Id", "lowest", "", "highest"}
        : coloring.by == Coloring::By::Speed
            ? QStringList{"Speed", "0", figure(coloring.speed_range() / 2), "≥ " + figure(coloring.speed_range())}
            : QStringList{"Distance between the runs",
                          "≤ " + figure(coloring.top_distance / std::pow(10, Coloring::decades)), "",
                          figure(coloring.top_distance)};
    const QRectF below = bar.adjusted(0, 12, 0, 20);
    painter.setPen(text_color);
    painter.drawText(bar.adjusted(0, -20, 0, -12), Qt::AlignLeft, words[0]);
    painter.drawText(below, Qt::AlignLeft, words[1]);
    painter.drawText(below, Qt::AlignHCenter, words[2]);
    painter.drawText(below, Qt::AlignRight, words[3]);
}

void paint_trail(QPainter& painter, QSizeF size, const Picture& picture) {
    std::optional<Marker> last;
    for (std::size_t i = 0; i < picture.trail.size(); ++i) {
        const TrailPoint& point = picture.trail[i];
        const Marker marker = marker_of({.shown_at = point.position, .radius = point.radius}, picture.view, size);
        // A jump across a periodic face is no part of the path.
        const Vec3 stride = point.position - picture.trail[i - (i > 0)].position;
        if (last && !last->pinned && !marker.pinned && picture.view.box.nearest_image(stride) == stride) {
            painter.setPen(QPen(QColor(255, 214, 64, static_cast<int>(60 + 195 * i / picture.trail.size())), 2));
            painter.drawLine(last->centre, marker.centre);
        }
        last = marker;
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(QColor(255, 214, 64), 2));
    if (last && !last->pinned)
        painter.drawEllipse(last->centre, last->radius - 2, last->radius - 2);
}

void paint_markers(QPainter& painter, QSizeF size, const Picture& picture, const Fault& fault) {
    constexpr std::size_t most_labels = 12;
    QRegion labelled;
    painter.setBrush(Qt::NoBrush);
    for (const Offender& offender : fault.offenders) {
        const Marker marker = marker_of(offender, picture.view, size);
        const bool selected = picture.selected_id == offender.id;
        // A ring around a few of thousands would suggest that those matter most.
        if (!selected && fault.count > std::ssize(fault.offenders))
            continue;
        painter.setPen(QPen(selected ? QColor(255, 214, 64) : Qt::white, selected ? 3 : 1.6,
                            marker.pinned ? Qt::DotLine : Qt::SolidLine));
        painter.drawEllipse(marker.centre, marker.radius, marker.radius);
        if (!selected && fault.offenders.size() > most_labels)
            continue;

        const QString id = QString::number(offender.id);
        QRectF label(marker.centre + QPointF(marker.radius + 4, -8),
                     QSizeF(painter.fontMetrics().horizontalAdvance(id) + 8, 16));
        if (label.right() > size.width())
            label.moveRight(marker.centre.x() - marker.radius - 4);
        while (labelled.intersects(label.toRect()))
            label.translate(0, 17);
        labelled += label.toRect();
        painter.fillRect(label, QColor(12, 15, 21, 200));
        painter.drawText(label, Qt::AlignCenter, id);
    }
}

} // namespace

Marker marker_of(const Offender& offender, const View& view, QSizeF size) {
    const Projected seen =
        view.camera.project(in_view_units(offender.shown_at, view.box), view.box, size.width() / size.height());
    const double outside = std::max(std::abs(seen.place.x), std::abs(seen.place.y));
    const bool pinned = !(outside <= 1 && seen.depth > 0);
    const glm::dvec2 place = !pinned                  ? seen.place
                             : std::isnormal(outside) ? seen.place * (0.94 / outside)
                                                      : glm::dvec2(0, -0.94);
    const double pixels = offender.radius / view.box.longest_edge() / seen.depth / std::tan(Camera::field_of_view / 2) *
                          size.height() / 2;
    return {.centre = {(1 + place.x) / 2 * size.width(), (1 - place.y) / 2 * size.height()},
            .radius = (pinned ? 4 : std::fmin(std::fmax(pixels, 4), size.height())) + 6,
            .pinned = pinned};
}

void paint_overlay(QPainter& painter, QSizeF size, const Picture& picture) {
    painter.setRenderHint(QPainter::Antialiasing);
    set_text_size(painter, 12);
    paint_trail(painter, size, picture);
    if (picture.fault && picture.view.highlights_offenders)
        paint_markers(painter, size, picture, *picture.fault);
    else if (picture.count > 0 && size.height() > 150)
        paint_legend(painter, size, picture);
}

void paint_fault_caption(QPainter& painter, const Picture& picture) {
    if (!picture.fault)
        return;
    set_text_size(painter, 15);
    painter.setPen(Qt::white);
    painter.drawText(QPointF(16, 28), QString::fromStdString("Step " + with_commas(picture.fault->step) + ": " +
                                                             what_happened(*picture.fault)));
}

} // namespace nanscope
