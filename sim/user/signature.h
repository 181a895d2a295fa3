#pragma once

#include "sim/core/array.h"
#include "sim/core/trace.h"

namespace nanscope {

enum class Space { Private, Global, Constant, Local, Opaque };

struct Argument {
    std::string name;
    Location declared_at;
    Space space = Space::Private;
    ValueType type; ///< of the value, or of what it points to

    // How the kernel uses a pointer. Without the rewriter these are the cautious guesses.
    bool read = true;
    bool written = true;
    bool beyond_first = true;

    bool is_pointer() const { return space != Space::Private && space != Space::Opaque; }
};

struct KernelSignature {
    std::string name;
    std::vector<Argument> arguments;
    std::vector<std::size_t> required_group; ///< from reqd_work_group_size
    std::size_t dimensions = 0;              ///< how many axes of work-items it asks about; 0 where that is unknown
    bool uses_groups = false;
    std::size_t tile = 0; ///< the length of its first __local array
};

/// What the numbers in the guards' reports stand for.
struct GuardMap {
    struct Region {
        std::string name;
        std::int64_t element_size = 1;
        std::int64_t length = -1; ///< -1 for a kernel's argument
        bool is_local = false;
    };
    std::vector<Location> sites;
    std::vector<Region> regions;
    std::vector<TraceSite> trace_sites;
};

} // namespace nanscope
