#include "sim/api/start_run.h"
#include "sim/diagnose/explain.h"
#include "sim/diagnose/investigation.h"
#include "sim/diagnose/speed_trend.h"
#include "tests/support/kernel_scene.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <string>

namespace nanscope {

namespace {

using test::check_named;
using test::KernelScene;
using testing::HasSubstr;
using testing::Not;

/// As the window does it, with no intended end.
Case case_after(const KernelScene& scene, std::int64_t steps) {
    const auto run = start_timeline(test::context(), test::scene(scene.path()), {.quiet = true});
    run->advance(steps);
    return Case::of(*run, 0);
}

const std::string drifting_kernel = R"(kernel void drift(global float4* pos, global const float4* vel, float dt) {
    pos[get_global_id(0)] += vel[get_global_id(0)] * dt;
})";
const std::string open_pair = "box.boundary = 'open'\n"
                              "particles = [{positions = [[1, 0, 0], [0, 2, 0]], velocity = [0, 0, 1]}]\n";

TEST(Scans, TakeEachStepOnceWhereReplaysDoNotRepeatTheRun) {
    const std::string scene = "dt = 1\nwatch.max_speed = 'off'\nbox.boundary = 'open'\nparticles = [{count = 1}]";
    Case given = case_after(
        KernelScene(scene,
                    "kernel void rise(global float4* pos, global const float4* vel) { pos[0].y += 1 + vel[0].y; }"),
        40);
    given.recording.setup = case_after(KernelScene(scene, drifting_kernel), 0).recording.setup;
    const Progress progress;
    Investigation investigation(given, progress);
    investigation.go_to(0);
    investigation.run().advance(40);
    investigation.go_to(10);
    ASSERT_TRUE(investigation.has_replayed_other_bits());
    // A mark on the state survives where one step is taken from it. Only a checkpoint on the way may wipe it out.
    int single_steps = 0;
    for (std::int64_t step = 11; step <= 30; ++step) {
        StoredState state = investigation.run().engine().store();
        state.set_vector("position", 0, {0, 0, 0});
        state.set_vector("velocity", 0, {1, 0, 0});
        investigation.run().engine().load(state);
        investigation.go_to(step);
        single_steps += investigation.run().engine().particles().positions[0].x == 1 ? 1 : 0;
    }
    EXPECT_GE(single_steps, 10);
}

TEST(Checked, AnAllClearSaysWhatItCovers) {
    const KernelScene scene("steps = 20\n" + open_pair, drifting_kernel);
    const nlohmann::json report = scene.explained(0);
    EXPECT_EQ(report.at("findings"), nlohmann::json::array());
    for (const char* name : {"watch", "guards", "race", "uninitialized", "masked_nan"}) {
        EXPECT_EQ(check_named(report, name)["outcome"], "clear") << name;
        EXPECT_EQ(check_named(report, name)["last_step"], 20) << name;
    }
    EXPECT_EQ(check_named(report, "physics")["outcome"], "not_checked");

    const test::Scratch scratch;
    const std::string text =
        test::run_nanscope({"explain", scene.path(), "--report", scratch.path("r.html"), "--size", "64x64"}).out;
    for (const std::string& told : {text, scratch.read("r.html")})
        EXPECT_THAT(told, testing::AllOf(HasSubstr("no race in steps 0 to 20"), HasSubstr("not checked"),
                                         Not(HasSubstr("Nothing is wrong"))));
}

TEST(Checked, StepsBeforeAnEditAreSaidToBeUntraced) {
    const KernelScene scene(open_pair, drifting_kernel);
    const auto run = start_timeline(test::context(), test::scene(scene.path()), {.quiet = true});
    run->advance(5);
    KernelSource edited = run->engine().kernel_info()->source;
    edited.text += "\n";
    ASSERT_TRUE(run->swap_kernel(edited));
    run->advance(5);
    const std::vector<Coverage> checked = explain(Case::of(*run, 10)).checked;
    const auto race = std::ranges::find(checked, "race", &Coverage::name);
    ASSERT_NE(race, checked.end());
    EXPECT_EQ(race->outcome, Coverage::Outcome::Partial);
    EXPECT_EQ(race->steps.value().first, 6);
}

TEST(Checked, ASecondBugIsAFinding) {
    const nlohmann::json report = KernelScene("steps = 3\n" + open_pair, R"(
        kernel void k(global float4* pos, global float4* vel, float dt) {
            const int i = get_global_id(0);
            vel[i].z = fmin(sqrt(-1 - pos[i].x * pos[i].x), 1.0f);
            pos[i].z = pos[1 - i].z + vel[i].z * dt;
        })")
                                      .explained();
    EXPECT_EQ(report["cause"]["class"], "race");
    ASSERT_EQ(report["findings"].size(), 1);
    EXPECT_EQ(report["findings"][0]["class"], "masked_nan");
    EXPECT_EQ(report["findings"][0]["line"], 4);
}

TEST(Budgets, TheMeasuredSpeedOfTheRunChangesNothing) {
    Case given = case_after(KernelScene("dt = 0.03\n" + open_pair, R"(
        kernel void k(global float4* pos, global float4* vel, float dt) {
            const int i = get_global_id(0);
            vel[i] -= 4600 * pos[i] * dt;
            pos[i] += vel[i] * dt;
        })"),
                            300);
    ASSERT_TRUE(given.fault);
    const auto told_at = [&](double steps_per_second) {
        given.recording.steps_per_second = steps_per_second;
        const Explanation explanation = explain(given);
        std::string told = explanation.cause.value().summary;
        for (const Experiment& experiment : explanation.experiments)
            told += experiment.detail;
        for (const Coverage& check : explanation.checked)
            told += check.detail;
        return told;
    };
    const std::string on_a_slow_machine = told_at(1e-3);
    EXPECT_THAT(on_a_slow_machine, HasSubstr("the steps are too long"));
    EXPECT_EQ(told_at(1e9), on_a_slow_machine);
}

TEST(TimeStep, SteadyAccelerationIntoTheAutomaticLimitIsNotCuredByRaisingTheLimit) {
    const nlohmann::json report = KernelScene("steps = 300\ndt = 0.01\n" + open_pair, R"(
        kernel void k(global float4* pos, global float4* vel, float dt) {
            const int i = get_global_id(0);
            vel[i].x += 100 * dt;
            pos[i] += vel[i] * dt;
        })")
                                      .explained();
    EXPECT_EQ(report["cause"]["class"], "unknown");
    EXPECT_FALSE(report["cause"].contains("remedy"));
    for (const nlohmann::json& experiment : report["experiments"])
        EXPECT_EQ(experiment["outcome"], "failed") << experiment;
}

TEST(TimeStep, ASmallerStepThatOnlyDelaysExplicitEulerIsNoRemedy) {
    const nlohmann::json cause = KernelScene("steps = 60\ndt = 0.01\n" + open_pair, R"(
        kernel void k(global float4* pos, global float4* vel, float dt) {
            const int i = get_global_id(0);
            const float4 p = pos[i], v = vel[i];
            vel[i] = v - 900 * p * dt;
            pos[i] = p + v * dt;
        })")
                                     .explained()["cause"];
    EXPECT_EQ(cause["class"], "integrator");
    EXPECT_THAT(cause["summary"], HasSubstr("only delays"));
    EXPECT_FALSE(cause.contains("remedy"));
}

TEST(TimeStep, ABufferThatGrowsMoreSlowlyIsNotYetStable) {
    // The limit is dt = 0.005. Half the step is just beyond it, and stays finite for thousands of steps.
    const nlohmann::json cause =
        KernelScene("steps = 100\ndt = 0.0102\nkernel.global_size = 2\nkernel.init = ['start']", R"(
        kernel void start(global float* heat) { heat[get_global_id(0)] = 1; }
        kernel void cool(global float* heat, float dt) { heat[get_global_id(0)] *= 1 - 400 * dt; })")
            .explained()["cause"];
    EXPECT_EQ(cause["class"], "time_step");
    EXPECT_LT(cause.value("stable_dt", 1.0), 0.005);
}

TEST(TimeStep, ATrendIsToldFromALevel) {
    const auto rises = [](const std::function<double(double)>& speed) {
        SpeedTrend trend(800);
        for (int step = 0; step <= 800; ++step)
            trend.add(step, speed(step));
        return trend.is_rising();
    };
    EXPECT_TRUE(rises([](double step) { return 240 + step / 100; }));
    EXPECT_TRUE(rises([](double step) { return step < 600 ? 1 : 5; }));
    EXPECT_FALSE(rises([](double step) { return 5 + std::sin(step); }));
    EXPECT_FALSE(rises([](double step) { return std::min(step, 300.0); }));
}

TEST(Range, DoublePrecisionIsNoRemedyForSteadyGrowth) {
    const Cause cause = explain(case_after(KernelScene("kernel.global_size = 2\nkernel.init = ['start']", R"(
        kernel void start(global float* size) { size[get_global_id(0)] = 1; }
        kernel void grow(global float* size) { size[get_global_id(0)] *= 2; })"),
                                           200))
                            .cause.value();
    EXPECT_FALSE(cause.remedy);
    EXPECT_THAT(cause.summary, HasSubstr("double precision only delays"));
}

TEST(Boundary, AHeaterIsNoWall) {
    const nlohmann::json cause = KernelScene("steps = 400\ndt = 0.01\nbox.boundary = 'periodic'\n"
                                             "particles = [{positions = [[-0.7, 0, 0]], velocity = [1, 0, 0]}]",
                                             R"(
        kernel void k(global float4* pos, global float4* vel, float dt, float box) {
            const int i = get_global_id(0);
            if (fabs(pos[i].x) < 0.5f)
                vel[i] *= 1.2f;
            const float4 p = pos[i] + vel[i] * dt;
            pos[i] = p - box * round(p / box);
        })")
                                     .explained()["cause"];
    EXPECT_EQ(cause["class"], "unknown");
    EXPECT_EQ(cause.value("line", 0), 5);
    EXPECT_THAT(cause["summary"], Not(HasSubstr("wall")));
}

TEST(Boundary, ASoftWallThatIsOverpoweredIsNotFaulty) {
    const std::string fast = "steps = 100\ndt = 0.001\n"
                             "particles = [{positions = [[4, 0, 0]], velocity = [100, 0, 0], radius = 0.5}]";
    const auto with_force = [&](const std::string& force) {
        return KernelScene(fast, "kernel void k(global float4* pos, global float4* vel, float dt, float wall) {"
                                 "vel[0].x += (" +
                                     force + ") * dt; pos[0] += vel[0] * dt; }")
            .explained()["cause"]["class"];
    };
    EXPECT_EQ(with_force("-1000 * fmax(pos[0].x - wall + 0.5f, 0.0f)"), "unknown");
    EXPECT_EQ(with_force("-9.81f"), "boundary");
}

TEST(Race, ThePartnerIsTheReadOfAnotherWorkItem) {
    for (const std::string neighbour : {"min(i + 1, n - 1)", "max(i - 1, 0)"}) {
        const nlohmann::json cause =
            KernelScene(
                "steps = 2\nbox.boundary = 'open'\nparticles = [{count = 8, temperature = 0.1}]",
                "kernel void k(global float4* pos, global float4* vel, int n) { const int i = get_global_id(0);\n"
                "const float4 own = vel[i];\n"
                "const float4 other = vel[" +
                    neighbour +
                    "];\n"
                    "vel[i] += 0.1f * (other - own); }")
                .explained()["cause"];
        EXPECT_THAT(cause["summary"],
                    HasSubstr("line 4 writes an element of vel that another work-item reads on line 3"));
    }
}

TEST(BadInput, ANaNInAColumnOfAFileIsNamed) {
    Case given = case_after(KernelScene(open_pair, drifting_kernel), 0);
    const Numbers values{0.5, std::nan("")};
    Array column{"charge", {"double", sizeof(double), {{.scalar = {'f', sizeof(double)}}}}};
    column.bytes.resize(values.size() * sizeof(double));
    std::memcpy(column.bytes.data(), values.data(), column.bytes.size());
    nanscope::Setup setup = *given.recording.setup;
    setup.columns = {column};
    given.recording.setup = std::make_shared<const nanscope::Setup>(std::move(setup));
    given.fault = Fault{.kind = FaultKind::NonFinite, .count = 1, .buffer = "charge", .elements = {1}};

    const Cause cause = explain(given).cause.value();
    EXPECT_EQ(cause.kind, CauseClass::BadInput);
    EXPECT_THAT(cause.particles, testing::ElementsAre(1));
    EXPECT_THAT(cause.summary, HasSubstr("charge"));
}

TEST(Checked, ARaceDoesNotHideTheOperationThatMadeTheNan) {
    const nlohmann::json report = KernelScene("steps = 3\n" + open_pair, R"(
        kernel void k(global float4* pos, global float4* vel, float dt) {
            const int i = get_global_id(0);
            pos[i].z = pos[1 - i].z + dt;
            vel[i].z = sqrt(-1 - dt);
        })")
                                      .explained();
    EXPECT_EQ(report["cause"]["class"], "domain_error");
    EXPECT_EQ(report["cause"]["line"], 5);
    ASSERT_EQ(report["findings"].size(), 1);
    EXPECT_EQ(report["findings"][0]["class"], "race");
}

TEST(Checked, AnUnwrittenValueDoesNotHideTheOperationThatMadeTheNan) {
    const nlohmann::json report = KernelScene("steps = 3\n" + open_pair, R"(
        kernel void k(global float4* pos, global float4* vel, float dt) {
            const int i = get_global_id(0);
            float wind;
            if (dt < 0) wind = 1;
            pos[i].y = fmin(fabs(wind), 1.0f);
            vel[i].z = sqrt(-1 - dt);
        })")
                                      .explained();
    EXPECT_EQ(report["cause"]["class"], "domain_error");
    EXPECT_EQ(report["cause"]["line"], 7);
    ASSERT_EQ(report["findings"].size(), 1);
    EXPECT_EQ(report["findings"][0]["class"], "uninitialized");
}

} // namespace

} // namespace nanscope
