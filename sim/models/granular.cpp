#include "sim/models/force.h"
#include "sim/models/lammps_form.h"
#include "sim/models/models.h"
#include "sim/models/reference/reference_state.h"
#include "sim/models/shared_keys.h"
#include "sim/models/stored_types.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace nanscope {

namespace keys::granular {
inline constexpr Key<std::string> contact{"granular.contact"};
inline constexpr Key<double> stiffness{"granular.stiffness"};
inline constexpr Key<double> modulus{"granular.modulus"};
inline constexpr Key<double> restitution{"granular.restitution"};
inline constexpr Key<double> friction{"granular.friction"};
inline constexpr Key<double> wall_friction{"granular.wall_friction"};
inline constexpr Key<double> shear_ratio{"granular.shear_ratio"};
} // namespace keys::granular

namespace {

bool is_hertz(const Scene& scene) {
    return scene.get(keys::granular::contact) == "hertz";
}

struct ContactLaw {
    bool hertz;
    double stiffness, damping, shear_ratio, friction, wall_friction;

    explicit ContactLaw(const Scene& scene)
        : hertz(is_hertz(scene)),
          stiffness(hertz ? 4 * scene.get(keys::granular::modulus) / 3 : scene.get(keys::granular::stiffness)),
          shear_ratio(scene.get(keys::granular::shear_ratio)), friction(scene.get(keys::granular::friction)),
          wall_friction(scene.get(keys::granular::wall_friction)) {
        // For both laws this gives the restitution exactly, whatever the speed.
        const double loss = -std::log(scene.get(keys::granular::restitution));
        damping = (hertz ? std::sqrt(5.0) : 2) * (std::isinf(loss) ? 1 : loss / std::hypot(std::numbers::pi, loss));
    }
};

struct Touch {
    Wide normal, velocity;
    long double depth, radius, mass, friction;
};

class Contacts {
public:
    explicit Contacts(ReferenceState& state)
        : state_(state), law_(state.scene), dt_(state.stepping ? state.scene.get(keys::dt) : 0) {}

    void add_all() {
        const Particles& fixed = state_.fixed;
        state_.for_each_pair(2 * state_.matter.greatest_radius, [&](std::size_t i, std::size_t j, const Wide& apart) {
            const long double a = fixed.radii[i], b = fixed.radii[j], distance = norm(apart);
            if (distance >= a + b)
                return;
            const Wide normal = apart / distance;
            const Wide velocity =
                state_.velocity(i) - state_.velocity(j) - glm::cross(a * state_.spins[i] + b * state_.spins[j], normal);
            const long double mass = 1 / (1.0L / fixed.masses[i] + 1.0L / fixed.masses[j]);
            add(i, static_cast<std::int64_t>(j),
                {normal, velocity, a + b - distance, a * b / (a + b), mass, law_.friction});
            add(j, static_cast<std::int64_t>(i),
                {-normal, -velocity, a + b - distance, a * b / (a + b), mass, law_.friction});
        });
        for (std::size_t i = 0; i < fixed.masses.size(); ++i)
            add_surroundings(i);
        if (state_.stepping)
            state_.shears = std::move(shears_);
    }

private:
    void add_surroundings(std::size_t i) {
        const long double radius = state_.fixed.radii[i];
        const auto against = [&](std::int64_t partner, const Wide& normal, long double gap, long double reduced,
                                 double friction, const Wide& moving) {
            if (gap < radius)
                add(i, partner,
                    {normal, state_.velocity(i) - moving - glm::cross(radius * state_.spins[i], normal), radius - gap,
                     reduced, state_.fixed.masses[i], friction});
        };
        const Wide above = state_.positions[i] - Wide(state_.matter.box.lo),
                   below = state_.upper_corner() - state_.positions[i];
        for (int axis = 0; axis < 3; ++axis) {
            Wide normal(0);
            normal[axis] = above[axis] < below[axis] ? 1 : -1;
            if (state_.matter.box.is(axis, Boundary::Wall))
                against(-1 - axis, normal, std::min(above[axis], below[axis]), radius, law_.wall_friction,
                        {0, normal.y < 0 ? state_.lid_speed : 0, 0});
        }
        if (state_.scene.has_table("sphere")) {
            const Wide apart = state_.positions[i] - sphere_centre(state_.scene);
            const long double size = state_.scene.get(keys::sphere::radius);
            against(-4, apart / norm(apart), norm(apart) - size, radius * size / (radius + size),
                    state_.scene.get(keys::sphere::friction), Wide(0));
        }
        std::vector<ObstacleTouch> touches;
        for (const Obstacle& obstacle : obstacles_)
            std::ranges::copy(touches_of(state_, obstacle, i), std::back_inserter(touches));
        std::ranges::stable_sort(touches, {}, &ObstacleTouch::gap);
        for (const auto& [gap, normal, moving, friction] : touches)
            against(&gap == &touches[0].gap ? -4 : forgetful, normal, gap, radius, friction, moving);
    }

    void add(std::size_t i, std::int64_t partner, const Touch& touch) {
        const long double stiffness = law_.stiffness * (law_.hertz ? std::sqrt(touch.radius * touch.depth) : 1);
        const long double damping = law_.damping * std::sqrt(touch.mass * stiffness);
        const long double shear_stiffness = law_.shear_ratio * stiffness;
        const long double parting = inner(touch.velocity, touch.normal);
        const long double push = stiffness * touch.depth - damping * parting;
        const Wide slide = touch.velocity - parting * touch.normal;

        const auto last = state_.shears.find({i, partner});
        Wide shear = (last == state_.shears.end() ? Wide(0) : last->second) + slide * (partner == forgetful ? 0 : dt_);
        shear -= inner(shear, touch.normal) * touch.normal;
        Wide grip = -shear_stiffness * shear - damping / 2 * slide;
        if (const long double most = touch.friction * std::abs(push); norm(grip) > most) {
            grip *= most / norm(grip);
            shear = touch.friction > 0 ? -(grip + damping / 2 * slide) / shear_stiffness : Wide(0);
        }
        if (partner != forgetful)
            shears_[{i, partner}] = shear;
        state_.forces[i] += push * touch.normal + grip;
        state_.torques[i] -= static_cast<long double>(state_.fixed.radii[i]) * glm::cross(touch.normal, grip);
        state_.energy += (stiffness * touch.depth * touch.depth / (law_.hertz ? 2.5L : 2) +
                          shear_stiffness * inner(shear, shear) / 2) /
                         (partner < 0 ? 1 : 2);
    }

    ReferenceState& state_;
    /// The partner of all but a grain's deepest contact with obstacles, which alone has a memory.
    static constexpr std::int64_t forgetful = -5;

    std::vector<Obstacle> obstacles_ = obstacles_of(state_.scene, state_.matter.meshes);
    ContactLaw law_;
    long double dt_;
    decltype(ReferenceState::shears) shears_;
};

/// An older LAMMPS's `damping tsuji` makes its factor from a restitution by this polynomial, which falls from 1.27 to
/// 0.
double tsuji_factor(double e) {
    return 1.2728 + e * (-4.2783 + e * (11.087 + e * (-22.348 + e * (27.467 + e * (-18.022 + e * 4.8218)))));
}

/// Newer versions of LAMMPS have our damping itself, and since 2025 their `tsuji` is stronger by the root of 2.
std::string lammps_damping(const LammpsForm& form) {
    const double restitution = form.scene.get(keys::granular::restitution), loss = -std::log(restitution);
    const double factor = (is_hertz(form.scene) ? std::sqrt(5.0) : 2) * loss / std::hypot(std::numbers::pi, loss);
    if (!(factor <= tsuji_factor(0)))
        form.refuse("granular.restitution", " when it is this low");
    if (factor == 0)
        return "variable damping string velocity\nvariable damping_value string 0";
    double low = 0, high = 1;
    for (int halving = 0; halving < 60; ++halving)
        (tsuji_factor((low + high) / 2) > factor ? low : high) = (low + high) / 2;
    return fmt::format(R"(if "$(version) < 20240829" then &
    "variable damping string tsuji" "variable damping_value string {}" &
else &
    "variable damping string coeff_restitution" "variable damping_value string {}")",
                       low, restitution);
}

void grains_in_lammps(LammpsForm& form) {
    const ContactLaw law(form.scene);
    const auto with_friction = [law](double friction) {
        return fmt::format("{} {} ${{damping_value}} tangential {} {} 0.5 {} damping ${{damping}}",
                           law.hertz ? "hertz" : "hooke", law.stiffness, law.hertz ? "mindlin" : "linear_history",
                           law.stiffness * law.shear_ratio, friction);
    };
    form.atom_style = "sphere";
    form.integrator = "nve/sphere";
    form.variables.push_back(lammps_damping(form));
    form.pair_styles.push_back(
        {"granular", "", false, [=](std::size_t, std::size_t) { return with_friction(law.friction); }});
    const Box& box = form.setup.box;
    Texts& walls = form.walls.emplace();
    for (int axis = 0; axis < 3; ++axis)
        if (box.is(axis, Boundary::Wall))
            walls.push_back(fmt::format("fix wall_{0} all wall/gran granular {1} {0}plane {2} {3}", "xyz"[axis],
                                        with_friction(law.wall_friction), box.lo[axis], box.hi[axis]));
}

Section granular_section() {
    return {.key = "granular",
            .title = "Grains",
            .optional = true,
            .parameters = {
                {.key = keys::granular::contact,
                 .kind = Kind::Text,
                 .fallback = std::string("hooke"),
                 .choices = {"hooke", "hertz"},
                 .effect = Effect::Live,
                 .label = "Contact",
                 .help = "Whether the force grows with the overlap, or with its power 3/2."},
                {.key = keys::granular::stiffness,
                 .fallback = 1e4,
                 .range = positive,
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Stiffness",
                 .matters = [](const Scene& scene, const Box&) { return !is_hertz(scene); },
                 .slider = SliderRange{0.3, 2, true, true},
                 .unit = "force/length",
                 .help = "Hooke's spring constant."},
                {.key = keys::granular::modulus,
                 .fallback = 1e5,
                 .range = positive,
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Modulus",
                 .matters = [](const Scene& scene, const Box&) { return is_hertz(scene); },
                 .slider = SliderRange{0.3, 2, true, true},
                 .unit = "force/length²",
                 .help = "Hertz's E*, which is E / 2(1 − ν²) for Young's modulus E and Poisson's ratio ν."},
                {.key = keys::granular::restitution,
                 .fallback = 0.5,
                 .range = {0, 1},
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Restitution",
                 .slider = SliderRange{0.1, 1},
                 .help = "The share of their closing speed with which grains part, also from walls."},
                {.key = keys::granular::friction,
                 .fallback = 0.5,
                 .range = not_negative,
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Friction",
                 .slider = SliderRange{0, 1.5},
                 .help = "Coulomb's coefficient between grains."},
                {.key = keys::granular::wall_friction,
                 .derived_fallback = [](const Scene& scene, const std::string&) -> Value {
                     return scene.get(keys::granular::friction);
                 },
                 .range = not_negative,
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Wall friction",
                 .slider = SliderRange{0, 1.5},
                 .help = "The same at walls; by default `friction`."},
                {.key = keys::granular::shear_ratio,
                 .fallback = 2.0 / 7,
                 .range = positive,
                 .effect = Effect::Live,
                 .help = "The stiffness along the surfaces, over that across them."},
            }};
}

/// See kernels/forces/giant_contacts.h.
ForceKernels grain_kernels() {
    const auto giants = [](const Setup& setup) { return listed_giants(setup.scene, Matter::of(setup)); };
    return {
        .header = "granular.h",
        .scratch =
            [giants](const Setup& setup, std::size_t real_size) {
                const std::size_t share_of_each = giants(setup) * 8 * real_size;
                return std::vector<ForceScratch>{{"giant_shares", layout::GIANT_SHARES * share_of_each},
                                                 {"giant_subtotals", layout::GIANT_SUBTOTALS * share_of_each, true}};
            },
        .passes =
            [giants](const Setup& setup) {
                const std::size_t count = giants(setup);
                if (count == 0)
                    return std::vector<ForcePass>();
                return std::vector<ForcePass>{{.kernel = "press_on_giants", .items = layout::GIANT_SHARES * count},
                                              {.kernel = "add_giant_shares", .items = layout::GIANT_SUBTOTALS * count}};
            }};
}

} // namespace

Force granular_force() {
    return {.section = granular_section(),
            .constants =
                [](const Scene& scene, const Matter&) {
                    const ContactLaw law(scene);
                    return Numbers{law.hertz ? 1.0 : 0.0, law.stiffness, law.damping,
                                   law.shear_ratio,       law.friction,  law.wall_friction};
                },
            .check =
                [](const Scene& scene, const Matter& matter) {
                    if (matter.least_radius <= 0)
                        throw InputError("[granular] needs every radius to be above 0", scene.origin("granular"));
                },
            .reach = [](const Scene&, const Matter& matter) { return 2 * matter.greatest_radius; },
            .resolution = [](const Scene&, const Matter& matter) { return 2 * matter.least_radius; },
            .stable_step =
                [](const Scene& scene, const Matter& matter) {
                    // For a packing. Hertz's stiffness is taken at an overlap of a fiftieth of the diameter.
                    const ContactLaw law(scene);
                    return 0.5 *
                           std::sqrt(matter.least_mass /
                                     (law.stiffness * (law.hertz ? 1.5 * matter.least_radius * std::sqrt(0.02) : 1)));
                },
            .add_forces = [](ReferenceState& state) { Contacts(state).add_all(); },
            .memory = [](const Scene&) { return 65.0; },
            .kernels = grain_kernels(),
            .reads_velocities = true,
            .keeps_contacts = true,
            .colors = {"spin"},
            .describe = [](const Scene&, ModelTraits& traits) { traits.has_spins = traits.has_soft_walls = true; },
            .lammps = grains_in_lammps};
}

} // namespace nanscope
