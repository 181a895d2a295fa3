#include "app/export/annotations.h"

#include "app/export/qt_text.h"
#include "sim/base/text.h"

#include <QLinearGradient>
#include <QPainter>
#include <QPainterPath>
#include <QPolygonF>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

QColor qt_color(const glm::vec3& color) {
    return QColor::fromRgbF(color.x, color.y, color.z);
}

void paint_species(QPainter& painter, QSizeF size, const Coloring& coloring, const Ink& ink) {
    constexpr std::size_t most = 7;
    const std::size_t shown = std::min(coloring.species.size(), most);
    QStringList names;
    double width = 12;
    for (std::size_t i = 0; i < shown; ++i) {
        names << painter.fontMetrics().elidedText(qt(coloring.species[i]), Qt::ElideRight, 70) +
                     (i + 1 == most && coloring.species.size() > most ? " …" : "");
        width += painter.fontMetrics().horizontalAdvance(names.back()) + 26;
    }
    const QRectF area(12, size.height() - 38, width, 26);
    paint_plate(painter, area, ink);
    double x = area.left() + 16;
    for (std::size_t i = 0; const QString& name : names) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(qt_color(coloring.stops[i++]));
        painter.drawEllipse(QPointF(x, area.center().y()), 6, 6);
        painter.setPen(ink.text);
        painter.drawText(QRectF(x + 10, area.top(), 200, area.height()), Qt::AlignVCenter, name);
        x += painter.fontMetrics().horizontalAdvance(name) + 26;
    }
}

void paint_color_bar(QPainter& painter, QSizeF size, const Coloring& coloring, const Ink& ink) {
    const QRectF bar(22, size.height() - 42, std::clamp(size.width() - 130, 60.0, 200.0), 9);
    paint_plate(painter, bar.adjusted(-10, -24, 10, 21), ink);
    QLinearGradient gradient(bar.topLeft(), bar.topRight());
    for (std::size_t stop = 0; stop < coloring.stops.size(); ++stop)
        gradient.setColorAt(static_cast<double>(stop) / static_cast<double>(coloring.stops.size() - 1),
                            qt_color(coloring.stops[stop]));
    painter.setPen(Qt::NoPen);
    painter.setBrush(gradient);
    painter.drawRoundedRect(bar, 2, 2);
    painter.setPen(ink.text);
    painter.drawText(
        bar.adjusted(0, -20, 0, -12), Qt::AlignLeft,
        painter.fontMetrics().elidedText(qt(coloring.title), Qt::ElideRight, static_cast<int>(bar.width())));
    Numbers ticks =
        round_ticks({std::min(coloring.lowest, coloring.highest), std::max(coloring.lowest, coloring.highest)}, 4,
                    coloring.logarithmic ? Chart::Scale::Count : Chart::Scale::Linear);
    if (ticks.size() < 2)
        ticks = {coloring.lowest, coloring.highest};
    QRectF last;
    for (const double tick : ticks) {
        const double x = bar.left() + bar.width() * (tick - coloring.lowest) / (coloring.highest - coloring.lowest);
        const QString figure =
            QString::number(coloring.logarithmic ? std::pow(10, tick) : tick, 'g', coloring.logarithmic ? 2 : 6);
        QRectF place(0, bar.bottom() + 3, painter.fontMetrics().horizontalAdvance(figure) + 6, 16);
        place.moveLeft(std::max(bar.left() - 8, std::min(x - place.width() / 2, bar.right() + 8 - place.width())));
        if (!std::isfinite(x) || place.intersects(last))
            continue;
        painter.drawLine(QPointF(x, bar.bottom()), QPointF(x, bar.bottom() + 3));
        painter.drawText(last = place, Qt::AlignCenter, figure);
    }
}

void paint_axes(QPainter& painter, QPointF origin, const View& view, const Ink& ink) {
    // They turn with the camera, so an outline hides less of the particles than a plate would.
    const QPen stroke(ink.text, 1.4, Qt::SolidLine, Qt::RoundCap),
        outline(ink.plate, 5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    QPainterPath lines, letters;
    for (int axis = 0; axis < view.box.dimensions(); ++axis) {
        const Vec3 seen = view.camera.rotation()[axis];
        const QPointF way(seen.x, -seen.y);
        const double length = std::hypot(seen.x, seen.y);
        if (length < 0.15)
            continue;
        lines.moveTo(origin);
        lines.lineTo(origin + 22 * way);
        letters.addText(origin + (22 + 8 / length) * way + QPointF(-3.5, 3.5), painter.font(), QChar("xyz"[axis]));
    }
    painter.strokePath(lines, outline);
    painter.strokePath(letters, outline);
    painter.strokePath(lines, stroke);
    painter.fillPath(letters, ink.text);
}

void paint_scale_bar(QPainter& painter, QPointF end, QSizeF size, const View& view, const Ink& ink) {
    const double aspect = size.width() / size.height();
    const double per_pixel = 2 * view.camera.half_height_at(view.camera.distance(view.box, aspect), view.box, aspect) *
                             view.box.longest_edge() / size.height();
    const double length = round_below(110 * per_pixel);
    const QPointF start = end - QPointF(length / per_pixel, 0), tick(0, 4);
    paint_plate(painter, QRectF(start, end).adjusted(-8, -22, 8, 7), ink);
    painter.setPen(QPen(ink.text, 1.4));
    painter.drawPolyline(QPolygonF({start - tick, start, end, end - tick}));
    painter.drawText(QRectF(start, end).adjusted(-20, -20, 20, -3), Qt::AlignCenter, QString::number(length));
}

} // namespace

Ink Ink::on(Background background) {
    // Particles that shine through a plate make its text hard to read, so it is nearly opaque.
    return background == Background::Dark
               ? Ink{QColor(214, 221, 232), QColor(12, 15, 21, 240), QColor(255, 214, 64)}
               : Ink{QColor(29, 35, 48), QColor(255, 255, 255, 240), QColor(176, 112, 0), true};
}

void set_text_size(QPainter& painter, int pixels, bool bold) {
    QFont font = painter.font();
    font.setPixelSize(pixels);
    font.setBold(bold);
    painter.setFont(font);
}

void paint_plate(QPainter& painter, const QRectF& area, const Ink& ink) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink.plate);
    painter.drawRoundedRect(area, 6, 6);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(ink.text);
}

void paint_legend(QPainter& painter, QSizeF size, const Picture& picture) {
    const View& view = picture.view;
    set_text_size(painter, 12);
    if (picture.legend && picture.count > 0 && !view.highlights_offenders)
        (view.coloring.species.empty() ? paint_color_bar : paint_species)(painter, size, view.coloring,
                                                                          Ink::on(view.background));
}

void paint_annotations(QPainter& painter, QSizeF size, const Picture& picture) {
    const View& view = picture.view;
    const Ink ink = Ink::on(view.background);
    if (size.height() < 150)
        return;
    set_text_size(painter, 12);
    if (picture.step_label) {
        QString label =
            qt(picture.label(picture.sample.step).text() +
               (picture.label(picture.sample.step).has_time ? fmt::format("   t = {:.5g}", picture.sample.time) : ""));
        label[0] = label[0].toUpper();
        const QRectF area(12, 10, painter.fontMetrics().horizontalAdvance(label) + 20, 24);
        paint_plate(painter, area, ink);
        painter.drawText(area, Qt::AlignCenter, label);
    }
    paint_legend(painter, size, picture);
    if (picture.axes)
        paint_axes(painter, {size.width() - 46, size.height() - 42}, view, ink);
    if (picture.scale_bar && size.width() > 440)
        paint_scale_bar(painter, {size.width() - (picture.axes ? 100 : 22), size.height() - 19}, size, view, ink);
}

} // namespace nanscope
