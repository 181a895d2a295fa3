#pragma once

/// The sizes at which the engine divides work another way, in particles for each compute unit: see State::crowding.
/// They were measured on GPUs. Most change the order of sums, so moving one changes the bits of the runs that it
/// passes.
namespace nanscope::crowding {

/// Below these, eight, four or two work-items share one particle's pair forces, as one each would leave the GPU idle.
inline constexpr double team_of_eight = 40, team_of_four = 150, team_of_two = 1000;
/// Below this a step is shorter than a launch, so the fused stepper chains many steps in one.
inline constexpr double chained_steps = 700;
/// Above this the periods of the box are built into the fused kernel, which repays a build for each box.
inline constexpr double literal_periods = 1000;
/// Above this the fused stepper reads neighbours from tiles in local memory, as there are enough to fill the GPU.
inline constexpr double tiles = 1000;

/// Above this a launch a step checks the fast movers, which lets a neighbour list last longer.
inline constexpr double checked_fast_movers = 1000;
/// Above these the skin gets thinner, as extra pairs come to cost more than the launches of a rebuild.
inline constexpr double medium_skin = 100, thin_skin = 1000;
/// From this on, building the list takes less local memory, so that more groups share a compute unit.
inline constexpr double fewer_stretches = 500;

/// Above these, a work-item of a pass over all pairs takes two or four bodies, which share its reads.
inline constexpr double two_bodies_a_pass = 700, four_bodies_a_pass = 2000;
/// Above this a work-item in free flight takes four bodies, which share the cost of adding up statistics.
inline constexpr double four_bodies_in_flight = 4000;

static_assert(chained_steps <= checked_fast_movers,
              "fast movers are checked by a launch between two steps: a chain has none, and would miss pairs");
static_assert(team_of_two <= tiles && chained_steps <= tiles, "a tile has neither teams nor chains");
static_assert(team_of_eight < team_of_four && team_of_four < team_of_two && medium_skin < thin_skin &&
                  two_bodies_a_pass < four_bodies_a_pass,
              "each choice needs a range of its own");

} // namespace nanscope::crowding
