#include "sim/diagnose/text/idioms.h"

#include <algorithm>

namespace nanscope {

std::vector<OddLine> broken_idioms(const SourceFile& file, std::span<const Word> words, const KernelUses& uses) {
    const QuantityFlow quantities(functions_in(file.text, words), uses);
    std::vector<IdiomSlip> slips = slips_of_sign(quantities, uses);
    std::ranges::move(slips_of_counting(quantities), std::back_inserter(slips));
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
