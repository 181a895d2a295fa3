#include "sim/engine/state.h"
#include "tests/support/kernel_run.h"

#include <gmock/gmock.h>

#include <cstdlib>

namespace nanscope {

namespace {

/// Particles that wrap, buffers that swap, and a fault of any kind at any step.
constexpr const char* wrapping_drift = R"(
kernel void drift(global const float4* pos, global float4* pos_out, global float4* vel, global float* heat,
                  float dt, int step, int when, int what) {
    const int i = get_global_id(0);
    const bool is_due = step == when && i == 777;
    vel[i].x *= is_due && what == 0 ? NAN : 1.001f;
    heat[is_due && what == 1 ? -1 : i] += is_due && what == 2 ? NAN : vel[i].y;
    const float3 moved = pos[i].xyz + vel[i].xyz * dt;
    pos_out[i] = (float4)(moved - 4 * rint(moved / 4), 0);
})";

const Texts large_periodic_run{"particles.0.count=16500",   "particles.0.radius=0",
                               "particles.0.temperature=1", "box.size=4",
                               "box.boundary=periodic",     "dt=0.05"};

TEST(WatchInPlace, GivesTheBitsOfSingleStepsWhereverTheFaultFalls) {
    const test::KernelRun run(wrapping_drift);
    for (const int what : {0, 1, 2})
        for (const int when : {1, 2, 9, 19, 20, 99}) {
            SCOPED_TRACE(testing::Message() << "fault " << what << " at step " << when);
            Texts assignments = large_periodic_run;
            assignments.push_back("kernel.args.when=" + std::to_string(when));
            assignments.push_back("kernel.args.what=" + std::to_string(what));
            const auto batched = run.start(assignments), stepped = run.start(assignments);
            std::vector<Sample> samples;
            ASSERT_TRUE(
                batched->state().queue().profile([&] { samples = batched->advance(20); }).contains("watch_in_place"));
            for (const Sample& sample : samples) {
                const Sample wanted = stepped->advance(1).at(0);
                EXPECT_TRUE(sample == wanted || (what == 0 && sample.step == when && wanted.non_finite == 1));
            }
            stepped->advance(20 - stepped->step());
            ASSERT_EQ(batched->fault().value_or(Fault{.step = 99}).step, when);
            EXPECT_EQ(batched->step(), stepped->step());
            const StoredState found = batched->store(), wanted = stepped->store();
            for (const Array& array : wanted.arrays)
                EXPECT_TRUE(found.find(array.name)->bytes == array.bytes) << array.name;
            if (when == 99)
                EXPECT_NEAR(samples.back().mean_square_displacement, 3, 0.1) << "the wraps should be undone";
            else
                EXPECT_EQ(offender_ids(batched->fault().value()), offender_ids(stepped->fault().value()));
        }
}

TEST(WatchInPlace, AFaultThatDoesNotComeAgainStillStopsTheRun) {
    // The count hides in a buffer that is declared const. Without the helper, nothing sees that, or rewinds it.
    const test::KernelRun run(R"(
kernel void drift(global float4* pos, global float4* vel, global const int* calls, ulong zero) {
    if (get_global_id(0) == 0 && ++*(global int*)((ulong)calls + zero) == 5)
        vel[0].x = NAN;
})");
    Texts assignments = large_periodic_run;
    assignments.insert(assignments.end(), {"kernel.args.zero=0", "kernel.guards=false"});
    setenv("NANSCOPE_REWRITER", run.files.path("absent").c_str(), 1);
    const auto engine = run.start(assignments);
    unsetenv("NANSCOPE_REWRITER");
    engine->advance(20);
    EXPECT_EQ(engine->fault().value().step, 5);
    EXPECT_EQ(engine->fault().value().kind, FaultKind::NonFinite);
    EXPECT_THAT(engine->warnings(), testing::Contains(testing::HasSubstr("step 5 was bad, but not when")));
}

} // namespace

} // namespace nanscope
