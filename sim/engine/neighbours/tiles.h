#pragma once

#include "sim/engine/neighbours/cell_sorter.h"

namespace nanscope {

/// Cuts the sorted particles into the tiles of kernels/neighbours/tile_layout.h, with kernels/neighbours/tiling.cl.
class Tiles {
public:
    /// Local memory is to hold `fields` real4s of each particle.
    Tiles(const State& state, const CellSorter& sorter, unsigned fields);

    /// Whether the device has the room, and the system the size, for tiles to pay. `neighbours` is what a particle is
    /// expected to have.
    static bool suit(const State& state, const CellSorter& sorter, unsigned fields, double neighbours);

    /// Must follow a sort, and waits for it. False where the particles now lie too unevenly: some are too dense for a
    /// tile, or the tiles would be half empty. That depends on the positions alone, so a replay decides alike.
    bool cut();

    cl_uint count() const { return count_; }
    /// The work-items that take one tile.
    std::size_t items() const;
    /// For every kernel that works with them.
    Macros macros() const;
    /// For those in which a work-group takes a tile.
    Macros reading_macros() const { return macros().with({{"NS_GROUP_TAKES_A_TILE", true}}); }

    Buffer tile_of, descriptions;

private:
    const State& state_;
    const CellSorter& sorter_;
    unsigned fields_;
    cl_uint bundles_, count_ = 0;
    Buffer cuts_, tile_counts_;
    Kernel cut_bundles_, describe_tiles_;
};

} // namespace nanscope
