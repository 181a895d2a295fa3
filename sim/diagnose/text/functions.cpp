#include "sim/diagnose/text/functions.h"

#include <algorithm>
#include <cctype>

namespace nanscope {

namespace {

using Words = std::span<const Word>;

/// What is nested more deeply is taken for one simple statement, which bounds the recursion.
constexpr int deepest_statement = 200;

/// The place of the first such word that stands in no bracket, or of the bracket that closes around them all.
std::size_t find_outside_brackets(Words words, std::size_t at, std::string_view wanted) {
    for (int depth = 0; at < words.size(); ++at) {
        const std::string_view text = words[at].text;
        depth += text == "(" || text == "[" || text == "{" ? 1 : text == ")" || text == "]" || text == "}" ? -1 : 0;
        if (depth < 0 || (depth == 0 && text == wanted))
            break;
    }
    return at;
}

class OutlineParser {
public:
    OutlineParser(std::string_view source, Words words) : words_(words) {
        const char* counted = source.data();
        for (int line = 1; const Word& word : words) {
            line += static_cast<int>(std::count(counted, word.text.data(), '\n'));
            counted = word.text.data();
            lines_.push_back(line);
        }
    }

    std::vector<FunctionText> parse() {
        while (at_ + 1 < words_.size()) {
            const std::size_t name = at_++;
            if (!is_at("("))
                continue;
            at_ = find_outside_brackets(words_, at_, ")") + 1;
            if (!is_at("{"))
                continue;
            FunctionText& function = functions_.emplace_back(FunctionText{words_[name].text});
            for (const Words parameter : split_at_commas(words_.subspan(name + 2, at_ - name - 3)))
                if (const Words bare = parameter.first(
                        static_cast<std::size_t>(std::ranges::find(parameter, "[", &Word::text) - parameter.begin()));
                    bare.size() > 1 && std::isalpha(static_cast<unsigned char>(bare.back().text[0])) != 0)
                    function.parameters.push_back(bare);
            function.first_line = lines_[at_];
            parse_body(Statement::none, 0);
            function.last_line = lines_[std::min(at_, words_.size()) - 1];
        }
        return std::move(functions_);
    }

private:
    bool is_at(std::string_view text) const { return at_ < words_.size() && words_[at_].text == text; }

    void parse_body(std::size_t parent, int depth) {
        if (!is_at("{"))
            return parse_statement(parent, depth);
        for (++at_; at_ < words_.size() && !is_at("}");)
            parse_statement(parent, depth);
        ++at_;
    }

    Statement::Kind kind_here(int depth) const {
        using enum Statement::Kind;
        return depth > deepest_statement                         ? Simple
               : is_at("if") || is_at("else") || is_at("switch") ? Test
               : is_at("for") || is_at("while") || is_at("do")   ? Loop
               : is_at("{")                                      ? Block
                                                                 : Simple;
    }

    /// A macro such as `BOUNCE(x)` may stand without a semicolon.
    std::size_t end_of_simple_statement() const {
        const auto is_a_name = [&](std::size_t at) {
            return at < words_.size() && std::isalpha(static_cast<unsigned char>(words_[at].text[0])) != 0;
        };
        if (is_a_name(at_) && !is_at("return") && at_ + 1 < words_.size() && words_[at_ + 1].text == "(")
            if (const std::size_t next = find_outside_brackets(words_, at_ + 1, ")") + 1; is_a_name(next))
                return next;
        return find_outside_brackets(words_, at_, ";");
    }

    void parse_statement(std::size_t parent, int depth) {
        if (at_ >= words_.size() || is_at(";")) {
            ++at_;
            return;
        }
        const std::size_t first = at_;
        const Statement::Kind kind = kind_here(depth);
        if (kind == Statement::Kind::Simple)
            at_ = end_of_simple_statement();
        else if (is_at("else") || is_at("do"))
            ++at_;
        else if (kind != Statement::Kind::Block)
            at_ = std::min(find_outside_brackets(words_, at_ + 1, ")") + 1, words_.size());
        if (kind == Statement::Kind::Simple && at_ == first) {
            ++at_; // a stray bracket
            return;
        }
        std::vector<Statement>& statements = functions_.back().statements;
        const std::size_t number = statements.size();
        statements.push_back(
            {.kind = kind, .words = words_.subspan(first, at_ - first), .parent = parent, .line = lines_[first]});
        statements[number].has_braces = kind != Statement::Kind::Simple && is_at("{");
        if (kind != Statement::Kind::Simple)
            parse_body(number, depth + 1);
        else if (is_at(";"))
            ++at_;
        statements[number].end = statements.size();
        statements[number].after = words_.data() + std::min(at_, words_.size());
        statements[number].last_line = lines_[std::min(at_, words_.size()) - 1];
    }

    Words words_;
    std::vector<int> lines_;
    std::size_t at_ = 0;
    std::vector<FunctionText> functions_;
};

} // namespace

bool is_variable(Words words, std::size_t at, std::string_view name) {
    return words[at].text == name && (at == 0 || (words[at - 1].text != "." && words[at - 1].text != "->"));
}

bool is_barrier(const Statement& statement) {
    return statement.mentions("barrier") || statement.mentions("work_group_barrier") ||
           statement.mentions("__syncthreads");
}

bool Statement::mentions(std::string_view name) const {
    for (std::size_t at = 0; at < words.size(); ++at)
        if (is_variable(words, at, name))
            return true;
    return false;
}

bool Statement::is_a_declaration() const {
    const Words bare = without_type(words);
    const bool is_of_a_pointer = bare.size() > 3 && bare[1].text == "*" && bare[3].text == "=";
    return kind == Kind::Simple && words[0].text != "return" && (bare.size() < words.size() || is_of_a_pointer);
}

std::size_t FunctionText::loop_around(std::size_t statement) const {
    do
        statement = statements[statement].parent;
    while (statement != Statement::none && statements[statement].kind != Statement::Kind::Loop);
    return statement;
}

std::size_t FunctionText::end_of_scope(std::size_t statement) const {
    const std::size_t parent = statements[statement].parent;
    return parent == Statement::none ? statements.size() : statements[parent].end;
}

std::size_t FunctionText::outermost_around(std::size_t statement, std::size_t scope) const {
    while (statements[statement].parent != scope && statements[statement].parent != Statement::none)
        statement = statements[statement].parent;
    return statement;
}

std::vector<Words> split_at_commas(Words words) {
    std::vector<Words> parts;
    for (std::size_t start = 0; start < words.size(); start += parts.back().size() + 1)
        parts.push_back(words.subspan(start, find_outside_brackets(words, start, ",") - start));
    return parts;
}

std::vector<FunctionText> functions_in(std::string_view source, Words words) {
    return OutlineParser(source, words).parse();
}

} // namespace nanscope
