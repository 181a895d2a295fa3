#pragma once

#include "render/camera.h"

#include <QColor>
#include <QIcon>

namespace nanscope::theme {

inline constexpr QColor window(30, 34, 43);
inline constexpr QColor base(20, 23, 30);
inline constexpr QColor line(58, 65, 80);
inline constexpr QColor text(220, 226, 236);
inline constexpr QColor faint_text(146, 156, 174);
inline constexpr QColor accent(74, 168, 240);
inline constexpr QColor warning(245, 190, 80);
inline constexpr QColor danger(255, 92, 102);
inline constexpr QColor calm(112, 214, 170);

/// Sets the application's style, palette and icon.
void apply();

enum class Glyph { Open, Play, Pause, Back, Step, Reset, Camera };
QIcon icon(Glyph glyph);

} // namespace nanscope::theme
