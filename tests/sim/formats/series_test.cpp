#include "sim/formats/file_series.h"
#include "sim/formats/thermo_log.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/runs.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

namespace nanscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string one_particle_at(int x) {
    return fmt::format("x,y,z\n{}.0,0,0\n", x);
}

Numbers first_xs(const std::string& input) {
    Numbers xs;
    for (const ParticleFile& frame : test::frames_of(input))
        xs.push_back(frame.particles.positions.at(0).x);
    return xs;
}

TEST(Series, NamesAreOrderedByTheValuesOfTheirNumbers) {
    for (const Texts& ordered :
         {Texts{"f2.csv", "f9.csv", "f010.csv", "f100.csv"},
          Texts{"t_1e-05.vtk", "t_0.25.vtk", "t_0.5.vtk", "t_1.0.vtk", "t_10.vtk"},
          Texts{"dt_0.010/t_0.25_T0.70.vtk", "dt_0.010/t_0.5_T0.70.vtk"},
          Texts{"dump.0.50", "dump.0.100", "dump.0.1000"}, Texts{"run2/p9.xyz", "run2/p10.xyz", "run10/p1.xyz"}}) {
        Texts names(ordered.rbegin(), ordered.rend());
        sort_numerically(names);
        EXPECT_EQ(names, ordered);
    }
    EXPECT_EQ(series_pattern_of("run1/f_012.csv.bz2"), "run1/f_%d.csv.bz2");
    EXPECT_EQ(series_pattern_of("dump.100"), "dump.%d");
    EXPECT_EQ(series_pattern_of("t_0.25.csv"), "t_%d.csv");
}

TEST(Series, TheNumberThatRisesInTheNamesIsAStepOrATime) {
    EXPECT_THAT(NameLabels({"run1/f_012.csv.bz2"}).steps, ElementsAre(12));
    EXPECT_THAT(NameLabels({"f5_rank1.csv", "f7_rank1.csv"}).steps, ElementsAre(5, 7));
    EXPECT_THAT(NameLabels({"t0.90.csv", "t1.00.csv"}).times, ElementsAre(0.9, 1));
    const NameLabels times({"0/p1.csv", "0.25/p1.csv", "1/p1.csv"});
    EXPECT_THAT(times.times, ElementsAre(0, 0.25, 1));
    EXPECT_TRUE(times.steps.empty());
    EXPECT_TRUE(NameLabels({"f0_r0.csv", "f0_r1.csv", "f1_r0.csv", "f1_r1.csv"}).has_several_counters);
    EXPECT_TRUE(NameLabels({"pos_1.csv", "vel_1.csv"}).differ_in_text);
}

TEST(Series, AFolderIsReadHoweverItsFramesAreNamed) {
    for (const Texts& names : {Texts{"t0.dat", "t0.5.dat", "t1.dat"}, Texts{"p.csv.8", "p.csv.9", "p.csv.10"},
                               Texts{"0/p.csv", "0.5/p.csv", "10/p.csv"}, Texts{"fort.8", "fort.9", "fort.10"}}) {
        const test::Scratch scratch;
        for (int x = 0; const std::string& name : names) {
            std::filesystem::create_directories(std::filesystem::path(scratch.path(name)).parent_path());
            scratch.write(name, one_particle_at(x++));
        }
        const std::vector<ParticleFile> frames = test::frames_of(scratch.path(""), {.columns = {"x", "y", "z"}});
        ASSERT_EQ(frames.size(), 3U) << names[0];
        EXPECT_EQ(frames[2].particles.positions.at(0).x, 2);
        EXPECT_EQ(frames[2].member, scratch.path(names[2]));
    }
}

TEST(Series, AFolderAndAPatternGiveTheSameFrames) {
    const test::Scratch scratch;
    for (const int number : {10, 9, 100})
        scratch.write(fmt::format("f[a]_{}.csv", number), one_particle_at(number));
    scratch.write("f[a]_11.csv", one_particle_at(11) + one_particle_at(12));
    scratch.write("energy_1.csv", "t,E\n");
    for (const char* name : {"", "f[a]_*.csv", "f[a]_%d.csv", "f[a]_%04d.csv"})
        EXPECT_THAT(first_xs(scratch.path(name)), ElementsAre(9, 10, 11, 12, 100)) << name;
    const std::unique_ptr<FrameReader> reader = FrameReader::open(scratch.path(""));
    EXPECT_EQ(reader->read(4).value().step, 100);
    EXPECT_THAT(reader->read(0).value().notes, ElementsAre(HasSubstr("ignoring 'energy_%d.csv'")));
    EXPECT_THAT(test::refusal([&] { first_xs(scratch.path("g*.csv")); }), HasSubstr("no file fits"));
    for (const int number : {2, 3, 4})
        scratch.write(fmt::format("energy_{}.csv", number), "");
    EXPECT_THAT(test::refusal([&] { first_xs(scratch.path("")); }), HasSubstr("equally long"));
}

TEST(Series, OnlyTheLastFileMayBeCutShort) {
    const test::Scratch scratch;
    scratch.write("f1.xyz", "1\n\nA 1 0 0\n");
    scratch.write("f2.xyz", "2\n\nA 2 0 0\n");
    const std::unique_ptr<FrameReader> reader = FrameReader::open(scratch.path("f*.xyz"));
    EXPECT_FALSE(reader->read(1));
    EXPECT_THAT(reader->truncation(), HasSubstr("frame 1 is left out"));
    scratch.write("f3.xyz", "1\n\nA 3 0 0\n");
    EXPECT_THAT(test::refusal([&] { first_xs(scratch.path("f*.xyz")); }), HasSubstr("f2.xyz:3: the file is truncated"));
}

TEST(Series, ALastFileOfAnyFormatMayBeEmptyOrCutInHalf) {
    const ParticleFile frame{.particles = {.positions = Vectors(200, Vec3(0.125, 0.375, 0.625))}};
    for (const std::string extension : {"xyz", "dump", "data", "gsd", "csv", "vtk", "vtu", "csv.gz"}) {
        const test::Scratch scratch;
        const std::unique_ptr<ParticleWriter> writer = ParticleWriter::open(scratch.path("f1." + extension));
        writer->write(frame);
        writer->finish();
        const std::string whole = scratch.read("f1." + extension);
        for (const std::size_t length : {std::size_t{0}, whole.size() / 2}) {
            scratch.write("f2." + extension, whole.substr(0, length));
            const std::unique_ptr<FrameReader> reader = FrameReader::open(scratch.path(""));
            if (const std::optional<ParticleFile> last = reader->read(1))
                EXPECT_THAT(last->notes, testing::Contains(HasSubstr("may be cut short"))) << extension;
            else
                EXPECT_THAT(reader->truncation(), HasSubstr("frame 1 is left out")) << extension;
        }
    }
}

TEST(Series, TheNewestFileOfAGrowingOneWaitsForTheNext) {
    const test::Scratch scratch;
    scratch.write("f1.csv", one_particle_at(1));
    const std::unique_ptr<FrameReader> reader = FrameReader::open(scratch.path(""), {.is_growing = true});
    EXPECT_TRUE(reader->read(0) && !reader->read(1));
    scratch.write("f2.csv", one_particle_at(2));
    EXPECT_FALSE(reader->read(1));
    scratch.write("f2.csv", one_particle_at(2) + "5,5,5\n");
    scratch.write("f3.csv", "");
    EXPECT_EQ(reader->read(1).value().particles.size(), 2U);
}

TEST(GrowingText, TheRestOfALineIsNeverTakenForANewOne) {
    const test::Scratch scratch;
    const std::string path = scratch.write("a.txt", "x y v");
    InputStream stream(path);
    ASSERT_TRUE(stream.next_line());
    std::ofstream(path, std::ios::app) << "x vy\n";
    EXPECT_FALSE(stream.next_line());
    stream.go_to({});
    ASSERT_TRUE(stream.next_line());
    EXPECT_EQ(stream.line(), "x y vx vy");
}

TEST(Compressors, EachIsReadForwardsAndBackAndSaysWhenItIsCut) {
    const test::Scratch scratch;
    std::string text;
    for (int step = 0; step < 3; ++step)
        text += test::dump_frame(step, Texts(30'000, fmt::format("1 1 {} 0 0", step)), "id type x y z");
    scratch.write("a.dump", text);
    for (const auto& [module, name] : {std::pair{"bz2", "a.dump.bz2"}, {"lzma", "a.dump.xz"}}) {
        const std::string script = fmt::format(
            "import sys, {0}; open(sys.argv[2], 'wb').write({0}.compress(open(sys.argv[1], 'rb').read()))", module);
        ASSERT_EQ(test::run_program("python3", {"-c", script, scratch.path("a.dump"), scratch.path(name)}).status, 0);
        const std::unique_ptr<FrameReader> reader = FrameReader::open(scratch.path(name));
        for (const std::size_t frame : {2U, 0U, 1U})
            EXPECT_EQ(reader->read(frame).value().particles.positions.at(29'999).x, frame) << name;
        EXPECT_FALSE(reader->begins(3));
        const std::string cut = scratch.write(std::string("cut") + name, scratch.read(name).substr(0, 90));
        EXPECT_THAT(test::refusal([&] { first_xs(cut); }), HasSubstr("truncated")) << name;
        EXPECT_THROW(ParticleWriter::open(scratch.path(name)), InputError);
    }
    // A frame of zstd with one block that is stored as it is.
    const std::string stored = std::string("\x28\xB5\x2F\xFD\x20\x08\x41\0\0", 9) + "x,y\n7,2\n";
    EXPECT_THAT(first_xs(scratch.write("a.csv.zst", stored)), ElementsAre(7));
}

TEST(Compressors, AGzipFileThatWasNeverClosedSaysSo) {
    // A header, and one stored block that is not marked as the last.
    const std::string unclosed = std::string("\x1F\x8B\x08\0\0\0\0\0\0\x03\0\x08\0\xF7\xFF", 15) + "x,y\n7,2\n";
    EXPECT_THAT(test::read_text("a.csv.gz", unclosed).notes, testing::Contains(HasSubstr("ends early")));
}

TEST(ThermoLogs, GiveEachStepsRowInEitherStyle) {
    const test::Scratch scratch;
    const std::string path = scratch.write("log.lammps", R"(print "Step one"
Per MPI rank memory allocation (min/avg/max) = 3 | 3 | 3 Mbytes
   Temp Step Press
   1.5 0 -5
WARNING: a b
   1.25 10 -4
Loop time of 1 on 1 procs
   7 20 7
---------------- Step       20 ----- CPU =      0.0000 (sec) ----------------
TotEng   =        -2.5 Temp     =         0.75
Loop time of 1 on 1 procs
Memory usage per processor = 2 Mbytes
Step Temp
30 0.1)");
    ThermoLog log(path);
    EXPECT_EQ(log.columns(), (Texts{"Temp", "Press", "TotEng"}));
    EXPECT_EQ(log.at(10), (std::vector<Reading>{{"Temp", 1.25}, {"Press", -4}}));
    EXPECT_EQ(log.at(20), (std::vector<Reading>{{"TotEng", -2.5}, {"Temp", 0.75}}));
    EXPECT_TRUE(log.at(5).empty() && log.at(30).empty());
    std::ofstream(path, std::ios::app) << "25\n";
    log.read_on();
    EXPECT_EQ(log.at(30), (std::vector<Reading>{{"Temp", 0.125}}));
}

} // namespace
} // namespace nanscope
