#include "sim/api/start_run.h"
#include "tests/support/physics.h"
#include "tests/support/runs.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

namespace nanscope {
namespace {

TEST(Granular, AHertzContactLastsAsLongAsTheLawSays) {
    const auto engine = test::start(R"(dt = 1e-5
        box.size = 10
        particles = [{positions = [[-0.501, 0, 0], [0.251, 0, 0]], velocities = [[1.5, 0, 0], [-0.5, 0, 0]], radius = [0.5, 0.25], mass = [2, 1]}]
        granular = {contact = "hertz", modulus = 1e5, restitution = 1})",
                                    {"precision=double"});
    const auto touching =
        std::ranges::count_if(engine->advance(4000), [](const Sample& sample) { return sample.potential_energy > 0; });
    const double law = 2.868266 * std::pow(std::pow(2.0 / 3, 2) / (1.0 / 6 * 1e10 * 2), 0.2);
    EXPECT_NEAR(test::noted("contact time over Hertz's", static_cast<double>(touching) * 1e-5 / law), 1, 0.01);
}

TEST(Granular, GrainsAndWallsGiveBackTheStatedRestitution) {
    for (const std::string contact : {"hooke", "hertz"}) {
        const auto engine = test::start(R"(dt = 2e-5
        box.size = 10
            particles = [{positions = [[-0.501, 0, 0], [0.501, 0, 0], [0, -4.499, 0]], velocities = [[1, 0, 0], [-1, 0, 0], [0, -3, 0]], radius = 0.5}]
            granular.restitution = 0.6)",
                                        {"precision=double", "granular.contact=" + contact});
        engine->advance(3000);
        EXPECT_NEAR(engine->particles().velocities[1].x, 0.6, 0.006) << contact;
        EXPECT_NEAR(engine->particles().velocities[2].y, 1.8, 0.018) << contact;
    }
}

TEST(Granular, ASlidingBallEndsUpRollingAtFiveSeventhsOfItsSpeed) {
    const auto engine = test::start(R"(dt = 1e-3
        box.size = 10
        gravity = [0, -10, 0]
        particles = [{positions = [[-3, -4.501, 0]], velocity = [1, 0, 0], radius = 0.5}]
        granular = {})");
    engine->advance(2000);
    EXPECT_NEAR(engine->particles().velocities[0].x, 5.0 / 7, 0.005);
    EXPECT_NEAR(engine->particles().spins[0].z, -10.0 / 7, 0.01);
    EXPECT_NEAR(engine->sample().rotational_energy / engine->sample().kinetic_energy, 0.4, 0.004);
}

/// Two giants that touch each other and a bed, one of them across a periodic face.
constexpr const char* bed_with_giants = R"(precision = "double"
    dt = 1e-3
    box = {lo = [0, 0, 0], hi = [20, 16, 16], boundary = ["periodic", "wall", "wall"]}
    granular = {}
    particles = [{count = 1280, layout = "grid", radius = 0.5, region_hi = [1, 0.25, 1], temperature = 0.1},
                 {positions = [[0.2, 7.4, 8], [6.65, 7.2, 8]], radius = [3.5, 3], mass = [300, 200], velocity = [0, -2, 0], spin = [0.5, 0, 1]}])";

TEST(Granular, GiantsFollowTheReferenceAndNeedNoLongerRows) {
    EXPECT_LT(test::distance_from_reference(test::scene(bed_with_giants), 150), 1e-9);
    const auto engine = test::start(bed_with_giants), as_gpu = start_run(test::as_gpu(1), test::scene(bed_with_giants));
    engine->advance(100);
    const StoredState midway = engine->store();
    EXPECT_LT(midway.find("contacts")->length() / engine->count(), 30U);
    engine->advance(50);
    as_gpu->advance(150);
    EXPECT_LT(test::largest_gap(as_gpu->particles().velocities, engine->particles().velocities), 1e-9);
    EXPECT_GT(engine->particles().velocities.at(1280).y, -1.9) << "the bed should have slowed it";

    const std::string wanted = test::hash(*engine);
    engine->load(midway);
    engine->advance(50);
    EXPECT_EQ(test::hash(*engine), wanted);
}

TEST(Granular, FollowsLammpsWithFrictionSpinAndWalls) {
    const std::string box = R"(precision = "double"
        dt = 5e-4
        gravity = [0, -10, 0]
        box = {size = 5, boundary = ["periodic", "wall", "periodic"]}
        particles = [{count = 100, layout = "grid", radius = 0.4, temperature = 2, spin = [1, 0, 2]}]
        )";
    const double damping = 2 * -std::log(0.5) / std::hypot(std::numbers::pi, std::log(0.5));
    // The walls are in the newer syntax, as what the classic one does has changed between versions of LAMMPS.
    const auto deck = [](const std::string& law, double k, double between, double at_walls) {
        return fmt::format("pair_style gran/{0}/history {1} NULL {2} NULL 0.5 1\npair_coeff * *\nfix 1 all "
                           "nve/sphere\nfix 2 all gravity 10 vector 0 -1 0\nfix 3 all wall/gran granular {0} {1} {3} "
                           "tangential {4} {5} 0.5 0.5 damping mass_velocity yplane -2.5 2.5",
                           law, k, between, at_walls, law == "hooke" ? "linear_history" : "mindlin", k * 2 / 7);
    };
    for (const auto& [table, assignments, commands] : std::vector<std::tuple<std::string, Texts, std::string>>{
             {"granular = {}", {}, deck("hooke", 1e4, damping * std::sqrt(2e4), damping * std::sqrt(1e4))},
             {"granular = {contact = \"hertz\", modulus = 75000, restitution = 1}",
              {"particles.0.radius_spread=0.2"},
              deck("hertz", 1e5, 0, 0)}}) {
        const auto engine = test::start(box + table, assignments);
        const std::optional<Particles> theirs = test::run_lammps(*engine, "sphere", commands, 1500);
        if (!theirs)
            GTEST_SKIP() << "LAMMPS is not installed";
        engine->advance(1500);
        EXPECT_LT(test::noted("velocity gap", test::largest_gap(engine->particles().velocities, theirs->velocities)),
                  1e-5)
            << table;
        EXPECT_LT(test::noted("spin gap", test::largest_gap(engine->particles().spins, theirs->spins)), 1e-5) << table;
    }
}

TEST(SlowGranular, AGasCoolsByHaffsLaw) {
    constexpr double filled = 0.1, restitution = 0.9, density = filled * 6 / std::numbers::pi;
    const auto engine = test::start(fmt::format(R"(dt = 4e-4
        box = {{density = {}, boundary = "periodic"}}
        particles = [{{count = 4000, radius = 0.5, temperature = 1}}]
        granular = {{stiffness = 2e4, restitution = {}, friction = 0}})",
                                                density, restitution));
    const double at_contact = (1 - filled / 2) / std::pow(1 - filled, 3);
    const double rate = 4.0 / 3 * std::sqrt(std::numbers::pi) * density * at_contact * (1 - restitution * restitution);
    double worst = 0;
    while (engine->sample().temperature > 0.2) {
        const Sample now = engine->advance(1000).back();
        worst = std::max(std::abs(now.temperature * std::pow(1 + now.time * rate / 2, 2) - 1), worst);
    }
    EXPECT_LT(test::noted("worst gap from Haff's law", worst), 0.05);
}

} // namespace
} // namespace nanscope
