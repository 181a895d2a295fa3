#include "sim/diagnose/text/mending.h"

#include "sim/base/text.h"
#include "sim/diagnose/wording.h"
#include "sim/user/frontend/kernel_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace nanscope {

namespace {

constexpr std::size_t most_mendings = 3;

std::string quoted_on_one_line(const std::string& code) {
    static const std::regex blanks(R"(\s+)");
    return in_quotes(std::regex_replace(code.substr(0, 200), blanks, " "));
}

} // namespace

std::vector<std::reference_wrapper<const OddLine>> mendings_to_try(Investigation& investigation) {
    std::vector<std::reference_wrapper<const OddLine>> worthy;
    // To give x the floor of y would make the axes alike, and mend nothing.
    for (const OddLine& odd : investigation.odd_lines())
        if (investigation.abilities().can_be_varied && worthy.size() < most_mendings &&
            (odd.likelihood >= possible_slip || odd.kind == OddLine::Kind::OtherValue))
            worthy.emplace_back(odd);
    return worthy;
}

std::unique_ptr<Engine> engine_with_mending(const Investigation& investigation, Setup setup, const OddLine& odd) {
    investigation.report("Building the kernels with " + line_text(investigation, odd.where) + " mended");
    std::vector<SourceFile> files = setup.kernel.value().files;
    for (SourceFile& file : files)
        file = file.name == odd.where.file ? odd.mended(file) : file;
    try {
        setup.kernel = load_kernel_source(setup.scene, files);
        return std::make_unique<Engine>(investigation.given.context, std::move(setup));
    } catch (const InputError&) {
        return nullptr;
    }
}

std::string odd_line_text(const Investigation& investigation, const OddLine& odd) {
    const std::string line = line_text(investigation, odd.where), expected = quoted_on_one_line(odd.expected);
    if (odd.found.empty())
        return fmt::format("{}Near {} there is no {}, to match {}.", odd.reason.empty() ? "" : odd.reason + ' ', line,
                           expected, line_text(investigation, {odd.where.file, odd.sibling_line}));
    if (!odd.reason.empty())
        return fmt::format("On {} stands {}, where {} is usual. {}", line, quoted_on_one_line(odd.found), expected,
                           odd.reason);
    return fmt::format("On {} stands {}, where the code for the other axes suggests {}.", line,
                       quoted_on_one_line(odd.found), expected);
}

} // namespace nanscope
