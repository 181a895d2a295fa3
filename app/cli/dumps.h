#pragma once

#include "sim/engine/engine.h"

namespace nanscope {

/// One --dump BUFFER=FILE.npy.
class Dump {
public:
    /// Refuses a buffer that the run lacks, and a file that cannot be written.
    Dump(const std::string& request, const Engine& engine);

    void write(const Engine& engine) const;

private:
    std::string buffer_;
    std::string path_;
};

} // namespace nanscope
