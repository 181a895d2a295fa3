#include "sim/diagnose/text/mending.h"

#include "sim/base/text.h"
#include "sim/diagnose/text/bound_uses.h"
#include "sim/diagnose/wording.h"
#include "sim/user/frontend/kernel_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace nanscope {

namespace {

constexpr std::size_t most_mendings = 3, most_signs_on_a_line = 8;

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

bool has_its_usual_sign(Investigation& investigation, const TraceSite& site) {
    const std::vector<SourceFile> files = as_read(investigation.final_source()).files;
    const auto file = std::ranges::find(files, site.where.file, &SourceFile::name);
    const auto is_odd_there = [&](const OddLine& odd) {
        return odd.where == site.where && odd.likelihood >= likely_slip;
    };
    if (file == files.end() || std::ranges::any_of(investigation.odd_lines(), is_odd_there))
        return false;
    // A site does not say which of the signs on its line it is, so all that are like it must be usual.
    const KernelUses uses = uses_of_kernels(investigation);
    const std::vector<Word> words = words_of(file->text);
    const auto line_of = [&](const Word& word) { return line_in(*file, word.text.data()); };
    std::size_t usual = 0;
    for (const Word& word : std::span(std::ranges::lower_bound(words, site.where.line, {}, line_of),
                                      std::ranges::upper_bound(words, site.where.line, {}, line_of))) {
        const bool is_a_sign = word.text[0] == site.operation.back() && (word.text.size() == 1 || word.text[1] == '=');
        if (!is_a_sign || &word == words.data() || !ends_an_operand((&word)[-1]))
            continue;
        SourceFile changed = *file;
        changed.text[static_cast<std::size_t>(word.text.data() - file->text.data())] = word.text[0] == '+' ? '-' : '+';
        if (++usual > most_signs_on_a_line ||
            std::ranges::none_of(odd_lines_in({changed}, investigation.setup().box.dimensions(), uses), is_odd_there))
            return false;
    }
    return usual > 0;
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
