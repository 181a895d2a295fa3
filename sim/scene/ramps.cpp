#include "sim/scene/ramps.h"

#include "sim/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace nanscope {

Section ramp_section() {
    return {
        .key = "ramp",
        .title = "Ramps",
        .optional = true,
        .parameters = {
            {.key = "ramp.*.key", .kind = Kind::Text, .help = "The live key that the ramp moves, as after `--set`."},
            {.key = "ramp.*.from", .help = "Its first value; by default the one that it has by then."},
            {.key = "ramp.*.to", .help = "Its last value, which it then keeps."},
            {.key = "ramp.*.start",
             .fallback = 0.0,
             .range = not_negative,
             .unit = "time",
             .help = "When the ramp begins."},
            {.key = "ramp.*.duration",
             .range = not_negative,
             .unit = "time",
             .help = "How long it takes; 0 makes a jump."},
            {.key = "ramp.*.logarithmic",
             .kind = Kind::Flag,
             .fallback = false,
             .help = "Whether it moves by equal factors, not equal amounts."},
            {.key = "ramp.*.every",
             .kind = Kind::Integer,
             .fallback = std::int64_t{20},
             .range = {1, 1e15},
             .help = "The value is renewed after this many steps."},
            {.key = "ramp.*.on",
             .kind = Kind::Flag,
             .fallback = true,
             .effect = Effect::Live,
             .help = "Setting the ramp's key during a run turns it off."},
        }};
}

Ramps::Ramps(const Scene& scene) {
    const auto own = [](const std::string& name, const char* part) { return fmt::format("ramp.{}.{}", name, part); };
    Texts names = scene.tables_in("ramp");
    std::ranges::stable_sort(names, {}, [&](const std::string& name) { return scene.number(own(name, "start")); });
    std::map<std::string, double> reached;
    Scene trial = scene;
    for (const std::string& name : names) {
        const Location where = scene.origin(own(name, "key"));
        const auto error = [&](const std::string& complaint) {
            return InputError(fmt::format("ramp.{} {}", name, complaint), where);
        };
        if (!scene.has(own(name, "key")) || !scene.has(own(name, "to")) || !scene.has(own(name, "duration")))
            throw error("needs a key, a to and a duration");
        if (!scene.flag(own(name, "on")))
            continue;
        Ramp ramp{.key = scene.text(own(name, "key")),
                  .to = scene.number(own(name, "to")),
                  .start = scene.number(own(name, "start")),
                  .duration = scene.number(own(name, "duration")),
                  .every = scene.integer(own(name, "every")),
                  .logarithmic = scene.flag(own(name, "logarithmic")),
                  .where = where};
        trial.set(ramp.key, ramp.to, where);
        const Parameter& parameter = scene.parameter(ramp.key);
        if (parameter.effect != Effect::Live || parameter.kind == Kind::Integer)
            throw error(fmt::format("cannot move {}, which is not a number that can change during a run", ramp.key));
        const std::optional<double> from = scene.has(own(name, "from")) ? scene.number(own(name, "from"))
                                           : reached.contains(ramp.key)
                                               ? reached[ramp.key]
                                               : as_number(scene.find(ramp.key).value_or(Value()));
        if (!from)
            throw error(fmt::format("needs a from, as {} has no number to start with", ramp.key));
        trial.set(ramp.key, ramp.from = *from, where);
        if (ramp.logarithmic && !(ramp.from * ramp.to > 0))
            throw error("is logarithmic, so it can neither reach nor cross zero");
        reached[ramp.key] = ramp.to;
        ramps_.push_back(ramp);
    }
}

/// Negative before the start. It is taken at the last stair, a hair late so that rounding cannot delay either end.
double Ramps::Ramp::progress(const StepClock& clock, std::int64_t step) const {
    const double elapsed = clock.time_at(step - step % every) - start;
    const double hair = 1e-6 * clock.dt;
    return elapsed + hair >= duration ? 1 : elapsed + hair >= 0 ? std::max(elapsed, 0.0) / duration : -1;
}

std::vector<Setting> Ramps::settings_at(const StepClock& clock, std::int64_t step) const {
    std::vector<Setting> settings;
    std::set<std::string_view> moved;
    // Of a key's ramps, the last to have started counts.
    for (auto next = ramps_.rbegin(); next != ramps_.rend(); ++next) {
        const Ramp& ramp = *next;
        const double share = ramp.progress(clock, step);
        if (share < 0)
            continue;
        if (moved.insert(ramp.key).second)
            settings.push_back({ramp.key, ramp.logarithmic && share < 1
                                              ? ramp.from * std::pow(ramp.to / ramp.from, share)
                                              : std::lerp(ramp.from, ramp.to, share)});
    }
    std::ranges::reverse(settings);
    return settings;
}

std::int64_t Ramps::steps_until_stair(const StepClock& clock, std::int64_t step) const {
    std::int64_t steps = INT64_MAX;
    for (const Ramp& ramp : ramps_)
        if (ramp.progress(clock, step) < 1)
            steps = std::min(steps, ramp.every - step % ramp.every);
    return steps;
}

std::vector<std::pair<Setting, Location>> Ramps::extremes() const {
    std::vector<std::pair<Setting, Location>> all;
    for (const Ramp& ramp : ramps_)
        for (const double value : {ramp.from, ramp.to})
            all.emplace_back(Setting{ramp.key, value}, ramp.where);
    return all;
}

void make_change(Scene& scene, const Setting& setting) {
    scene.set(setting.key, setting.value);
    for (const std::string& name : scene.tables_in("ramp"))
        if (const std::string key = "ramp." + name + ".key";
            scene.has(key) && (scene.text(key) + '.').starts_with(setting.key + '.'))
            scene.set(sibling_key(key, "on"), false);
}

} // namespace nanscope
