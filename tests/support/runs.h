#pragma once

#include "sim/engine/engine.h"

#include <cstdint>
#include <functional>

namespace nanscope::test {

/// The best device, or the one that NANSCOPE_TEST_DEVICE names.
const std::shared_ptr<Context>& context();

/// The same device, taken for a GPU of so many compute units. That gives it a GPU's lists and division of work.
std::shared_ptr<Context> as_gpu(unsigned compute_units, std::uint64_t largest_buffer = 1 << 28);

/// A built-in scene's name, a file or TOML text, with --set assignments. The text counts as the file "test.toml".
Scene scene(const std::string& input_or_toml, const Texts& assignments = {});
std::unique_ptr<Engine> start(const std::string& input_or_toml, const Texts& assignments = {});

std::string hash(const Engine& engine);

/// The InputError that an action throws, as the user would read it; "accepted" if there is none.
std::string refusal(const std::function<void()>& action);

/// A file of the published reference data; empty when NANSCOPE_REFERENCE_DATA is not set.
std::string reference_file(const std::string& name);

} // namespace nanscope::test
