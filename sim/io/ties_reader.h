#pragma once

#include "sim/core/setup.h"

#include <vector>

namespace nanscope {

/// A group in the sheet layout.
struct SheetGroup {
    std::int64_t first_id = 0;
    std::size_t count = 0;
};

/// The bonds, sheets and pins of [springs], for particles that are laid out and in the order of their ids.
Ties read_ties(const Setup& setup, const std::vector<SheetGroup>& sheets);

} // namespace nanscope
