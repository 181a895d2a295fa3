#pragma once

#include "sim/engine/state.h"

namespace nanscope {

/// A full neighbour list, built on the device by kernels/neighbours.cl.
class NeighbourList {
public:
    /// With `by_contact`, a pair reaches only as far as its two radii.
    NeighbourList(State& state, double cutoff, bool by_contact);

    /// The size of the list itself, for particles spread evenly through the box.
    static double expected_bytes(const Box& box, double count, double cutoff);

    double cutoff() const { return cutoff_; }

    /// Packs per particle.
    cl_uint capacity() const { return capacity_; }

    /// Sorts the particles by cell and lists every pair within reach, growing the list as needed.
    /// The forces are not sorted along: the caller finds them anew.
    void rebuild();

    Buffer search;
    Buffer anchor; ///< the positions at the last rebuild
    Buffer list;
    Buffer pack_count;

private:
    void choose_cells();
    void sort_by_cell();
    void reserve(double packs);

    State& state_;
    double cutoff_;

    cl_uint capacity_ = 0;
    cl_int4 cells_{};
    cl_uint chunks_ = 0;

    Buffer population_, chunk_start_, cell_start_, home_, members_, most_packs_, source_;
    Buffer spare_index_, spare_position_, spare_previous_, spare_velocity_;
    Kernel count_cells_, sum_chunks_, scan_chunks_, find_cell_starts_, list_members_, sort_particles_, sort_field_,
        list_neighbours_;
};

} // namespace nanscope
