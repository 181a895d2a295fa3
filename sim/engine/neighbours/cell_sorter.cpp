#include "sim/engine/neighbours/cell_sorter.h"

#include "sim/engine/kernel_layouts.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

constexpr std::size_t cells_per_item = 8;
/// How many reaches beyond the box still count as distinct places.
constexpr double outer_cells = 4096;

/// Finding a place in a cell loses about the bits that count the cells.
constexpr double most_rough_cells = 1024;

/// Search::rough_cell for cells of these widths.
glm::dvec4 rough_cell(const Vec3& widths, double reach) {
    // No coordinate then reaches 4, nor does y or z reach 2, so a half is within 2^-10 or 2^-11 of it.
    const double unit = 1.03 * std::max({widths.x, widths.y, widths.z});
    // That moves a distance by up to 0.0022. The differences add 0.0005, the sum of their squares 0.0006, and finding
    // the places 0.0005.
    constexpr double rounding = 0.004;
    return {widths / unit, std::pow(reach / unit + rounding, 2)};
}

} // namespace

CellSorter::CellSorter(State& state, double cutoff, double skin, bool by_contact)
    : rough_anchors(state.none), state_(state) {
    Queue& queue = state.queue();
    const bool is_rough = choose_cells(cutoff, skin) && !by_contact && !queue.device().is_cpu();
    const Program& program = program_.emplace(
        queue.context(), state.source("sorting.cl", {{"NS_BY_CONTACT", by_contact}, {"NS_ROUGH", is_rough}}));
    count_cells_ = program.kernel("count_cells");
    sum_blocks_ = program.kernel("sum_blocks");
    find_cell_starts_ = program.kernel("find_cell_starts");
    list_members_ = program.kernel("list_members");
    sort_particles_ = program.kernel("sort_particles");
    sort_field_ = program.kernel("sort_field");
    const std::size_t cell_bytes = blocks_ * state.group_size() * cells_per_item * sizeof(cl_uint);
    population_ = Buffer(queue.context(), "cell populations", cell_bytes);
    cell_start = Buffer(queue.context(), "cell starts", cell_bytes);
    block_sums_ = Buffer(queue.context(), "block sums", blocks_ * sizeof(cl_uint));
    const std::size_t column = ANCHOR_COLUMN(state.count());
    anchors = Buffer(queue.context(), "anchors", (by_contact ? 4 : 3) * column * real_size(state.precision()));
    if (is_rough)
        rough_anchors = Buffer(queue.context(), "rough anchors", 4 * column * sizeof(cl_half));
    queue.fill(rough_anchors, 0);
    queue.fill(population_, 0);
    queue.fill(anchors, 0);

    home_ = state.per_particle("home cells", sizeof(cl_uint2));
    members_ = state.per_particle("cell members", sizeof(cl_uint));
    source_ = state.per_particle("former slots", sizeof(cl_uint));
    spare_index_ = state.per_particle("indices", sizeof(cl_uint));
    state.make_spares();
}

bool CellSorter::choose_cells(double cutoff, double skin) {
    const Box& box = state_.box();
    const double reach = cutoff + skin;
    const double epsilon = state_.precision() == Precision::Double ? 0x1p-52 : 0x1p-23;
    double farthest = 0;
    for (int axis = 0; axis < 3; ++axis)
        farthest = std::max({farthest, std::abs(box.lo[axis]), std::abs(box.hi[axis])});
    // Rounding may misplace a particle by a few units in the last place, so cells are that much wider than the reach.
    const double width = reach + 4 * epsilon * (2 * farthest + outer_cells * reach);

    Vec3 across; // cells across the box, before wrapping
    for (int axis = 0; axis < 3; ++axis)
        across[axis] = std::clamp(std::floor(box.size()[axis] / width), 1.0, 1e6);
    Vec3 kept = across;
    while (kept.x * kept.y * kept.z > std::max(4096.0, 2.0 * state_.count())) {
        double& most = kept[kept.x >= kept.y && kept.x >= kept.z ? 0 : kept.y >= kept.z ? 1 : 2];
        most = std::ceil(most / 2);
    }
    is_folded = kept != across;

    const double slices = std::clamp(std::floor(state_.count() / (kept.x * kept.y * kept.z)), 1.0, 4.0);
    cells.s[3] = static_cast<cl_int>(slices);

    layout::Search values{.cutoff = cutoff, .reach = reach, .skin = skin, .usual_radius = cutoff / 2};
    for (std::size_t i = 0; i < 3; ++i) {
        const auto axis = static_cast<int>(i);
        // A periodic box must hold the wrapped cells a whole number of times.
        across[axis] = std::floor(across[axis] / kept[axis]) * kept[axis] * (axis == 0 ? slices : 1);
        kept[axis] *= axis == 0 ? slices : 1;
        cells.s[i] = static_cast<cl_int>(kept[axis]);
        values.cells_per_length[axis] = across[axis] / box.size()[axis];
        const bool is_periodic = box.is(axis, Boundary::Periodic);
        values.last_cell[axis] = across[axis] + (is_periodic ? -1 : outer_cells * (axis == 0 ? slices : 1));
        values.first_cell[axis] = is_periodic ? 0 : -values.last_cell[axis];
        is_box_narrow |= is_periodic && kept[axis] < 3 * (axis == 0 ? slices : 1);
    }
    values.leeway =
        std::max(0.0, skin / 2 - (box.has(Boundary::Periodic) ? 4 * epsilon * farthest : 0) - 8 * epsilon * reach);
    const Vec3 whole_cells = across / Vec3(slices, 1, 1);
    values.rough_cell = rough_cell(box.size() / whole_cells, reach);
    search = state_.reals("search", layout::reals_in(values));
    // One cell more than there are marks the end of the last.
    blocks_ =
        static_cast<cl_uint>(kept.x * kept.y * kept.z / static_cast<double>(cells_per_item * state_.group_size())) + 1;
    // Rough anchors cannot tell apart the places that share a cell, or the two sides of an axis with under three.
    const auto [fewest, most] = std::minmax({whole_cells.x, whole_cells.y, whole_cells.z});
    return !is_folded && !box.has(Boundary::Open) && fewest >= 3 && most <= most_rough_cells;
}

void CellSorter::sort(cl_uint rebuild, const Buffer& latch) {
    constexpr cl_uint few_blocks = 12;
    State& s = state_;
    const cl_uint count = s.count();
    s.launch(count_cells_.with(rebuild, latch, count, cells, s.world, search, s.position, population_, home_));
    if (blocks_ > few_blocks) {
        s.launch(sum_blocks_.with(population_, block_sums_), blocks_);
        find_cell_starts_.with(rebuild, latch, cl_uint{1}, block_sums_, population_, cell_start);
    } else {
        find_cell_starts_.with(rebuild, latch, static_cast<cl_uint>(cells_per_item * s.group_size()), population_,
                               population_, cell_start);
    }
    s.launch(find_cell_starts_, blocks_);
    s.launch(list_members_.with(rebuild, latch, count, home_, cell_start, s.index, members_, population_));
    s.launch(sort_particles_.with(rebuild, latch, count, home_, cell_start, members_, s.index, s.position, s.previous,
                                  s.velocity, s.origin, spare_index_, s.spare_position, s.spare_field, s.spare_velocity,
                                  s.force, anchors, source_, cells, s.world, search, rough_anchors));
    s.note_sorted();
    swap_arrays();
    for (Buffer* field : s.carried_fields()) {
        s.launch(sort_field_.with(rebuild, latch, count, source_, *field, s.spare_field));
        std::swap(*field, s.spare_field);
    }
}

void CellSorter::take_back() {
    const std::vector<Buffer*> fields = state_.carried_fields();
    for (auto field = fields.rbegin(); field != fields.rend(); ++field)
        std::swap(**field, state_.spare_field);
    swap_arrays();
}

void CellSorter::swap_arrays() {
    State& s = state_;
    std::swap(s.index, spare_index_);
    std::swap(s.position, s.spare_position);
    std::swap(s.previous, s.spare_field);
    std::swap(s.velocity, s.spare_velocity);
    std::swap(s.origin, s.force);
}

DeviceArray CellSorter::anchors_by_index() {
    DeviceArray copy{"anchor", state_.field_type(), state_.field("a checkpoint")};
    state_.launch(program_.value()
                      .kernel("anchors_by_index")
                      .with(state_.count(), state_.index, anchors, state_.position, copy.buffer));
    return copy;
}

} // namespace nanscope
