#pragma once

#include "sim/models/generated_code.h"
#include "sim/models/matter.h"
#include "sim/scene/macros.h"
#include "sim/scene/model_traits.h"

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace nanscope {

class LammpsForm;
struct ReferenceState;

/// An array that the host fills before the run, such as a list of bonds. Kernels read it as `uint`s or as `real`s.
struct ForceTable {
    std::string name; ///< as kernels know it
    std::variant<std::vector<std::uint32_t>, Numbers> values;
};

/// A real4 for each slot, which one of the force's passes writes anew in every step.
struct ForceField {
    std::string name;      ///< as kernels know it
    bool is_saved = false; ///< checkpoints and saved runs hold it, under that name
};

/// An array of any layout that only the force's passes use. It holds nothing from one step to the next.
struct ForceScratch {
    std::string name; ///< as kernels know it
    std::size_t bytes = 0;
    bool is_summed = false; ///< the force's ADD_ statement reads it too, as real4s
};

/// A kernel that runs over all particles between the two halves of a step, before the forces are summed. It begins
/// with the parameters `uint step, Moment moment`, and gets all others by their names.
struct ForcePass {
    std::string kernel;
    std::uint32_t turn = 0;    ///< its argument `turn`, for a kernel that runs several times in a step
    std::size_t items = 0;     ///< how many work-items it needs, if not one for each particle
    bool takes_bodies = false; ///< a work-item takes NS_BODIES particles, not one
    /// It does the work of Force::partners. Such a pass may be launched in slices, so it must use GROUP_NUMBER.
    bool visits_partners = false;
    bool reads_tiles = false; ///< see ForceKernels::tile_fields
};

/// A force's part in the general stepper, kernels/step/verlet.cl.
struct ForceKernels {
    /// Forces are summed stage by stage, and within a stage in the order of all_forces(). The order decides the
    /// rounding, so changing it changes the bits of a run.
    enum class Stage { PairFriction, ShortRange, LongRange };

    /// Its file in kernels/forces. For a table [name] that defines ADD_NAME, the statement which adds to `sum`.
    std::string header;
    Stage stage = Stage::ShortRange;
    std::function<std::vector<ForceTable>(const Setup&)> tables;
    std::vector<ForceField> fields;
    std::function<std::vector<ForceScratch>(const Setup&, std::size_t real_size)> scratch;
    std::function<std::vector<ForcePass>(const Setup&)> passes;
    std::function<Macros(const Setup&)> macros;
    /// Its header also defines CONSTRAIN_NAME, a statement that may correct `p` and `v` once a particle has moved.
    bool constrains = false;
    /// If it can read a tiled neighbour list: how many real4s it needs of each neighbour. Its header then defines
    /// LOAD_TILE_FOR_NAME, the statements that load them.
    unsigned tile_fields = 0;
};

/// Which of the fast steppers can take a force. They call no ADD_ statement and run no pass, so a force opts in only
/// if their kernels already hold its formula.
enum class Fusion {
    None,        ///< it needs the general stepper
    PairFormula, ///< it is a formula in the one sum over pairs, kernels/forces/pair_sum.h
    BesidePairs, ///< it is part of travel() in kernels/step/travel.h, and needs sums over all particles between steps
    Alone,       ///< it is part of travel(), and needs no other particle at all
};

/// A table of the scene that adds physics, with all that the program knows of it. What does not apply is left empty.
/// springs.cpp is explained in full, and docs/adding-a-force.md lists the steps.
struct Force {
    template <class Result>
    using Function = std::function<Result(const Scene&, const Matter&)>;

    /// Its table and parameters.
    Section section;
    /// The members of its struct in kernels/, in their order. They are found again whenever a live parameter changes.
    Function<Numbers> constants;
    /// Throws an InputError for what cannot work.
    Function<void> check;
    /// What works, but perhaps not as the user expects.
    Function<Texts> warnings;
    /// How far it needs neighbours listed, and the shortest distance that it must resolve; by default the same.
    Function<double> reach;
    Function<double> resolution;
    /// About the longest time step that stays stable.
    Function<double> stable_step;
    /// The reference formula: the same forces on the CPU, which the tests and `compare` hold the kernels to.
    std::function<void(ReferenceState&)> add_forces;
    /// About what it keeps on the device, in real4s for each particle.
    std::function<double(const Scene&)> memory;
    /// For a force without a reach: about how many pairs' worth of work each of so many particles takes.
    std::function<double(const Scene&, double count)> partners;

    /// For code that depends on the scene. When it comes out differently in mid-run, the kernels are built anew.
    std::function<void(const Scene&, GeneratedCode&)> write_code;
    ForceKernels kernels;
    Fusion fusion = Fusion::None;

    bool reads_velocities = false; ///< of other particles, which it finds in `midway_velocity`
    bool finds_by_index = false;   ///< it needs `slot_of`, the slot of each index
    bool keeps_contacts = false;   ///< it needs `contacts`, a saved memory for each place in the neighbour list
    bool flows = false;            ///< particles move in bulk, so neighbour lists go stale early and get a thick skin

    /// The colourings of color_field.h that mean something only with this force.
    Texts colors;
    /// Adds what it means for the layers below.
    std::function<void(const Scene&, ModelTraits&)> describe;
    /// Adds its commands to a LAMMPS deck. Without this, a scene that has the force is refused for export.
    std::function<void(LammpsForm&)> lammps;
};

/// Every force, in the order of their tables in a scene. force_list.cpp holds the list.
const std::vector<Force>& all_forces();

/// The ways to step built-in forces, from the fastest to the one that takes any.
enum class Stepping { Flight, Fused, General };

/// The fastest way that leaves out none of these forces.
Stepping stepping_for(const std::vector<const Force*>& forces);

/// Throws a std::logic_error for a force that some stepper would leave out.
void check_declaration(const Force& force);

/// A slider that reaches from a tenth of the scene's own value to a few times it.
inline constexpr SliderRange around_its_value{0.1, 3, true, true};
inline constexpr SliderRange up_to_thrice{0, 3, false, true};

} // namespace nanscope
