
#include "sim/io/npy.h"
#include "tests/support/json_run.h"
#include "tests/support/scratch.h"

namespace nanscope {

namespace {

using test::run_json;
using testing::HasSubstr;

TEST(KernelCommands, NewWritesAHealthySceneAndOverwritesNothing) {
    const test::Scratch scratch;
    run_json({"new", scratch.path("mine")}, 0);
    const auto report = run_json({"run", scratch.path("mine/scene.toml"), "--steps", "50", "--dump",
                                  "vel=" + scratch.path("v.npy"), "--dump", "position=" + scratch.path("p.npy")},
                                 0);
    EXPECT_EQ(report["bindings"][0]["gets"], "position");
    EXPECT_EQ(parse_npy(scratch.read("v.npy"), "v").length(), 4 * 4096U);
    EXPECT_EQ(parse_npy(scratch.read("p.npy"), "p").length(), 3 * 4096U);
    EXPECT_THAT(run_json({"new", scratch.path("mine")}, 2)["message"], HasSubstr("exists already"));
    EXPECT_THAT(run_json({"run", "gas", "--dump", "speed=s.npy"}, 2)["message"], HasSubstr("no buffer named 'speed'"));
}

TEST(KernelCommands, FaultsAndErrorsCarryTheirPlace) {
    const test::Scratch scratch;
    const auto fault = run_json(
        {"run", scratch.write("a.cl", "kernel void k(global float4* pos) {\n pos[get_global_id(0) + 1].w = 1; }")},
        3)["fault"];
    EXPECT_EQ(fault["kind"], "out_of_bounds");
    EXPECT_EQ(fault["line"], 2);
    EXPECT_EQ(fault["work_item"], 4095);
    EXPECT_EQ(fault["length"], 4096);
    scratch.write("bad.h", "\n\nfloat f() { return nothing; }\n");
    const auto error = run_json({"run", scratch.write("b.cl", "#include \"bad.h\"\nkernel void k() {}")}, 2);
    EXPECT_EQ(error["file"], scratch.path("bad.h"));
    EXPECT_EQ(error["line"], 3);
}

TEST(KernelCommands, WithoutTheHelperBuiltInScenesAndUnguardedKernelsRun) {
    const test::Scratch scratch;
    const test::Launch no_helper{{"NANSCOPE_REWRITER=" + scratch.path("absent")}};
    const std::string kernel =
        scratch.write("k.cl", "typedef float real;\nkernel void k(global float4* pos, global float4* vel, real dt) {"
                              " pos[get_global_id(0)] += dt * vel[get_global_id(0)]; }");
    EXPECT_EQ(run_json({"run", "corner-bug", "--steps", "5"}, 0, no_helper)["guarded"], false);
    EXPECT_THAT(run_json({"run", kernel}, 1, no_helper)["message"], HasSubstr("--unguarded"));
    EXPECT_EQ(run_json({"run", kernel, "--steps", "3", "--unguarded"}, 0, no_helper)["state_hash"],
              run_json({"run", kernel, "--steps", "3"}, 0)["state_hash"]);
    run_json({"run", "gas", "--steps", "1", "--unguarded"}, 0);
    EXPECT_EQ(run_json({"run", kernel, "--unguarded", "--set", "steps=1"}, 0)["guarded"], false);
}

TEST(KernelCommands, TheDevicePassesItsChecks) {
    const auto checks = run_json({"devices", "--check"}, 0, {{"DISPLAY=:9999"}})["devices"][0]["checks"];
    EXPECT_EQ(checks[0]["found"], "nan");
    EXPECT_EQ(checks[0]["verdict"], "passed");
    EXPECT_EQ(checks.back()["verdict"], "not_tested");
}

} // namespace

} // namespace nanscope
