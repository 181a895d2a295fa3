
#include "sim/user/frontend/kernel_loader.h"
#include "tests/support/kernel_run.h"

#include <gmock/gmock.h>

namespace nanscope {

namespace {

struct Stray {
    const char* name;
    const char* line; ///< wrong for work-item 5 alone, as `far` is 0 for the others
    const char* buffer;
    std::int64_t index;
    std::int64_t length;
};

const std::vector<Stray> strays{
    {"Write", "pos[i + 1000000 * far].w += 1;", "pos", 1000005, 8},
    {"NegativeRead", "v = a[i - 6 * far];", "a", -1, 8},
    {"UnsignedIndex", "v = a[i - 6u * far];", "a", 4294967295, 8},
    {"MovedArgument", "a += 2; v = a[5 + far];", "a", 8, 8},
    {"MovedPointer", "global float* y = a - 1; v = y[i + 1 + 3 * far];", "a", 8, 8},
    {"InAHelper", "v = at(a + 2, 6 * far);", "a", 8, 8},
    {"WideLoad", "v = vload3(2 * far, a).x;", "a", 8, 8},
    {"PrivateArray", "float p[3] = {1, 2, 3}; p[3 * far] = 4; v = p[i % 3];", "p", 3, 3},
    {"LocalArray", "local float t[8]; t[i + 4 * far] = 1; v = t[i];", "t", 9, 8},
    {"Atomic", "atomic_inc((global int*)a + 20 * far);", "a", 20, 8},
    {"LoopOffByOne", "for (int j = 0; j < n + far; ++j) v += a[j];", "a", 8, 8},
};

std::string kernel_around(const std::string& line) {
    return "float at(global float* p, int k) { return p[k]; }\n"
           "kernel void k(global float4* pos, global float* a, int n, int step) {\n"
           "  int i = get_global_id(0), far = i == 5 && step == 4; float v = 0; pos[i].y += 0.001f;\n" +
           line + "\n  pos[i].w = v; }";
}

class StrayAccess : public testing::TestWithParam<Stray> {};

TEST_P(StrayAccess, IsNamedAndTheRunKept) {
    const test::KernelRun run(kernel_around(GetParam().line));
    const auto engine = run.start();
    engine->advance(50);
    ASSERT_TRUE(engine->fault());
    const Fault& fault = *engine->fault();
    EXPECT_EQ(fault.kind, FaultKind::OutOfBounds);
    EXPECT_EQ(fault.step, 4);
    EXPECT_EQ(fault.offenders.at(0).id, 5);
    const KernelFault& found = fault.kernel.value();
    EXPECT_EQ(found.where, (Location{run.path, GetParam().name == std::string("InAHelper") ? 1 : 4}));
    EXPECT_EQ(std::tie(found.buffer, found.index, found.length),
              std::tuple(GetParam().buffer, GetParam().index, GetParam().length));

    const auto healthy = run.start();
    healthy->advance(3);
    EXPECT_EQ(test::hash(*engine), test::hash(*healthy));
}

INSTANTIATE_TEST_SUITE_P(, StrayAccess, testing::ValuesIn(strays), [](const auto& stray) { return stray.param.name; });

TEST(Guards, NameAStrayLateInALongFunction) {
    std::string lines;
    for (int line = 0; line < 280; ++line)
        lines += "v += a[i];\n";
    const test::KernelRun run(kernel_around(lines + "v = a[i - 6 * far];"));
    const auto engine = run.start();
    engine->advance(9);
    ASSERT_TRUE(engine->fault());
    const KernelFault& found = engine->fault()->kernel.value();
    EXPECT_EQ(found.where.line, 284);
    EXPECT_EQ(found.index, -1);
}

TEST(Guards, EndlessLoopsEndWithTheirLine) {
    for (const char* loop :
         {"while (far) for (int j = 0; j < n; ++j) v += a[j];",
          "v = far * FLT_MAX; while (v > M_PI_F) v -= 2 * M_PI_F;", "again: v += 1; if (far) goto again;",
          "for (uchar c = 0; c < 255 + far; ++c) v += 1;", "do { barrier(CLK_LOCAL_MEM_FENCE); } while (step == 4);"}) {
        const test::KernelRun run(kernel_around(loop));
        const auto engine = run.start({"kernel.max_iterations=100000"});
        engine->advance(50);
        ASSERT_TRUE(engine->fault()) << loop;
        EXPECT_EQ(engine->fault()->kind, FaultKind::Timeout) << loop;
        EXPECT_EQ(engine->fault()->step, 4);
        EXPECT_EQ(engine->fault()->kernel.value().where.line, 4);
    }
}

TEST(Guards, AStrayInAForceKernelUndoesTheMove) {
    const test::KernelRun run(
        "kernel void k(global float4* force, int step) { force[get_global_id(0) + (step == 3)].x = 1; }");
    const auto engine = run.start({"kernel.integrate=true", "lennard_jones.sigma=1"});
    const auto healthy = run.start({"kernel.integrate=true", "lennard_jones.sigma=1"});
    engine->advance(9);
    healthy->advance(2);
    EXPECT_EQ(engine->fault().value().step, 3);
    EXPECT_EQ(test::hash(*engine), test::hash(*healthy));
}

TEST(KernelSwap, KeepsTheStateAndSurvivesABrokenEdit) {
    const std::string head =
        "kernel void k(global float4* pos, global int* laps) { int i = get_global_id(0); pos[i].w = 0; ";
    const test::KernelRun run(head + "laps[i] += 1; }");
    const auto engine = run.start();
    const auto edit = [&](const std::string& rest) {
        engine->swap_kernel(load_kernel_source(engine->scene(), {{run.path, head + rest}}));
    };
    engine->advance(3);
    EXPECT_THROW(edit("laps[i] += ; }"), CompileError);
    engine->advance(1);
    edit("laps[i + 1] += 10; }");
    engine->advance(1);
    EXPECT_EQ(engine->fault().value().kind, FaultKind::OutOfBounds);
    edit("laps[i] += 10; }");
    engine->advance(2);
    EXPECT_EQ(engine->step(), 6);
    EXPECT_THAT(test::numbers(*engine, "laps"), testing::Each(24));
}

TEST(UserScenes, CornerBugLeapsFromCalmToNanAndItsTwinHolds) {
    const auto engine = test::start("corner-bug");
    EXPECT_LT(engine->sample().max_speed, 1);
    const std::vector<Sample> samples = engine->advance(100000);
    ASSERT_EQ(engine->fault().value().kind, FaultKind::NonFinite);
    ASSERT_GT(samples.size(), 1000U);
    EXPECT_GT(samples[samples.size() - 2].max_speed, 1e34);
    EXPECT_LT(samples[samples.size() - 200].max_speed, 1000);

    const auto twin = test::start("corner-fixed");
    const double energy = twin->sample().kinetic_energy;
    EXPECT_EQ(twin->advance(engine->step() + 1000).back().kinetic_energy, energy);
}

TEST(UserScenes, BatchesAndGuardsChangeNoBitOfBoids) {
    const auto whole = test::start("boids", {"particles.0.count=300"});
    const auto pieces = test::start("boids", {"particles.0.count=300", "kernel.guards=false"});
    whole->advance(60);
    for (const int steps : {1, 7, 52})
        pieces->advance(steps);
    EXPECT_FALSE(whole->fault());
    EXPECT_EQ(test::hash(*whole), test::hash(*pieces));
}

} // namespace

} // namespace nanscope
