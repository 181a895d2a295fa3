#include "sim/io/scene_file.h"
#include "sim/io/setup_builder.h"
#include "tests/support/runs.h"

#include <gtest/gtest.h>

namespace nanscope {
namespace {

TEST(SceneFile, RefusalsNameFileLineAndCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"dt = 0.1\nstpes = 5", "test.toml:2: unknown key 'stpes'; did you mean 'steps'?"},
        {"[lenard_jones]\nsigma = 1", "test.toml:1: unknown key 'lenard_jones'; did you mean 'lennard_jones'?"},
        {"[box]\ndt = 1", "test.toml:2: unknown key 'box.dt'; did you mean 'dt'?"},
        {"[[particles]]\ncount = 1\n[[particles]]\nraduis = 1",
         "test.toml:4: unknown key 'particles.1.raduis'; did you mean 'particles.1.radius'?"},
        {"\ndt = -1", "test.toml:2: dt must be above 0, not -1"},
        {"dt = \"fast\"", "test.toml:1: dt must be a number, not 'fast'"},
        {"steps = 1.5", "test.toml:1: steps must be a whole number"},
        {"[box]\nrestitution = 2", "test.toml:2: box.restitution must be at least 0 and at most 1, not 2"},
        {"[box]\nsize = [1, 2]", "test.toml:2: box.size must be three numbers"},
        {"[box]\nsize = [1, nan, 2]", "test.toml:2: box.size must be finite"},
        {"[box]\nboundary = [\"wall\", \"wal\", \"open\"]", "test.toml:2: box.boundary must be one of"},
        {"[particles]\ncount = 1", "test.toml:1: a group of particles starts with [[particles]]"},
        {"[[particles]]\npositions = [\n[0, 0, 0],\n[1, 2],\n]",
         "test.toml:4: particles.0.positions must be a list of triples"},
        {"[[particles]]\ncount = 2\nmass = [1, 2, 3]", "test.toml:3: particles.0.mass lists 3 values for 2 particles"},
        {"[[particles]]\ncount = 2\nmass = -1", "test.toml:3: particles.0.mass must be at least 0"},
        {"[[particles]]\nradius = 1", "test.toml:1: particles.0 needs a count, a file or positions"},
        {"[[particles]]\nfile = \"absent.xyz\"", "test.toml:2: cannot read absent.xyz: No such file"},
        {"[box]\nlo = [0, 0, 0]\nhi = [1, 0, 1]\n[[particles]]\ncount = 1",
         "test.toml:1: the box has no extent along y"},
        {"format = 2\nnovelty = 1", "test.toml:1: this scene is in format 2"},
        {"dt = 0.1\n[box]\nsize = [10, 1", "test.toml:3: "},
        {"dt = 0.1", "test.toml: there are no particles"},
    };
    for (const auto& [toml, expected] : cases) {
        const std::string& text = toml;
        EXPECT_EQ(test::refusal([&] { build_setup(test::scene(text)); }).substr(0, expected.size()), expected);
    }
}

TEST(SceneFile, AssignmentsSurviveTheShell) {
    const Scene scene = test::scene("gas", {"dt=.5", "particles.0.count=1e3", "gravity=0,-9.8,0", "gravity.0=2",
                                            "title=007", "box.boundary=[wall,periodic,open]", "build_options=-DA=1 -w",
                                            "watch.max_speed=off", "fma=false", "particles.1.positions=[[1,2,3]]"});
    EXPECT_EQ(scene.number("dt"), 0.5);
    EXPECT_EQ(scene.integer("particles.0.count"), 1000);
    EXPECT_EQ(scene.vector("gravity"), Vec3(2, -9.8, 0));
    EXPECT_EQ(scene.text("title"), "007");
    EXPECT_TRUE(scene.find("box.boundary") == Value(Texts{"wall", "periodic", "open"}));
    EXPECT_EQ(scene.text("build_options"), "-DA=1 -w");
    EXPECT_EQ(scene.text("watch.max_speed"), "off");
    EXPECT_FALSE(scene.flag("fma"));
    EXPECT_EQ(scene.group_count(), 2);
}

TEST(SceneFile, BadAssignmentsAreRefused) {
    const auto refusal = [](const std::string& assignment) {
        return test::refusal([&] { test::scene("gas", {assignment}); });
    };
    EXPECT_EQ(refusal("dt"), "--set takes KEY=VALUE, as in dt=0.01, not 'dt'");
    EXPECT_EQ(refusal("particles.count=5"), "unknown key 'particles.count'; did you mean 'particles.0.count'?");
    EXPECT_EQ(refusal("particles.4.count=5"),
              "there is no particles.4: the scene has 1 particle group, numbered from 0");
    EXPECT_EQ(refusal("gravity.3=1"), "gravity has no element 3 that could take this value");
    for (const char* assignment : {"=1", ".=1", "dt=", "box=1", "box..size=1", "particles.-1.count=1"})
        EXPECT_NE(refusal(assignment), "accepted") << assignment;
}

TEST(SceneFile, AnAssignmentReplacesWhatTheFileSaidAnotherWay) {
    EXPECT_EQ(build_setup(test::scene("liquid", {"box.size=[60,40,20]"})).box.size(), Vec3(60, 40, 20));
}

TEST(SceneFile, AnEmptyTableTurnsAModelOnAndSigmaScalesItsDefaults) {
    const Scene scene = test::scene("[[particles]]\ncount = 1\n[lennard_jones]\n", {"lennard_jones.sigma=4"});
    EXPECT_EQ(scene.number("lennard_jones.cutoff"), 10);
    EXPECT_EQ(scene.number("particles.0.radius"), 2);
    EXPECT_TRUE(test::scene("[lennard_jones]\n").has_table("lennard_jones"));
}

} // namespace
} // namespace nanscope
