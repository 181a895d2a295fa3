#pragma once

#include "sim/diagnose/physics/responses.h"

namespace nanscope {

/// A change to one operation after which the step keeps a law.
struct Repair {
    TraceRecord operation;
    Alteration alteration;
    double side_effect = 0;
    const OddLine* mending = nullptr; ///< in place of the alteration

    static Repair of(const OddLine& odd);
    KernelChange change() const;

    /// A law holds the more easily the less there is of a force, so such a repair says little.
    bool leaves_something_out() const;

    /// "with its sign changed"
    std::string text() const;
};

/// Whether such a change can be made there.
bool suits(Alteration::Kind kind, const TraceSite& site);

/// Takes out the changes of sign that would break an idiom.
void drop_unusual(Investigation& investigation, std::vector<Repair>& repairs);

/// With this change, nothing if the law is still broken. Otherwise how much else about the step has changed, as a
/// share: leaving out a whole force keeps every law, and repairs nothing.
using RepairTest = std::function<std::optional<double>(const KernelChange&)>;

/// Tries to mend the odd lines. If none helps, it tries these kinds of change on each arithmetic operation that one
/// work-item does, and with OneMore on every sum of ints and end of a loop, for as long as the work allows. The test
/// takes so many steps in the lab. The least side effect comes first.
std::vector<Repair> find_repairs(Investigation& investigation, const StoredState& state, std::size_t item,
                                 const std::vector<Alteration::Kind>& kinds, std::int64_t lab_steps,
                                 const RepairTest& test);

/// Those after which all tellings agree. They are of the same states.
std::vector<Repair> repairs_of(Investigation& investigation, const std::vector<Restatement>& restatements,
                               std::size_t item, const std::vector<Alteration::Kind>& kinds);

/// Blames the first, and returns the sentences that say so. `outcome` is what the step then does.
std::string blame_repairs(Investigation& investigation, const std::vector<Repair>& repairs, const std::string& outcome,
                          Cause& cause);

/// The size of a difference, as a share of the size of what was expected.
double share_changed(const Vectors& found, const Vectors& expected);

} // namespace nanscope
