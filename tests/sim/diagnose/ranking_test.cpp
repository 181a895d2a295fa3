#include "tests/support/kernel_scene.h"

#include <fmt/format.h>

namespace nanscope {

namespace {

using test::check_named;
using test::KernelScene;

/// Ions circle in a magnetic field along z, which no mirror keeps.
nlohmann::json explained_ions(int dimensions, const char* last_move) {
    return KernelScene(fmt::format("dimensions = {}\nsteps = 20\ndt = 0.01\nbox.boundary = 'open'\n"
                                   "particles = [{{count = 24, radius = 0.1, temperature = 1}}]",
                                   dimensions),
                       fmt::format(R"(kernel void turn(global float4* pos, global float4* vel, float dt) {{
        int i = get_global_id(0);
        float3 v = vel[i].xyz;
        v += dt * (cross(v, (float3)(0, 0, 1)) - 0.5f * v);
        vel[i].xyz = v;
        pos[i].xyz += dt * v * {};
    }})",
                                   last_move))
        .explained(0);
}

TEST(Ranking, AHandednessThatQuarterTurnsKeepIsNoFinding) {
    EXPECT_EQ(explained_ions(2, "1").at("findings"), nlohmann::json::array());
}

TEST(Ranking, AnAxisThatDoesNotDriftIsAFinding) {
    EXPECT_EQ(check_named(explained_ions(2, "(float3)(1, 0, 0)"), "drift")["outcome"], "found");
}

TEST(Ranking, AnOddLineComesBeforeALawThatIsBrokenOnPurpose) {
    const nlohmann::json findings = explained_ions(3, "exp(0.01f * dt)").at("findings");
    EXPECT_EQ(findings.at(0)["line"], 6);
    EXPECT_EQ(findings.at(0).at("other_suspects").at(0)["line"], 4);
    EXPECT_THAT(findings.at(1)["summary"], testing::HasSubstr("may be meant"));
}

TEST(Ranking, ARaceBetweenRoundsPointsToTheEndOfTheLoop) {
    const KernelScene scene("steps = 1\nparticles = [{count = 32}]\nkernel.local_size = 16",
                            R"(kernel void sum(global const float4* pos, global float4* vel, int n) {
        local float4 tile[16];
        for (int start = 0; start < n; start += 16) {
            tile[get_local_id(0)] = pos[start + get_local_id(0)];
            barrier(CLK_LOCAL_MEM_FENCE);
            vel[get_global_id(0)] += 0.01f * tile[15 - get_local_id(0)];
        }
    })");
    EXPECT_EQ(scene.explained().at("cause").at("other_suspects").at(0)["line"], 7);
}

TEST(Ranking, AStrayIndexIsFollowedIntoItsHelper) {
    const KernelScene scene("steps = 1\nparticles = [{count = 8}]", R"(int first_of(int i) { return i + i % 4; }
    kernel void pull(global const float4* pos, global float4* vel) {
        vel[get_global_id(0)] = pos[first_of(get_global_id(0))];
    })");
    EXPECT_EQ(scene.explained().at("cause")["line"], 1);
}

TEST(Ranking, AParticleThatStartsOutsideIsFollowedToTheSignThatPutItThere) {
    const KernelScene scene("steps = 1\nparticles = [{count = 8}]\nbox.size = [10, 10, 10]\nkernel.init = ['lay']\n"
                            "kernel.run = ['move']",
                            R"(kernel void lay(global float4* pos) {
        float x = get_global_id(0) + 3.0f;
        pos[get_global_id(0)] = (float4)(x, 0, 0, 0);
    }
    kernel void move(global float4* pos, global const float4* vel, float dt) {
        pos[get_global_id(0)] += dt * vel[get_global_id(0)];
    })");
    const nlohmann::json cause = scene.explained().at("cause");
    EXPECT_EQ(cause["class"], "bad_input");
    EXPECT_EQ(cause["line"], 2);
    EXPECT_THAT(cause["summary"], testing::HasSubstr("as a difference"));
}

TEST(Ranking, AParticleThatMeetsItselfGetsAPlaceForTheTest) {
    const KernelScene scene("steps = 1\nparticles = [{count = 8}]",
                            R"(kernel void repel(global const float4* pos, global float4* vel, int n) {
        for (int j = 0; j < n; j++) {
            float3 d = pos[get_global_id(0)].xyz - pos[j].xyz;
            float r2 = dot(d, d);
            if (r2 < 4)
                vel[get_global_id(0)].xyz += d / r2;
        }
    })");
    const nlohmann::json cause = scene.explained().at("cause");
    EXPECT_EQ(cause["line"], 6);
    EXPECT_THAT(cause["summary"], testing::HasSubstr("from meeting itself; one belongs near line 3"));
}

TEST(Ranking, SpinningDiscsAreMirroredWithTheirSpins) {
    const nlohmann::json report =
        test::run_json({"explain", "bench/healthy/studied/hopper/scene.toml", "--steps", "120"}, 0);
    EXPECT_EQ(report.at("findings"), nlohmann::json::array());
}

} // namespace

} // namespace nanscope
