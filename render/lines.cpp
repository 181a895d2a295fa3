#include "render/lines.h"

#include <epoxy/gl.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace nanscope {

namespace {

struct LineEnd {
    glm::vec3 place;
    glm::vec4 color;
};
using LineEnds = std::vector<LineEnd>;

/// The twelve edges, less those that coincide or have no length.
void add_edges(LineEnds& ends, const glm::vec3& lo, const glm::vec3& hi, const glm::vec4& color) {
    for (int corner = 0; corner < 8; ++corner) {
        const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
        if (glm::any(is_high && glm::equal(lo, hi)))
            continue;
        for (int axis = 0; axis < 3; ++axis)
            if (glm::vec3 from = glm::mix(lo, hi, is_high), to = from; !is_high[axis] && lo[axis] < hi[axis]) {
                to[axis] = hi[axis];
                ends.insert(ends.end(), {{from, color}, {to, color}});
            }
    }
}

/// Walls are drawn stronger than periodic or open faces.
void add_box(LineEnds& ends, const View& view, const glm::vec3& half, const glm::vec3& ink) {
    const Box& box = view.box;
    if (const std::optional<UnitCell>& cell = view.skewed_cell) {
        add_edges(ends, glm::vec3(0), glm::vec3(1), {ink, 0.5F});
        for (LineEnd& end : ends)
            end.place = in_view_units(cell->origin + cell->edges * Vec3(end.place), box);
        return;
    }
    const glm::vec3 lid = half * glm::vec3(1, 1 - 2 * view.squeezed, 1);
    add_edges(ends, -half, lid, {ink, box.has(Boundary::Wall) ? 0.7F : 0.35F});
    if (view.squeezed > 0)
        add_edges(ends, {-half.x, lid.y, -half.z}, half, {ink, 0.15F});
    if (!box.is(1, Boundary::Wall) || box.flat)
        return;
    for (const int across : {0, 2}) {
        const int tiles = static_cast<int>(std::lround(24 * half[across]));
        for (int line = 1; line < tiles; ++line) {
            glm::vec3 from = -half, to = half * glm::vec3(1, -1, 1);
            to[across] = from[across] += 2 * half[across] * static_cast<float>(line) / static_cast<float>(tiles);
            add_edges(ends, from, to, {ink, 0.13F});
        }
    }
}

void add_trail(LineEnds& ends, const Vectors& trail, const Box& box, const glm::vec3& ink) {
    for (std::size_t i = 1; i < trail.size(); ++i) {
        // A jump across a periodic face is no part of the path, nor is a NaN.
        if (const Vec3 stride = trail[i] - trail[i - 1];
            box.nearest_image(stride) != stride || !(glm::length(stride) < 1e3 * box.longest_edge()))
            continue;
        for (const std::size_t point : {i - 1, i})
            ends.push_back(
                {in_view_units(trail[point], box) + Vec3(0, 0, box.flat ? box.size().z / box.longest_edge() : 0),
                 {ink, 0.1 + 0.85 * static_cast<double>(point) / static_cast<double>(trail.size())}});
    }
}

} // namespace

void Lines::draw(const Pass& pass) {
    const View& view = pass.view;
    const bool dark = view.background == Background::Dark;
    const glm::vec3 half = view.box.size() / view.box.longest_edge() * Vec3(0.5, 0.5, view.box.flat ? 0 : 0.5);
    const glm::vec3 gold = dark ? glm::vec3(1, 0.86F, 0.5F) : glm::vec3(0.6F, 0.4F, 0);
    LineEnds ends;
    if (view.shows_box)
        add_box(ends, view, half, dark ? glm::vec3(0.62F, 0.70F, 0.82F) : glm::vec3(0.2F, 0.24F, 0.32F));
    if (view.slice && view.shows_box) {
        glm::vec3 lo = -half, hi = half;
        lo[view.slice->axis] = hi[view.slice->axis] *= static_cast<float>(2 * view.slice->to - 1);
        add_edges(ends, lo, hi, {gold, 0.6F});
    }
    const auto thin = static_cast<GLsizei>(ends.size());
    for (const Vectors& trail : view.trails)
        add_trail(ends, trail, view.box, dark ? glm::vec3(0.9F, 0.95F, 1) : glm::vec3(0.15F, 0.2F, 0.3F));

    pass.use(shader_);
    glBindVertexArray(layout_.id());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(ends.size() * sizeof(LineEnd)), ends.data(), GL_STREAM_DRAW);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(LineEnd), nullptr);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(LineEnd), at_offset(offsetof(LineEnd, color)));
    const float width = std::max(static_cast<float>(pass.samples), static_cast<float>(pass.size.y) / 900);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glLineWidth(width);
    glDrawArrays(GL_LINES, 0, thin);
    glLineWidth(view.trails.size() < 50 ? 2 * width : width);
    glDrawArrays(GL_LINES, thin, static_cast<GLsizei>(ends.size()) - thin);
    glDisable(GL_BLEND);
}

} // namespace nanscope
