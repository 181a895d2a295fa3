#pragma once

#include "sim/user/rewriter/counted_loop.h"

#include <cstdint>
#include <string>
#include <vector>

namespace nanscope::rewriter {

/// Something that an access may overrun.
struct Region {
    std::string name;
    std::int64_t element_size = 1;
    std::int64_t length = -1; ///< -1 for a kernel's argument, whose length the host knows
    bool is_local = false;
};

/// A call of printf, for the host to format.
struct Print {
    struct Argument {
        char kind = 'i'; ///< 'i', 'u' or 'f'; 's' for a literal text, which stays out of the log
        std::int64_t lane_bytes = 0, lanes = 1, words = 0;
        std::string text;
    };
    std::string format;
    std::vector<Argument> arguments;
};

/// A source with the checks of kernels/guard.h woven in. The checks report sites and regions by their number here.
struct Guarded {
    std::string text;
    std::vector<Place> sites{Place()};
    std::vector<Region> regions{Region()};
    std::vector<Place> unchecked; ///< accesses through pointers that could not be traced
    std::vector<Print> prints;
};

/// Every pointer variable gets a companion that holds the range it may address, and every function the guard's state.
/// guard_writer.cpp rewrites functions and statements; guard_accesses.cpp, expressions; guard_prints.cpp, printf.
class GuardWriter {
public:
    GuardWriter(const Unit& unit, const PointerUses& uses) : unit_(unit), uses_(uses) {}

    virtual ~GuardWriter() = default;

    Guarded write();

protected:
    /// What a tracer adds: the text of a statement or expression in place of the usual, and so on.
    virtual std::optional<std::string> traced_text(const clang::Stmt&) { return std::nullopt; }
    virtual void begin_function(const clang::FunctionDecl&) {}
    virtual std::string added_prologue(bool /*as_kernel*/) { return {}; }
    virtual bool is_tracing() const { return false; }

    /// The checks taken out of the loop being written, to be made once before it.
    struct Hoisting {
        const CountedLoop& loop;
        std::set<std::string> conditions;
    };

    std::string parameters(const clang::FunctionDecl& function, bool as_kernel);
    std::string body(const clang::FunctionDecl& function, bool as_kernel);
    std::string kernel_prologue(const clang::FunctionDecl& kernel);

    /// A statement's or expression's text with its guards.
    std::string text(const clang::Stmt* statement);
    /// Its text with only its parts guarded.
    std::string spliced(const clang::Stmt& statement);
    std::string loop_text(const clang::Stmt& loop);
    std::string ticking_loop(const clang::Stmt& loop, const std::string& tick);
    std::string twinned_loop(const clang::ForStmt& loop, const CountedLoop& counted, const std::string& tick);

    std::optional<std::string> expression_text(const clang::Expr& expression);
    std::optional<std::string> subscript_text(const clang::ArraySubscriptExpr& subscript);
    std::optional<std::string> call_text(const clang::CallExpr& call);
    /// Nothing for a call that is left to the driver.
    std::optional<std::string> print_text(const clang::CallExpr& call);
    std::string group_copy_text(const clang::CallExpr& call, const std::vector<std::string>& arguments);
    std::string checked_pointer(const clang::Expr& pointer, const std::string& index = "0",
                                const std::string& count = "1");
    bool hoist(const clang::Expr* index, const std::string& check);
    void exempt_address(const clang::Expr* lvalue);

    bool is_tracked(const clang::VarDecl* variable) const;
    std::string companion(const clang::VarDecl* pointer);
    std::string range_of(const clang::Expr* pointer) { return range_of(origin_of(pointer)); }
    std::string range_of(const Origin& origin);
    /// A type's name that holds at the start of any function; empty if it has none.
    std::string plain_name(clang::QualType type) const;
    std::string type_name(clang::QualType type) const;
    std::size_t site(const clang::Stmt& statement);
    std::size_t region(const void* key, Region description);

    const Unit& unit_;
    const PointerUses& uses_;
    Guarded result_;
    std::map<const void*, std::size_t> site_numbers_, region_numbers_, companion_numbers_;
    std::set<const clang::FunctionDecl*> called_kernels_;
    std::map<const clang::Stmt*, const clang::VarDecl*> pointer_initialisers_;
    std::set<const clang::Expr*> only_addressed_;
    std::set<const clang::VarDecl*> unmoved_buffers_; ///< the parameters of the present kernel that it never changes
    std::set<std::string> printed_types_;
    Hoisting* hoisting_ = nullptr;
    bool in_kernel_ = false;
    /// See "Long functions" in kernels/instrument/guard.h.
    static constexpr std::size_t most_inlined_checks = 200, checks_in_a_block = 64;
    std::size_t checks_in_function_ = 0, checks_before_block_ = 0;
};

} // namespace nanscope::rewriter
