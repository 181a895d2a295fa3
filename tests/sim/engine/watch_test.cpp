#include "tests/support/runs.h"

#include <gtest/gtest.h>

#include <cmath>

namespace nanscope {
namespace {

std::vector<std::int64_t> ids_of(const Fault& fault) {
    std::vector<std::int64_t> ids;
    ids.reserve(fault.offenders.size());
    for (const Offender& offender : fault.offenders)
        ids.push_back(offender.id);
    return ids;
}

class Watch : public testing::TestWithParam<std::string> {
protected:
    static std::unique_ptr<Engine> start(const std::string& input, Texts assignments = {}) {
        assignments.push_back(GetParam());
        return test::start(input, assignments);
    }
};
INSTANTIATE_TEST_SUITE_P(InBuild, Watch,
                         testing::Values("precision=single", "precision=double", "fma=false",
                                         "build_options=-cl-fast-relaxed-math"));

constexpr const char* falling =
    "dt = 0.125\ngravity = [0, -1, 0]\n[box]\nboundary = \"open\"\n[watch]\nmax_speed = 10\n[[particles]]\n"
    "positions = [[0, 0, 0], [1, 0, 0], [2, 0, 0]]\nvelocities = [[0, 0, 0], [0, -1, 0], [0, 1, 0]]";

TEST_P(Watch, StopsAtTheFirstStepOverTheLimitHoweverManyWereQueued) {
    const auto engine = start(falling);
    const std::vector<Sample> samples = engine->advance(5000);
    const Fault fault = engine->fault().value();
    EXPECT_EQ(fault.kind, FaultKind::SpeedLimit);
    EXPECT_EQ(fault.step, 73);
    EXPECT_EQ(ids_of(fault), std::vector<std::int64_t>{1});
    EXPECT_EQ(samples.size(), 73U);
    EXPECT_EQ(samples.back().max_speed, 10.125);
    EXPECT_TRUE(engine->advance(1).empty());

    const auto unwatched = start(falling, {"watch.max_speed=off"});
    unwatched->advance(73);
    EXPECT_EQ(test::hash(*engine), test::hash(*unwatched)) << "the bad state is kept intact";
    engine->change({"watch.max_speed", std::string("off")});
    engine->advance(10);
    unwatched->advance(10);
    EXPECT_EQ(test::hash(*engine), test::hash(*unwatched)) << "and the run can go on from it";
}

TEST_P(Watch, SeesANanBornInAForce) {
    // The two are out of range at step 4 and on the same spot at step 5.
    const auto engine =
        start("dt = 1\n[box]\nsize = 64\n[watch]\nmax_speed = \"off\"\n[lennard_jones]\n[[particles]]\n"
              "positions = [[0, 20, 0], [10, 0, 0], [-10, 0, 0]]\nvelocities = [[0, 0, 1], [-2, 0, 0], [2, 0, 0]]");
    engine->advance(100);
    const Fault fault = engine->fault().value();
    EXPECT_EQ(fault.kind, FaultKind::NonFinite);
    EXPECT_EQ(fault.step, 5);
    EXPECT_EQ(ids_of(fault), (std::vector<std::int64_t>{1, 2}));
    EXPECT_EQ(engine->sample().non_finite, 2);
    EXPECT_TRUE(std::isnan(engine->sample().max_speed)) << "a maximum must not hide a NaN";
    EXPECT_EQ(engine->particles().positions[0], Vec3(0, 20, 5));
}

TEST_P(Watch, ShowsAnOverflowedParticleAtItsLastFinitePosition) {
    const std::string speed = GetParam() == "precision=double" ? "1e308" : "2e38";
    const auto engine = start("dt = 4\n[box]\nboundary = \"open\"\n[watch]\nmax_speed = \"off\"\n[[particles]]\n"
                              "positions = [[1, 2, 3]]\nvelocity = [" +
                              speed + ", 0, 0]");
    EXPECT_FALSE(engine->fault());
    EXPECT_NEAR(engine->sample().max_speed / std::stod(speed), 1, 1e-6)
        << "a speed is a number even if its square is not";
    engine->advance(9);
    EXPECT_EQ(engine->fault().value().step, 1);
    EXPECT_EQ(engine->fault()->offenders.at(0).shown_at, Vec3(1, 2, 3));
}

TEST_P(Watch, NonFiniteInputIsAFaultAtStepZero) {
    for (const char* assignment :
         {"particles.0.positions.1=[nan,0,0]", "particles.0.velocities.1=[0,-inf,0]", "particles.0.mass=[1,nan,1]"})
        for (const char* model : {"fma=true", "lennard_jones.cutoff=0.5"}) {
            const Fault fault = start(falling, {assignment, model})->fault().value();
            EXPECT_EQ(fault.kind, FaultKind::NonFinite);
            EXPECT_EQ(fault.step, 0);
            EXPECT_EQ(ids_of(fault), std::vector<std::int64_t>{1}) << assignment;
        }
    EXPECT_EQ(start(falling, {"dt=nan"})->fault().value().parameter, "dt");
}

TEST_P(Watch, AParticleHasEscapedOnlyStrictlyBeyondAWall) {
    const Fault fault =
        start("[box]\nsize = 10\n[[particles]]\npositions = [[5, 0, 0], [0, -5.001, 0]]")->fault().value();
    EXPECT_EQ(fault.kind, FaultKind::Escaped);
    EXPECT_EQ(ids_of(fault), std::vector<std::int64_t>{1});
}

TEST_P(Watch, CountsEveryOffenderAndListsTheLowestHundred) {
    const auto engine = start("melt", {"particles.0.count=500", "particles.0.velocity=[501,0,0]"});
    const Fault fault = engine->fault().value();
    EXPECT_EQ(fault.speed_limit, 500) << "the cutoff in one step";
    EXPECT_EQ(fault.count, 500);
    ASSERT_EQ(fault.offenders.size(), 100U);
    EXPECT_EQ(fault.offenders.back().id, 99);
}

TEST_P(Watch, OverlapBlowsUp) {
    const auto engine = start("overlap");
    engine->advance(100);
    EXPECT_EQ(engine->fault().value().step, 1);
    EXPECT_EQ(ids_of(*engine->fault()).back(), 2049);
}

} // namespace
} // namespace nanscope
