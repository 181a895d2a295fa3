#include "sim/engine/neighbours/tiles.h"

#include "sim/engine/crowding.h"
#include "sim/engine/kernel_layouts.h"

#include <algorithm>
#include <numeric>

namespace nanscope {

namespace {

/// What local memory holds of each particle.
std::size_t entry_bytes(const State& state, unsigned fields) {
    return 4 * real_size(state.precision()) * fields;
}

constexpr std::size_t small_entry = 16, largest_entry = 32;

/// Doubles, or a second field, leave room for half as many particles.
int tile_rows(const State& state, unsigned fields) {
    return entry_bytes(state, fields) > small_entry ? 2 : layout::MOST_TILE_ROWS;
}

/// About as many as lie within the surroundings that fit. Water has half as many neighbours again as a liquid of atoms.
std::size_t tile_items(const State& state, unsigned fields) {
    return fields > 1 ? 128 : entry_bytes(state, fields) > small_entry ? 256 : 512;
}

cl_uint bundles_in(const cl_int4& cells, int rows) {
    return static_cast<cl_uint>((cells.s[1] + rows - 1) / rows * ((cells.s[2] + rows - 1) / rows));
}

} // namespace

Tiles::Tiles(const State& state, const CellSorter& sorter, unsigned fields)
    : state_(state), sorter_(sorter), fields_(fields), bundles_(bundles_in(sorter.cells, tile_rows(state, fields))) {
    Context& context = state.queue().context();
    const std::size_t bundle_cells = std::size_t{bundles_} * static_cast<std::size_t>(sorter.cells.s[0]);
    tile_of = Buffer(context, "the tile of each cell", bundle_cells * sizeof(cl_uint));
    cuts_ = Buffer(context, "the ends of tiles", bundle_cells * sizeof(cl_ushort2));
    tile_counts_ = Buffer(context, "tile counts", bundles_ * sizeof(cl_uint));
    const Program program(context, state.source("tiling.cl", macros()));
    cut_bundles_ = program.kernel("cut_bundles");
    describe_tiles_ = program.kernel("describe_tiles");
}

bool Tiles::suit(const State& state, const CellSorter& sorter, unsigned fields, double neighbours) {
    // Loading a tile takes about five reads for each of its particles.
    constexpr double fewest_neighbours = 12;
    const Device& device = state.queue().device();
    const auto& [along, high, deep, slices] = sorter.cells.s;
    // The surroundings must not meet themselves around the box, and a cell must be one place.
    const bool has_room = std::min({along / slices, high, deep}) >= tile_rows(state, fields) + 3 && !sorter.is_folded;
    return !device.is_cpu() && device.local_memory > layout::TILE_BYTES &&
           device.largest_group >= tile_items(state, fields) && entry_bytes(state, fields) <= largest_entry &&
           state.crowding() > crowding::tiles && neighbours >= fewest_neighbours && has_room &&
           along <= layout::MOST_BUNDLE_CELLS;
}

std::size_t Tiles::items() const {
    return tile_items(state_, fields_);
}

Macros Tiles::macros() const {
    return {{"NS_TILED", true},
            {"TILE_ROWS", tile_rows(state_, fields_)},
            {"TILE_FIELDS", fields_},
            {"TILE_ITEMS", items()},
            {"TILE_OCTETS", layout::TILE_BYTES / (8 * entry_bytes(state_, fields_))}};
}

bool Tiles::cut() {
    Queue& queue = state_.queue();
    state_.launch(cut_bundles_.with(sorter_.cells, sorter_.cell_start, cuts_, tile_counts_), bundles_);
    const std::vector<cl_uint> counts = queue.read<cl_uint>(tile_counts_, bundles_);
    const cl_uint most = std::ranges::max(counts);
    if (most == CANNOT_BE_CUT)
        return false;
    count_ = std::accumulate(counts.begin(), counts.end(), 0U);
    if (count_ * items() > 2 * std::size_t{state_.count()})
        return false;
    // The host's Tile has doubles and may lack a kernel's padding, so this is a little more than any needs.
    const std::size_t bytes = count_ * (sizeof(layout::Tile) + sizeof(layout::real4));
    if (descriptions.bytes() < bytes)
        descriptions = Buffer(queue.context(), "tiles", bytes + bytes / 16);
    state_.launch(describe_tiles_.with(most, sorter_.cells, state_.world, sorter_.search, sorter_.cell_start, cuts_,
                                       tile_counts_, tile_of, descriptions),
                  bundles_ * most);
    return true;
}

} // namespace nanscope
