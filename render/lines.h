#pragma once

#include "render/pass.h"

namespace nanscope {

/// Draws the box, the slice's outline and the trails.
class Lines {
public:
    void draw(const Pass& pass);

private:
    Shader shader_{"line.vert", "line.frag"};
    GlObject buffer_{GlObject::Type::Buffer};
    GlObject layout_{GlObject::Type::VertexArray};
};

} // namespace nanscope
