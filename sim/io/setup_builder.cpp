#include "sim/io/setup_builder.h"

#include "sim/core/close_pairs.h"
#include "sim/core/layouts.h"
#include "sim/core/text.h"
#include "sim/io/box_choice.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nanscope {
namespace {

/// Fills one group's stretch of the particle arrays.
class GroupFiller {
public:
    GroupFiller(Setup& setup, int group, const GroupSource& source, std::size_t first)
        : scene_(setup.scene), box_(setup.box), particles_(setup.particles), group_(group), source_(source),
          given_(source.given.particles) {
        const Vec3 from = scene_.vector(key("region_lo"));
        const Vec3 to = scene_.vector(key("region_hi"));
        if (glm::min(from, to) != from)
            throw error("region_hi", "must not lie below region_lo");
        placement_ = {first, source.count, box_.lo + from * box_.size(), box_.lo + to * box_.size()};
    }

    const Placement& placement() const { return placement_; }
    bool is_random() const { return source_.is_laid_out() && scene_.text(key("layout")) == "random"; }

    /// Ids count on from the highest so far.
    void fill_identity(std::int64_t& next_id) {
        const std::span ids = stretch(particles_.ids);
        if (given_.ids.empty())
            std::iota(ids.begin(), ids.end(), next_id);
        std::ranges::copy(given_.ids, ids.begin());
        for (const std::int64_t id : ids)
            next_id = std::max(next_id, id + 1);

        if (given_.species.empty())
            std::ranges::fill(stretch(particles_.species), particles_.species_index("X"));
        std::ranges::transform(given_.species, stretch(particles_.species).begin(), [&](std::uint32_t species) {
            return particles_.species_index(given_.species_names[species]);
        });
    }

    void fill_sizes() {
        fill_amounts("mass", given_.masses, stretch(particles_.masses));
        fill_amounts("radius", given_.radii, stretch(particles_.radii));
        for (const double radius : stretch(particles_.radii))
            for (int axis = 0; axis < 3; ++axis)
                if (box_.is(axis, Boundary::Wall) && std::isfinite(radius) && 2 * radius > box_.size()[axis])
                    throw error("radius", fmt::format("is {}: such a particle cannot fit between walls {} apart",
                                                      radius, box_.size()[axis]));
    }

    void fill_positions(std::span<const Placement> already_placed) {
        std::ranges::transform(given_.positions, stretch(particles_.positions).begin(),
                               [&](const Vec3& position) { return box_.wrapped(position); });
        if (!source_.is_laid_out())
            return;
        const std::string layout = scene_.text(key("layout"));
        const Lattice lattice = layout == "fcc" ? Lattice::Fcc : layout == "sheet" ? Lattice::Sheet : Lattice::Grid;
        if (is_random() ? place_at_random(particles_, box_, placement_, already_placed, seed())
                        : place_on_lattice(particles_, box_, placement_, lattice))
            return;
        const Vec3 room = placement_.hi - placement_.lo;
        throw error(
            "count",
            fmt::format("is {}, but that many particles of radius {:.4g} cannot fit into {:.4g} × {:.4g} × {:.4g} "
                        "in the {} layout without overlapping: use fewer or smaller particles, {}or a larger box",
                        with_commas(static_cast<std::int64_t>(source_.count)),
                        std::ranges::max(stretch(particles_.radii)), room.x, room.y, room.z, layout,
                        layout == "fcc" ? "" : "the fcc layout, "));
    }

    void fill_velocities(double freedom_per_particle) {
        const std::span velocities = stretch(particles_.velocities);
        if (!given_.velocities.empty()) {
            std::ranges::copy(given_.velocities, velocities.begin());
        } else if (scene_.has(key("velocities"))) {
            const auto listed = std::get<Vectors>(scene_.find(key("velocities")).value());
            check_length("velocities", listed.size());
            std::ranges::copy(listed, velocities.begin());
        } else {
            if (scene_.has(key("temperature")))
                draw_thermal_velocities(particles_, placement_, scene_.number(key("temperature")),
                                        freedom_per_particle * static_cast<double>(source_.count), seed());
            const Vec3 drift = scene_.has(key("velocity")) ? scene_.vector(key("velocity")) : Vec3(0);
            for (Vec3& velocity : velocities)
                velocity += drift;
        }
    }

private:
    std::string key(std::string_view name) const { return group_key(group_, name); }
    std::uint64_t seed() const { return static_cast<std::uint64_t>(scene_.integer("seed")); }

    InputError error(std::string_view name, const std::string& complaint) const {
        return InputError(fmt::format("{} {}", key(name), complaint), scene_.origin(key(name)));
    }

    template <class T>
    std::span<T> stretch(std::vector<T>& all) const {
        return std::span(all).subspan(placement_.first, placement_.count);
    }

    void check_length(std::string_view name, std::size_t length) const {
        if (length != source_.count)
            throw error(name, fmt::format("lists {} for {}", counted(static_cast<std::int64_t>(length), "value"),
                                          counted(static_cast<std::int64_t>(source_.count), "particle")));
    }

    void fill_amounts(std::string_view name, const Numbers& from_file, std::span<double> amounts) const {
        const Value value = from_file.empty() ? scene_.find(key(name)).value() : Value(from_file);
        if (const auto* list = std::get_if<Numbers>(&value)) {
            check_length(name, list->size());
            std::ranges::copy(*list, amounts.begin());
        } else {
            std::ranges::fill(amounts, std::get<double>(value));
        }
    }

    const Scene& scene_;
    const Box& box_;
    Particles& particles_;
    int group_;
    const GroupSource& source_;
    const Particles& given_;
    Placement placement_;
};

void resize(Particles& particles, std::size_t count) {
    particles.ids.resize(count);
    particles.positions.resize(count);
    particles.velocities.resize(count, Vec3(0));
    particles.masses.resize(count);
    particles.radii.resize(count);
    particles.species.resize(count);
}

void fill_groups(Setup& setup, const std::vector<GroupSource>& groups) {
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
            if (filler.is_random() == random) {
                filler.fill_positions(placed);
                placed.push_back(filler.placement());
            }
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

    resize(setup.particles, count);
    fill_groups(setup, groups);
    setup.particles.sort_by_id();
    if (scene.flag("separate_overlaps"))
        push_apart(setup.particles.positions, setup.particles.radii, setup.box);
    if (const auto twin = std::ranges::adjacent_find(setup.particles.ids); twin != setup.particles.ids.end())
        throw InputError(fmt::format("two particles have the id {}: the ids in a file must differ from each other "
                                     "and from those of the groups before it",
                                     *twin),
                         scene.origin("particles"));
    return setup;
}

} // namespace nanscope
