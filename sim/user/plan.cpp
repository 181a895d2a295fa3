#include "sim/user/plan.h"

#include "sim/core/text.h"
#include "sim/user/binder.h"
#include "sim/user/launches.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace nanscope {
namespace {

void check_argument_keys(const Setup& setup, const std::vector<KernelSignature>& kernels, Plan& plan) {
    Texts known;
    for (const KernelSignature& kernel : kernels)
        for (const Argument& argument : kernel.arguments) {
            const std::string key = argument_key(argument.name);
            known.insert(known.end(), {key, key + ".length", key + ".file"});
            for (const Member& member : argument.type.members)
                known.push_back(key + '.' + member.name);
        }
    for (const Setting& setting : setup.scene.given()) {
        if (!setting.key.starts_with(argument_prefix) || std::ranges::count(known, setting.key) > 0)
            continue;
        // While a kernel is being edited, its arguments come and go.
        if (setup.may_guess)
            plan.info.warnings.push_back(fmt::format("no kernel takes {}", setting.key));
        else
            throw InputError(
                fmt::format("unknown key {}: no kernel has such an argument{}", in_quotes(setting.key),
                            known.empty() ? "" : "; did you mean '" + nearest_word(setting.key, known) + "'?"),
                setup.scene.origin(setting.key));
    }
}

void warn_of_likely_mistakes(const Setup& setup, Plan& plan) {
    const bool integrate = setup.scene.flag("kernel.integrate");
    std::set<Quantity> written;
    for (const Storage& storage : plan.storages) {
        if (storage.holds_state() && storage.written)
            std::ranges::transform(storage.fields, std::inserter(written, written.end()), &FieldSlot::quantity);
        if (storage.read && !storage.written && storage.fields.empty() && storage.values.empty() &&
            storage.initial.empty())
            plan.info.warnings.push_back(
                fmt::format("{0} is read but never written, so it is all zeros: give it a value, a binding such as "
                            "{0} = \"position\", or {0} = {{ file = \"data.npy\" }} in [kernel.args]",
                            storage.names[0]));
    }
    if (!setup.particles.ids.empty() && !written.contains(integrate ? Quantity::Force : Quantity::Position))
        plan.info.warnings.emplace_back(
            integrate ? "no kernel writes force, though kernel.integrate is set: bind an argument with NAME = "
                        "\"force\" in [kernel.args]"
            : written.contains(Quantity::Force)
                ? "no kernel moves the particles: if yours only find forces, set kernel.integrate = true"
                : "no kernel moves the particles: bind an argument with NAME = \"position\" in [kernel.args]");
}

} // namespace

bool Plan::holds_state() const {
    return std::ranges::any_of(storages, &Storage::holds_state);
}

bool Plan::holds_double_state() const {
    return std::ranges::any_of(storages, [](const Storage& storage) {
        return std::ranges::count(storage.fields, Scalar{'f', 8}, &FieldSlot::scalar) > 0;
    });
}

Plan make_plan(const Setup& setup, const Device& device, const std::vector<KernelSignature>& kernels) {
    Plan plan = plan_launches(setup, device, kernels);
    check_argument_keys(setup, kernels, plan);
    bind_arguments(setup, device, plan);
    warn_of_likely_mistakes(setup, plan);
    return plan;
}

} // namespace nanscope
