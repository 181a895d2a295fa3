#include "app/session/bare_particles.h"

#include "app/session/snapshot.h"
#include "sim/io/group_source.h"
#include "sim/io/input.h"

namespace nanscope {

std::string particle_input(const RunInfo& run) {
    const Scene& scene = run.scene;
    const bool is_bare = scene.has(keys::group::file.of(0)) && !scene.built_in && !names_scene_or_run(scene.name);
    return is_bare && !names_kernels(scene.name) ? group_files(scene, 0)[0] : "";
}

bool is_a_lone_frame(const RunInfo& run) {
    return run.setup->contacts && !particle_input(run).empty();
}

} // namespace nanscope
