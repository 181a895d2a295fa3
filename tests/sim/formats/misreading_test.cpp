#include "sim/io/file_settings.h"
#include "sim/io/setup_builder.h"
#include "tests/support/files.h"
#include "tests/support/runs.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace nanscope {

namespace {

using testing::HasSubstr;

/// Each frame's count of particles and the very last position, or the refusal.
std::string reading_of(const std::string& name, const std::string& text) {
    try {
        const std::vector<ParticleFile> frames = test::frames_of(test::Scratch().write(name, text));
        std::string counts;
        for (const ParticleFile& frame : frames)
            counts += fmt::format("{} ", frame.particles.size());
        const Vec3 last = frames.back().particles.positions.back();
        return fmt::format("{}at {} {} {}", counts, last.x, last.y, last.z);
    } catch (const InputError& error) {
        return error.what();
    }
}

TEST(Readers, DropNoRowAndInventNoCoordinate) {
    for (const auto& [name, text, reading] : std::vector<std::array<std::string, 3>>{
             {"a.xyz", "2\n\n0 1.5 2.5 1.0\n3.25 4 5 1.0\n", "2 at 3.25 4 5"},
             {"a.xyz", "1\n\n3 4 5\n", "1 at 3 4 5"},
             {"a.xyz", "1\n\n2 3.5 4 5\n", "1 at 3.5 4 5"},
             {"a.xyz", "1\nProperties=species:S:1:Z:I:1:pos:R:3\nO 8 3 4 5\n", "1 at 3 4 5"},
             {"a.dump", test::dump_frame(0, {"1 3 0.5 5"}, "id xu ys z"), "1 at 3 5 5"},
             {"a.dump", test::dump_frame(0, {"1 3 13 14 15"}, "id x xu yu zu"), "1 at 13 14 15"},
             {"a.data", "\n1 atoms\nAtoms # id type x y z\n1 1 3 4 5\n", "1 at 3 4 5"},
             {"a.csv", "Z,x,y,z\n8,3,4,5\n", "1 at 3 4 5"},
             {"a.csv", "rz,x,y\n8,3,4\n", "1 at 3 4 0"},
             {"a.csv", "x,y,z\n1,1,1\n#NUM!,4,5\n", "2 at nan 4 5"},
             {"a.csv", "\"Points:0\",\"Points:1\",\"Points:2\"\n3,4,5\n", "1 at 3 4 5"},
             {"a.csv", "x,y,z\nm,m,m\n3,4,5\n", "1 at 3 4 5"},
             {"a.dat", "# x y z\n3.5,4,5\n", "1 at 3.5 4 5"},
             {"a.txt", "# x y\n0.5 1\n1 1\n\n\n2 2\n3 4\n", "2 2 at 3 4 0"},
             {"a.csv", "x,y\n0.5,1\n1,1\nx,y\n3,4\n", "2 1 at 3 4 0"},
             {"a.csv", "id,x,y\n1,0.5,1\n\n2,3,4\n", "2 at 3 4 0"},
             {"a.csv", "id,x,y\n1,0.5,1\n2,1,1\n# next\n2,1,1\n1,3,4\n", "2 2 at 3 4 0"},
             {"a.csv", "x,y\n0.5,1\n,\n3,4\n,\n", "3 at 3 4 0"},
             {"a.csv", "x,y,z\n0.5,1,2\nNA,,#REF!\n", "2 at nan nan nan"},
             {"a.csv", "Run 7,,\n0.5,1,2\n3,4,5\n", "2 at 3 4 5"},
             {"a.csv", "id,x,y\n1,0.5,1\n2,1,1\n1,2,2\n,,\n2,3,4\n", "2 2 at 3 4 0"},
             {"a.csv", "px,py,pz\n3,4,5\n", "1 at 3 4 5"},
             {"a.csv", "px,py,pz,x,y,z\n7,7,7,3,4,5\n", "1 at 3 4 5"},
             {"a.dat", "2\n0.5 1 2\n3 4 5\n", "2 at 3 4 5"},
             {"a.xyz", "0.5 1 2\n3 4 5\n", "2 at 3 4 5"},
             {"a.txt", "0,5 1,5 2,5\n3,5 4,5 5,5\n", "2 at 3.5 4.5 5.5"},
             {"a.csv", ",0,1,2\n0,0.5,1,2\n1,3,4,5\n", "2 at 3 4 5"},
             {"a.txt", "# 0\n0.5 1 2\n1 1 1\n# 1\n2 2 2\n3 4 5\n", "2 2 at 3 4 5"},
             {"a.csv", "id,x,y\n1,0.5,1\n2,1,1\n3,1,2\n2,2,2\n1,3,4\n", "3 2 at 3 4 0"},
             {"a.csv", "id,x,y\n1,0.5,1\n1,1,1\n2,2,2\n2,3,4\n", "2 2 at 3 4 0"},
             {"a.csv", "t,id,x,y\n0,1,0.5,1\n0.5,2,1,1\n0.5,1,3,4\n", "1 2 at 3 4 0"},
             {"a.csv", "time,x,y\n0,0.5,1\n0,1,1\n0.1,2,2\n0.1,3,4\n", "2 2 at 3 4 0"},
             {"a.csv", "time,id,x,y\n0,1,0.5,1\n0,2,1,1\n0.1,3,2,2\n0.1,4,3,4\n", "4 at 3 4 0"},
             {"a.data", "\n1 atoms\nAtoms # sph\n1 1 1000.0 0.0 1.0 3 4 5\n", "1 at 3 4 5"},
             {"a.data", "\n1 atoms\nAtoms # hybrid\n1 1 3 4 5 1 1.0 1.0\n", "1 at 3 4 5"},
             {"a.data", "\n1 atoms\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\nAtoms\n1 1 1000.0 0.0 1.0 3.5 4 5\n",
              "1 at 3.5 4 5"},
             {"a.csv", "iter,x,y\n0,0.5,1\n0.0,1,1\n1,2,2\n1,3,4\n", "2 2 at 3 4 0"},
             {"a.csv", "iter,x,y\n7,0.5,1\n2,1,1\n9,3,4\n", "3 at 3 4 0"},
             {"a.csv", "id,step,x,y\n1,0,0.5,1\n1,1,1,1\n2,0,2,2\n2,1,3,4\n", "2 2 at 3 4 0"}})
        EXPECT_EQ(reading_of(name, text), reading) << text;
}

TEST(Readers, NameWhatIsAmbiguous) {
    for (const auto& [name, text, cause] : std::vector<std::array<std::string, 3>>{
             {"a.txt", "1 2 3 4\n5 6 7 8\n", "--columns"},
             {"a.csv", "a,b,c\n1,2,3\n", "--columns"},
             {"a.csv", "1,2,3\n4,five,6\n7,8,9\n1,2,3\n", "'five' is not a number"},
             {"a.csv", "step,x,y\n1,0.5,1\n,3,4\n", "which frame"},
             {"a.csv", "id,x,y\n1,0.5,1\n1,3,4\n2,5,6\n", "name it frame"},
             {"a.xyz", "1\n\n1 2 0.5 1.5 2.5\n", "x or a label"},
             {"a.xyz", "1\n\n0 0 0 1\n1\n\n0.5 0 0 1\n", "began as the species"},
             {"a.dump", test::dump_frame(0, {"1 3 5"}, "id x z"), "no position along y"},
             {"a.data", "\n1 atoms\nAtoms\n1 1 1000.0 0.0 1.0 3.25 4.5 5.5\n", "not whole image flags"},
             {"a.data", "\n1 atoms\nAtoms # atomic\n1 1 1000.0 0.0 1.0 3.25 4.5 5.5\n", "not whole image flags"},
             {"a.dump", "BZh91AY&SY\r. and no more", "bzip"},
             {"a.csv", "PK\3\4", "zip archive"}})
        EXPECT_THAT(reading_of(name, text), HasSubstr(cause)) << text;
}

TEST(Readers, TakeGivenColumnsInPlaceOfAGuessOrAHeader) {
    const ReadOptions options{.columns = {"id", "_", "y", "x", "rho"}};
    for (const auto& [name, text] : {std::pair{"out.0001", "7 Ar 1.5 2.5 9\n"},
                                     {"a.csv", "n,kind,x,y,z\n7,Ar,1.5,2.5,9\n"},
                                     {"a.xyz", "1\n\n7 Ar 1.5 2.5 9\n"},
                                     {"a.data", "\n1 atoms\nAtoms # new\n7 1 1.5 2.5 9\n"}}) {
        const ParticleFile file = test::read_text(name, text, options);
        EXPECT_EQ(file.particles.positions, (Vectors{{2.5, 1.5, 0}})) << name;
        EXPECT_EQ(file.id_of(0), 7) << name;
        EXPECT_EQ(file.extras, (std::vector<ExtraColumn>{{"rho", false, {9}}})) << name;
    }
    EXPECT_THAT(test::refusal([&] { test::read_text("a.txt", "1 2 3\n", options); }),
                HasSubstr("a.txt:1: it has 3 columns"));
    EXPECT_THAT(test::refusal([&] { test::read_text("a.dump", test::dump_frame(0, {}), options); }),
                HasSubstr("its own columns"));
    EXPECT_THAT(test::read_text("a.txt", "1 2 3 4 5 6\n").notes,
                testing::ElementsAre(HasSubstr("guessed to be x, y, z, vx")));
}

TEST(Readers, KeepABareTablesLastColumnThoughItsFirstValuesAreMissing) {
    const Vectors late = test::read_text("a.csv", "1,2,\n3,4,\n5,6,−7\n").particles.positions;
    EXPECT_TRUE(std::isnan(late.at(0).z));
    EXPECT_EQ(late.at(2).z, -7);
    const std::string never = "1,2,\n3,4,\n";
    EXPECT_EQ(test::read_text("a.csv", never).particles.positions.at(1).z, 0);
    EXPECT_TRUE(std::isnan(test::read_text("a.csv", never, {.columns = {"x", "y", "z"}}).particles.positions.at(1).z));
}

TEST(Readers, PartFramesAtHeadingsLikeTheFirst) {
    const test::Scratch scratch;
    for (const char* text :
         {"2 0.0\n1 2 3\n4 5 6\n2 0.5\n1 2 3\n4 5 7\n", "t = 0\n1 2 3\n4 5 6\nt = 0.5\n1 2 3\n4 5 7\n",
          "Step 1\nx,y,z\n1,2,3\n4,5,6\nStep 2\nx,y,z\n1,2,3\n4,5,7\n"}) {
        const std::vector<ParticleFile> frames = test::frames_of(scratch.write("a.dat", text));
        ASSERT_EQ(frames.size(), 2U) << text;
        EXPECT_EQ(frames[1].particles.positions, (Vectors{{1, 2, 3}, {4, 5, 7}}));
    }
    // A row with a missing value has as many numbers as this title.
    EXPECT_EQ(test::read_text("a.csv", "3,0.5\nx,y,z\n1,2,3\n,5,6\n7,8,9\n").particles.size(), 3U);
}

TEST(Readers, PartFieldsOfAFixedWidthThatTouch) {
    const Vectors at = test::read_text("a.dat", "x y z\n  1.00  2.00  3.00\n  1.00-12.00-13.00\n  4.00************\n")
                           .particles.positions;
    EXPECT_EQ(at.at(1), Vec3(1, -12, -13));
    EXPECT_TRUE(at.at(2).x == 4 && std::isnan(at[2].y) && std::isnan(at[2].z));
}

TEST(Readers, TakeAColumnOfALooserNameForIdsOnlyIfItCountsLikeThem) {
    const auto ids = [](const std::string& rows) {
        return test::read_text("a.csv", "particle,x,y\n" + rows).particles.ids;
    };
    EXPECT_THAT(ids("5,0,0\n6,1,0\n7,2,0\n5,0,1\n6,1,1\n"), testing::ElementsAre(5, 6, 7));
    EXPECT_TRUE(ids("1,0,0\n1,1,0\n2,2,0\n").empty());
    EXPECT_TRUE(ids("muon,0,0\npion,1,0\n").empty());
}

TEST(Readers, KnowAHybridsColumnsByItsParts) {
    const ParticleFile file = test::read_text("a.data", "\n1 atoms\nAtoms # hybrid\n1 1 3 4 5 -1 2 3 8 0 1 0\n",
                                              {.atom_style = "hybrid charge sphere full"});
    EXPECT_EQ(file.particles.charges, Numbers{-1});
    EXPECT_EQ(file.particles.radii, Numbers{1});
    EXPECT_NEAR(file.particles.masses.at(0), 12.566, 1e-3);
    EXPECT_EQ(file.extra("mol")->numbers, Numbers{8});
    EXPECT_EQ(file.extra("iy")->numbers, Numbers{1});
}

TEST(Readers, TakeShortNamesOnlyWhereNothingSpeaksAgainstIt) {
    const Particles found = test::read_text("a.csv", "x,y,z,u,v,w,r\n3,4,0,1,2,3,0.5\n").particles;
    EXPECT_EQ(found.velocities, (Vectors{{1, 2, 3}}));
    EXPECT_EQ(found.radii, Numbers{0.5});
    for (const char* text : {"x,y,r\n3,4,5\n", "x,y,r,g,b\n3,4,1,0,0\n"})
        EXPECT_EQ(test::read_text("a.csv", text).particles.radii, Numbers()) << text;
}

TEST(Readers, NoSpellingOfNanMakesTextOfAColumn) {
    for (const std::string word : {"nan", "-nan(ind)", "1.#INF", "-1.#IND00", "NaNQ", "", "NA", "*****", "#N/A"}) {
        const ExtraColumn column = test::read_text("a.csv", "x,y,rho\n0.5,0," + word + "\n0.5,0,2\n").extras.at(0);
        ASSERT_FALSE(column.is_text) << word;
        EXPECT_FALSE(std::isfinite(column.numbers.at(0))) << word;
    }
    EXPECT_EQ(test::read_text("a.csv", "x,y,ion\n0,0,NA\n0,0,CL\n").extras.at(0).words, (Texts{"NA", "CL"}));
}

Numbers watched_column(const nanscope::Setup& setup, const std::string& name) {
    Numbers numbers;
    for (const Array& column : setup.columns)
        for (std::size_t i = 0; column.name == name && i < column.length(); ++i)
            numbers.push_back(std::get<double>(column.at(i, column.type.members[0])));
    return numbers;
}

TEST(FileColumns, FollowTheirParticles) {
    const test::Scratch scratch;
    scratch.write("a.csv", "id,x,y,z,rho,q,fx,fy,fz,tag\n9,0,0,0,90,-1,1,2,3,a\n5,1,0,0,50,1,4,5,6,b\n");
    const auto setup = build_setup(test::scene(
        scratch.write("a.toml", "[[particles]]\npositions = [[2, 2, 2]]\n[[particles]]\nfile = \"a.csv\"\n")));
    EXPECT_EQ(watched_column(setup, "rho"), (Numbers{0, 50, 90}));
    EXPECT_EQ(watched_column(setup, "charge"), (Numbers{0, 1, -1}));
    EXPECT_EQ(watched_column(setup, "fy"), (Numbers{0, 5, 2}));
    EXPECT_THAT(setup.warnings, testing::ElementsAre(HasSubstr("but are watched"), HasSubstr("not watched: 'tag'")));
}

TEST(FileColumns, ComeWithEachFrame) {
    const test::Scratch scratch;
    const auto setup =
        build_setup(test::scene(scratch.write("a.csv", "frame,x,y,z,rho\n0,0,0,0,1\n1,0,0,0,\n2,0,0,0,bad\n")));
    const auto frames = setup.trajectory.value().open();
    EXPECT_EQ(watched_column(setup, "rho"), Numbers{1});
    EXPECT_TRUE(std::isnan(watched_column(frames->frame(1).value(), "rho").at(0)));
    EXPECT_TRUE(frames->frame(2).value().columns.empty());
    EXPECT_THAT(frames->warnings(), testing::Contains(HasSubstr("not watched: 'rho'")));
}

TEST(FileSettings, OnlyAUsersTimeStepOrLimitBoundsTheSpeedsOfAFileWithoutForces) {
    const test::Scratch scratch;
    const std::string path = scratch.write("a.xyz", "1\nLattice=\"0.01 0 0 0 0.01 0 0 0 0.01\" "
                                                    "Properties=pos:R:3:vel:R:3:radius:R:1\n0 0 0 1.5 0 0 0.001\n");
    EXPECT_FALSE(test::start(path)->fault());
    for (const char* own : {"dt=0.005", "watch.max_speed=1"})
        EXPECT_TRUE(test::start(path, {own})->fault()) << own;
}

TEST(FileSettings, AFlatFileMakesAFlatScene) {
    const test::Scratch scratch;
    Scene scene = test::scene(scratch.write("a.xyz", "1\nLattice=\"4 0 0 0 4 0 0 0 0\"\nA 1 1 0\n"));
    adopt_file_settings(scene, {.is_flat = true}, false);
    EXPECT_TRUE(build_setup(scene).box.flat);
}

} // namespace

} // namespace nanscope
