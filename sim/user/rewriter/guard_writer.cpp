#include "sim/user/rewriter/guard_writer.h"

#include "sim/user/rewriter/signatures.h"

#include <clang/AST/TypeLoc.h>
#include <fmt/format.h>

namespace nanscope::rewriter {

using namespace clang;

namespace {

/// The outermost parts of a statement that have text of their own.
void collect_parts(const Unit& unit, const Stmt& statement, std::vector<std::pair<Span, const Stmt*>>& parts) {
    const auto* list = dyn_cast<InitListExpr>(&statement);
    for (const Stmt* child : (list && list->getSyntacticForm() ? list->getSyntacticForm() : &statement)->children()) {
        if (!child)
            continue;
        if (const std::optional<Span> span = unit.span(*child))
            parts.emplace_back(*span, child);
        else if (!isa<Expr>(child)) // it could be a loop, which must never go unguarded
            throw Refusal("this statement is not supported", unit.place(child->getBeginLoc()));
        else
            collect_parts(unit, *child, parts);
    }
}

} // namespace

Guarded GuardWriter::write() {
    for (const FunctionDecl* function : unit_.functions())
        for_all_within(function->getBody(), [this](const Stmt& statement) {
            const auto* call = dyn_cast<CallExpr>(&statement);
            if (const FunctionDecl* callee = call ? unit_.user_callee(*call) : nullptr; callee && is_kernel(*callee))
                called_kernels_.insert(callee);
        });

    std::size_t copied = 0;
    for (const FunctionDecl* function : unit_.functions()) {
        const FunctionTypeLoc type = function->getFunctionTypeLoc();
        const std::optional<Span> list = type ? unit_.span(type.getParensRange()) : std::nullopt;
        if (!list)
            throw Refusal("this form of declaration is not supported", unit_.place(function->getLocation()));
        result_.text += unit_.text({copied, list->begin}) + parameters(*function, is_kernel(*function));
        copied = list->end;

        const bool defines = function->doesThisDeclarationHaveABody();
        const Span ending = defines ? unit_.span(*function->getBody()).value()
                                    : Span{unit_.text().find(';', copied), unit_.text().find(';', copied) + 1};
        if (!defines && !is_kernel(*function))
            continue;
        result_.text += unit_.text({copied, ending.begin}) + (defines ? body(*function, is_kernel(*function)) : ";");
        copied = ending.end;
        // A kernel that another calls needs a second form, which takes its caller's guard.
        if (called_kernels_.contains(function->getDefinition()))
            result_.text += fmt::format("\nvoid nsg_called_{}{} {}", function->getNameAsString(),
                                        parameters(*function, false), defines ? body(*function, false) : ";");
    }
    result_.text += unit_.text().substr(copied) + '\n';
    for (const std::string& type : printed_types_)
        result_.text.insert(0, fmt::format("NSG_PRINTER({})\n", type));
    return std::move(result_);
}

std::string GuardWriter::parameters(const FunctionDecl& function, bool as_kernel) {
    const Span list = unit_.span(function.getFunctionTypeLoc().getParensRange()).value();
    std::string written = function.getNumParams() == 0 ? "(" : unit_.text({list.begin, list.end - 1}) + ", ";
    written += as_kernel ? "NSG_KERNEL_PARAMETERS" : "nsg_state* nsg";
    for (const ParmVarDecl* parameter : function.getDefinition()->parameters())
        if (parameter->getType()->isPointerType())
            written += as_kernel ? ", ulong " + companion(parameter) + "_bytes" : ", nsg_range " + companion(parameter);
    return written + (as_kernel && is_tracing() ? ", NST_KERNEL_PARAMETERS)" : ")");
}

std::string GuardWriter::kernel_prologue(const FunctionDecl& kernel) {
    std::string prologue;
    std::string buffers;
    for (const ParmVarDecl* parameter : kernel.parameters()) {
        if (!parameter->getType()->isPointerType() || parameter->getName().empty())
            continue;
        const std::string name = parameter->getNameAsString();
        const std::string range = companion(parameter);
        prologue += fmt::format("nsg_range {0} = nsg_range_of((ulong){1}, {0}_bytes, {2}); ", range, name,
                                region(parameter, {name}));
        if (space_of(parameter->getType()) == "global")
            buffers += range + ", ";
    }
    prologue += fmt::format("const nsg_range nsg_buffers[] = {{{}NSG_UNKNOWN}}; NSG_ENTER ", buffers);
    const bool loops_in_step = any_reached(unit_, kernel.getBody(), [this](const Stmt& statement) {
        return is_loop(statement) && any_reached(unit_, &statement, synchronises);
    });
    return loops_in_step ? prologue + "NSG_ENTER_AS_GROUP " : prologue;
}

std::string GuardWriter::body(const FunctionDecl& function, bool as_kernel) {
    in_kernel_ = as_kernel;
    checks_in_function_ = checks_before_block_ = 0;
    std::string prologue = as_kernel ? kernel_prologue(function) : "";
    for (const ParmVarDecl* parameter : function.parameters())
        if (is_tracked(parameter))
            prologue += fmt::format("nsg_range {}_next; ", companion(parameter));
    unmoved_buffers_.clear();
    for (const ParmVarDecl* parameter : function.parameters())
        if (as_kernel && is_tracked(parameter))
            unmoved_buffers_.insert(parameter);
    for_all_within(function.getBody(), [&](const Stmt& statement) {
        if (const Expr* changed = changed_by(statement))
            unmoved_buffers_.erase(variable_named(changed));
        const auto* declarations = dyn_cast<DeclStmt>(&statement);
        if (!declarations)
            return;
        for (const Decl* declaration : declarations->decls()) {
            const auto* variable = dyn_cast<VarDecl>(declaration);
            if (variable && is_kernel(function) && !as_kernel &&
                variable->getType().getAddressSpace() == LangAS::opencl_local)
                throw Refusal("a kernel that another kernel calls cannot declare __local variables",
                              unit_.place(variable->getLocation()));
            if (!is_tracked(variable))
                continue;
            prologue += fmt::format("nsg_range {0} = NSG_UNKNOWN, {0}_next; ", companion(variable));
            if (variable->getInit() && !isa<InitListExpr>(variable->getInit()))
                pointer_initialisers_[variable->getInit()] = variable;
        }
    });
    begin_function(function);
    const std::string inside = text(function.getBody());
    prologue += added_prologue(as_kernel);
    // The user's pragmas must stay first in the block.
    std::size_t start = 1;
    while (inside.compare(start, 8, "\n#pragma") == 0)
        start = inside.find('\n', start + 1);
    return fmt::format("{}\n{}{}{}}}", inside.substr(0, start), prologue,
                       inside.substr(start, inside.size() - 1 - start), as_kernel ? " nsg_leave(nsg); " : "");
}

std::string GuardWriter::text(const Stmt* statement) {
    if (!statement)
        return {};
    const std::optional<std::string> traced = traced_text(*statement);
    if (const auto* expression = dyn_cast<Expr>(statement)) {
        const std::optional<std::string> guarded = traced ? traced : expression_text(*expression);
        std::string value = guarded ? *guarded : spliced(*statement);
        const auto initialised = pointer_initialisers_.find(statement);
        if (initialised == pointer_initialisers_.end())
            return value;
        return fmt::format("({} = {}, ({})({}))", companion(initialised->second), range_of(expression),
                           type_name(expression->getType()), value);
    }
    if (traced)
        return *traced;
    if (const auto* assembly = dyn_cast<AsmStmt>(statement);
        assembly &&
        llvm::any_of(assembly->inputs(), [](const Expr* input) { return input->getType()->isPointerType(); }))
        result_.unchecked.push_back(unit_.place(statement->getBeginLoc()));
    if (const auto* attributed = dyn_cast<AttributedStmt>(statement))
        return text(attributed->getSubStmt());
    if (is_loop(*statement))
        return loop_text(*statement);
    if (isa<ReturnStmt>(statement) && in_kernel_)
        return fmt::format("{{ {}; nsg_leave(nsg); return; }}", text(cast<ReturnStmt>(statement)->getRetValue()));
    if (const auto* jump = dyn_cast<GotoStmt>(statement); jump && jump->getLabel()->getLocation() < jump->getGotoLoc())
        return fmt::format("{{ if (nsg_tick(nsg, {}, nsg->budget)) {} }}", site(*jump), spliced(*jump));
    return spliced(*statement);
}

std::string GuardWriter::spliced(const Stmt& statement) {
    const std::optional<Span> whole = unit_.span(statement);
    std::vector<std::pair<Span, const Stmt*>> parts;
    collect_parts(unit_, statement, parts);
    llvm::stable_sort(parts, [](const auto& a, const auto& b) { return a.first.begin < b.first.begin; });

    const auto refuse = [&] {
        return Refusal("this construct is not supported", unit_.place(statement.getBeginLoc()));
    };
    if (!whole)
        throw refuse();
    std::string written;
    std::size_t copied = whole->begin;
    for (const auto& [span, part] : parts) {
        if (span.begin < copied || span.end > whole->end)
            throw refuse();
        written += unit_.text({copied, span.begin});
        if (isa<CompoundStmt>(statement) && isa<Expr>(part) && checks_in_function_ > most_inlined_checks &&
            checks_in_function_ >= checks_before_block_ + checks_in_a_block) {
            written += "NSG_BEGIN_BLOCK ";
            checks_before_block_ = checks_in_function_;
        }
        written += text(part);
        copied = span.end;
    }
    return written + unit_.text({copied, whole->end});
}

std::string GuardWriter::loop_text(const Stmt& loop) {
    const std::optional<CountedLoop> counted = CountedLoop::recognise(unit_, uses_, loop);
    const auto* once = dyn_cast<DoStmt>(&loop);
    if ((counted && counted->is_tiny()) || is_short(unit_, uses_, loop) ||
        (once && constant_value(unit_, once->getCond()) == 0))
        return (is_tracing() ? "" : unit_.unroll_hint(loop)) + spliced(loop);

    // The work-items of a group must leave a loop with a barrier together, so such loops have a count of their own.
    const bool in_step = any_reached(unit_, &loop, synchronises);
    const std::size_t number = site(loop);
    const std::string tick =
        fmt::format("{0}(nsg, {1}, nsg_entry_{1})", in_step ? "nsg_group_tick" : "nsg_tick", number);
    const bool twinned = counted && !in_step && !is_tracing() && counted->is_simple();
    return fmt::format("{{ const long nsg_entry_{} = nsg->{}; {} }}", number, in_step ? "group_fuel" : "fuel",
                       twinned ? twinned_loop(cast<ForStmt>(loop), *counted, tick) : ticking_loop(loop, tick));
}

std::string GuardWriter::ticking_loop(const Stmt& loop, const std::string& tick) {
    const auto condition = [&](const Expr* test) { return test ? fmt::format("({}) && {}", text(test), tick) : tick; };
    const auto statement = [&](const Stmt* inner) { return "{ " + text(inner) + "; }"; };
    if (const auto* header = dyn_cast<ForStmt>(&loop))
        return fmt::format("{}; for (; {}; {}) {}", text(header->getInit()), condition(header->getCond()),
                           text(header->getInc()), statement(header->getBody()));
    if (const auto* header = dyn_cast<WhileStmt>(&loop))
        return fmt::format("while ({}) {}", condition(header->getCond()), statement(header->getBody()));
    const auto& footer = cast<DoStmt>(loop);
    return fmt::format("do {} while ({});", statement(footer.getBody()), condition(footer.getCond()));
}

/// The loop twice: as the user wrote it, for when checks at its two ends prove it safe, and fully guarded.
std::string GuardWriter::twinned_loop(const ForStmt& loop, const CountedLoop& counted, const std::string& tick) {
    Hoisting hoisting{counted, {}};
    hoisting_ = &hoisting;
    const std::string proven_body = text(loop.getBody());
    hoisting_ = nullptr;
    std::string conditions;
    for (const std::string& condition : hoisting.conditions)
        conditions += " && " + condition;
    return fmt::format(
        "{0}; const long nsg_first = {1}, nsg_last = nsg_last_of(nsg_first, {2}, {3}); "
        "if (nsg_last >= 0{4} && nsg_prepay(nsg, nsg_first, nsg_last, {3})) {{ {5}for (; {6}; {7}) {{ {8}; }} }} "
        "else for (; ({6}) && {9}; {7}) {{ {10}; }}",
        text(loop.getInit()), counted.counter(), counted.end(), counted.stride(), conditions, unit_.unroll_hint(loop),
        text(loop.getCond()), text(loop.getInc()), proven_body, tick, text(loop.getBody()));
}

std::size_t GuardWriter::site(const Stmt& statement) {
    const auto [entry, is_new] = site_numbers_.emplace(&statement, result_.sites.size());
    const Spelling* spelling = unit_.spelling(statement);
    if (is_new)
        result_.sites.push_back(spelling ? spelling->place : unit_.place(statement.getBeginLoc()));
    return entry->second;
}

std::size_t GuardWriter::region(const void* key, Region description) {
    const auto [entry, is_new] = region_numbers_.emplace(key, result_.regions.size());
    if (is_new)
        result_.regions.push_back(std::move(description));
    return entry->second;
}

} // namespace nanscope::rewriter
