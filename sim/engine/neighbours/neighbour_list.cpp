#include "sim/engine/neighbours/neighbour_list.h"

#include "sim/base/errors.h"
#include "sim/engine/crowding.h"
#include "sim/engine/kernel_layouts.h"
#include "sim/models/stored_types.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace nanscope {

namespace {

std::size_t pack_length(const Device& device) {
    return device.is_cpu() ? layout::CPU_PACK_LENGTH : layout::GPU_PACK_LENGTH;
}

std::size_t pack_bytes(const Device& device) {
    return device.is_cpu() ? sizeof(layout::CpuPack) : sizeof(layout::GpuPack);
}

/// The skin changes the order of sums and so a run's bits. It may depend on scene and device, never on a timing.
/// A GPU with little to do has time for more pairs, and none for the launches of a rebuild. A list lasts long where
/// fast movers are checked, except in a flow.
double skin_for(const Device& device, double count, double cutoff, bool lasts_long) {
    const double per_unit = count / device.compute_units;
    if (device.is_cpu())
        return 0.18 * cutoff;
    return cutoff * (lasts_long                         ? 0.125
                     : per_unit > crowding::thin_skin   ? 0.14
                     : per_unit > crowding::medium_skin ? 0.3
                                                        : 0.4);
}

/// MOST_STRETCHES in kernels/neighbours/neighbours.cl. Fewer let more groups share a compute unit, if there are that
/// many.
std::size_t most_stretches(const State& state) {
    const std::size_t fitting = state.queue().device().local_memory / (2 * sizeof(cl_uint) * state.group_size()) - 1;
    return std::min<std::size_t>(fitting, state.crowding() < crowding::fewer_stretches ? 46 : 20);
}

/// The compute capability from which all of NVIDIA's GPUs take two halves as quickly as one float.
constexpr unsigned first_with_fast_halves = 7;

/// For write_tile_packs, which takes them by eights.
constexpr std::size_t stretches_for_tiles = 24;

double expected_neighbours(const Box& box, double count, double reach) {
    return count / box.volume() * (box.flat ? 1 : 4.0 / 3) * std::numbers::pi * std::pow(reach, box.dimensions());
}

double expected_packs(const Device& device, const Box& box, double count, double reach) {
    const double most = std::min(count, 1.15 * expected_neighbours(box, count, reach));
    return std::ceil(most / static_cast<double>(pack_length(device))) + 1;
}

} // namespace

double NeighbourList::expected_bytes(const Device& device, const Box& box, double count, double cutoff) {
    return count * expected_packs(device, box, count, cutoff + skin_for(device, count, cutoff, false)) *
           static_cast<double>(pack_bytes(device));
}

NeighbourList::NeighbourList(State& state, Watch& watch, double cutoff, const Wishes& wishes)
    : state_(state), watch_(watch), cutoff_(cutoff),
      skin_(skin_for(state.queue().device(), state.count(), cutoff, checks_fast_movers(state) && !wishes.flows)),
      sorter_(state, cutoff, skin_, wishes.by_contact),
      pack_count_(state.per_particle("neighbour counts", sizeof(cl_uint))),
      most_packs_(state.queue().context(), "list overflow", sizeof(cl_uint)), giants_(state.none),
      giant_count_(wishes.giants.size()), by_contact_(wishes.by_contact) {
    // A GPU's pack has 27 bits for an eighth of a slot.
    if (state.count() > 1U << 30)
        throw InputError("particles that act on their neighbours can number at most 1,073,741,824");
    state.queue().fill(most_packs_, 0);
    if (checks_fast_movers(state))
        check_fast_movers_ =
            Program(state.queue().context(), state.source("fast_movers.cl")).kernel("check_fast_movers");
    if (giant_count_ > 0) {
        using layout::MOST_GIANTS;
        giants_ = Buffer(state.queue().context(), "giants", GIANT_BITS(giant_count_, state.count()) * sizeof(cl_uint));
        state.queue().fill(giants_, 0);
        state.queue().write_bytes(giants_, 0, std::as_bytes(wishes.giants));
        find_giants_ = build_listing().kernel("find_giants");
    }
    if (wishes.tile_fields > 0 && Tiles::suit(state, sorter_, wishes.tile_fields,
                                              expected_neighbours(state.box(), state.count(), cutoff + skin_)))
        tiles_ = std::make_unique<Tiles>(state, sorter_, wishes.tile_fields);
    reserve(by_contact_ ? 1 : expected_packs(state.queue().device(), state.box(), state.count(), cutoff + skin_));
}

unsigned NeighbourList::bind(const NeighbourList* list, const State& state, Kernel& kernel, unsigned first) {
    if (list)
        return kernel.set_from(first, list->capacity_, list->split_, list->sorter_.search, list->first_list_,
                               list->second_list_, list->pack_count_, list->sorter_.anchors, list->giants_);
    return kernel.set_from(first, cl_uint{0}, cl_uint{0}, state.none, state.none, state.none, state.none, state.none,
                           state.none);
}

std::size_t NeighbourList::places() const {
    return capacity_ * pack_length(state_.queue().device());
}

void NeighbourList::reserve(double packs) {
    const Context& context = state_.queue().context();
    // The old list goes first, as both may not fit.
    first_list_ = second_list_ = state_.none;
    capacity_ = 0;
    const std::size_t row_bytes = static_cast<std::size_t>(packs) * pack_bytes(context.device());
    const auto whole_warps = [](cl_uint slots) { return (slots + 31) / 32 * 32; };
    const bool fits = whole_warps(state_.count()) * row_bytes <= context.device().largest_buffer;
    split_ = whole_warps(fits ? state_.count() : (state_.count() + 1) / 2);
    first_list_ = Buffer(context, "neighbour list", split_ * row_bytes);
    if (!fits)
        second_list_ = Buffer(context, "neighbour list", split_ * row_bytes);
    capacity_ = static_cast<cl_uint>(packs);
}

Program NeighbourList::build_listing() const {
    const Macros macros{{"NS_BY_CONTACT", by_contact_},
                        {"NS_GIANTS", giant_count_},
                        {"NS_ROUGH", sorter_.rough_anchors.bytes() > 0},
                        {"NS_PAIRED_HALVES", state_.queue().device().compute_capability >= first_with_fast_halves},
                        {"NS_NARROW_BOX", sorter_.is_box_narrow},
                        {"MOST_STRETCHES", is_tiled_ ? stretches_for_tiles : most_stretches(state_)}};
    return {state_.queue().context(),
            state_.source("neighbours.cl", is_tiled_ ? macros.with(tiles_->macros()) : macros)};
}

void NeighbourList::queue_listing(cl_uint number) {
    if (find_giants_)
        state_.launch(find_giants_->with(state_.count(), sorter_.search, state_.index, sorter_.anchors, giants_));
    std::optional<Kernel>& kernel = is_tiled_ ? list_places_ : list_slots_;
    if (!kernel)
        kernel = build_listing().kernel("list_neighbours");
    const unsigned next = bind(this, state_, *kernel,
                               kernel->set_from(0, number, watch_.latch, state_.count(), sorter_.cells, state_.world,
                                                sorter_.cell_start, sorter_.rough_anchors, most_packs_));
    if (is_tiled_)
        kernel->set_from(next, tiles_->tile_of, tiles_->descriptions);
    state_.launch(*kernel);
}

void NeighbourList::queue_rebuild(cl_uint number) {
    sorter_.sort(number, watch_.latch);
    is_tiled_ = tiles_ && tiles_->cut();
    queue_listing(number);
}

bool NeighbourList::checks_fast_movers(const State& state) {
    return state.crowding() > crowding::checked_fast_movers && state.spin.bytes() == 0;
}

void NeighbourList::queue_check(cl_uint step) {
    if (check_fast_movers_)
        state_.launch(check_fast_movers_->with(step, state_.count(), sorter_.cells, state_.world, sorter_.search,
                                               sorter_.cell_start, sorter_.anchors, state_.position, watch_.latch),
                      8 * state_.queue().device().compute_units);
}

void NeighbourList::grow() {
    const cl_uint needed = state_.queue().read<cl_uint>(most_packs_, 1)[0];
    if (needed <= capacity_)
        return;
    watch_.release();
    reserve(std::floor(1.05 * needed));
    queue_listing(0);
}

void NeighbourList::rebuild() {
    queue_rebuild();
    grow();
}

} // namespace nanscope
