#pragma once

#include <QImage>
#include <QPainter>
#include <QWidget>

#include <functional>
#include <memory>

namespace nanscope {

/// Where OpenGL's pictures reach a window. It fills its parent, and lets the mouse through.
class Screen {
public:
    struct Artist {
        /// Draws into this framebuffer.
        std::function<void(unsigned framebuffer)> draw;
        /// Or else returns the picture.
        std::function<QImage()> render;
        std::function<void(QPainter&)> paint_over;
    };

    /// Where OpenGL runs on the CPU, Qt's compositing of the window would take several times as long as the drawing.
    /// So there the pictures are read back and painted, unless a test asks for the other way.
    static std::unique_ptr<Screen> make(QWidget& parent, Artist artist);
    static inline bool always_composites = false;

    virtual ~Screen() = default;
    virtual void redraw() = 0;
    virtual void make_current() = 0;
    virtual void done_current() = 0;
};

} // namespace nanscope
