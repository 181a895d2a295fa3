#pragma once

#include "sim/diagnose/investigation.h"
#include "sim/diagnose/text/functions.h"

namespace nanscope {

/// The outlines of the file that a cause's line is in. They are views of its words, so it is not copied.
class SourceOfCause {
public:
    /// It has no functions where the line is not in the user's kernels.
    SourceOfCause(const Investigation& investigation, const Cause& cause);
    SourceOfCause(const SourceOfCause&) = delete;
    SourceOfCause& operator=(const SourceOfCause&) = delete;

    const std::vector<FunctionText>& functions() const { return functions_; }

private:
    std::vector<Word> words_;
    std::vector<FunctionText> functions_;
};

} // namespace nanscope
