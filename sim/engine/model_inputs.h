#pragma once

#include "sim/engine/state.h"
#include "sim/models/matter.h"

namespace nanscope {

/// What kernels/verlet.cl is told of the scene's models: macros, constants and bonds.
class ModelInputs {
public:
    ModelInputs(const State& state, const Setup& setup, const Matter& matter);

    const std::string& definitions() const { return definitions_; }
    /// No force depends on another particle, so one kernel takes the whole step.
    bool is_alone() const { return is_alone_; }

    /// Takes up the live parameters.
    void update(const Scene& scene);

    Buffer constants;
    Buffer pair_table;
    Buffer first_bond, partners, rest_lengths; ///< by index

private:
    void upload_bonds(const Setup& setup);

    const State& state_;
    const Matter& matter_;
    std::string definitions_;
    bool is_alone_;
};

} // namespace nanscope
