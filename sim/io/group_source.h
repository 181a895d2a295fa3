#pragma once

#include "sim/formats/frame_reader.h"
#include "sim/scene/scene.h"

#include <memory>

namespace nanscope {

/// What one [[particles]] group supplies before anything is laid out.
struct GroupSource {
    ParticleFile given; ///< from its file or its positions; empty for a layout
    std::size_t count = 0;
    std::string count_key; ///< the key that decides the count
    std::shared_ptr<FrameReader> reader;

    bool is_laid_out() const { return given.particles.size() < count; }
};

/// Reads the groups' files, and checks that each group says where its particles come from.
std::vector<GroupSource> read_groups(const Scene& scene);

/// What particles.#.file names, as seen from the working folder: one file, folder or pattern, or several files.
Texts group_files(const Scene& scene, int group);
/// The same as one name, for messages.
std::string group_file(const Scene& scene, int group);
std::unique_ptr<FrameReader> open_group_file(const Scene& scene, int group);

/// `which` is a value of particles.#.frame. Throws an InputError where the file has no such frame.
ParticleFile read_chosen_frame(FrameReader& reader, const Value& which, const std::string& path);

} // namespace nanscope
