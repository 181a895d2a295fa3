#pragma once

#include <QImage>

namespace nanscope::test {

inline bool is_offender_red(QRgb pixel) {
    return qRed(pixel) > 130 && qRed(pixel) > 2 * qGreen(pixel) && qRed(pixel) > 2 * qBlue(pixel);
}

/// A colour of the map, as opposed to the greys of the background, the box and a dimmed crowd.
inline bool is_map_colored(QRgb pixel) {
    const QColor color(pixel);
    return color.value() > 130 && color.saturation() > 130 && !is_offender_red(pixel) && color.hue() > 65 &&
           color.hue() < 260;
}

inline int count_pixels(const QImage& image, bool (*matches)(QRgb)) {
    int count = 0;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            count += matches(image.pixel(x, y)) ? 1 : 0;
    return count;
}

} // namespace nanscope::test
