#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/text/bound_uses.h"
#include "sim/diagnose/text/idioms/idiom_reader.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

/// A test of where a particle is, and not of how far it is from another, or else any use of the box's edge.
bool is_of_a_wall(const IdiomReader& reader, const Subexpression& whole) {
    const auto is_made_of = [&](QuantityKind quantity) {
        return reader.is_made_of(whole,
                                 [&](const Subexpression& part) { return reader.quantity_of(part) == quantity; });
    };
    return any_part(whole, [&](const Subexpression& part) { return reader.uses.walls.contains(part.name); }) ||
           (reader.statement().kind == Statement::Kind::Test && is_made_of(QuantityKind::Place) &&
            !is_made_of(QuantityKind::Separation));
}

} // namespace

void find_wall_code(Investigation& investigation, Cause& cause) {
    if (cause.kind != CauseClass::Boundary || cause.where.line > 0 || !investigation.has_kernels())
        return;
    const KernelUses uses = uses_of_kernels(investigation);
    for (const SourceFile& file : as_read(investigation.final_source()).files) {
        const std::vector<Word> words = words_of(file.text);
        const QuantityFlow quantities(functions_in(file.text, words), uses);
        int first = 0, last = 0;
        for (const ParsedFunction& function : quantities.functions()) {
            IdiomSlips none;
            IdiomReader reader(quantities, uses, function, none);
            reader.for_each_statement([&](const Subexpression& whole) {
                if (reader.is_in_a_starter() || !is_of_a_wall(reader, whole))
                    return;
                first = reader.statement().line;
                last = reader.function.outline.statements[reader.statement().end - 1].last_line;
            });
        }
        if (last == 0)
            continue;
        for (const int line : {last, first})
            if (const Location where{file.name, line}; std::ranges::count(cause.other_suspects, where) == 0)
                cause.other_suspects.push_back(where);
        cause.summary +=
            fmt::format(" The code for the walls ends on {}.", line_text(investigation, {file.name, last}));
        return;
    }
}

} // namespace nanscope
