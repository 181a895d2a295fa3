#pragma once

#include "sim/formats/frame_reader.h"

#include <functional>
#include <optional>
#include <utility>

namespace nanscope {

/// The reader of a file that holds one frame.
class SingleFrame : public FrameReader {
public:
    explicit SingleFrame(std::function<ParticleFile()> parse) : parse_(std::move(parse)) {}

    std::optional<ParticleFile> read(std::size_t frame) override {
        return frame == 0 ? std::optional(parse_()) : std::nullopt;
    }
    bool begins(std::size_t frame) override { return frame == 0; }

private:
    std::function<ParticleFile()> parse_;
};

} // namespace nanscope
