#include "app/window/screen.h"

#include "render/renderer.h"
#include "sim/core/errors.h"
#include "sim/core/tune.h"

#include <QImage>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLWidget>
#include <QPaintEvent>
#include <QPainter>
#include <QVBoxLayout>

#include <memory>

namespace nanscope {

namespace {

void fill_parent(QWidget& widget) {
    widget.setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* layout = new QVBoxLayout(widget.parentWidget());
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(&widget);
    widget.lower();
}

class CompositedScreen : public Screen, public QOpenGLWidget {
public:
    CompositedScreen(QWidget& parent, Artist artist) : QOpenGLWidget(&parent), artist_(std::move(artist)) {
        fill_parent(*this);
        connect(this, &QOpenGLWidget::aboutToCompose, [] { lap("g4 widgets"); });
        connect(this, &QOpenGLWidget::frameSwapped, [] { lap("g5 compose"); });
    }
    void redraw() override { update(); }
    void make_current() override { makeCurrent(); }
    void done_current() override { doneCurrent(); }

protected:
    void paintGL() override {
        artist_.draw(defaultFramebufferObject());
        lap("g2 draw");
        {
            QPainter painter(this);
            artist_.paint_over(painter);
        }
        lap("g3 overlay");
    }

private:
    Artist artist_;
};

class PaintedScreen : public Screen, public QWidget {
public:
    explicit PaintedScreen(Artist artist) : artist_(std::move(artist)) {
        surface_.create();
        context_.setShareContext(QOpenGLContext::globalShareContext());
        if (!context_.create())
            throw MachineError("OpenGL cannot make another context");
        setAttribute(Qt::WA_OpaquePaintEvent);
    }
    void redraw() override {
        picture_ = {};
        update();
    }
    void make_current() override { context_.makeCurrent(&surface_); }
    void done_current() override { context_.doneCurrent(); }

protected:
    void paintEvent(QPaintEvent*) override {
        if (picture_.size() != size() * devicePixelRatio()) {
            make_current();
            picture_ = artist_.render();
            done_current();
        }
        QPainter painter(this);
        painter.drawImage(rect(), picture_);
        artist_.paint_over(painter);
    }

private:
    Artist artist_;
    QOffscreenSurface surface_;
    QOpenGLContext context_;
    QImage picture_;
};

} // namespace

std::unique_ptr<Screen> Screen::make(QWidget& parent, Artist artist) {
    auto painted = std::make_unique<PaintedScreen>(artist);
    painted->make_current();
    const bool is_software = Renderer::is_software();
    painted->done_current();
    if (!is_software || always_composites)
        return std::make_unique<CompositedScreen>(parent, std::move(artist));
    painted->setParent(&parent);
    fill_parent(*painted);
    return painted;
}

} // namespace nanscope
