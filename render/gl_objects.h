#pragma once

#include <glm/ext/matrix_float4x4.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>

#include <initializer_list>
#include <span>
#include <string_view>

namespace nanscope {

/// Owns one OpenGL object. Its context must be current when it is made and when it ends.
class GlObject {
public:
    enum class Type { Buffer, VertexArray, Framebuffer, Renderbuffer, Program };

    explicit GlObject(Type type);
    GlObject(const GlObject&) = delete;
    GlObject& operator=(const GlObject&) = delete;
    ~GlObject();

    unsigned id() const { return id_; }

private:
    Type type_;
    unsigned id_ = 0;
};

/// Linked from files of resources/shaders, whose extensions give their stages.
class Shader {
public:
    explicit Shader(std::initializer_list<std::string_view> files);

    void use() const;
    void set(const char* name, int value) const;
    void set(const char* name, float value) const;
    void set(const char* name, const glm::vec2& value) const;
    void set(const char* name, std::span<const glm::vec3> values) const;
    void set(const char* name, const glm::vec3& value) const { set(name, std::span(&value, 1)); }
    void set(const char* name, const glm::mat4& value) const;

private:
    int location(const char* name) const;

    GlObject program_{GlObject::Type::Program};
};

/// A framebuffer with colour and depth.
class RenderTarget {
public:
    /// Binds it and sets the viewport, resizing it first if needed.
    void bind(int width, int height);
    unsigned id() const { return framebuffer_.id(); }

private:
    GlObject framebuffer_{GlObject::Type::Framebuffer};
    GlObject color_{GlObject::Type::Renderbuffer};
    GlObject depth_{GlObject::Type::Renderbuffer};
    int width_ = 0;
    int height_ = 0;
};

} // namespace nanscope
