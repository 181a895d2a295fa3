#include "sim/diagnose/text/lost_results.h"

#include "sim/base/text.h"
#include "sim/diagnose/text/bound_uses.h"
#include "sim/diagnose/text/phrases.h"
#include "sim/diagnose/traced_replay.h"
#include "sim/user/frontend/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace nanscope {

namespace {

using Words = std::span<const Word>;
using Names = std::set<std::string_view>;

struct Definition {
    Words parameters, body; ///< the second with its closing brace
};

/// From after an opening bracket, to and with the one that closes it. Empty if none does.
Words bracketed(Words words, std::string_view open, std::string_view close) {
    for (std::size_t at = 0, depth = 1; at < words.size(); ++at)
        if ((depth = depth + (words[at].text == open ? 1 : 0) - (words[at].text == close ? 1 : 0)) == 0)
            return words.first(at + 1);
    return {};
}

/// Nothing unless there is just one, as there is not where #if chooses among several.
std::optional<Definition> definition_of(std::string_view name, Words words) {
    std::vector<Definition> found;
    for (std::size_t at = 0; at + 2 < words.size(); ++at)
        if (words[at].text == name && words[at + 1].text == "(") {
            const Words parameters = bracketed(words.subspan(at + 2), "(", ")"),
                        rest = words.subspan(at + 2 + parameters.size());
            if (!parameters.empty() && !rest.empty() && rest[0].text == "{")
                found.push_back({parameters, bracketed(rest.subspan(1), "{", "}")});
        }
    return found.size() == 1 && !found[0].body.empty() ? std::optional(found[0]) : std::nullopt;
}

bool is_declared_writable(std::string_view name, Words parameters) {
    bool is_const = false;
    for (const Word& word : parameters) {
        if (word.text == name)
            return !is_const;
        is_const = word.text != "," && (is_const || word.text == "const" || word.text.ends_with("constant"));
    }
    return false;
}

/// Those that are mentioned only in the statements that declare or change them.
Texts unused_variables(Words body, const Names& in_macros) {
    static const Names assignments{"=", "+=", "-=", "*=", "/="}, ends{";", "{", "}"};
    Names declared, used = in_macros;
    for (std::size_t start = 0, end = 0; end < body.size(); ++end) {
        if (!ends.contains(body[end].text))
            continue;
        const Words statement = body.subspan(start, end - start), bare = without_type(statement);
        start = end + 1;
        Names targets;
        for (std::size_t at = 0; at + 1 < bare.size(); ++at) {
            const std::size_t sign = at + (bare[at + 1].text == "." ? 3 : 1);
            if ((at == 0 || bare[at - 1].text == ",") && sign < bare.size() && assignments.contains(bare[sign].text))
                targets.insert(bare[at].text);
        }
        if (bare.size() < statement.size())
            declared.insert(targets.begin(), targets.end());
        for (const Word& word : statement)
            if (!targets.contains(word.text))
                used.insert(word.text);
    }
    Texts unused;
    for (const std::string_view name : declared)
        if (!used.contains(name))
            unused.emplace_back(name);
    return unused;
}

std::optional<LostResult> lost_result_of(const KernelSignature& kernel, const SourceFile& file) {
    const std::vector<Word> words = words_of(file.text);
    const std::optional<Definition> definition = definition_of(kernel.name, words);
    if (!definition)
        return std::nullopt;
    Names in_macros;
    for_each_token(file.text, [&](const Token& token) {
        if (!token.directive.empty())
            in_macros.insert(token.text);
    });
    const auto line = std::count(file.text.data(), definition->body.back().text.data(), '\n') + 1;
    LostResult lost{.kernel = kernel.name,
                    .end = {file.name, static_cast<int>(line)},
                    .unused = unused_variables(definition->body, in_macros),
                    .stores_nothing = std::ranges::count(definition->body, "printf", &Word::text) == 0};
    bool ignores_a_buffer = false;
    for (const Argument& argument : kernel.arguments) {
        lost.stores_nothing &=
            argument.space != Space::Opaque && !(argument.space == Space::Global && argument.written);
        if (argument.space == Space::Global && !argument.written &&
            is_declared_writable(argument.name, definition->parameters)) {
            lost.unwritten.push_back(argument.name);
            ignores_a_buffer |= !argument.read;
        }
    }
    const bool is_suspect =
        !lost.unwritten.empty() && (lost.stores_nothing || ignores_a_buffer || !lost.unused.empty());
    return is_suspect ? std::optional(std::move(lost)) : std::nullopt;
}

} // namespace

std::string LostResult::text() const {
    const auto pronoun = [](const Texts& names) { return names.size() == 1 ? "it" : "them"; };
    return fmt::format("The kernel {} takes {} as writable, but never writes {}.", kernel, join(unwritten, ", "),
                       pronoun(unwritten)) +
           (unused.empty() ? ""
                           : fmt::format(" It computes {}, and never uses {}.", join(unused, ", "), pronoun(unused)));
}

std::vector<TextGap> gaps_of(Investigation& investigation) {
    return gaps_in(as_read(investigation.final_source()).files, uses_of_kernels(investigation),
                   investigation.odd_lines());
}

std::vector<LostResult> lost_results(Investigation& investigation) {
    TracedReplay& replay = *investigation.replay();
    replay.run(replay.earliest(), std::min(std::max<std::int64_t>(0, replay.earliest()) + 1, investigation.given.step));
    const std::vector<SourceFile>& files = investigation.final_source().files;
    std::vector<LostResult> all;
    std::set<std::string> known;
    for (const Tracer::TracedLaunch& launch : replay.tracer().launches())
        if (const auto file = std::ranges::find(files, launch.kernel->declared_at.file, &SourceFile::name);
            file != files.end() && known.insert(launch.kernel->name).second)
            if (std::optional<LostResult> lost = lost_result_of(*launch.kernel, *file))
                all.push_back(std::move(*lost));
    for (const TextGap& gap : gaps_of(investigation))
        if (const auto lost = std::ranges::find(all, gap.function, &LostResult::kernel); lost != all.end())
            lost->end = gap.places[0];
    std::ranges::stable_sort(
        all, {}, [](const LostResult& lost) { return std::pair(!lost.stores_nothing, lost.unused.empty()); });
    return all;
}

} // namespace nanscope
