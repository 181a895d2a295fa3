#pragma once

#include "app/control/picture.h"

class QPainter;

namespace nanscope {

/// The ring around an offender. One that is out of sight is pinned to the nearest edge.
struct Marker {
    QPointF centre;
    double radius = 0;
    bool pinned = false;
};

Marker marker_of(const Offender& offender, const View& view, QSizeF size);

/// Paints the colour legend, or after a fault the offenders' rings, over a drawn picture.
void paint_overlay(QPainter& painter, QSizeF size, const Picture& picture);

/// Says what the fault is, for pictures that are seen without the window's banner.
void paint_fault_caption(QPainter& painter, const Picture& picture);

} // namespace nanscope
