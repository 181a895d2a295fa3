#pragma once

namespace nanscope {

/// An OpenGL 3.3 context that needs no display, through EGL's device platform. It is current while it lives.
class HeadlessContext {
public:
    HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

private:
    bool open(void* device);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

} // namespace nanscope
