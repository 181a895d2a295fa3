#include "sim/scene/plots.h"

#include "sim/base/text.h"
#include "sim/scene/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace nanscope {

namespace {

/// The key is plots.NAME with the text "max(density)", or plots.NAME.max with "density".
OwnPlot own_plot_from(const std::string& key, const std::string& text) {
    const std::vector<std::string_view> parts = split(key, ".");
    std::string_view reduction = parts.back(), expression = trimmed(text);
    if (parts.size() == 2) {
        const std::size_t bracket = expression.find('(');
        reduction = expression.ends_with(')') ? trimmed(expression.substr(0, bracket)) : "";
        expression = reduction.empty() ? "" : trimmed(expression.substr(bracket + 1, expression.size() - bracket - 2));
    }
    const auto known = std::ranges::find(OwnPlot::reduction_names, reduction);
    if (known == OwnPlot::reduction_names.end())
        throw InputError("a plot is the min, max, sum, mean or count of an expression, as in max(speed)");
    return {std::string(parts[1]), key, static_cast<OwnPlot::Reduction>(known - OwnPlot::reduction_names.begin()),
            std::string(expression)};
}

void check_plot(const std::string& key, const std::string& text) {
    if (trimmed(text).empty())
        return;
    const OwnPlot plot = own_plot_from(key, text);
    // It becomes a key of the JSON and a heading of the log, beside Nanscope's own.
    static const std::regex plain(R"([A-Za-z_][\w-]{0,59})"),
        taken("step|time|max_speed|speed_limit|non_finite|(kinetic|potential|total|rotational)_energy|virial|momentum_["
              "xyz]|mean_square_displacement");
    if (plot.name.size() > 60 || !std::regex_match(plot.name, plain))
        throw InputError("a plot's name has up to 60 letters, digits, _ and -, and starts with a letter");
    if (std::regex_match(plot.name, taken) || std::ranges::count(builtin_plots(), plot.name) > 0)
        throw InputError(fmt::format("Nanscope has a {} of its own, so give this plot another name", plot.name));
    Expression{plot.expression};
}

} // namespace

std::string OwnPlot::definition() const {
    return fmt::format("{}({})", reduction_names.at(static_cast<std::size_t>(reduction)), expression);
}

std::vector<OwnPlot> own_plots_of(const Scene& scene) {
    std::vector<OwnPlot> plots;
    for (const auto& [key, value] : scene.given_in("plots")) {
        const auto& text = std::get<std::string>(value);
        if (trimmed(text).empty())
            continue;
        OwnPlot plot = own_plot_from(key, text);
        if (std::ranges::count(plots, plot.name, &OwnPlot::name) > 0)
            throw InputError(fmt::format("plots.{} takes one of min, max, sum, mean and count", plot.name),
                             scene.origin(key));
        plots.push_back(std::move(plot));
    }
    return plots;
}

Texts builtin_plots() {
    return {"energy", "temperature", "pressure", "momentum", "displacement", "speeds", "rdf", "formula"};
}

Texts logged_plots(const Scene& scene) {
    return texts_in(scene.find(keys::group::thermo.of(0)).value_or(false));
}

Texts shown_plots(const Scene& scene) {
    Texts all = logged_plots(scene);
    for (const std::string& name : builtin_plots())
        all.push_back(name);
    Texts own;
    for (const OwnPlot& plot : own_plots_of(scene))
        own.push_back(plot.name);
    Texts shown = scene.has(keys::view::plots) ? scene.get(keys::view::plots) : Texts{scene.get(keys::view::plot)};
    for (const std::string& name : own)
        if (std::ranges::count(shown, name) == 0)
            shown.push_back(name);
    // One that has just been removed from [plots] may still be listed.
    std::erase_if(shown, [&](const std::string& name) {
        return std::ranges::count(all, name) + std::ranges::count(own, name) == 0;
    });
    return shown;
}

Section plots_section() {
    return {.key = "plots",
            .title = "Plots",
            .parameters = {
                {.key = "plots.*",
                 .kind = Kind::Text,
                 .fallback = std::string(),
                 .check = check_plot,
                 .effect = Effect::ViewOnly,
                 .help = "A quantity of your own: `min`, `max`, `sum`, `mean` or `count` of an expression, as in "
                         "`\"max(density)\"`."},
                {.key = "plots.*.*",
                 .kind = Kind::Text,
                 .fallback = std::string(),
                 .check = check_plot,
                 .effect = Effect::ViewOnly,
                 .help = "The same as a table, as in `{ max = \"density\" }`."},
            }};
}

} // namespace nanscope
