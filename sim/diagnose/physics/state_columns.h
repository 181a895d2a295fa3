#pragma once

#include "sim/records/saved_run.h"

#include <string>
#include <vector>

namespace nanscope {

/// One number of each particle, within an array of a stored state.
struct StateColumn {
    std::string array;
    std::string name; ///< "kernel.acc.x"
    Scalar scalar;
    std::size_t offset = 0, stride = 0;

    Numbers read(const StoredState& state) const;
    void write(StoredState& state, const Numbers& values) const;
};

/// Those of every array that has one element for each particle, or two to four plain numbers.
std::vector<StateColumn> columns_of(const StoredState& state);

/// The columns of one vector, as their names tell: acc.x and acc.y, or ax, ay and az.
struct VectorColumns {
    std::vector<StateColumn> axes;

    Vectors read(const StoredState& state) const;
};

std::vector<VectorColumns> vectors_of(const StoredState& state);

/// These may not be the scene's, as a kernel can set them.
Numbers masses_in(const StoredState& state);

/// Whether an array of a state is a buffer of the kernels, and not one of the engine's own.
bool is_kernel_array(std::string_view name);

/// The state in a mirror that exchanges two axes. Which numbers belong to an axis is told by their names, as in acc.x
/// and ax. So are spins and angles. The vectors of `axial` arrays change their sign as a spin does, whatever their
/// names.
StoredState with_axes_exchanged(const StoredState& state, int first, int second, const Texts& axial = {});

/// The state in a mirror that stands across one axis, at `centre`.
StoredState with_axis_reversed(const StoredState& state, int axis, double centre);

/// The state with no velocities, and no spins.
StoredState at_rest(const StoredState& state);

/// Particle i of the result is particle `order[i]` of the state.
StoredState reordered(const StoredState& state, const std::vector<std::size_t>& order);

/// The state with these amounts added to a field.
StoredState nudged(StoredState state, std::string_view field, const Vectors& amounts);

} // namespace nanscope
