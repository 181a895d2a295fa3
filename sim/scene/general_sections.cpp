#include "sim/scene/expression.h"
#include "sim/scene/model_traits.h"
#include "sim/scene/plots.h"
#include "sim/scene/scene.h"
#include "sim/scene/schema.h"
#include "sim/scene/units.h"
#include "sim/system/box.h"

#include <string>
#include <vector>

namespace nanscope {
namespace {

using namespace std::string_literals;

bool has_walls(const Scene& scene, const Box& box) {
    return uses_builtin_integrator(scene) && box.has(Boundary::Wall);
}

bool has_hard_walls(const Scene& scene, const Box& box) {
    return has_walls(scene, box) && !model_traits(scene).has_soft_walls;
}

bool has_lid(const Scene& scene, const Box& box) {
    return uses_builtin_integrator(scene) && box.is(1, Boundary::Wall);
}

Section run_section() {
    return {.title = "Run",
            .parameters = {
                {.key = keys::format,
                 .kind = Kind::Integer,
                 .fallback = std::int64_t{1},
                 .range = {1, 1},
                 .help = "The version of the scene format."},
                {.key = keys::title, .kind = Kind::Text, .fallback = ""s, .help = "The name shown in the window."},
                {.key = keys::description, .kind = Kind::Text, .fallback = ""s, .help = "One line about the scene."},
                {.key = keys::hint,
                 .kind = Kind::Text,
                 .fallback = ""s,
                 .help = "What to try. The window shows it when the scene opens."},
                {.key = keys::steps,
                 .kind = Kind::Integer,
                 .fallback = std::int64_t{1000},
                 .range = not_negative,
                 .help = "How many steps a command without a window takes."},
                {.key = keys::dt,
                 .fallback = 0.005,
                 .derived_fallback = [](const Scene& scene, const std::string&) -> Value {
                     return Units::of(scene).usual_dt;
                 },
                 .range = positive,
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Time step",
                 .slider = SliderRange{0.03, 30, true, true},
                 .unit = "time",
                 .help = "The time that one step covers. Too large a step makes a run blow up."},
                {.key = keys::gravity,
                 .kind = Kind::Vector,
                 .fallback = Numbers{0, 0, 0},
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Gravity",
                 .matters =
                     [](const Scene& scene, const Box& box) {
                         return box.has(Boundary::Wall) || scene.has(keys::gravity) || scene.has_table("kernel");
                     },
                 .slider = SliderRange{-2, 2, false, true},
                 .unit = "length/time²",
                 .help = "The acceleration of every particle; y is up."},
                {.key = keys::seed,
                 .kind = Kind::Integer,
                 .fallback = std::int64_t{1},
                 .range = not_negative,
                 .help = "Chooses the random positions and velocities."},
                {.key = keys::dimensions,
                 .kind = Kind::Integer,
                 .fallback = std::int64_t{3},
                 .range = {2, 3},
                 .help = "2 makes the scene flat: all particles stay in the plane z = 0."},
                {.key = keys::units,
                 .kind = Kind::Text,
                 .fallback = "lj"s,
                 .choices = {"lj", "real", "metal", "si"},
                 .help = "As in LAMMPS; `lj` serves any units that agree. The others have their own default `dt`: 1, "
                         "0.001 and 1e-8."},
                {.key = keys::follow,
                 .kind = Kind::Flag,
                 .fallback = false,
                 .help = "Whether a trajectory's end is taken for a pause in its writing. `--follow` sets this."},
                {.key = keys::integrator,
                 .kind = Kind::Text,
                 .fallback = "verlet"s,
                 .choices = {"verlet", "euler", "symplectic_euler"},
                 .effect = Effect::Live,
                 .is_compiled = true,
                 .label = "Integrator",
                 .matters = [](const Scene& scene, const Box&) { return uses_builtin_integrator(scene); },
                 .help = "How a step is taken. `euler` gains energy, however short the step."},
                {.key = keys::precision,
                 .kind = Kind::Text,
                 .fallback = "single"s,
                 .choices = {"single", "double"},
                 .label = "Precision",
                 .help = "The floating-point type on the device."},
                {.key = keys::build_options,
                 .kind = Kind::Text,
                 .fallback = ""s,
                 .help = "Compiler options, as for OpenCL or nvcc. They apply to the physics, never to the watch."},
                {.key = keys::fma,
                 .kind = Kind::Flag,
                 .fallback = true,
                 .help = "Whether the compiler may contract a*b+c into one operation."},
                {.key = keys::separate_overlaps,
                 .kind = Kind::Flag,
                 .fallback = false,
                 .help = "Whether particles that start inside each other are first pushed apart."},
                {.key = keys::exclude_bonded,
                 .kind = Kind::Flag,
                 .fallback = false,
                 .help = "Whether two particles that a bond joins are spared the pair forces."},
                {.key = keys::on_gpu,
                 .kind = Kind::TextList,
                 .help = "Assignments, as after `--set`, that the window makes on a GPU with memory of its own, unless "
                         "`--set` gives one of their keys."},
            }};
}

Section box_section() {
    return {.key = "box",
            .title = "Box",
            .parameters = {
                {.key = keys::box::size,
                 .kind = Kind::Extent,
                 .range = positive,
                 .replaces = {"lo", "hi", "density", "shape"},
                 .unit = "length",
                 .help = "The edges of a box centred on the origin."},
                {.key = keys::box::lo,
                 .kind = Kind::Vector,
                 .replaces = {"size", "density", "shape"},
                 .unit = "length",
                 .help = "The lowest corner, given with `hi`."},
                {.key = keys::box::hi,
                 .kind = Kind::Vector,
                 .replaces = {"size", "density", "shape"},
                 .unit = "length",
                 .help = "The highest corner, given with `lo`."},
                {.key = keys::box::density,
                 .range = positive,
                 .replaces = {"size", "lo", "hi"},
                 .unit = "1/length³",
                 .help = "Sizes the box to hold this many particles per volume."},
                {.key = keys::box::shape,
                 .kind = Kind::Vector,
                 .range = positive,
                 .help = "The proportions of a box sized by `density`; a cube without it."},
                {.key = keys::box::boundary,
                 .kind = Kind::TextPerAxis,
                 .fallback = "wall"s,
                 .choices = {"wall", "periodic", "open"},
                 .help = "What a particle meets at the faces; a list gives one per axis."},
                {.key = keys::box::restitution,
                 .fallback = 1.0,
                 .range = {0, 1},
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Restitution",
                 .matters = has_hard_walls,
                 .slider = SliderRange{0, 1},
                 .help = "The share of its speed into a wall that a particle keeps."},
                {.key = keys::box::tilt,
                 .fallback = 0.0,
                 .range = {-180, 180},
                 .effect = Effect::Live,
                 .label = "Tilt",
                 .matters = has_walls,
                 .slider = SliderRange{-90, 90},
                 .unit = "degrees",
                 .help = "Turns the box anticlockwise about z, under the same gravity."},
                {.key = keys::box::shake,
                 .fallback = 0.0,
                 .range = not_negative,
                 .effect = Effect::Live,
                 .label = "Shake",
                 .matters = has_walls,
                 .slider = SliderRange{0, 3},
                 .unit = "× gravity",
                 .help = "The peak acceleration with which the box is shaken along y."},
                {.key = keys::box::shake_frequency,
                 .fallback = "auto"s,
                 .range = positive,
                 .choices = {"auto"},
                 .effect = Effect::Live,
                 .unit = "1/time",
                 .help = "At `auto`, a shake of 1 moves the box by a fiftieth of its height each way."},
                {.key = keys::box::squeeze,
                 .fallback = 0.0,
                 .range = {0, 0.95},
                 .effect = Effect::Live,
                 .label = "Squeeze",
                 .matters = has_lid,
                 .slider = SliderRange{0, 0.6},
                 .unit = "× height",
                 .help = "How far the top wall is to come down."},
                {.key = keys::box::squeeze_time,
                 .fallback = 50.0,
                 .range = positive,
                 .effect = Effect::Live,
                 .unit = "time",
                 .help = "How long that wall would take for the whole height."},
            }};
}

Section watch_section() {
    return {.key = "watch",
            .title = "Watch",
            .parameters = {
                {.key = keys::watch::max_speed,
                 .fallback = "auto"s,
                 .range = positive,
                 .choices = {"auto", "off"},
                 .effect = Effect::Live,
                 .label = "Speed limit",
                 .slider = SliderRange{1, 1e6, true},
                 .unit = "length/time",
                 .help = "A faster particle stops the run. NaN and Inf always do."},
                {.key = keys::watch::stop_when,
                 .kind = Kind::Text,
                 .fallback = ""s,
                 .check = check_expression,
                 .effect = Effect::Live,
                 .label = "Stop when",
                 .help = "An expression, such as `speed > 3 && y < 0`. The run stops at the first step at which it "
                         "holds for a particle."},
                {.key = keys::watch::ignore,
                 .kind = Kind::TextList,
                 .fallback = Texts(),
                 .effect = Effect::Live,
                 .help = "Buffers of your kernels or columns of a file in which a NaN is no fault. `name.member` and "
                         "`name.w` leave out a part."},
                {.key = keys::watch::laws,
                 .kind = Kind::TextList,
                 .fallback = Texts(),
                 .choices = {"energy", "momentum", "angular_momentum", "symmetry"},
                 .effect = Effect::ViewOnly,
                 .help = "Laws that your kernels must keep. Where `explain` sees one broken, that is a cause and not "
                         "just a finding."},
                {.key = keys::watch::dismissed,
                 .kind = Kind::TextList,
                 .fallback = Texts(),
                 .choices = {"integer",   "stale_value",    "energy",           "neighbours", "symmetry",
                             "shift",     "momentum",       "angular_momentum", "stray_axis", "idle_kernel",
                             "precision", "caught_in_wall", "growth",           "reflection", "boost",
                             "kick",      "gradient",       "cutoff",           "loose_ends", "drift",
                             "idiom"},
                 .effect = Effect::ViewOnly,
                 .help = "Checks that `explain` leaves out, because your kernels break their laws on purpose."},
                {.key = keys::watch::lost,
                 .kind = Kind::Flag,
                 .fallback = true,
                 .effect = Effect::Live,
                 .label = "Stop where particles are lost",
                 .matters = [](const Scene& scene,
                               const Box&) { return scene.find(keys::group::frame.of(0)) == Value("all"s); },
                 .help = "Whether a trajectory's frame is bad if it lacks ids of the one before, and has no new ones."},
            }};
}

Section measure_section() {
    return {
        .key = "measure",
        .title = "Measure",
        .parameters = {
            {.key = keys::measure::bins,
             .kind = Kind::Integer,
             .fallback = std::int64_t{100},
             .range = {2, 10000},
             .effect = Effect::ViewOnly,
             .help = "How many bins g(r) and the histogram of speeds have."},
            {.key = keys::measure::neighbours_within,
             .fallback = "auto"s,
             .range = positive,
             .choices = {"auto"},
             .effect = Effect::ViewOnly,
             .unit = "length",
             .help =
                 "How near the particles are that `neighbours` counts. `auto` is 1.5 times the sum of a pair's radii."},
            {.key = keys::measure::rdf_range,
             .fallback = "auto"s,
             .range = positive,
             .choices = {"auto"},
             .effect = Effect::ViewOnly,
             .unit = "length",
             .help = "Where g(r) ends, at half a periodic edge at most. `auto` is five mean spacings."},
        }};
}

Section history_section() {
    return {.key = "history",
            .title = "History",
            .parameters = {
                {.key = keys::history::megabytes,
                 .fallback = "auto"s,
                 .range = not_negative,
                 .choices = {"auto"},
                 .help = "The device memory for checkpoints. Less makes rewinding slower, and never changes a result."},
            }};
}

} // namespace

std::vector<Section> general_sections() {
    return {run_section(),     box_section(),  particles_section(), kernel_section(),  attach_section(),
            ramp_section(),    hand_section(), watch_section(),     measure_section(), plots_section(),
            history_section(), view_section(), record_section()};
}

} // namespace nanscope
