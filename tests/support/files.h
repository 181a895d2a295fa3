#pragma once

#include "sim/formats/particle_writer.h"
#include "tests/support/scratch.h"

#include <fmt/format.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace nanscope::test {

/// All whole frames of a file.
inline std::vector<ParticleFile> frames_of(const std::string& path, const ReadOptions& options = {}) {
    std::vector<ParticleFile> frames;
    const std::unique_ptr<FrameReader> reader = FrameReader::open(path, options);
    while (std::optional<ParticleFile> frame = reader->read(frames.size()))
        frames.push_back(std::move(*frame));
    return frames;
}

/// The first frame of a file of this name and content.
inline ParticleFile read_text(const std::string& name, const std::string& text, const ReadOptions& options = {}) {
    return frames_of(Scratch().write(name, text), options).at(0);
}

/// A frame of a LAMMPS dump in a periodic box of edge 10.
inline std::string dump_frame(int step, const Texts& rows, const std::string& columns = "id type x y z vx vy vz") {
    std::string text = fmt::format(
        "ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n0 10\nITEM: ATOMS {}\n",
        step, rows.size(), columns);
    for (const std::string& row : rows)
        text += row + '\n';
    return text;
}

} // namespace nanscope::test
