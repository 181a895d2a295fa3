#include "sim/base/text.h"
#include "tests/support/files.h"
#include "tests/support/json_run.h"

#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace nanscope {

namespace {

using test::dump_frame;
using test::run_json;
using testing::HasSubstr;

const Texts calm_rows{"5 1 1 1 1 1 0 0", "2 2 3 1 1 0 2 0", "9 1 5 1 1 0 0 0"};

TEST(Trajectories, TheFirstBadFrameIsReported) {
    const test::Scratch scratch;
    const std::string start =
        dump_frame(0, calm_rows) + dump_frame(100, {calm_rows[2], "2 2 1e200 1 1 0 2 0", calm_rows[0]});
    const auto nan = run_json(
        {"run",
         scratch.write("a.dump", start + dump_frame(200, {calm_rows[0], "2 2 -nan 1 1 0 2 0", calm_rows[2]}) + start)},
        3)["fault"];
    EXPECT_EQ(nan["kind"], "non_finite");
    EXPECT_EQ(nan["frame"], 2);
    EXPECT_EQ(nan["step"], 200);
    EXPECT_THAT(nan["particles"], testing::ElementsAre(2));

    const std::string losing =
        scratch.write("b.dump", start + dump_frame(200, {calm_rows[1]}) + dump_frame(300, calm_rows) + "ITEM: TIME");
    EXPECT_THAT(run_json({"explain", losing}, 3)["fault"]["particles"], testing::ElementsAre(5, 9));
    const auto whole =
        run_json({"run", losing, "--set", "watch.lost=false", "--record", scratch.path("f.png"), "--size", "64x64"}, 0);
    EXPECT_EQ(whole["frames"], 4);
    EXPECT_EQ(whole["observables"]["max_speed"], 2);
    EXPECT_THAT(whole["warnings"].dump(), HasSubstr("frame 4 is left out"));
    EXPECT_TRUE(std::filesystem::exists(scratch.path("f-0003.png")));
    EXPECT_EQ(run_json({"run", losing, "--frame", "last", "--steps", "7"}, 0)["steps"], 7);
}

TEST(Trajectories, ASeriesIsOneHoweverItIsNamed) {
    const test::Scratch scratch;
    const std::string first = scratch.write("f9.txt", "5 1 1 1\n"), bad = scratch.write("f100.txt", "5 1 nan 1\n");
    scratch.write("f10.txt", "5 2 1 1\n");
    for (const auto& [names, frame] :
         {std::pair{Texts{scratch.path("")}, 2}, {{scratch.path("f%d.txt")}, 2}, {{bad, first}, 1}}) {
        Texts command{"run", "--columns", "id,x,y,z"};
        command.insert(command.end(), names.begin(), names.end());
        const auto fault = run_json(command, 3)["fault"];
        EXPECT_EQ(fault["frame"], frame);
        EXPECT_EQ(fault["step"], 100);
        EXPECT_EQ(fault["frame_file"], bad);
        EXPECT_THAT(fault["particles"], testing::ElementsAre(5));
    }
    EXPECT_THAT(run_json({"convert", scratch.path("f*.txt"), bad, "--columns", "id,x,y,z"}, 2)["message"].dump(),
                HasSubstr("would overwrite a file of the series"));
    EXPECT_THAT(run_json({"run", "gas", first}, 2)["message"].dump(), HasSubstr("no particle file"));
}

TEST(Trajectories, AFallingCountWithoutIdsAndADroppedTimeAreMentioned) {
    const test::Scratch scratch;
    const std::string path = scratch.write("a.xyz", "2\ntime=0\nH 0 0 0\nH 1 1 1\n1\ntime=0.5\nH 0 0 0\n");
    EXPECT_THAT(run_json({"run", path}, 0)["warnings"].dump(), HasSubstr("falls from 2 to 1 in frame 1"));
    EXPECT_THAT(run_json({"convert", path, scratch.path("a.csv")}, 0)["warnings"].dump(),
                HasSubstr("time is left out"));
}

TEST(Trajectories, ALogBesideADumpGivesItsColumns) {
    const test::Scratch scratch;
    scratch.write("log.lammps", "Memory usage\nStep Temp Press\n0 1.5 -5\n200 1.25 -4\nLoop\n");
    const std::string dump =
        scratch.write("a.dump", dump_frame(0, calm_rows) + dump_frame(100, calm_rows) + dump_frame(200, calm_rows));
    const auto report = run_json({"run", dump, "--log", scratch.path("l.csv"), "--plot", scratch.path("p.csv")}, 0);
    EXPECT_EQ(report["thermo"]["Press"], -4);
    EXPECT_THAT(scratch.read("l.csv"), testing::ContainsRegex(",Temp,Press\n.*,1.5,-5\n.*,nan,nan\n.*,1.25,-4\n"));
    EXPECT_THAT(scratch.read("p.csv"), testing::AllOf(HasSubstr("Temp"), HasSubstr("1.25")));
    EXPECT_FALSE(run_json({"run", dump, "--set", "particles.0.thermo=[]"}, 0).contains("thermo"));
}

TEST(Trajectories, AResumedRunContinuesItsCollectionAndItsDumpOpens) {
    const test::Scratch scratch;
    const Texts outputs{"--every", "4", "--output", scratch.path("a.pvd"), "--save", scratch.path("a.nsrun")};
    for (Texts command :
         {Texts{"run", "gas", "--set", "particles.0.count=20", "--steps", "6"},
          Texts{"run", scratch.path("a.nsrun"), "--steps", "6", "--dump", "position=" + scratch.path("p.npy")}}) {
        command.insert(command.end(), outputs.begin(), outputs.end());
        run_json(command, 0);
    }
    const std::vector<ParticleFile> frames = test::frames_of(scratch.path("a.pvd"));
    ASSERT_EQ(frames.size(), 4U);
    EXPECT_EQ(frames[2].step, 8);
    EXPECT_EQ(frames[3].particles.positions, test::frames_of(scratch.path("p.npy")).at(0).particles.positions);
    run_json({"convert", scratch.path("a.pvd.frames"), scratch.path("a.pvd")}, 2);
}

TEST(Trajectories, OneThatIsStillBeingWrittenIsFollowed) {
    const test::Scratch scratch;
    const std::string path = scratch.write("a.dump", dump_frame(0, calm_rows));
    std::string rest = dump_frame(1, calm_rows) + dump_frame(2, {"5 1 1 1 1 1 0 inf", calm_rows[1], calm_rows[2]});
    const auto write_on = [&] {
        if (std::filesystem::exists(scratch.path("l.csv"))) {
            std::ofstream(path, std::ios::app) << rest.substr(0, 7);
            rest.erase(0, 7);
        }
        return false;
    };
    EXPECT_EQ(run_json({"run", path, "--follow", "--log", scratch.path("l.csv")}, 3,
                       {.interrupt_when = write_on})["fault"]["frame"],
              2);
}

TEST(ParticleFiles, WithoutForcesTheyAreNeverJustHealthy) {
    const test::Scratch scratch;
    const std::string path = scratch.write("a.csv", "x,y,z,note\n0,0,0,a\n1,0,0,b\n2,0,0,c\n3,0,0,d\n3.01,0,0,e\n");
    const auto report = run_json({"run", path, "--steps", "3"}, 0);
    EXPECT_THAT(report["warnings"].dump(), testing::AllOf(HasSubstr("no forces ran"), HasSubstr("'note'")));
    EXPECT_EQ(report["contacts"]["overlaps"], 1);
    EXPECT_THAT(report["contacts"]["closest"][0]["particles"], testing::ElementsAre(3, 4));
    EXPECT_THAT(test::run_nanscope({"run", path}).out, HasSubstr("but no forces ran"));
}

TEST(ParticleFiles, ASkewedCellIsShownButNotSimulated) {
    const test::Scratch scratch;
    const std::string path = scratch.write("a.xyz", "1\nLattice=\"4 0 0 1 4 0 0 0 4\"\nAr 1 1 1\n");
    EXPECT_THAT(run_json({"run", path}, 2)["message"], HasSubstr("skewed"));
    EXPECT_EQ(run_json({"run", path, "--screenshot", scratch.path("a.png"), "--size", "64x64"}, 0)["particles"], 1);
}

TEST(ParticleFiles, AseAndGsdReadWhatIsWritten) {
    const test::Scratch scratch;
    if (test::run_program("/usr/bin/python3", {"-c", "import ase, gsd"}).status != 0)
        GTEST_SKIP() << "ASE or gsd is not installed";
    run_json({"run", "glass", "--set", "particles.0.count=256", "--steps", "40", "--every", "1", "--output",
              scratch.path("a.gsd")},
             0);
    for (const char* name : {"a.xyz.gz", "a.lammpstrj"})
        EXPECT_EQ(run_json({"convert", scratch.path("a.gsd"), scratch.path(name)}, 0)["frames"], 41);
    run_json({"convert", scratch.path("a.gsd"), scratch.path("a.data"), "--frame", "last", "--atom-style", "atomic"},
             0);
    const test::Outcome judged = test::run_program("/usr/bin/python3", {"-c", R"(
import sys, ase.io, gsd.hoomd
frames = gsd.hoomd.open(sys.argv[1] + "a.gsd")
last = frames[40].particles
print(len(frames), last.types, last.N)
for name, options in [("a.xyz.gz", {}), ("a.lammpstrj", {"format": "lammps-dump-text"}), ("a.data", {"format": "lammps-data", "style": "atomic"})]:
    # Later versions of ASE unwrap a data file's positions by its image flags.
    read = ase.io.read(sys.argv[1] + name, **options).positions
    unwrapped = last.position + last.image * frames[40].configuration.box[:3]
    print(min(abs(read - written).max() for written in (last.position, unwrapped)) < 1e-6)
)",
                                                                        scratch.path("")});
    EXPECT_EQ(judged.out, "41 ['A', 'B'] 256\nTrue\nTrue\nTrue\n") << judged.err;
}

TEST(Sweeps, ARunThatIsOutOfTimeResumesToTheSameBits) {
    const test::Scratch scratch;
    const std::string saved = scratch.path("a.nsrun");
    const auto first =
        run_json({"run", "gas", "--until", "1e12", "--time-limit", "0:01.5", "--threads", "1", "--save", saved}, 0);
    EXPECT_EQ(first["out_of_time"], true);
    const std::string end = std::to_string(first["steps"].get<int>() + 30);
    EXPECT_EQ(run_json({"run", saved, "--until", end}, 0)["state_hash"],
              run_json({"run", "gas", "--steps", end}, 0)["state_hash"]);
}

TEST(Sweeps, AKillDuringASaveLeavesTheLastCheckpointWhole) {
    const test::Scratch scratch;
    const std::string saved = scratch.path("a.nsrun");
    const auto is_saving_again = [&] {
        return std::filesystem::exists(saved) &&
               std::distance(std::filesystem::directory_iterator(scratch.path("")), {}) > 1;
    };
    for (const int signal : {SIGTERM, SIGKILL}) {
        EXPECT_EQ(test::run_nanscope({"run", "gas", "--set", "particles.0.count=50000", "--steps", "1e12", "--save",
                                      saved, "--save-every", "0.001"},
                                     {.interrupt_when = is_saving_again, .signal = signal})
                      .status,
                  signal == SIGTERM ? 130 : -1);
        EXPECT_EQ(run_json({"run", saved, "--steps", "1"}, 0)["particles"], 50000);
        std::filesystem::remove(saved);
    }
}

TEST(Installation, TheManualNamesEveryCommandAndOption) {
    const std::string manual = read_file("packaging/nanscope.1");
    for (const std::string command :
         {"run", "explain", "compare", "convert", "export-lammps", "devices", "scenes", "new", "bench"}) {
        const std::string help = command + ' ' + test::run_nanscope({command, "--help"}).out;
        for (const std::string_view word : split(help, " ,;\n"))
            if (word.starts_with("--") || word == command) {
                EXPECT_THAT(manual, HasSubstr(std::string(word)));
            }
    }
}

} // namespace

} // namespace nanscope
