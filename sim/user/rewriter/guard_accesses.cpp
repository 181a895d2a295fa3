#include "sim/user/rewriter/cuda/names.h"
#include "sim/user/rewriter/guard_writer.h"
#include "sim/user/rewriter/signatures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace nanscope::rewriter {

using namespace clang;

namespace {

constexpr const char* unknown_range = "NSG_UNKNOWN";

} // namespace

bool GuardWriter::is_tracked(const VarDecl* variable) const {
    return variable && variable->getType()->isPointerType() && variable->hasLocalStorage() &&
           !variable->getName().empty() && variable->getType().getAddressSpace() != LangAS::opencl_local &&
           !uses_.has_address_taken(variable);
}

std::string GuardWriter::companion(const VarDecl* pointer) {
    return fmt::format("nsg_{}", companion_numbers_.emplace(pointer, companion_numbers_.size()).first->second);
}

std::string GuardWriter::plain_name(QualType type) const {
    if (const auto* vector = type->getAs<VectorType>())
        return plain_name(vector->getElementType()) + std::to_string(vector->getNumElements());
    const std::uint64_t bits = type->isArithmeticType() ? unit_.context().getTypeSize(type) : 0;
    if (type->isRealFloatingType())
        return bits == 64 ? "double" : bits == 32 ? "float" : "";
    if (bits > 0 && !type->isBooleanType())
        return std::string(type->isSignedIntegerOrEnumerationType() ? "" : "u") + (bits == 8    ? "char"
                                                                                   : bits == 16 ? "short"
                                                                                   : bits == 32 ? "int"
                                                                                                : "long");
    const RecordDecl* record = type->getAsRecordDecl();
    if (!record || record->getParentFunctionOrMethod())
        return {};
    if (const TypedefNameDecl* name = record->getTypedefNameForAnonDecl())
        return name->getNameAsString();
    return record->getName().empty() ? "" : record->getKindName().str() + ' ' + record->getNameAsString();
}

std::string GuardWriter::type_name(QualType type) const {
    // Clang misprints a pointer to a vector that has lost its typedef, as in the signatures of built-in functions.
    if (const QualType target = type->getPointeeType(); !target.isNull() && target->isVectorType())
        return fmt::format("{} {}*", target.getQualifiers().getAsString(unit_.context().getPrintingPolicy()),
                           plain_name(target));
    return type.getUnqualifiedType().getAsString(unit_.context().getPrintingPolicy());
}

std::string GuardWriter::range_of(const Origin& origin) {
    const ASTContext& context = unit_.context();
    if (is_tracked(origin.pointer))
        return companion(origin.pointer);
    if (origin.object && !origin.object->getType()->isIncompleteType()) {
        const std::string name = origin.object->getNameAsString();
        const std::int64_t bytes = context.getTypeSizeInChars(origin.object->getType()).getQuantity();
        const std::int64_t element = std::max<std::int64_t>(
            1, context.getTypeSizeInChars(context.getBaseElementType(origin.object->getType())).getQuantity());
        return fmt::format("nsg_range_of((ulong)&{}, {}, {})", name, bytes,
                           region(origin.object, {name, element, bytes / element,
                                                  origin.object->getType().getAddressSpace() == LangAS::opencl_local}));
    }
    if (origin.choice && !origin.choice->getCond()->HasSideEffects(context))
        return fmt::format("(({}) ? {} : {})", text(origin.choice->getCond()), range_of(origin.choice->getTrueExpr()),
                           range_of(origin.choice->getFalseExpr()));
    return unknown_range;
}

/// `pointer + index` if `count` elements there lie within its range, and otherwise a harmless address.
std::string GuardWriter::checked_pointer(const Expr& pointer, const std::string& index, const std::string& count) {
    const std::string space = space_of(pointer.getType());
    const std::string range = range_of(&pointer);
    if (range == unknown_range && space != "global")
        result_.unchecked.push_back(unit_.place(pointer.getBeginLoc()));
    const QualType target = pointer.getType()->getPointeeType();
    const std::int64_t size = target->isIncompleteType() ? 1 : unit_.context().getTypeSizeInChars(target).getQuantity();
    return fmt::format("(({})nsg_{}{}(nsg, {}, {}, (long)({}), {}, {}, {}))", type_name(pointer.getType()), space,
                       ++checks_in_function_ > most_inlined_checks ? "_by_call" : "", site(pointer), text(&pointer),
                       index, size, count, range);
}

/// Moves a check ahead of the loop, where the index allows. `check` is a call that lacks its last two arguments.
bool GuardWriter::hoist(const Expr* index, const std::string& check) {
    const auto first = hoisting_ ? hoisting_->loop.index_at(index, "nsg_first") : std::nullopt;
    if (first)
        hoisting_->conditions.insert(
            fmt::format("{}, {}, {})", check, *first, hoisting_->loop.index_at(index, "nsg_last").value()));
    return first.has_value();
}

/// `&a[n]` touches no memory, and may well point past the end.
void GuardWriter::exempt_address(const Expr* lvalue) {
    lvalue = lvalue->IgnoreParens();
    only_addressed_.insert(lvalue);
    if (const auto* member = dyn_cast<MemberExpr>(lvalue); member && !member->isArrow())
        exempt_address(member->getBase());
}

std::optional<std::string> GuardWriter::subscript_text(const ArraySubscriptExpr& subscript) {
    const Expr* base = subscript.getBase();
    const Expr* index = subscript.getIdx();
    const QualType declared = base->IgnoreParenImpCasts()->getType();
    const ConstantArrayType* array = unit_.context().getAsConstantArrayType(declared);
    const auto* vector = declared->getAs<VectorType>();

    if (array || vector) {
        const auto length =
            static_cast<std::int64_t>(array ? array->getSize().getZExtValue() : vector->getNumElements());
        const std::int64_t known = constant_value(unit_, index).value_or(-1);
        if ((known >= 0 && known < length) || hoist(index, fmt::format("nsg_both_below({}", length)))
            return std::nullopt;
        const Spelling* spelling = unit_.spelling(*base);
        const std::string name = spelling ? spelling->text : unit_.text(unit_.span(*base).value());
        return fmt::format("{}[nsg_index(nsg, {}, (long)({}), {}, {})]", text(base), site(subscript), text(index),
                           length, region(&subscript, {name, 1, length}));
    }
    if (const VarDecl* pointer = variable_named(base);
        hoisting_ && is_tracked(pointer) && hoisting_->loop.is_invariant(base))
        if (hoist(index, fmt::format("nsg_both_within({0}, (ulong){1}, sizeof *{1}", companion(pointer),
                                     pointer->getNameAsString())))
            return std::nullopt;
    if (const VarDecl* buffer = variable_named(base);
        unmoved_buffers_.contains(buffer) && unit_.context().getTypeSize(index->getType()) == 32 &&
        !subscript.getType()->isIncompleteType() && checks_in_function_ < most_inlined_checks) {
        ++checks_in_function_;
        return fmt::format("{0}[nsg_element(nsg, {1}, (uint)({2}), {3}, sizeof *{0}, {4})]", buffer->getNameAsString(),
                           site(*base), text(index),
                           index->getType()->isSignedIntegerOrEnumerationType() ? "NSG_BY_INT" : "NSG_BY_UINT",
                           companion(buffer));
    }
    return fmt::format("(*{})", checked_pointer(*base, text(index)));
}

/// The driver's own copy needs all work-items to agree on its arguments, which those with a fault no longer do.
std::string GuardWriter::group_copy_text(const CallExpr& call, const std::vector<std::string>& arguments) {
    const std::string length = "(" + arguments[2] + ")";
    std::string sides;
    for (const unsigned side : {0U, 1U}) {
        const bool strided = call.getNumArgs() == 5 && space_of(call.getArg(side)->getType()) == "global";
        const std::string stride = strided ? "(" + arguments[3] + ")" : "1";
        sides += fmt::format(
            "{}, {}, ",
            checked_pointer(*call.getArg(side), "0", fmt::format("({0} ? ({0} - 1) * {1} + 1 : 0)", length, stride)),
            stride);
    }
    const QualType target = call.getArg(0)->getType();
    return fmt::format("(nsg_copy_to_{}(nsg, {}{}, {}), (event_t)0)", space_of(target), sides, length,
                       unit_.context().getTypeSizeInChars(target->getPointeeType()).getQuantity());
}

std::optional<std::string> GuardWriter::call_text(const CallExpr& call) {
    const FunctionDecl* callee = unit_.user_callee(call);
    std::string name = callee_name(call);
    const auto is_pointer = [](const Expr* argument) { return argument->getType()->isPointerType(); };
    if (!callee && name == "printf")
        return print_text(call);
    if (!callee && name == "nsc_assert")
        return fmt::format("nsg_note(nsg, {}, NSG_CULPRIT({}, NSG_ASSERTION), 0)", text(call.getArg(0)), site(call));
    if (!callee && (llvm::none_of(call.arguments(), is_pointer) || name.ends_with("prefetch") ||
                    name.starts_with("__builtin_nan") || is_generated(name)))
        return std::nullopt;
    // Such as __builtin_memset, whose reach only the compiler knows.
    if (!callee && name.starts_with("__builtin"))
        throw Refusal(name + " is no part of OpenCL C, and what it does through its pointers cannot be checked",
                      unit_.place(call.getBeginLoc()));

    std::vector<std::string> arguments;
    for (const Expr* argument : call.arguments())
        arguments.push_back(text(argument));
    if (callee) {
        arguments.emplace_back("nsg");
        for (unsigned i = 0; i < callee->getNumParams(); ++i)
            if (callee->getParamDecl(i)->getType()->isPointerType())
                arguments.push_back(range_of(call.getArg(i)));
        name = is_kernel(*callee) ? "nsg_called_" + name : name;
    } else if (name.starts_with("vload") || name.starts_with("vstore")) {
        const unsigned last = call.getNumArgs() - 1;
        const int width = vector_width(name);
        const int stride = width == 3 && name.find("a_half") != std::string::npos ? 4 : width;
        arguments[last] = checked_pointer(
            *call.getArg(last), fmt::format("(long)({}) * {}", arguments[last - 1], stride), std::to_string(width));
        arguments[last - 1] = "0";
    } else if (name.starts_with("async_work_group")) {
        return group_copy_text(call, arguments);
    } else if (name == "wait_group_events") {
        return "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
    } else {
        for (unsigned i = 0; i < call.getNumArgs(); ++i)
            if (is_pointer(call.getArg(i)))
                arguments[i] = checked_pointer(*call.getArg(i));
    }
    return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

/// Nothing where only the expression's parts need guards.
std::optional<std::string> GuardWriter::expression_text(const Expr& expression) {
    if (isa<UnaryExprOrTypeTraitExpr>(expression))
        return unit_.text(unit_.span(expression).value());
    if (only_addressed_.contains(&expression))
        return std::nullopt;
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&expression))
        return subscript_text(*subscript);
    if (const auto* call = dyn_cast<CallExpr>(&expression))
        return call_text(*call);
    if (const auto* member = dyn_cast<MemberExpr>(&expression); member && member->isArrow())
        return checked_pointer(*member->getBase()) +
               (member->getMemberDecl()->getName().empty() ? "[0]" : "->" + member->getMemberDecl()->getNameAsString());
    if (const auto* element = dyn_cast<ExtVectorElementExpr>(&expression); element && element->isArrow())
        return checked_pointer(*element->getBase()) + "->" + element->getAccessor().getName().str();
    if (const auto* member = dyn_cast<MemberExpr>(&expression))
        // The member of an anonymous struct or union is written without it.
        if (const auto* anonymous = dyn_cast<MemberExpr>(member->getBase());
            anonymous && anonymous->getMemberDecl()->getName().empty())
            return (anonymous->isArrow() ? text(anonymous) : text(anonymous->getBase())) + '.' +
                   member->getMemberDecl()->getNameAsString();

    if (const auto* unary = dyn_cast<UnaryOperator>(&expression)) {
        // A reference is checked once, where it is bound. That is on the caller's line, and can be hoisted out of its
        // loop.
        if (const Spelling* spelling = unit_.spelling(expression); spelling && spelling->is_reference)
            return std::nullopt;
        if (unary->getOpcode() == UO_Deref)
            return fmt::format("(*{})", checked_pointer(*unary->getSubExpr()));
        if (unary->getOpcode() == UO_AddrOf)
            exempt_address(unary->getSubExpr());
    }
    const auto* assignment = dyn_cast<BinaryOperator>(&expression);
    const VarDecl* pointer =
        assignment && assignment->getOpcode() == BO_Assign ? variable_named(assignment->getLHS()) : nullptr;
    if (!is_tracked(pointer))
        return std::nullopt;
    // The right-hand side may itself read through the pointer, so the range changes last.
    return fmt::format("({0}_next = {1}, {2}, {0} = {0}_next, {3})", companion(pointer), range_of(assignment->getRHS()),
                       spliced(expression), pointer->getNameAsString());
}

} // namespace nanscope::rewriter
