#pragma once

#include "sim/diagnose/detector.h"
#include "sim/diagnose/physics/step_lab.h"

namespace nanscope {

// What the detectors that question the step share.

/// They need a user's kernels, which can be run from other states, and a run whose numbers are ordinary.
Needs needs_of_a_question();
/// The same for those that can do without a shorter step or the types of buffers, and so suit attached programs too.
Needs needs_of_a_whole_step();

/// What the step answered in one state.
struct Answer {
    double reading = 0; ///< how far the law is broken, in its own measure
    /// Only where it is broken. Finding the line takes work, which is done for the first such state alone.
    /// That search may come upon an innocent reason. It then gives nothing, and `obstacle` says why.
    std::function<std::optional<Cause>()> describe;
    std::string obstacle;      ///< why the state could not tell, as a sentence
    bool is_of_timing = false; ///< the breach accounts for a step that does not repeat its result

    static Answer of(double reading, bool is_broken, std::function<std::optional<Cause>()> describe,
                     const std::string& innocent_reason = {}) {
        return is_broken ? Answer{reading, std::move(describe), innocent_reason} : Answer{reading};
    }
};

/// Of all particles.
double percent_of(const std::vector<std::size_t>& particles, const Investigation& investigation);
/// "steps 50, 500 and 999"
std::string listed_steps(const std::vector<std::int64_t>& steps);

/// Asks in each of the lab's states. A broken law comes as a finding. `kept` is the start of a sentence
/// that goes on with " at steps 50, 500 and 999".
Detection ask_in_each_state(Investigation& investigation, std::int64_t lab_steps, const std::string& kept,
                            const std::function<Answer(StepLab&, const StoredState&)>& ask);

/// One slip breaks several laws. For those that count only with a search for the line, this says that there is no
/// need of one, if a broken law has been mended at a line already.
std::optional<Detection> unless_a_line_is_named(const Investigation& investigation);

/// From which likelihood a sign in the text is a finding. It takes less once something has been seen to be wrong.
double least_likelihood_in_text(const Investigation& investigation);

/// Whether watch.laws has this one. A law that is broken is often meant to be, so only then is that a cause by itself.
bool is_binding(const Investigation& investigation, std::string_view law);

/// Makes a finding the cause if `accounts_for_fault`, or if the law is binding in a run without a fault. A program's
/// fault may be that of its time step, which cannot be tried, so there too the law must be binding.
Detection judged(Investigation& investigation, Detection detection, std::string_view law,
                 const std::function<bool(const Cause&)>& accounts_for_fault);

/// Whether a smaller time step is soon seen to hold.
bool is_cured_by_a_smaller_step(Investigation& investigation);

/// Makes the first of these the place of a cause, and lists the lines of the next as suspects too. Returns a sentence
/// that names those, or nothing.
std::string blame_first(const Investigation& investigation, const std::vector<TraceRecord>& suspects, Cause& cause);

/// "'v - w' on line 11"
std::string operation_text(const Investigation& investigation, const TraceSite& site);

/// The kernels' arrays that differ between two states.
Texts changed_arrays(const StoredState& before, const StoredState& after);

} // namespace nanscope
