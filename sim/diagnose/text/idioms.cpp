#include "sim/diagnose/text/idioms.h"

#include "sim/diagnose/text/idioms/rules.h"

namespace nanscope {

std::vector<OddLine> broken_idioms(const SourceFile& file, std::span<const Word> words, const KernelUses& uses) {
    const QuantityFlow quantities(functions_in(file.text, words), uses);
    IdiomSlips slips;
    for (const ParsedFunction& function : quantities.functions()) {
        IdiomReader reader(quantities, uses, function, slips);
        for (const auto read : {read_geometry, read_vectors, read_forces, read_totals, read_partners, read_advances,
                                read_layouts, read_loops, read_indices, read_ranges, read_digits, read_random_numbers})
            read(reader);
    }
    read_flat_subscripts(quantities, slips);
    read_tables(words, quantities, slips);
    read_directions_of_forces(file.text, quantities, uses, slips);
    std::vector<OddLine> lines;
    for (const IdiomSlip& slip : slips) {
        OddLine& odd = lines.emplace_back(
            OddLine::of_word(file, OddLine::Kind::Idiom, slip.context, slip.word, slip.wanted, slip.likelihood));
        odd.effect = slip.effect;
        odd.reason = slip.reason;
    }
    return lines;
}

} // namespace nanscope
