#include "render/gl_objects.h"

#include "sim/core/embedded.h"
#include "sim/core/errors.h"

#include <epoxy/gl.h>
#include <fmt/core.h>

#include <array>

namespace nanscope {

GlObject::GlObject(Type type) : type_(type) {
    switch (type) {
    case Type::Buffer: glGenBuffers(1, &id_); break;
    case Type::VertexArray: glGenVertexArrays(1, &id_); break;
    case Type::Framebuffer: glGenFramebuffers(1, &id_); break;
    case Type::Renderbuffer: glGenRenderbuffers(1, &id_); break;
    case Type::Program: id_ = glCreateProgram(); break;
    }
}

GlObject::~GlObject() {
    switch (type_) {
    case Type::Buffer: glDeleteBuffers(1, &id_); break;
    case Type::VertexArray: glDeleteVertexArrays(1, &id_); break;
    case Type::Framebuffer: glDeleteFramebuffers(1, &id_); break;
    case Type::Renderbuffer: glDeleteRenderbuffers(1, &id_); break;
    case Type::Program: glDeleteProgram(id_); break;
    }
}

Shader::Shader(std::initializer_list<std::string_view> files) {
    std::array<char, 4096> log{};
    GLint good = GL_FALSE;
    for (const std::string_view file : files) {
        const std::string_view text = embedded_file(fmt::format("resources/shaders/{}", file)).value();
        const GLuint stage = glCreateShader(file.ends_with(".vert")   ? GL_VERTEX_SHADER
                                            : file.ends_with(".geom") ? GL_GEOMETRY_SHADER
                                                                      : GL_FRAGMENT_SHADER);
        const char* start = text.data();
        const auto length = static_cast<GLint>(text.size());
        glShaderSource(stage, 1, &start, &length);
        glCompileShader(stage);
        glGetShaderiv(stage, GL_COMPILE_STATUS, &good);
        glGetShaderInfoLog(stage, log.size(), nullptr, log.data());
        glAttachShader(program_.id(), stage);
        glDeleteShader(stage);
        if (!good)
            throw MachineError(fmt::format("OpenGL cannot compile {}: {}", file, log.data()));
    }
    glLinkProgram(program_.id());
    glGetProgramiv(program_.id(), GL_LINK_STATUS, &good);
    glGetProgramInfoLog(program_.id(), log.size(), nullptr, log.data());
    if (!good)
        throw MachineError(fmt::format("OpenGL cannot link {}: {}", *files.begin(), log.data()));
}

void Shader::use() const {
    glUseProgram(program_.id());
}

int Shader::location(const char* name) const {
    return glGetUniformLocation(program_.id(), name);
}

void Shader::set(const char* name, int value) const {
    glUniform1i(location(name), value);
}

void Shader::set(const char* name, float value) const {
    glUniform1f(location(name), value);
}

void Shader::set(const char* name, const glm::vec2& value) const {
    glUniform2f(location(name), value.x, value.y);
}

void Shader::set(const char* name, std::span<const glm::vec3> values) const {
    glUniform3fv(location(name), static_cast<GLsizei>(values.size()), &values[0].x);
}

void Shader::set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(location(name), 1, GL_FALSE, &value[0].x);
}

void RenderTarget::bind(int width, int height) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    glViewport(0, 0, width, height);
    if (width == width_ && height == height_)
        return;
    const auto attach = [&](const GlObject& buffer, GLenum format, GLenum attachment) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer.id());
        glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.id());
    };
    attach(color_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw MachineError(fmt::format("OpenGL cannot make a picture of {}×{} pixels", width, height));
    width_ = width;
    height_ = height;
}

} // namespace nanscope
