#include "sim/diagnose/text/openings.h"

#include <algorithm>
#include <map>

namespace nanscope {

namespace {

/// A further line is named if it has this share of the first one's chance.
constexpr double least_share_of_the_first = 0.02;

/// Of lines that are equally near, the one is named that the statement would stand on.
constexpr double tie_break = 1e-6;

std::vector<Opening> openings_of(const FunctionText& function) {
    const std::vector<Statement>& statements = function.statements;
    std::vector<Opening> openings;
    const auto add_those_in = [&](std::size_t scope, std::size_t first, std::size_t end, int head, int brace) {
        Opening opening{.scope = scope, .next = first, .line_before = head};
        for (; opening.next < end; opening.next = statements[opening.next].end) {
            opening.line_after = statements[opening.next].line;
            if (!statements[opening.next].mentions("else"))
                openings.push_back(opening);
            opening.previous = opening.next;
            opening.line_before = statements[opening.next].last_line;
        }
        opening.is_last = true;
        opening.line_after = brace;
        openings.push_back(opening);
    };
    add_those_in(Statement::none, 0, statements.size(), function.first_line, function.last_line);
    for (std::size_t number = 0; number < statements.size(); ++number)
        if (const Statement& each = statements[number];
            each.has_braces || (each.kind != Statement::Kind::Simple && each.end == number + 1))
            add_those_in(number, number + 1, each.end, each.line, each.last_line);
    return openings;
}

/// Declarations come first, and in runs. A block does not end in one.
double habit_at(const FunctionText& function, const Opening& opening) {
    const bool is_first = opening.previous == Statement::none,
               follows_a_declaration = !is_first && function.statements[opening.previous].is_a_declaration(),
               precedes_a_declaration = !opening.is_last && function.statements[opening.next].is_a_declaration();
    if (!is_first && (function.statements[opening.previous].mentions("return") ||
                      function.statements[opening.previous].mentions("continue")))
        return 0.001;
    if (opening.is_last)
        return follows_a_declaration ? 30 : 1;
    return !precedes_a_declaration ? 1 : is_first ? 0.05 : follows_a_declaration ? 0.3 : 0.7;
}

} // namespace

OpeningFit near_lines(std::vector<int> lines, double gain) {
    return [lines = std::move(lines), gain](const Opening& opening) {
        double fit = 1;
        for (double each = gain; const int line : lines) {
            fit += opening.line_before <= line && line <= opening.line_after ? each : 0;
            each /= 3;
        }
        return fit;
    };
}

std::vector<int> likeliest_lines(const FunctionText& function, const OpeningFit& fit, std::size_t most) {
    // By the line that the statement would follow or replace. An opening shares its chance among its blank lines.
    struct Spot {
        int first, last; ///< the lines that are near it
        double chance;
    };
    std::vector<Spot> spots;
    for (const Opening& opening : openings_of(function)) {
        const double chance = habit_at(function, opening) * fit(opening);
        const int blanks = opening.line_after - opening.line_before - 1;
        if (blanks <= 0)
            spots.push_back({opening.line_before, opening.line_after, chance});
        for (int line = opening.line_before + 1; line < opening.line_after; ++line)
            spots.push_back({line - 1, line + 1, chance / blanks});
    }
    std::vector<int> lines;
    for (double best = 0; lines.size() < most && !spots.empty();) {
        std::map<int, double> chances;
        for (const Spot& spot : spots)
            for (int line = spot.first; line <= spot.last; ++line)
                chances[line] += spot.chance * (line == spot.first + 1 ? 1 : 1 - tie_break);
        const auto& [line, chance] =
            *std::ranges::max_element(chances, {}, [](const auto& each) { return each.second; });
        if (chance < least_share_of_the_first * (best = std::max(best, chance)))
            break;
        lines.push_back(line);
        std::erase_if(spots, [&](const Spot& spot) { return spot.first <= lines.back() && lines.back() <= spot.last; });
    }
    return lines;
}

} // namespace nanscope
