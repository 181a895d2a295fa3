#pragma once

#include "sim/core/scene.h"
#include "sim/io/particle_file.h"

namespace nanscope {

/// What one [[particles]] group supplies before anything is laid out.
struct GroupSource {
    ParticleFile given; ///< from its file or its positions; empty for a layout
    std::size_t count = 0;
    std::string count_key; ///< the key that decides the count

    bool is_laid_out() const { return given.particles.size() < count; }
};

/// Reads the groups' files, and checks that each group says where its particles come from.
std::vector<GroupSource> read_groups(const Scene& scene);

} // namespace nanscope
