#pragma once

#include "sim/diagnose/text/functions.h"

#include <functional>

namespace nanscope {

/// A place where a statement could stand: between two others, or at either end of a block.
struct Opening {
    std::size_t scope = Statement::none;    ///< the statement that it is in
    std::size_t previous = Statement::none; ///< the one before it in that scope
    std::size_t next = 0;                   ///< the statements with lower numbers begin before it
    bool is_last = false;                   ///< of its scope
    int line_before = 0, line_after = 0;

    bool follows(std::size_t statement) const { return previous == statement; }
    bool precedes(std::size_t statement) const { return !is_last && next == statement; }
};

/// How well a missing statement fits there. Only the ratios count, and those of several signs are multiplied.
using OpeningFit = std::function<double(const Opening&)>;

/// The first line gains by this factor, and each further one by less.
OpeningFit near_lines(std::vector<int> lines, double gain);

/// The lines near which the statement most likely belongs, each for other openings than those before it.
std::vector<int> likeliest_lines(const FunctionText& function, const OpeningFit& fit, std::size_t most);

} // namespace nanscope
