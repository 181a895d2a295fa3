#include "sim/api/start_run.h"
#include "sim/diagnose/detectors/ranking.h"
#include "tests/support/attached.h"
#include "tests/support/kernel_scene.h"
#include "tests/support/runs.h"

#include <fmt/format.h>

#include <array>
#include <functional>

namespace nanscope {

namespace {

using test::check_named;
using test::KernelScene;

nlohmann::json with_slip(int slip, const std::string& setting = "seed=1", int status = 0) {
    return test::run_json({"explain", "tests/sim/diagnose/slips/scene.toml", "--set",
                           fmt::format("kernel.args.slip={}", slip), "--set", setting},
                          status);
}

TEST(Laws, HealthyKernelsKeepThemAll) {
    const nlohmann::json report = with_slip(0, "watch.laws=['energy', 'momentum', 'angular_momentum', 'symmetry']");
    EXPECT_EQ(report.at("findings"), nlohmann::json::array());
    for (const Detector& detector : ranked_detectors())
        if (detector.law) {
            const nlohmann::json check = check_named(report, std::string(detector.name));
            EXPECT_EQ(check["outcome"], "clear") << check;
            EXPECT_GE(check.at("readings").size(), 3) << check;
        }
}

TEST(Laws, EachSlipBreaksItsOwnAndIsFoundOnItsLine) {
    for (const auto& [slip, check, kind, line] : {std::tuple(1, "symmetry", "symmetry", 7),
                                                  {2, "shift", "symmetry", 22},
                                                  {3, "shift", "symmetry", 24},
                                                  {4, "energy", "energy_source", 31},
                                                  {5, "angular_momentum", "momentum", 0},
                                                  {6, "momentum", "momentum", 37},
                                                  {7, "stale_value", "stale_value", 39},
                                                  {8, "energy", "integrator", 48}}) {
        const nlohmann::json report = with_slip(slip), &first = report.at("findings").at(0);
        EXPECT_EQ(check_named(report, check)["outcome"], "found") << slip;
        EXPECT_EQ(first["class"], kind) << first["summary"];
        EXPECT_EQ(first.value("line", 0), line) << first["summary"];
    }
}

TEST(Laws, SignsAndWeakTermsAreFoundBetweenWalls) {
    const auto explained = [](int slip) {
        return test::run_json(
            {"explain", "tests/sim/diagnose/signs/scene.toml", "--set", fmt::format("kernel.args.slip={}", slip)}, 0);
    };
    EXPECT_EQ(explained(0).at("findings"), nlohmann::json::array());
    for (const auto& [slip, check, line] : {std::tuple(1, "neighbours", 5),
                                            {2, "boost", 23},
                                            {3, "cutoff", 25},
                                            {4, "gradient", 27},
                                            {5, "momentum", 30},
                                            {6, "reflection", 34},
                                            {7, "kick", 41}}) {
        const nlohmann::json report = explained(slip), &first = report.at("findings").at(0);
        EXPECT_EQ(check_named(report, check)["outcome"], "found") << slip;
        EXPECT_EQ(first.value("line", 0), line) << first["summary"];
    }
}

TEST(Laws, ATestThatLetsAZeroDivisorThroughIsTheLine) {
    const KernelScene scene("steps = 1\nparticles = [{count = 4}]",
                            R"(kernel void pull(global const float4* pos, global float4* vel) {
        float r2 = dot(pos[get_global_id(0)] - pos[0], pos[get_global_id(0)] - pos[0]);
        if (r2 >= 0.0f) {
            float r = sqrt(r2);
            vel[get_global_id(0)].x += 1 / r;
        }
    })");
    const nlohmann::json cause = scene.explained().at("cause");
    EXPECT_EQ(cause["line"], 3);
    EXPECT_EQ(cause.at("other_suspects").at(0)["line"], 5);
}

TEST(Laws, TheLineThatMadeAStrayIndexIsASuspect) {
    const KernelScene scene("steps = 1\nparticles = [{count = 4}]", R"(kernel void copy(global float4* pos) {
        int twin = 9 * get_global_id(0);
        pos[twin].x = 0;
    })");
    EXPECT_EQ(scene.explained().at("cause").at("other_suspects").at(0)["line"], 2);
}

TEST(Laws, AnOwnMassInPlaceOfThePartnersIsFoundWithItsCheck) {
    const KernelScene scene(
        "steps = 10\nbox.boundary = 'open'\n"
        "particles = [{count = 16, species = ['A', 'B'], shares = [1, 1], mass = [1, 3]}]",
        R"(kernel void pull(global const float4* pos, global float4* vel, global const float* mass, int n, float dt) {
        int i = get_global_id(0);
        for (int j = 0; j < n; ++j)
            vel[i].xyz += 0.01f * mass[i] * (pos[j].xyz - pos[i].xyz) * dt;
    }
    kernel void move(global float4* pos, global const float4* vel, float dt) {
        pos[get_global_id(0)].xyz += dt * vel[get_global_id(0)].xyz;
    })");
    const nlohmann::json finding = scene.explained(0).at("findings").at(0);
    EXPECT_EQ(finding["line"], 4);
    EXPECT_THAT(finding["summary"], testing::HasSubstr("'mass[j]' is usual"));
    EXPECT_THAT(finding["advice"], testing::HasSubstr("add \"momentum\" to watch.dismissed"));
}

TEST(Laws, ABindingOneGivesACauseWithItsCallSite) {
    const nlohmann::json cause = with_slip(1, "watch.laws=['symmetry']", 3).at("cause");
    EXPECT_EQ(cause["line"], 7);
    EXPECT_EQ(cause.at("called_from").at(0)["line"], 25);
    EXPECT_FALSE(with_slip(8, "watch.laws=['symmetry']").contains("cause"));
}

TEST(Laws, EveryOneCanBeDismissedAndIsThenSaidToBeUnchecked) {
    Texts names;
    for (const Detector& detector : ranked_detectors())
        if (detector.law)
            names.emplace_back(detector.name);
    const nlohmann::json report = with_slip(8, "watch.dismissed=" + nlohmann::json(names).dump());
    EXPECT_EQ(report.at("findings"), nlohmann::json::array());
    EXPECT_EQ(check_named(report, "energy")["outcome"], "not_checked");
}

TEST(Laws, ABindingOneThatWasNotTestedIsSaidToBe) {
    const test::Outcome outcome = test::run_nanscope({"explain", "tests/sim/diagnose/slips/scene.toml", "--set",
                                                      "watch.laws=['energy']", "--set", "watch.dismissed=['energy']"});
    EXPECT_THAT(outcome.out, testing::HasSubstr("found nothing, but could not test energy"));
}

TEST(Laws, MassesInTheFourthLaneAreTheMasses) {
    const auto outcome_with = [](const char* mass) {
        const KernelScene scene(
            "steps = 10\nbox.boundary = 'open'\nkernel.args.pos.w = 'mass'\n"
            "particles = [{count = 16, species = ['A', 'B'], shares = [1, 1], mass = [1, 3]}]",
            fmt::format(R"(kernel void pull(global const float4* pos, global float4* vel, int n, float dt) {{
            for (int i = get_global_id(0), j = 0; j < n; ++j)
                vel[i].xyz += 0.01f * {} * (pos[j].xyz - pos[i].xyz) * dt;
        }}
        kernel void move(global float4* pos, global const float4* vel, float dt) {{
            pos[get_global_id(0)].xyz += vel[get_global_id(0)].xyz * dt;
        }})",
                        mass));
        return check_named(scene.explained(0), "momentum")["outcome"];
    };
    EXPECT_EQ(outcome_with("pos[j].w"), "clear");
    EXPECT_EQ(outcome_with("1"), "found");
}

TEST(Laws, SwappedBuffersOwnMassesAndAnOpenTankGiveNoFinding) {
    const KernelScene scene(
        R"(steps = 30
        dt = 0.01
        dimensions = 2
        box.size = [9, 9, 1]
        particles = [{count = 25, layout = "grid", radius = 0.1, temperature = 0.1}]
        kernel.init = ["weigh"])",
        R"(kernel void weigh(global float* mass) { mass[get_global_id(0)] = 1 + get_global_id(0) % 3; }
        kernel void advance(global const float2* pos_in, global const float2* vel_in, global float2* pos_out,
                            global float2* vel_out, global const float* mass, int n, float dt) {
            const int i = get_global_id(0);
            float2 p = pos_in[i], v = vel_in[i], pull = 0;
            for (int j = 0; j < n; ++j)
                pull += 0.01f * (pos_in[j] - p);
            pull.x += fmax(-4.4f - p.x, 0.0f);
            pull.x -= fmax(p.x - 4.4f, 0.0f);
            pull.y += fmax(-4.4f - p.y, 0.0f);
            v += pull / mass[i] * dt;
            p += 1e-9f * pull + v * dt;
            pos_out[i] = p;
            vel_out[i] = v;
        })");
    const nlohmann::json report = scene.explained(0);
    EXPECT_EQ(check_named(report, "momentum")["outcome"], "clear");
    EXPECT_EQ(report.at("findings"), nlohmann::json::array());
}

TEST(Laws, AKernelWithAnImageThatIsNotRunSpoilsNoQuestion) {
    const KernelScene scene("steps = 10\nparticles = [{count = 8, temperature = 0.01}]\nkernel.run = ['move']",
                            R"(kernel void draw(global const float4* pos, write_only image2d_t picture) {
            write_imagef(picture, (int2)(0, 0), (float4)(pos[0].x, 0.5f, 0, 1));
        }
        kernel void move(global float4* pos, global const float4* vel, float dt) {
            pos[get_global_id(0)] += vel[get_global_id(0)] * dt;
        })");
    EXPECT_EQ(check_named(scene.explained(0), "symmetry")["outcome"], "clear");
}

TEST(Laws, ALoopOverTilesThatGoesOneTooFarIsTheLine) {
    const KernelScene scene("steps = 1\nparticles = [{count = 32}]\nkernel.local_size = 16",
                            R"(kernel void sum(global const float4* pos, global float4* vel, int n) {
        local float4 tile[16];
        for (int start = 0; start <= n; start += 16) {
            tile[get_local_id(0)] = pos[start + get_local_id(0)];
            barrier(CLK_LOCAL_MEM_FENCE);
            vel[get_global_id(0)] += 1e-3f * tile[0];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    })");
    EXPECT_EQ(scene.explained().at("cause")["line"], 3);
}

TEST(Laws, AnAttachedProgramIsQuestionedInItsOwnPrecision) {
    const auto explained = [](const char* slip) {
        return test::attached({"explain"}, {"/usr/bin/python3", "tests/programs/cluster.py", slip}, 0);
    };
    const nlohmann::json healthy = explained("0");
    EXPECT_EQ(healthy.at("findings"), nlohmann::json::array());
    for (const char* law : {"symmetry", "shift", "momentum", "angular_momentum"})
        EXPECT_EQ(check_named(healthy, law)["outcome"], "clear") << check_named(healthy, law);
    for (const auto& [slip, kind, line] : {std::tuple("1", "symmetry", 24), {"2", "momentum", 27}}) {
        const nlohmann::json first = explained(slip).at("findings").at(0);
        EXPECT_EQ(first["class"], kind);
        EXPECT_EQ(first.value("line", 0), line) << first["summary"];
    }
}

TEST(Laws, ABarrierThatSomeSkipIsACause) {
    const auto explained = [](int active, int status) {
        return KernelScene(fmt::format("steps = 3\nparticles = [{{count = 64}}]\nkernel.args.active = {}", active),
                           R"(kernel void share(global float4* pos, int active) {
            local float heights[32];
            if (get_global_id(0) >= active) return;
            heights[get_local_id(0)] = pos[get_global_id(0)].y;
            barrier(CLK_LOCAL_MEM_FENCE);
            pos[get_global_id(0)].x += 1e-3f * heights[0];
        })")
            .explained(status);
    };
    const nlohmann::json cause = explained(59, 3).at("cause");
    EXPECT_EQ(cause["class"], "barrier");
    EXPECT_EQ(cause["line"], 5);
    // A whole group may leave.
    EXPECT_EQ(check_named(explained(32, 0), "barrier")["outcome"], "clear");
}

TEST(Laws, BarriersThatLocalMemorySteersAreSaidToBeUncounted) {
    const KernelScene scene("steps = 2\nkernel.global_size = 32\nkernel.local_size = 32",
                            R"(kernel void agree(global int* out) {
        local int rounds[1];
        if (get_local_id(0) == 31) rounds[0] = 3;
        barrier(CLK_LOCAL_MEM_FENCE);
        int wanted = rounds[0];
        for (int k = 0; k < wanted; ++k) barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = wanted;
    })");
    EXPECT_EQ(check_named(scene.explained(0), "barrier")["outcome"], "not_checked");
}

TEST(Laws, IntegersThatGoWrongAreFindings) {
    const KernelScene scene("steps = 2\nkernel.global_size = 4\nkernel.args.side = 70000",
                            R"(kernel void area(global float* out, int side) {
        out[get_global_id(0)] = side * side;
    })");
    const nlohmann::json finding = scene.explained(0).at("findings").at(0);
    EXPECT_EQ(finding["class"], "integer");
    EXPECT_EQ(finding["line"], 2);
}

TEST(Explain, BlamesATimeStepThatWasRaisedWhereNoSmallerCanBeAfforded) {
    const auto run = start_timeline(test::context(), Opening(test::scene("liquid", {})), {});
    run->advance(400);
    run->change({"dt", 0.24});
    run->advance(100);
    ASSERT_TRUE(run->engine().fault());
    const Cause cause = explain(Case::of(*run, 10'000'000)).cause.value();
    EXPECT_EQ(cause.kind, CauseClass::TimeStep);
    EXPECT_THAT(cause.summary, testing::HasSubstr("the run held for 400 steps"));
}

TEST(Laws, GrowthIsHeldAgainstTheRunsOwnPastAndAShorterStep) {
    const KernelScene scene("steps = 40\ndt = 0.01\nbox.boundary = 'open'\nwatch.max_speed = 'off'\n"
                            "particles = [{positions = [[1e-3, 0, 0]]}]",
                            R"(kernel void swing(global float4* pos, global float4* vel, float dt) {
        vel[0] -= 41000 * pos[0] * dt;
        pos[0] += vel[0] * dt;
    })");
    const nlohmann::json report = scene.explained(0);
    EXPECT_EQ(check_named(report, "growth")["outcome"], "found");
    EXPECT_EQ(report.at("findings").back()["class"], "time_step");
}

/// A LAMMPS dump of a lattice that sways. `edit` may change the atoms of each frame: an id, a place and a force.
using Atoms = std::vector<std::array<double, 5>>;
nlohmann::json explained_dump(const std::function<void(int, Atoms&)>& edit, int status) {
    std::string text;
    for (int frame = 0; frame < 6; ++frame) {
        Atoms atoms;
        for (int x = 0; x < 4; ++x)
            for (int y = 0; y < 4; ++y)
                for (int z = 0; z < 4; ++z)
                    atoms.push_back(
                        {static_cast<double>(atoms.size() + 1), 1.1 * x + 0.01 * frame, 1.1 * y, 1.1 * z, 2});
        edit(frame, atoms);
        text +=
            fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS ff ff ff\n-9 9\n-9 9\n-9 9\n"
                        "ITEM: ATOMS id type x y z fx fy fz\n",
                        10 * frame, atoms.size());
        for (const auto& [id, x, y, z, force] : atoms)
            text += fmt::format("{} 1 {} {} {} {} 0 0\n", id, x, y, z, force);
    }
    const test::Scratch scratch;
    return test::run_json({"explain", scratch.write("t.lammpstrj", text)}, status);
}

TEST(LastFrames, ARunFromOneReportsItsOverlapWhateverTheRadii) {
    std::string atoms = "65\n\nAr -0.4 0 0\n";
    for (int site = 0; site < 64; ++site)
        atoms += fmt::format("Ar {} {} {}\n", 1.1 * (site & 3), 1.1 * (site >> 2 & 3), 1.1 * (site >> 4));
    const test::Scratch scratch;
    const std::string file = scratch.write("start.xyz", atoms);
    const nlohmann::json report =
        test::run_json({"explain", file, "--steps", "2", "--set", "particles.0.radius=0.1"}, 0);
    EXPECT_EQ(report.at("findings").at(0)["class"], "overlap");
    EXPECT_THAT(report.at("findings").at(0)["summary"], testing::HasSubstr("start 0.4 apart, though others keep 1.1"));
}

TEST(LastFrames, SayWhatLedToALostAtom) {
    const auto cause_after = [](const std::function<void(Atoms&)>& mishap) {
        return explained_dump(
                   [&](int frame, Atoms& atoms) {
                       if (frame == 4)
                           mishap(atoms);
                       if (frame == 5)
                           atoms.erase(atoms.begin());
                   },
                   3)
            .at("cause");
    };
    const nlohmann::json overlap = cause_after([](Atoms& atoms) { atoms.push_back({65, 0.4, 0, 0, 2}); });
    EXPECT_EQ(overlap["class"], "overlap");
    EXPECT_THAT(overlap["summary"], testing::HasSubstr("In frame 4, particle 65 appears 0.36 from particle 1"));
    EXPECT_THAT(cause_after([](Atoms& atoms) { atoms[0][4] = 900; })["summary"],
                testing::HasSubstr("the force on particle 1 is 900"));
    EXPECT_THAT(cause_after([](Atoms& atoms) { atoms[0][2] = -3; })["summary"],
                testing::HasSubstr("particle 1 has moved by 3"));
    EXPECT_EQ(cause_after([](Atoms&) {})["class"], "unknown");
    EXPECT_EQ(cause_after([](Atoms& atoms) { atoms[42][2] += 0.8; })["class"], "unknown");
    EXPECT_EQ(check_named(explained_dump([](int, Atoms&) {}, 0), "last_frames")["outcome"], "clear");
}

} // namespace

} // namespace nanscope
