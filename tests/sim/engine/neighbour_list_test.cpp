#include "sim/api/start_run.h"
#include "sim/engine/state.h"
#include "sim/models/models.h"
#include "tests/support/physics.h"
#include "tests/support/runs.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

namespace nanscope {
namespace {

/// Compares the device's forces and energy with a sum over all pairs. In double precision one missed pair shows.
void expect_all_pairs(const Engine& engine) {
    const Particles particles = engine.particles();
    const double cutoff = engine.scene().number("lennard_jones.cutoff");
    Vectors forces(particles.size(), Vec3(0));
    double energy = 0;
    for (std::size_t i = 0; i < particles.size(); ++i)
        for (std::size_t j = 0; j < i; ++j) {
            const Vec3 d = engine.box().nearest_image(particles.positions[i] - particles.positions[j]);
            const double r2 = d.x * d.x + d.y * d.y + d.z * d.z;
            if (r2 >= cutoff * cutoff)
                continue;
            const double s6 = 1 / (r2 * r2 * r2);
            energy += 4 * s6 * (s6 - 1);
            forces[i] += d * (24 * s6 * (2 * s6 - 1) / r2);
            forces[j] -= d * (24 * s6 * (2 * s6 - 1) / r2);
        }
    int wrong = 0;
    for (std::size_t i = 0; i < particles.size(); ++i) {
        const Vec3 error = forces[i] - particles.forces[i];
        wrong += !(std::hypot(error.x, error.y, error.z) < 1e-8);
    }
    ASSERT_FALSE(engine.fault());
    EXPECT_EQ(wrong, 0) << "at step " << engine.step();
    EXPECT_NEAR(engine.sample().potential_energy, energy, 1e-8);
    EXPECT_NE(energy, 0);
}

constexpr const char* hot_fluid =
    "precision = \"double\"\ndt = 0.003\n[[particles]]\nlayout = \"fcc\"\ntemperature = 6\n[lennard_jones]\n";

TEST(NeighbourList, MissesNoPairInAnyBox) {
    const std::vector<Texts> boxes{
        {"box.size=5", "box.boundary=periodic", "particles.0.count=100"},   // one cell, cutoff at half the box
        {"box.size=7", "box.boundary=periodic", "particles.0.count=200"},   // two cells
        {"box.size=9.5", "box.boundary=periodic", "particles.0.count=300"}, // three cells
        {"box.size=[19,5.5,7]", "box.boundary=[periodic,wall,open]", "particles.0.count=300"},
        {"box.size=[2.4,2.4,40]", "box.boundary=wall", "particles.0.count=100"},
        {"box.size=6", "box.boundary=open", "particles.0.count=200", "particles.0.velocity=[-90,40,0]",
         "particles.0.temperature=3"},
        {"box.lo=[1e3,-7,0]", "box.hi=[1013,0,6]", "box.boundary=periodic", "particles.0.count=200",
         "build_options=-cl-fast-relaxed-math"},
    };
    for (const auto& context : {test::context(), test::as_gpu(100)})
        for (const Texts& box : boxes) {
            SCOPED_TRACE(box[0] + ' ' + box[1]);
            const auto engine = start_run(context, test::scene(hot_fluid, box));
            for (int check = 0; check < 40; ++check) {
                expect_all_pairs(*engine);
                engine->advance(check < 30 ? 1 : 23);
            }
        }
}

TEST(NeighbourList, MissesNoPairWhereItOutlastsItsFastestParticles) {
    for (const char* options : {"build_options=\"\"", "build_options=-w"}) {
        const Scene scene = test::scene(hot_fluid, {"box.size=[24, 11, 5.5]", "box.boundary=[periodic,wall,periodic]",
                                                    "particles.0.count=1100", "dt=0.001", options});
        const auto stepped = start_run(test::as_gpu(1), scene), batched = start_run(test::as_gpu(1), scene);
        while (stepped->step() < 200 && !testing::Test::HasFailure()) {
            stepped->advance(1);
            expect_all_pairs(*stepped);
        }
        batched->advance(200);
        EXPECT_EQ(test::hash(*batched), test::hash(*stepped));
    }
}

/// The crowd only makes the system large. The pair starts just out of a GPU's reach, and in one case across a face.
TEST(NeighbourList, CatchesFastMoversThatMeetHeadOn) {
    for (const char* options : {"build_options=\"\"", "build_options=-w"})
        for (const char* places : {"[[-1.4, 20, 0], [1.4, 20, 0]]", "[[28.6, 20, 0], [-28.6, 20, 0]]"}) {
            const Scene scene = test::scene(fmt::format(R"(dt = 0.01
                box = {{size = 60, boundary = "periodic"}}
                particles = [{{count = 1100, layout = "grid", region_hi = [1, 0.5, 1]}},
                             {{positions = {}, velocities = [[1.3, 0, 0], [-0.7, 0, 0]]}}]
                lennard_jones = {{}})",
                                                        places),
                                            {options});
            const std::vector<Sample> samples = start_run(test::as_gpu(1), scene)->advance(16);
            EXPECT_EQ(samples.at(13).potential_energy, 0) << places;
            EXPECT_NEAR(samples.at(15).potential_energy, 4 * (std::pow(2.48, -12) - std::pow(2.48, -6)), 1e-5)
                << places;
        }
}

/// Each pair starts a hair within a GPU's reach of 3.5, and comes a hair within the cutoff before the list is stale.
TEST(NeighbourList, LosesNoPairToHalfPrecision) {
    Vectors places, velocities;
    for (int pair = 0; pair < 100; ++pair) {
        const Vec3 middle(-26 + 0.523 * pair, pair % 10 * 6 - 27, std::floor(pair / 10.0) * 6 - 27);
        for (const double way : {-1, 1}) {
            places.push_back(middle + Vec3(way * 1.7497, 0, 0));
            velocities.emplace_back(-way * 49.99, 0, 0);
        }
    }
    Scene scene = test::scene(R"(dt = 0.01
        watch.max_speed = 1000
        box = {size = 60, boundary = "periodic"}
        particles = [{positions = [[0, 0, 0]]}]
        lennard_jones = {})");
    scene.set("particles.0.positions", places);
    scene.set("particles.0.velocities", velocities);
    const double each = 4 * (std::pow(2.4996, -12) - std::pow(2.4996, -6));
    EXPECT_NEAR(start_run(test::as_gpu(100), scene)->advance(1).at(0).potential_energy / each, 100, 0.1);
}

TEST(NeighbourList, GrowsInTheMiddleOfABatch) {
    for (const auto& context : {test::context(), test::as_gpu(100)}) {
        const Scene scene =
            test::scene(hot_fluid, {"box.size=[6, 60, 6]", "particles.0.count=400", "gravity=[0, -40, 0]", "dt=0.001"});
        const auto batched = start_run(context, scene), stepped = start_run(context, scene);
        const std::size_t at_first = context->allocated_bytes();
        batched->advance(1500);
        EXPECT_GT(context->allocated_bytes(), at_first);
        while (stepped->step() < 1500 && !stepped->fault())
            stepped->advance(3);
        EXPECT_EQ(test::hash(*batched), test::hash(*stepped));
        batched->change({"gravity.1", 0.0});
        expect_all_pairs(*batched);
    }
}

/// Layers of over 65,536 slots break a GPU's packs, and the list is larger than the device's largest buffer.
TEST(NeighbourList, SpansFarSlotsAndTwoBuffersOnAGpu) {
    const Scene scene = test::scene("melt", {"particles.0.count=216000", "box.shape=[1, 1, 0.0556]",
                                             "lennard_jones.cutoff=2.9", "particles.0.layout=grid"});
    const auto usual = start_run(test::context(), scene), split = start_run(test::as_gpu(1, 70'000'000), scene);
    usual->advance(12);
    split->advance(12);
    ASSERT_FALSE(split->fault());
    EXPECT_LT(test::largest_gap(usual->particles().velocities, split->particles().velocities), 1e-3);
    EXPECT_NEAR(split->sample().potential_energy / usual->sample().potential_energy, 1, 1e-5);
}

TEST(NeighbourList, GrowsForADenseClusterInAHugeBox) {
    for (const auto& context : {test::context(), test::as_gpu(100)}) {
        const auto engine = start_run(
            context, test::scene(hot_fluid, {"box.size=1e4", "box.boundary=periodic", "particles.0.count=1372",
                                             "particles.0.region_hi=[12e-4,12e-4,12e-4]", "lennard_jones.cutoff=6"}));
        expect_all_pairs(*engine);
        engine->advance(50);
        expect_all_pairs(*engine);
    }
}

TEST(NeighbourList, FollowsACutoffThatChangesDuringTheRun) {
    const auto engine = test::start(hot_fluid, {"box.size=9", "box.boundary=periodic", "particles.0.count=400"});
    for (const double cutoff : {4.4, 1.2, 3.0}) {
        engine->change({"lennard_jones.cutoff", cutoff});
        expect_all_pairs(*engine);
        engine->advance(17);
        expect_all_pairs(*engine);
    }
}

TEST(NeighbourList, CatchesTwoFastParticlesOnTheStepThatTheyMeet) {
    const auto engine =
        test::start("dt = 0.01\n[box]\nsize = [100, 10, 10]\n[[particles]]\npositions = [[-20, 0, 0], [20.1, 0, 0]]\n"
                    "velocities = [[100, 0, 0], [-100, 0, 0]]\n[lennard_jones]\n");
    const std::vector<Sample> samples = engine->advance(19);
    EXPECT_EQ(samples.at(17).potential_energy, 0);
    EXPECT_NEAR(samples.at(18).potential_energy, 4 * (std::pow(2.1, -12) - std::pow(2.1, -6)), 1e-5);
}

/// Takes these steps, and says whether a list that was built meanwhile was a tiled one.
bool lists_tiles_within(Engine& engine, std::int64_t steps) {
    return engine.state().queue().profile([&] { engine.advance(steps); }).contains("describe_tiles");
}

TEST(NeighbourList, TilesMissNoPair) {
    for (const char* boundary : {"box.boundary=periodic", "box.boundary=[wall,periodic,open]"}) {
        const auto engine = start_run(
            test::as_gpu(1), test::scene(hot_fluid, {"box.size=[23, 14.2, 17]", boundary, "particles.0.count=3000"}));
        expect_all_pairs(*engine);
        EXPECT_TRUE(lists_tiles_within(*engine, 40)) << boundary;
        expect_all_pairs(*engine);
    }
}

TEST(NeighbourList, TilesSumAMixtureAsAPlainListDoes) {
    const Scene scene = test::scene("glass", {"particles.0.count=6912"});
    const auto tiled = start_run(test::as_gpu(1), scene), plain = start_run(test::as_gpu(100), scene);
    EXPECT_TRUE(lists_tiles_within(*tiled, 30));
    plain->load(tiled->store());
    const Sample found = tiled->advance(1).at(0), wanted = plain->advance(1).at(0);
    // Rounding may put a pair on the other side of its cutoff, where the force is 0.04.
    EXPECT_LT(test::largest_gap(tiled->particles().forces, plain->particles().forces), 0.08);
    EXPECT_NEAR(found.potential_energy / wanted.potential_energy, 1, 1e-6);
    EXPECT_NEAR(found.virial / wanted.virial, 1, 1e-5);
}

TEST(NeighbourList, TilesSumWaterAsAPlainListDoes) {
    for (const char* variant : {"box.boundary=wall", "box.boundary=[periodic,wall,periodic]"}) {
        const Scene scene = test::scene(R"(dt = 0.0004
            gravity = [0, -9.81, 0]
            box.size = [0.6, 0.4, 0.36]
            particles = [{count = 8640, layout = "grid", region_hi = [1, 0.8, 1], temperature = 0.002}]
            fluid = {spacing = 0.02, sound_speed = 20})",
                                        {variant});
        const auto tiled = start_run(test::as_gpu(1), scene), plain = start_run(test::as_gpu(100), scene);
        EXPECT_TRUE(lists_tiles_within(*tiled, 25)) << variant;
        plain->load(tiled->store());
        const Sample found = tiled->advance(1).at(0), wanted = plain->advance(1).at(0);
        const Vectors forces = plain->particles().forces;
        EXPECT_LT(test::largest_gap(tiled->particles().forces, forces),
                  1e-3 * test::largest_gap(Vectors(forces.size(), Vec3(0)), forces));
        EXPECT_NEAR(found.potential_energy / wanted.potential_energy, 1, 1e-4);
        EXPECT_NEAR(found.kinetic_energy / wanted.kinetic_energy, 1, 1e-5);
    }
}

/// A batch of one step leaves every rebuild to the host. The run ends in a fault, which must be the same too.
TEST(NeighbourList, IsRebuiltWithinAChainAsTheHostWouldDoIt) {
    const Scene scene = test::scene("glass", {"particles.0.count=500", "gravity=[0, -4, 0]", "watch.max_speed=9"});
    const auto batched = start_run(test::as_gpu(100), scene), stepped = start_run(test::as_gpu(100), scene);
    const auto kernels = batched->state().queue().profile([&] {
        for (std::int64_t steps = 50; !batched->fault() && batched->step() < 5000; steps += 37)
            batched->advance(steps);
    });
    EXPECT_TRUE(kernels.contains("hand_over"));
    ASSERT_TRUE(batched->fault());
    EXPECT_GT(batched->step(), 150);
    while (!stepped->fault() && stepped->step() < 5000)
        stepped->advance(1);
    EXPECT_EQ(batched->step(), stepped->step());
    EXPECT_EQ(test::hash(*batched), test::hash(*stepped));
    EXPECT_EQ(batched->sample().mean_square_displacement, stepped->sample().mean_square_displacement);
}

TEST(NeighbourList, TilesGiveWayToAPlainListAndARewindDecidesAlike) {
    // The cloud spreads, until its tiles would be half empty.
    const Scene scene = test::scene(hot_fluid, {"box.size=[28, 24, 24]", "box.boundary=wall", "particles.0.count=2400",
                                                "particles.0.region_hi=[1, 0.44, 0.44]", "particles.0.temperature=20"});
    const auto engine = start_run(test::as_gpu(1), scene), rewound = start_run(test::as_gpu(1), scene);
    ASSERT_TRUE(lists_tiles_within(*engine, 10));
    const StoredState early = engine->store();
    engine->advance(390);
    ASSERT_FALSE(lists_tiles_within(*engine, 20));
    expect_all_pairs(*engine);
    rewound->load(early);
    rewound->advance(410);
    EXPECT_EQ(test::hash(*rewound), test::hash(*engine));
}

} // namespace
} // namespace nanscope
