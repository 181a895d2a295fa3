#pragma once

#include "sim/engine/neighbours/tiles.h"
#include "sim/engine/watch.h"

#include <memory>
#include <optional>
#include <span>

namespace nanscope {

/// A full neighbour list, built on the device by kernels/neighbours/neighbours.cl.
class NeighbourList {
public:
    struct Wishes {
        bool by_contact = false;               ///< a pair reaches only as far as its two radii
        std::span<const std::uint32_t> giants; ///< by index; the cutoff is then that of the others
        bool flows = false;                    ///< see Force::flows
        unsigned tile_fields = 0; ///< if whoever reads the list can read a tiled one: its real4s for each neighbour
    };

    NeighbourList(State& state, Watch& watch, double cutoff, const Wishes& wishes);

    /// The size of the list itself, for particles spread evenly through the box.
    static double expected_bytes(const Device& device, const Box& box, double count, double cutoff);
    /// Sets the LIST_PARAMETERS of kernels/neighbours/neighbours.h, from this argument on. The list may be null.
    /// Returns the index after the last.
    static unsigned bind(const NeighbourList* list, const State& state, Kernel& kernel, unsigned first);

    double cutoff() const { return cutoff_; }
    /// False if it ran out of memory while growing.
    bool is_whole() const { return capacity_ > 0; }
    /// How many neighbours a particle has room for.
    std::size_t places() const;
    /// Null unless the list, as last built, holds places in these tiles rather than slots.
    const Tiles* tiles() const { return is_tiled_ ? tiles_.get() : nullptr; }
    DeviceArray anchors() { return sorter_.anchors_by_index(); }

    /// Sorts the particles by cell and lists every pair within reach, growing the list as needed.
    /// The forces are lost: the caller finds them anew.
    void rebuild();
    /// The same without waiting for the list. If the list is too short, the next batch halts midway through its first
    /// step, and grow() must follow. With a `number`, it is that rebuild of kernels/step/relay.cl, and may not be due.
    void queue_rebuild(cl_uint number = 0);
    /// Must be called for each that was not.
    void take_back_rebuild() { sorter_.take_back(); }
    void grow();
    /// Must follow the first half of each step.
    void queue_check(cl_uint step);
    /// NS_CHECKS_FAST_MOVERS in kernels/neighbours/neighbours.h. It takes a launch a step, and knows nothing of grains'
    /// radii.
    static bool checks_fast_movers(const State& state);

private:
    Program build_listing() const;
    void queue_listing(cl_uint number);
    void reserve(double packs);

    State& state_;
    Watch& watch_;
    double cutoff_, skin_;
    CellSorter sorter_;
    cl_uint capacity_ = 0; ///< in packs
    cl_uint split_ = 0;
    Buffer first_list_, second_list_, pack_count_, most_packs_, giants_;
    std::size_t giant_count_;
    bool by_contact_, is_tiled_ = false;
    std::unique_ptr<Tiles> tiles_;
    std::optional<Kernel> list_slots_, list_places_; ///< each is built when it is first needed
    std::optional<Kernel> check_fast_movers_, find_giants_;
};

} // namespace nanscope
