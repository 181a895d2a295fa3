#include "sim/diagnose/lines/source_of_cause.h"

#include <algorithm>

namespace nanscope {

SourceOfCause::SourceOfCause(const Investigation& investigation, const Cause& cause) {
    if (!investigation.has_kernels())
        return;
    const std::vector<SourceFile>& files = investigation.final_source().files;
    if (const auto file = std::ranges::find(files, cause.where.file, &SourceFile::name); file != files.end()) {
        words_ = words_of(file->text);
        functions_ = functions_in(file->text, words_);
    }
}

} // namespace nanscope
