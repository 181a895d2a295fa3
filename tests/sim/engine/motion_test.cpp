#include "tests/support/runs.h"

#include <gtest/gtest.h>

#include <cmath>

namespace nanscope {
namespace {

class Motion : public testing::TestWithParam<std::string> {
protected:
    static std::unique_ptr<Engine> start(const std::string& input, Texts assignments = {}) {
        assignments.push_back("precision=" + GetParam());
        return test::start(input, assignments);
    }
};
INSTANTIATE_TEST_SUITE_P(InPrecision, Motion, testing::Values("single", "double"),
                         [](const auto& p) { return p.param; });

TEST_P(Motion, AGasKeepsEverySpeedThroughEdgeAndCornerHits) {
    // A step carries a particle about a sixth of the way across, so two or three walls are often met at once.
    const auto engine = start("gas", {"box.size=2", "particles.0.count=100", "dt=0.25", "watch.max_speed=off"});
    const Particles before = engine->particles();
    engine->advance(100'000);
    const Particles after = engine->particles();
    ASSERT_EQ(engine->step(), 100'000);
    for (std::size_t i = 0; i < before.size(); ++i)
        for (int axis = 0; axis < 3; ++axis) {
            EXPECT_EQ(std::abs(after.velocities[i][axis]), std::abs(before.velocities[i][axis]));
            EXPECT_LE(std::abs(after.positions[i][axis]), 0.9 + 1e-6);
        }
}

TEST_P(Motion, ACornerReflectsEachAxisWithItsRestitution) {
    const auto engine = start("dt = 1\n[box]\nsize = 10\nrestitution = 0.5\n[[particles]]\nradius = 1\n"
                              "positions = [[3.5, -3.5, 3.5], [4.5, 0, 0]]\nvelocities = [[1, -1, 1], [-0.25, 0, 0]]");
    engine->advance(1);
    const Particles particles = engine->particles();
    EXPECT_EQ(particles.positions[0], Vec3(3.75, -3.75, 3.75));
    EXPECT_EQ(particles.velocities[0], Vec3(-0.5, 0.5, -0.5));
    EXPECT_EQ(particles.velocities[1].x, -0.25) << "a particle that is leaving the wall is not turned back into it";
}

TEST_P(Motion, EachAxisHasItsOwnBoundary) {
    const auto engine =
        start("dt = 1\n[box]\nsize = 10\nboundary = [\"wall\", \"periodic\", \"open\"]\n[[particles]]\nradius = 0\n"
              "positions = [[4.5, 4.5, 4.5]]\nvelocity = [1, 1, 1]");
    engine->advance(2);
    EXPECT_FALSE(engine->fault());
    EXPECT_EQ(engine->particles().positions[0], Vec3(3.5, -3.5, 6.5));
}

TEST_P(Motion, AllMassesFallAlikeAndKeepTheirEnergy) {
    const auto engine =
        start("dt = 0.01\ngravity = [0, -2, 0]\n[[particles]]\npositions = [[0, 3, 0], [1, 3, 0]]\nmass = [1, 7]");
    engine->advance(100);
    for (const Vec3& position : engine->particles().positions)
        EXPECT_NEAR(position.y, 2, 1e-4);
    EXPECT_NEAR(engine->sample().kinetic_energy, 16, 1e-3);
    EXPECT_NEAR(engine->sample().total_energy, 48, 1e-3);
    EXPECT_NEAR(engine->sample().time, 1, 1e-12);
}

TEST_P(Motion, UnequalMassesConserveMomentumAndEnergy) {
    const auto engine = start(
        "dt = 0.001\n[[particles]]\npositions = [[-1.5, 0, 0], [1, 0.3, 0]]\nvelocities = [[2, 0, 0], [0, 0, 0]]\n"
        "mass = [1, 4]\n[lennard_jones]\nshift = true");
    engine->advance(1500);
    const Particles particles = engine->particles();
    EXPECT_LT(particles.velocities[0].x, 0);
    EXPECT_NEAR(particles.velocities[0].x + 4 * particles.velocities[1].x, 2, 1e-4);
    EXPECT_NEAR(engine->sample().total_energy, 2, 1e-3);
}

TEST_P(Motion, TheHealthyScenesStayHealthy) {
    for (const char* name : {"liquid", "gas", "melt"}) {
        const auto engine = start(name, {"particles.0.count=864"});
        const Sample first = engine->sample();
        engine->advance(2000);
        EXPECT_FALSE(engine->fault()) << name;
        EXPECT_NEAR(first.temperature, engine->scene().number("particles.0.temperature"), 1e-5) << name;
        EXPECT_NEAR(engine->sample().total_energy, first.total_energy, 0.02 * first.kinetic_energy) << name;
    }
}

} // namespace
} // namespace nanscope
