#include "tests/support/attached.h"
#include "tests/support/programs.h"
#include "tests/support/scratch.h"

#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <string>

namespace nanscope {

namespace {

using test::attached;
using test::line_holding;
using test::with_program;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using Report = nlohmann::json;

std::string output_alone(const Texts& command) {
    return test::run_program(command[0], {command.begin() + 1, command.end()}).out;
}

TEST(Attach, AHealthyProgramGivesItsOwnBitsAndIsReadRightly) {
    const test::Scratch files;
    const Texts command = test::droplet(40);
    const test::Outcome outcome =
        test::run_nanscope(with_program({"run", "--json", "--log", files.path("log.csv")}, command));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(output_alone(command).substr(32)));
    const Report report = Report::parse(outcome.out);
    EXPECT_EQ(report["steps"], 40);
    EXPECT_EQ(report["particles"], 64);
    EXPECT_EQ(report["program"]["exit"], 0);
    EXPECT_EQ(report["program"]["launches"], 1000);
    EXPECT_EQ(report["program"]["command"], command);
    EXPECT_EQ(report["attach"]["position"], Texts{"advance.pos_out"});
    EXPECT_EQ(report["attach"]["velocity"], Texts{"advance.vel"});
    EXPECT_EQ(report["attach"]["step_after"], "advance");
    EXPECT_NEAR(report["time"], 0.4, 1e-6);
    EXPECT_EQ(std::ranges::count(files.read("log.csv"), '\n'), 42);
}

TEST(Attach, ASavedRunExplainsItselfWithoutTheProgram) {
    const test::Scratch files;
    const Report live = attached({"run", "--save", files.path("bad.nsrun")}, test::droplet(40, "root"), 3);
    EXPECT_EQ(live["fault"]["step"], 21);
    EXPECT_EQ(live["fault"]["launch"], 21 * 25);
    EXPECT_EQ(live["fault"]["kernel"], "advance");
    EXPECT_EQ(live["fault"]["particles"], Report::array({7}));
    EXPECT_EQ(live["program"]["exit"], nullptr);

    const Report saved = test::run_json({"explain", files.path("bad.nsrun")}, 3);
    EXPECT_EQ(saved["fault"], live["fault"]);
    EXPECT_EQ(saved["cause"]["class"], "domain_error");
    EXPECT_EQ(saved["cause"]["file"], "tests/programs/droplet.cl");
    EXPECT_EQ(saved["cause"]["line"], line_holding("sqrt(i == 7"));
    EXPECT_EQ(saved["cause"]["launch"], 21 * 25);
    EXPECT_THAT(test::run_json({"compare", files.path("bad.nsrun")}, 2)["message"], HasSubstr("cannot be compared"));
}

TEST(Attach, TheHostIsBlamedForWhatItWritesAndForAShortBuffer) {
    const Report written = attached({"explain"}, test::droplet(40, "host"), 3);
    EXPECT_EQ(written["fault"]["by_host"], true);
    EXPECT_EQ(written["fault"]["buffer"], "vel");
    EXPECT_EQ(written["cause"]["class"], "bad_input");
    EXPECT_THAT(written["cause"]["summary"], HasSubstr("the host wrote it"));

    // The driver pads the buffer, so the program itself comes to no harm.
    const Report short_one = attached({"explain"}, test::droplet(5, "short"), 3);
    EXPECT_EQ(short_one["cause"]["class"], "out_of_bounds");
    EXPECT_EQ(short_one["cause"]["line"], line_holding("force[i].xyz = sum"));
    EXPECT_THAT(short_one["cause"]["summary"], HasSubstr("too short for its launch"));
}

TEST(Attach, AHangIsNamedOnItsLine) {
    const Report report = attached({"explain", "--device", "cpu"}, test::droplet(40, "hang"), 3);
    EXPECT_EQ(report["cause"]["class"], "endless_loop");
    EXPECT_EQ(report["cause"]["line"], line_holding("while (i == 3"));
    EXPECT_EQ(report["cause"]["step"], 21);
}

TEST(Attach, AProgramsOwnFailuresAreShownAndSetTheStatus) {
    EXPECT_THAT(attached({"run"}, test::droplet(5, "call"), 0)["warnings"],
                Contains(HasSubstr("clEnqueueWriteBuffer failed")));
    EXPECT_EQ(attached({"run"}, test::droplet(5, "status"), 1)["program"]["exit"], 7);
    const Report crashed = attached({"run"}, test::droplet(40, "abort"), 1);
    EXPECT_EQ(crashed["program"]["exit"], 128 + SIGABRT);
    EXPECT_EQ(crashed["steps"], 20);
    EXPECT_THAT(attached({"run"}, test::droplet(5, "typo"), 2)["message"], HasSubstr("nonsense"));
    EXPECT_THAT(attached({"run"}, {"true", "--json"}, 2)["message"], HasSubstr("launched no kernel"));
    EXPECT_THAT(attached({"run"}, {"false"}, 2)["message"], testing::EndsWith("ended with status 1"));
    EXPECT_THAT(attached({"run"}, {"./no-such-program"}, 2)["message"], HasSubstr("cannot start"));
}

TEST(Attach, AnInputAfterTheDashesKeepsItsMeaning) {
    EXPECT_FALSE(attached({"run", "--steps", "0", "--set", "particles.0.count=10"}, {"gas"}, 0).contains("program"));
}

TEST(Attach, TheGuessCanBeCorrectedAndAValueOverridden) {
    const Report corrected = attached({"run", "--steps", "30", "--set", "attach.position=find_forces.0", "--set",
                                       "attach.velocity=none", "--set", "attach.step_after=find_forces"},
                                      test::droplet(1000), 0);
    EXPECT_EQ(corrected["attach"]["position"], Texts{"find_forces.pos"});
    EXPECT_EQ(corrected["program"]["launches"], 30 * 25 - 1);
    EXPECT_THAT(corrected["attach"]["summary"], HasSubstr("differences"));
    EXPECT_THAT(attached({"run", "--set", "attach.position=advance.dt"}, test::droplet(5), 2)["message"],
                HasSubstr("advance.pos_out"));
    EXPECT_THAT(attached({"run", "--set", "lennard_jones.sigma=1"}, test::droplet(5), 2)["message"],
                HasSubstr("does not apply"));

    const Report defused = attached({"run", "--set", "kernel.args.fuse=1"}, test::droplet(40, "root"), 0);
    EXPECT_THAT(defused["warnings"], Contains(HasSubstr("fuse is overridden")));
    const Report limited =
        attached({"run", "--set", "kernel.args.stiffness=1e5", "--set", "watch.max_speed=50"}, test::droplet(1000), 3);
    EXPECT_EQ(limited["fault"]["kind"], "speed_limit");
}

TEST(Attach, TheProgramGoesOnWhenNanscopeIsKilled) {
    const test::Scratch files;
    const Texts command = test::droplet(600);
    Texts script{"sh", "-c", R"("$@" > "$0")", files.path("out")};
    script.insert(script.end(), command.begin(), command.end());
    const auto is_under_way = [&] { return std::filesystem::exists(files.path("log.csv")); };
    test::run_nanscope(with_program({"run", "--log", files.path("log.csv")}, script),
                       {.interrupt_when = is_under_way, .signal = SIGKILL});
    const std::string expected = output_alone(command);
    test::run_program("sh", {"-c", R"(for i in $(seq 600); do grep -q "particle 63" "$0" && break; sleep 0.1; done)",
                             files.path("out")});
    EXPECT_EQ(files.read("out"), expected);
}

struct Style {
    std::string name;
    Texts position, velocity;
    std::string planted_bug;
};

class PythonStyle : public testing::TestWithParam<Style> {};

TEST_P(PythonStyle, IsReadRightlyAndItsBugIsNamed) {
    const Style& style = GetParam();
    const Report report = attached({"explain"}, test::python_style(style.name, 60, 40), 3);
    EXPECT_EQ(report["attach"]["position"], style.position);
    EXPECT_EQ(report["attach"]["velocity"], style.velocity);
    EXPECT_EQ(report["particles"], style.position.empty() ? 0 : 96);
    EXPECT_EQ(report["fault"]["step"], 40);
    EXPECT_EQ(report["fault"]["particles"].size(), style.position.empty() ? 0U : 1U);
    EXPECT_EQ(report["cause"]["class"], "domain_error");
    EXPECT_EQ(report["cause"]["file"], "tests/programs/styles.py");
    EXPECT_EQ(report["cause"]["line"], line_holding(style.planted_bug, "tests/programs/styles.py"));
    EXPECT_THAT(report["findings"], IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Attach, PythonStyle,
                         testing::Values(Style{"structs", {"move.grains.where"}, {"move.grains.vel"}, "sqrt(g->tag"},
                                         Style{"separate",
                                               {"leap.rx", "leap.ry", "leap.rz"},
                                               {"leap.vx", "leap.vy", "leap.vz"},
                                               "sqrt(i == 5 ?"},
                                         Style{"planar", {"drift.s1"}, {"kick.s2"}, "sqrt(i == 5 &&"},
                                         Style{"heat", {}, {}, "sqrt(8 * y"}),
                         [](const auto& given) { return given.param.name; });

TEST(Attach, SpeedsComeFromDifferencesWithoutVelocities) {
    const Report report = attached({"run"}, test::python_style("glide", 60), 0);
    EXPECT_NEAR(report["observables"]["max_speed"], 2, 1e-3);
    // Only steps 0 and 1 have no earlier positions to go by.
    EXPECT_NEAR(report["averages"]["max_speed"], 2.0 * 59 / 61, 1e-3);
}

TEST(Attach, WhatCannotBeReplayedIsSaidAndStillWatched) {
    const Report report = attached({"explain"}, test::python_style("unusual", 60, 40), 3);
    EXPECT_EQ(report["fault"]["step"], 40);
    for (const char* said : {"built from a binary", "image2d_t", "user event"})
        EXPECT_THAT(report["warnings"], Contains(HasSubstr(said)));
    EXPECT_THAT(report["notes"], Contains(HasSubstr("No check here sees inside blow, lift")));
}

TEST(Attach, APlanarArrayIsReadInThreeDimensionsUnlessToldOtherwise) {
    const Texts command = test::python_style("planar", 60);
    const auto seen = [&](const std::string& position) {
        return attached({"run", "--set", "attach.position=" + position}, command, 0);
    };
    const Report planar = seen("kick.s1"), triples = seen("kick.s1.interleaved");
    EXPECT_THAT(planar["attach"]["summary"], testing::StartsWith("96 particles in kick.s1;"));
    EXPECT_EQ(planar["attach"]["velocity"], Texts{"kick.s2"});
    EXPECT_EQ(triples["attach"]["velocity"], Texts{"kick.s2.interleaved"});
    EXPECT_NE(planar["observables"]["max_speed"], triples["observables"]["max_speed"]);
}

TEST(Attach, AnUnsetVariableIsDatedByItsFirstEffect) {
    const Report cause = attached({"explain"}, test::python_style("unset", 20, 12), 3)["cause"];
    EXPECT_EQ(cause["class"], "uninitialized");
    EXPECT_EQ(cause["step"], 12);
}

} // namespace

} // namespace nanscope
