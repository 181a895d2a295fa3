#include "app/window/theme.h"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QTransform>

namespace nanscope::theme {
namespace {

/// An icon painted on a grid of 24 by 24.
template <class Paint>
QIcon painted(Paint paint) {
    QPixmap pixmap(96, 96);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(4, 4);
    painter.setPen(QPen(text, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    paint(painter);
    painter.end();
    return {pixmap};
}

void paint_glyph(QPainter& painter, Glyph glyph) {
    if (glyph == Glyph::Play || glyph == Glyph::Pause || glyph == Glyph::Step || glyph == Glyph::Back)
        painter.setBrush(text);
    switch (glyph) {
    case Glyph::Open: painter.drawPolygon(QPolygonF({{3, 5}, {9, 5}, {11, 8}, {21, 8}, {21, 19}, {3, 19}})); break;
    case Glyph::Play: painter.drawPolygon(QPolygonF({{7, 5}, {19, 12}, {7, 19}})); break;
    case Glyph::Pause: painter.drawRects(QList<QRectF>{{6.5, 5, 2.5, 14}, {15, 5, 2.5, 14}}); break;
    case Glyph::Back: painter.setTransform(QTransform(-1, 0, 0, 1, 24, 0), true); [[fallthrough]];
    case Glyph::Step:
        painter.drawPolygon(QPolygonF({{5, 6}, {14, 12}, {5, 18}}));
        painter.drawRect(QRectF(18, 6, 1, 12));
        break;
    case Glyph::Reset:
        painter.drawArc(QRectF(4.5, 4.5, 15, 15), 150 * 16, -300 * 16);
        painter.drawPolyline(QPolygonF({{4.5, 3.5}, {4.8, 8.8}, {10, 8.5}}));
        break;
    case Glyph::Camera:
        painter.drawPolygon(QPolygonF({{3, 8}, {7.5, 8}, {9, 5}, {15, 5}, {16.5, 8}, {21, 8}, {21, 19}, {3, 19}}));
        painter.drawEllipse(QPointF(12, 13), 3, 3);
        break;
    }
}

void paint_logo(QPainter& painter) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(base);
    painter.drawRoundedRect(QRectF(0, 0, 24, 24), 5, 5);
    painter.setBrush(accent);
    for (const QPointF& centre : {QPointF(5, 19), QPointF(11, 20), QPointF(4.5, 12.5)})
        painter.drawEllipse(centre, 2.5, 2.5);
    painter.setBrush(danger);
    painter.drawEllipse(QPointF(15, 9), 3.4, 3.4);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(Qt::white, 1.3));
    painter.drawEllipse(QPointF(15, 9), 6, 6);
}

} // namespace

void apply() {
    QApplication::setStyle("Fusion");
    QPalette palette(QColor(46, 52, 65), window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, faint_text.darker(140));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::PlaceholderText, faint_text);
    palette.setColor(QPalette::Highlight, accent.darker(135));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    QApplication::setPalette(palette);
    QApplication::setWindowIcon(painted(paint_logo));
}

QIcon icon(Glyph glyph) {
    return painted([glyph](QPainter& painter) { paint_glyph(painter, glyph); });
}

} // namespace nanscope::theme
