#pragma once

#include "sim/engine/state.h"

namespace nanscope {

/// Sorts the particles into the grid of kernels/neighbours/cells.h, with kernels/neighbours/sorting.cl.
class CellSorter {
public:
    CellSorter(State& state, double cutoff, double skin, bool by_contact);

    /// The forces are lost: the caller finds them anew. `rebuild` and `latch` are the kernels' REBUILD_PARAMETERS.
    void sort(cl_uint rebuild, const Buffer& latch);
    /// Gives the state its arrays back, after a sort that turned out not to be due.
    void take_back();
    /// The positions at the last sort, in the order of the indices.
    DeviceArray anchors_by_index();

    cl_int4 cells{};            ///< along each axis, and how many along x make up the reach
    bool is_box_narrow = false; ///< a periodic axis is shorter than three reaches
    bool is_folded = false;     ///< the box has more cells than the grid, so distant ones share an entry
    Buffer search;
    Buffer cell_start;
    Buffer anchors;
    Buffer rough_anchors; ///< empty unless the grid suits kernels/neighbours/rough_anchors.h

private:
    /// True if rough anchors suit them.
    bool choose_cells(double cutoff, double skin);
    void swap_arrays();

    State& state_;
    cl_uint blocks_ = 0;
    Buffer population_, block_sums_, home_, members_, source_, spare_index_;
    std::optional<Program> program_;
    Kernel count_cells_, sum_blocks_, find_cell_starts_, list_members_, sort_particles_, sort_field_;
};

} // namespace nanscope
