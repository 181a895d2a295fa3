#include "sim/engine/steppers/force_program.h"

#include "sim/engine/steppers/model_inputs.h"
#include "sim/models/models.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <variant>

namespace nanscope {

namespace {

Buffer uploaded_table(const State& state, const ForceTable& table) {
    if (const auto* reals = std::get_if<Numbers>(&table.values))
        return state.reals(table.name, *reals);
    const auto& words = std::get<std::vector<std::uint32_t>>(table.values);
    Buffer buffer(state.queue().context(), table.name, words.size() * sizeof(cl_uint));
    state.queue().write(buffer, words);
    return buffer;
}

} // namespace

ForceProgram::ForceProgram(const State& state, const Setup& setup) {
    std::vector<const Force*> forces = models_of(setup.scene);
    std::ranges::stable_sort(forces, {}, [](const Force* force) { return force->kernels.stage; });
    std::string statements, constraints, parameters;
    const auto add_array = [&](const std::string& name, const char* element, const Buffer& buffer) {
        parameters += fmt::format(", __global const {}* {}", element, name);
        arrays.emplace_back(name, buffer);
    };
    for (const Force* force : forces) {
        const ForceKernels& kernels = force->kernels;
        if (!kernels.header.empty()) {
            includes.text += fmt::format("#include \"{}\"\n", kernels.header);
            statements += macro_name(" ADD_", force->section.key);
        }
        if (kernels.constrains)
            constraints += macro_name(" CONSTRAIN_", force->section.key);
        if (kernels.tile_fields > 0 && neighbour_list_users(setup.scene) == 1) {
            tile_fields = kernels.tile_fields;
            macros.define("NS_LOAD_TILE", macro_name("LOAD_TILE_FOR_", force->section.key));
        }
        if (kernels.tables)
            for (const ForceTable& table : kernels.tables(setup))
                // Forces along the same bonds share their tables.
                if (std::ranges::count(arrays, table.name, &std::pair<std::string, Buffer>::first) == 0)
                    add_array(table.name, std::holds_alternative<Numbers>(table.values) ? "real" : "uint",
                              uploaded_table(state, table));
        if (kernels.scratch)
            for (const auto& [name, bytes, is_summed] : kernels.scratch(setup, real_size(state.precision()))) {
                const Buffer buffer(state.queue().context(), name, bytes);
                if (is_summed)
                    add_array(name, "real4", buffer);
                else
                    scratch.emplace_back(name, buffer);
            }
        if (kernels.passes)
            std::ranges::copy(kernels.passes(setup), std::back_inserter(passes));
        if (kernels.macros)
            macros = macros.with(kernels.macros(setup));
    }
    for (const State::OwnedField& field : state.force_fields)
        add_array(field.name, "real4", field.buffer);
    macros.define("NS_ADD_FORCES", statements);
    macros.define("NS_CONSTRAINTS", constraints);
    macros.define("NS_FORCE_ARRAYS", parameters);
}

void ForceProgram::add_arrays_to(NamedArguments& arguments) const {
    for (const auto& [name, buffer] : arrays)
        arguments.follow(name, buffer);
    for (const auto& [name, buffer] : scratch)
        arguments.follow(name, buffer);
    arguments.add("NS_FORCE_ARRAYS", [this](Kernel& kernel, unsigned index) {
        for (const auto& [name, buffer] : arrays)
            kernel.set(index++, buffer);
        return index;
    });
}

} // namespace nanscope
