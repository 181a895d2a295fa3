#include "sim/engine/neighbours/cell_sorter.h"

#include "sim/engine/kernel_layouts.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

constexpr std::size_t cells_per_item = 8;
/// How many reaches beyond the box still count as distinct places.
constexpr double outer_cells = 4096;

} // namespace

CellSorter::CellSorter(State& state, double cutoff, double skin, bool by_contact)
    : state_(state), program_(state.queue().context(), state.source("sorting.cl", {{"NS_BY_CONTACT", by_contact}})),
      count_cells_(program_.kernel("count_cells")), sum_blocks_(program_.kernel("sum_blocks")),
      find_cell_starts_(program_.kernel("find_cell_starts")), list_members_(program_.kernel("list_members")),
      sort_particles_(program_.kernel("sort_particles")), sort_field_(program_.kernel("sort_field")) {
    Queue& queue = state.queue();
    choose_cells(cutoff, skin);
    const std::size_t cell_bytes = blocks_ * state.group_size() * cells_per_item * sizeof(cl_uint);
    population_ = Buffer(queue.context(), "cell populations", cell_bytes);
    cell_start = Buffer(queue.context(), "cell starts", cell_bytes);
    block_sums_ = Buffer(queue.context(), "block sums", blocks_ * sizeof(cl_uint));
    const std::size_t column = ANCHOR_COLUMN(state.count());
    anchors = Buffer(queue.context(), "anchors", (by_contact ? 4 : 3) * column * real_size(state.precision()));
    queue.fill(population_, 0);
    queue.fill(anchors, 0);

    home_ = state.per_particle("home cells", sizeof(cl_uint2));
    members_ = state.per_particle("cell members", sizeof(cl_uint));
    source_ = state.per_particle("former slots", sizeof(cl_uint));
    spare_index_ = state.per_particle("indices", sizeof(cl_uint));
    state.make_spares();
}

void CellSorter::choose_cells(double cutoff, double skin) {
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
    search = state_.reals("search", layout::reals_in(values));
    // One cell more than there are marks the end of the last.
    blocks_ =
        static_cast<cl_uint>(kept.x * kept.y * kept.z / static_cast<double>(cells_per_item * state_.group_size())) + 1;
}

void CellSorter::sort() {
    constexpr cl_uint few_blocks = 12;
    State& s = state_;
    const cl_uint count = s.count();
    s.launch(count_cells_.with(count, cells, s.world, search, s.position, population_, home_));
    if (blocks_ > few_blocks) {
        s.launch(sum_blocks_.with(population_, block_sums_), blocks_);
        find_cell_starts_.with(cl_uint{1}, block_sums_, population_, cell_start);
    } else {
        find_cell_starts_.with(static_cast<cl_uint>(cells_per_item * s.group_size()), population_, population_,
                               cell_start);
    }
    s.launch(find_cell_starts_, blocks_);
    s.launch(list_members_.with(count, home_, cell_start, s.index, members_, population_));
    s.launch(sort_particles_.with(count, home_, cell_start, members_, s.index, s.position, s.previous, s.velocity,
                                  s.origin, spare_index_, s.spare_position, s.spare_field, s.spare_velocity, s.force,
                                  anchors, source_));
    s.note_sorted();
    std::swap(s.index, spare_index_);
    std::swap(s.position, s.spare_position);
    std::swap(s.previous, s.spare_field);
    std::swap(s.velocity, s.spare_velocity);
    std::swap(s.origin, s.force);
    for (Buffer* field : s.carried_fields()) {
        s.launch(sort_field_.with(count, source_, *field, s.spare_field));
        std::swap(*field, s.spare_field);
    }
}

DeviceArray CellSorter::anchors_by_index() {
    DeviceArray copy{"anchor", state_.field_type(), state_.field("a checkpoint")};
    state_.launch(
        program_.kernel("anchors_by_index").with(state_.count(), state_.index, anchors, state_.position, copy.buffer));
    return copy;
}

} // namespace nanscope
