#include "sim/user/rewriter/signatures.h"

#include <clang/AST/Attr.h>

#include <algorithm>

namespace nanscope::rewriter {

using namespace clang;
namespace json = llvm::json;

namespace {

std::int64_t size_of(const ASTContext& context, QualType type) {
    return type->isIncompleteType() ? 1 : context.getTypeSizeInChars(type).getQuantity();
}

/// Flattens a type into runs of scalars, each coded as NumPy does: "f4", "i2", "u8".
void add_members(const ASTContext& context, QualType type, const std::string& name, std::int64_t offset,
                 json::Array& members) {
    constexpr std::size_t most_members = 4096;
    const ConstantArrayType* array = context.getAsConstantArrayType(type);
    const auto* vector = type->getAs<VectorType>();
    const RecordDecl* record = type->getAsRecordDecl();
    const QualType element = array ? array->getElementType() : vector ? vector->getElementType() : type;
    const auto count = static_cast<std::int64_t>(array    ? array->getSize().getZExtValue()
                                                 : vector ? vector->getNumElements()
                                                          : 1);
    const auto inner_name = [&](const std::string& part) {
        return name.empty() || part.empty() ? name + part : name + '_' + part;
    };

    if (element->isArithmeticType()) {
        const char* kind = element->isFloatingType() ? "f" : element->isSignedIntegerOrEnumerationType() ? "i" : "u";
        members.push_back(json::Object{{"name", name},
                                       {"scalar", kind + std::to_string(size_of(context, element))},
                                       {"offset", offset},
                                       {"count", count}});
    } else if (array) {
        for (std::int64_t i = 0; i < count && members.size() < most_members; ++i)
            add_members(context, element, inner_name(std::to_string(i)), offset + i * size_of(context, element),
                        members);
    } else if (record && record->getDefinition()) {
        for (const FieldDecl* field : record->getDefinition()->fields()) {
            add_members(context, field->getType(), inner_name(field->getNameAsString()),
                        offset + static_cast<std::int64_t>(context.getFieldOffset(field) / 8), members);
            if (record->isUnion())
                break;
        }
    }
}

json::Object describe_argument(const Unit& unit, const PointerUses& uses, const ParmVarDecl& parameter) {
    const ASTContext& context = unit.context();
    const bool pointer = parameter.getType()->isPointerType();
    const QualType type = pointer ? parameter.getType()->getPointeeType() : parameter.getType();
    json::Array members;
    add_members(context, type, "", 0, members);
    return json::Object{{"name", parameter.getNameAsString()},
                        {"place", describe_place(unit.place(parameter.getLocation()))},
                        {"space", pointer                        ? space_of(parameter.getType())
                                  : type->isOpenCLSpecificType() ? "opaque"
                                                                 : "value"},
                        {"type", type.getLocalUnqualifiedType().getAsString(context.getPrintingPolicy())},
                        {"size", size_of(context, type)},
                        {"members", std::move(members)},
                        {"read", uses.has(&parameter, PointerUses::Read)},
                        {"written", uses.has(&parameter, PointerUses::Written)},
                        {"beyond_first", uses.has(&parameter, PointerUses::BeyondFirst)}};
}

json::Object describe_kernel(const Unit& unit, const PointerUses& uses, const FunctionDecl& kernel) {
    json::Array arguments;
    for (const ParmVarDecl* parameter : kernel.parameters())
        arguments.push_back(describe_argument(unit, uses, *parameter));

    std::int64_t dimensions = 1;
    std::int64_t tile = 0;
    bool uses_groups = false;
    any_reached(unit, kernel.getBody(), [&](const Stmt& statement) {
        const std::string name = callee_name(statement);
        uses_groups |= name == "barrier" || name == "get_local_id" || name == "get_group_id";
        if (name == "get_global_id" || name == "get_local_id" || name == "get_group_id")
            dimensions =
                std::max(dimensions, constant_value(unit, cast<CallExpr>(statement).getArg(0)).value_or(0) + 1);
        const VarDecl* variable = variable_named(dyn_cast<DeclRefExpr>(&statement));
        const ConstantArrayType* array =
            variable ? unit.context().getAsConstantArrayType(variable->getType()) : nullptr;
        if (array && tile == 0 && variable->getType().getAddressSpace() == LangAS::opencl_local)
            tile = static_cast<std::int64_t>(array->getSize().getZExtValue());
        return false;
    });

    json::Array required;
    if (const auto* size = kernel.getAttr<ReqdWorkGroupSizeAttr>())
        required = json::Array{size->getXDim(), size->getYDim(), size->getZDim()};
    return json::Object{{"name", kernel.getNameAsString()},
                        {"arguments", std::move(arguments)},
                        {"required_group", std::move(required)},
                        {"dimensions", dimensions},
                        {"uses_groups", uses_groups},
                        {"tile", tile}};
}

} // namespace

std::string space_of(QualType pointer) {
    switch (pointer->getPointeeType().getAddressSpace()) {
    case LangAS::opencl_global: return "global";
    case LangAS::opencl_constant: return "constant";
    case LangAS::opencl_local: return "local";
    default: return "private";
    }
}

json::Object describe_place(const Place& place) {
    return json::Object{{"file", json::isUTF8(place.file) ? place.file : json::fixUTF8(place.file)},
                        {"line", place.line}};
}

json::Array describe_kernels(const Unit& unit, const PointerUses& uses) {
    json::Array kernels;
    for (const FunctionDecl* function : unit.functions())
        if (is_kernel(*function) && function->doesThisDeclarationHaveABody())
            kernels.push_back(describe_kernel(unit, uses, *function));
    return kernels;
}

} // namespace nanscope::rewriter
