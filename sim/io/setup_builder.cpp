#include "sim/io/setup_builder.h"

#include "sim/base/text.h"
#include "sim/io/box_choice.h"
#include "sim/io/file_columns.h"
#include "sim/io/file_settings.h"
#include "sim/io/group_filler.h"
#include "sim/io/obstacle_reader.h"
#include "sim/io/topology_reader.h"
#include "sim/io/trajectory_log.h"
#include "sim/models/models.h"
#include "sim/scene/model_traits.h"
#include "sim/system/close_pairs.h"
#include "sim/system/layouts.h"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace nanscope {
namespace {

void resize(Particles& particles, const Scene& scene, std::size_t count) {
    const ModelTraits traits = model_traits(scene);
    particles.charges.resize(traits.has_charges ? count : 0);
    particles.spins.resize(traits.has_spins ? count : 0, Vec3(0));
    particles.ids.resize(count);
    particles.positions.resize(count);
    particles.velocities.resize(count, Vec3(0));
    particles.masses.resize(count);
    particles.radii.resize(count);
    particles.species.resize(count);
}

/// Call this while the particles are still in the order of their groups.
std::vector<GivenBond> bonds_of_files(const Setup& setup, const std::vector<GroupSource>& groups) {
    std::vector<GivenBond> bonds;
    for (std::size_t first = 0; const GroupSource& source : groups) {
        const ParticleFile& file = source.given;
        std::map<std::int64_t, double> lengths;
        for (const auto& [type, values] : file.bond_coefficients.rows)
            if (file.bond_coefficients.style == "harmonic" && values.size() == 2 && values[1] >= 0)
                lengths[parse_integer(type[0]).value_or(0)] = values[1];
        const std::int64_t shift = file.particles.ids.empty() && source.count > 0 ? setup.particles.ids[first] : 0;
        for (const auto& [a, b, type] : file.bonds)
            bonds.push_back(
                {a + shift, b + shift, lengths.contains(type) ? std::optional(lengths[type]) : std::nullopt});
        first += source.count;
    }
    return bonds;
}

/// Likewise.
void add_bonds_of_chains(const Setup& setup, const std::vector<GroupSource>& groups, std::vector<GivenBond>& bonds) {
    const Scene& scene = setup.scene;
    std::size_t first = 0;
    for (int group = 0; const GroupSource& source : groups) {
        if (source.is_laid_out() && scene.get(keys::group::layout.of(group)) == "chain") {
            const auto length = scene.has(keys::group::chain_length.of(group))
                                    ? static_cast<std::size_t>(scene.get(keys::group::chain_length.of(group)))
                                    : source.count;
            for (std::size_t bead = 1; bead < source.count; ++bead)
                if (bead % length != 0)
                    bonds.push_back({setup.particles.ids[first + bead - 1], setup.particles.ids[first + bead]});
        }
        first += source.count;
        ++group;
    }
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

Setup assemble(const Scene& scene, const std::vector<GroupSource>& groups, const Admission& admit, bool only_shown) {
    std::size_t count = 0;
    for (const GroupSource& source : groups)
        count = std::min<std::size_t>(count + source.count, std::numeric_limits<std::int64_t>::max());
    if (count == 0 && !scene.has_table("kernel") && !only_shown)
        throw InputError(
            "there are no particles: a scene needs a [[particles]] group with a count, a file or positions",
            scene.origin("particles"));

    Setup setup{.scene = scene, .box = choose_box(scene, groups, count, only_shown)};
    if (only_shown) {
        const ParticleFile& file = groups[0].given;
        setup.trajectory = Setup::Trajectory{{},
                                             file.cell && file.cell->is_skewed() ? file.cell : std::nullopt,
                                             file.step,
                                             file.time,
                                             !file.particles.ids.empty(),
                                             {},
                                             file.member};
    }
    if (admit)
        admit(setup.box, count,
              scene.origin(groups.empty() ? "" : std::ranges::max_element(groups, {}, &GroupSource::count)->count_key));
    for (const GroupSource& source : groups)
        setup.warnings.insert(setup.warnings.end(), source.given.notes.begin(), source.given.notes.end());

    resize(setup.particles, scene, count);
    const std::vector<SheetGroup> sheets = fill_groups(setup, groups);
    std::vector<GivenBond> bonds = bonds_of_files(setup, groups);
    add_bonds_of_chains(setup, groups, bonds);
    const std::vector<std::int64_t> ids_as_given = setup.particles.ids;
    setup.particles.sort_by_id();
    if (scene.get(keys::separate_overlaps))
        push_apart(setup.particles.positions, setup.particles.radii, setup.box);
    if (const auto twin = std::ranges::adjacent_find(setup.particles.ids); twin != setup.particles.ids.end())
        throw InputError(fmt::format("two particles have the id {}: the ids in a file must differ from each other "
                                     "and from those of the groups before it",
                                     *twin),
                         scene.origin("particles"));
    setup.columns = columns_of_files(setup, groups, ids_as_given);
    setup.topology = read_topology(setup, sheets, bonds);
    if (!only_shown)
        read_obstacles(setup);
    for (const std::uint32_t index : setup.topology.pinned)
        setup.particles.velocities[index] = Vec3(0);
    return setup;
}

class FileFrames : public FrameSource {
public:
    FileFrames(Scene scene, const Box& first_box, std::size_t first_count, Texts first_notes)
        : scene_(std::move(scene)), first_box_(first_box), last_count_(first_count),
          first_notes_(std::move(first_notes)), reader_(open_group_file(scene_, 0)), name_(group_file(scene_, 0)),
          log_(scene_, *reader_->format) {
        // Each frame gets a copy of the scene, which must not grow with the number of files.
        scene_.set(keys::group::file.of(0), name_, scene_.origin(keys::group::file.of(0)));
    }

    std::optional<Setup> frame(std::int64_t number) override {
        std::optional<ParticleFile> file = reader_->read(static_cast<std::size_t>(number));
        if (!file)
            return std::nullopt;
        file->cell = file->cell.value_or(UnitCell::of(first_box_));
        // A later frame may have other columns, or a word in one that held numbers.
        std::ranges::copy(notes_on_columns(*file, name_), std::back_inserter(file->notes));
        for (const std::string& note : file->notes)
            if (std::ranges::count(first_notes_, note) == 0)
                notes_.insert(note);
        if (file->particles.ids.empty() && scene_.get(keys::watch::lost))
            note_falling_count(number, file->particles.size());
        std::vector<GroupSource> groups(1);
        groups[0].count = file->particles.size();
        groups[0].given = std::move(*file);
        Setup setup = assemble(scene_, groups, {}, true);
        log_.annotate(setup);
        return setup;
    }

    Texts warnings() const override {
        Texts all(notes_.begin(), notes_.end());
        if (!reader_->truncation().empty() && !scene_.get(keys::follow))
            all.push_back(reader_->truncation());
        return all;
    }

private:
    /// Without ids nothing tells which particles have gone, so there are no offenders for a fault.
    void note_falling_count(std::int64_t number, std::size_t count) {
        if (!has_noted_fall_ && number == last_number_ + 1 && count < last_count_) {
            has_noted_fall_ = true;
            notes_.insert(fmt::format("{}: the number of particles falls from {} to {} in frame {}. Lost particles are "
                                      "a fault only where a column id tells them apart",
                                      name_, last_count_, count, number));
        }
        last_number_ = number;
        last_count_ = count;
    }

    Scene scene_;
    Box first_box_;
    std::int64_t last_number_ = 0; ///< of the frame that was read last
    std::size_t last_count_;
    bool has_noted_fall_ = false;
    Texts first_notes_; ///< what the run was told at its start
    std::unique_ptr<FrameReader> reader_;
    std::string name_;
    TrajectoryLog log_;
    std::set<std::string> notes_;
};

bool is_only_shown(const Scene& scene, const GroupSource& source, bool may_only_show) {
    const bool is_skewed = source.given.cell && source.given.cell->is_skewed() && !scene.has_table("box");
    return scene.group_count() == 1 && scene.find(keys::group::frame.of(0)) == Value(std::string("all")) &&
           ((is_skewed && may_only_show) ||
            (!has_physics(scene) && (scene.get(keys::follow) || source.reader->begins(1))));
}

} // namespace

Setup build_setup(const Scene& scene, const Admission& admit, bool may_only_show) {
    std::vector<GroupSource> groups = read_groups(scene);
    for (int group = 0; GroupSource & source : groups) {
        if (source.reader)
            std::ranges::copy(notes_on_columns(source.given, group_file(scene, group)),
                              std::back_inserter(source.given.notes));
        ++group;
    }
    if (groups.empty() || !groups[0].reader)
        return assemble(scene, groups, admit, false);

    const bool only_shown = is_only_shown(scene, groups[0], may_only_show);
    Scene adopted = scene;
    Texts& notes = groups[0].given.notes;
    std::ranges::copy(adopt_file_settings(adopted, groups[0].given, only_shown), std::back_inserter(notes));
    if (only_shown) {
        TrajectoryLog log(adopted, *groups[0].reader->format);
        std::ranges::copy(log.offer_plots(adopted), std::back_inserter(notes));
        Setup setup = assemble(adopted, groups, admit, true);
        log.annotate(setup);
        setup.trajectory.value().open = [adopted, box = setup.box, count = setup.particles.size(), told = notes] {
            return std::make_unique<FileFrames>(adopted, box, count, told);
        };
        return setup;
    }
    if (adopted.find(keys::group::frame.of(0)) == Value(std::string("all")))
        adopted.erase(keys::group::frame.of(0));
    // Reading the second also finds rows beyond those that the first announces.
    if (!adopted.has(keys::group::frame.of(0)) && groups[0].reader->read(1))
        notes.push_back(group_file(scene, 0) +
                        " holds several frames; the first is used, unless particles.0.frame names another");
    return assemble(adopted, groups, admit, false);
}

} // namespace nanscope
