#pragma once

#include <map>
#include <set>
#include <string>

namespace nanscope {

/// What the scene does with the kernels.
struct KernelUses {
    using Names = std::set<std::string, std::less<>>;

    Names launched;
    Names time_steps;         ///< the arguments that get dt
    Names places, velocities; ///< the arguments, or their members, that get those
    Names walls, clocks;      ///< those that get half the box's edge, and the time
    Names positive, negative; ///< the numbers whose sign is known
    Names starters;           ///< the kernels that run before the first step, and in no other
    Names repeated;           ///< those that run more than once in a step
    std::map<std::string, long, std::less<>>
        switches; ///< the whole numbers that the scene gives, or that a host gave last
    int dimensions = 3;
    bool has_alike_faces = false; ///< the box has the same kind of boundary along all its axes
    bool is_periodic = false;     ///< along all of them
};

} // namespace nanscope
