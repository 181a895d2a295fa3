#include "sim/engine/neighbour_list.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace nanscope {
namespace {

constexpr cl_uint cells_per_chunk = 16;
constexpr double pack_length = 8;
constexpr std::size_t pack_bytes = 8 * sizeof(cl_uint);
/// How many cells beyond the box still count as distinct places.
constexpr double outer_cells = 4096;

/// The skin changes the order of sums and so a run's bits. It may depend on scene and device, never on a timing.
double skin_for(double cutoff) {
    return 0.2 * cutoff;
}

double expected_packs(const Box& box, double count, double cutoff) {
    const double sphere =
        (box.flat ? 1 : 4.0 / 3) * std::numbers::pi * std::pow(cutoff + skin_for(cutoff), box.dimensions());
    return std::ceil(std::min(count, 1.15 * count / box.volume() * sphere) / pack_length) + 1;
}

} // namespace

double NeighbourList::expected_bytes(const Box& box, double count, double cutoff) {
    return count * expected_packs(box, count, cutoff) * pack_bytes;
}

NeighbourList::NeighbourList(State& state, double cutoff, bool by_contact) : state_(state), cutoff_(cutoff) {
    Queue& queue = state.queue();
    const Program program(queue.context(),
                          state.source("neighbours.cl", fmt::format("#define NS_CHUNK {}\n#define NS_BY_CONTACT {:d}\n",
                                                                    cells_per_chunk, by_contact)));
    count_cells_ = program.kernel("count_cells");
    sum_chunks_ = program.kernel("sum_chunks");
    scan_chunks_ = program.kernel("scan_chunks");
    find_cell_starts_ = program.kernel("find_cell_starts");
    list_members_ = program.kernel("list_members");
    sort_particles_ = program.kernel("sort_particles");
    sort_field_ = program.kernel("sort_field");
    list_neighbours_ = program.kernel("list_neighbours");

    choose_cells();
    const std::size_t cell_bytes = std::size_t{chunks_} * cells_per_chunk * sizeof(cl_uint);
    population_ = Buffer(queue.context(), "cell populations", cell_bytes);
    cell_start_ = Buffer(queue.context(), "cell starts", cell_bytes);
    chunk_start_ = Buffer(queue.context(), "chunk starts", chunks_ * sizeof(cl_uint));
    most_packs_ = Buffer(queue.context(), "list overflow", sizeof(cl_uint));
    queue.fill(population_, 0);
    queue.fill(most_packs_, 0);

    home_ = state.per_particle("home cells", sizeof(cl_uint2));
    members_ = state.per_particle("cell members", sizeof(cl_uint));
    source_ = state.per_particle("former slots", sizeof(cl_uint));
    pack_count = state.per_particle("neighbour counts", sizeof(cl_uint));
    anchor = state.field("anchors");
    spare_index_ = state.per_particle("indices", sizeof(cl_uint));
    spare_position_ = state.field("positions");
    spare_previous_ = state.field("previous positions");
    spare_velocity_ = state.field("velocities");
    reserve(by_contact ? 1 : expected_packs(state.box(), state.count(), cutoff));
}

void NeighbourList::choose_cells() {
    const Box& box = state_.box();
    const double skin = skin_for(cutoff_);
    const double reach = cutoff_ + skin;
    const double epsilon = state_.precision() == Precision::Double ? 0x1p-52 : 0x1p-23;
    double farthest = 0;
    for (int axis = 0; axis < 3; ++axis)
        farthest = std::max({farthest, std::abs(box.lo[axis]), std::abs(box.hi[axis])});
    // Rounding may misplace a particle by a few units in the last place, so cells are that much wider than the reach.
    const double width = reach + 4 * epsilon * (2 * farthest + outer_cells * reach);

    Vec3 across; // cells across the box, before wrapping
    for (int axis = 0; axis < 3; ++axis)
        across[axis] = std::clamp(std::floor(box.size()[axis] / width), 1.0, 1e6);
    Vec3 cells = across;
    while (cells.x * cells.y * cells.z > std::max(4096.0, 2.0 * state_.count())) {
        double& most = cells[cells.x >= cells.y && cells.x >= cells.z ? 0 : cells.y >= cells.z ? 1 : 2];
        most = std::ceil(most / 2);
    }

    Numbers values(12, 0.0);
    for (std::size_t i = 0; i < 3; ++i) {
        const auto axis = static_cast<int>(i);
        // A periodic box must hold the wrapped cells a whole number of times.
        across[axis] = std::floor(across[axis] / cells[axis]) * cells[axis];
        cells_.s[i] = static_cast<cl_int>(cells[axis]);
        values[i] = across[axis] / box.size()[axis];
        values[4 + i] = across[axis] + outer_cells;
    }
    values[8] = cutoff_;
    values[9] = reach;
    values[10] =
        std::max(0.0, skin / 2 - (box.has(Boundary::Periodic) ? 4 * epsilon * farthest : 0) - 8 * epsilon * reach);
    values[11] = skin;
    search = state_.reals("search", values);
    // One cell more than there are marks the end of the last.
    chunks_ = static_cast<cl_uint>(cells.x * cells.y * cells.z) / cells_per_chunk + 1;
}

void NeighbourList::reserve(double packs) {
    list = {}; // the old list goes first, as both may not fit
    list = state_.per_particle("neighbour list", static_cast<std::size_t>(packs) * pack_bytes);
    capacity_ = static_cast<cl_uint>(packs);
}

void NeighbourList::sort_by_cell() {
    Queue& queue = state_.queue();
    const cl_uint count = state_.count();
    const std::size_t group = state_.group_size();
    state_.launch(count_cells_.with(count, cells_, state_.world, search, state_.position, population_, home_));
    queue.launch(sum_chunks_.with(chunks_, population_, chunk_start_), chunks_, group);
    queue.launch(scan_chunks_.with(chunks_, chunk_start_), group, group);
    queue.launch(find_cell_starts_.with(chunks_, chunk_start_, population_, cell_start_), chunks_, group);
    state_.launch(list_members_.with(count, home_, cell_start_, state_.index, members_));
    state_.launch(sort_particles_.with(count, home_, cell_start_, members_, state_.index, state_.position,
                                       state_.previous, state_.velocity, spare_index_, spare_position_, spare_previous_,
                                       spare_velocity_, anchor, source_));
    state_.note_sorted();
    std::swap(state_.index, spare_index_);
    std::swap(state_.position, spare_position_);
    std::swap(state_.previous, spare_previous_);
    std::swap(state_.velocity, spare_velocity_);
    for (Buffer* field : state_.carried_fields()) {
        state_.launch(sort_field_.with(count, source_, *field, spare_velocity_));
        std::swap(*field, spare_velocity_);
    }
}

void NeighbourList::rebuild() {
    sort_by_cell();
    while (true) {
        state_.launch(list_neighbours_.with(state_.count(), capacity_, cells_, state_.world, search, anchor,
                                            cell_start_, list, pack_count, most_packs_));
        const cl_uint needed = state_.queue().read<cl_uint>(most_packs_, 1)[0];
        if (needed <= capacity_)
            return;
        reserve(std::ceil(1.1 * needed));
    }
}

} // namespace nanscope
