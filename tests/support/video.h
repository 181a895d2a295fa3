#pragma once

#include "tests/support/process.h"

#include <string>

namespace nanscope::test {

/// What ffprobe finds by decoding a file, as in "h264,320,200,yuv420p,11": codec, size, pixel format and frames.
inline std::string probe(const std::string& path) {
    const Outcome found = run_program("ffprobe", {"-v", "error", "-count_frames", "-show_entries",
                                                  "stream=codec_name,width,height,pix_fmt,nb_read_frames", "-of",
                                                  "csv=p=0", "file:" + path});
    return found.out.substr(0, found.out.find('\n')) + found.err;
}

} // namespace nanscope::test
