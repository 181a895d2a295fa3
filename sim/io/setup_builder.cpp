#include "sim/io/setup_builder.h"

#include "sim/core/close_pairs.h"
#include "sim/core/layouts.h"
#include "sim/core/text.h"
#include "sim/io/box_choice.h"
#include "sim/io/group_filler.h"
#include "sim/io/ties_reader.h"

#include <fmt/core.h>
#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace nanscope {
namespace {

void resize(Particles& particles, const Scene& scene, std::size_t count) {
    particles.charges.resize(scene.has_table("screened_coulomb") ? count : 0);
    particles.spins.resize(scene.has_table("granular") ? count : 0, Vec3(0));
    particles.ids.resize(count);
    particles.positions.resize(count);
    particles.velocities.resize(count, Vec3(0));
    particles.masses.resize(count);
    particles.radii.resize(count);
    particles.species.resize(count);
}

std::vector<SheetGroup> fill_groups(Setup& setup, const std::vector<GroupSource>& groups) {
    const auto count = static_cast<double>(setup.particles.size());
    const double freedom = degrees_of_freedom(setup.scene, setup.box, setup.particles.size());
    std::vector<GroupFiller> fillers;
    std::size_t first = 0;
    std::int64_t next_id = 0;
    for (const GroupSource& source : groups) {
        GroupFiller& filler = fillers.emplace_back(setup, static_cast<int>(fillers.size()), source, first);
        filler.fill_identity(next_id);
        filler.fill_sizes();
        filler.fill_velocities(freedom / count);
        first += source.count;
    }
    // Random groups come last, to keep clear of all the others.
    std::vector<Placement> placed;
    for (const bool random : {false, true})
        for (GroupFiller& filler : fillers)
            if (filler.is_laid_out_as("random") == random) {
                filler.fill_positions(placed);
                placed.push_back(filler.placement());
            }
    std::vector<SheetGroup> sheets;
    for (GroupFiller& filler : fillers) {
        filler.finish();
        if (filler.is_laid_out_as("sheet"))
            sheets.push_back({setup.particles.ids[filler.placement().first], filler.placement().count});
    }
    return sheets;
}

} // namespace

Setup build_setup(const Scene& scene, const Admission& admit) {
    const std::vector<GroupSource> groups = read_groups(scene);
    std::size_t count = 0;
    for (const GroupSource& source : groups)
        count = std::min<std::size_t>(count + source.count, std::numeric_limits<std::int64_t>::max());
    if (count == 0 && !scene.has_table("kernel"))
        throw InputError(
            "there are no particles: a scene needs a [[particles]] group with a count, a file or positions",
            scene.origin("particles"));

    Setup setup{.scene = scene, .box = choose_box(scene, groups, count)};
    if (admit)
        admit(setup.box, count,
              scene.origin(groups.empty() ? "" : std::ranges::max_element(groups, {}, &GroupSource::count)->count_key));
    for (const GroupSource& source : groups)
        setup.warnings.insert(setup.warnings.end(), source.given.notes.begin(), source.given.notes.end());

    resize(setup.particles, scene, count);
    const std::vector<SheetGroup> sheets = fill_groups(setup, groups);
    setup.particles.sort_by_id();
    if (scene.flag("separate_overlaps"))
        push_apart(setup.particles.positions, setup.particles.radii, setup.box);
    if (const auto twin = std::ranges::adjacent_find(setup.particles.ids); twin != setup.particles.ids.end())
        throw InputError(fmt::format("two particles have the id {}: the ids in a file must differ from each other "
                                     "and from those of the groups before it",
                                     *twin),
                         scene.origin("particles"));
    setup.ties = read_ties(setup, sheets);
    for (const std::uint32_t index : setup.ties.pinned)
        setup.particles.velocities[index] = Vec3(0);
    return setup;
}

} // namespace nanscope
