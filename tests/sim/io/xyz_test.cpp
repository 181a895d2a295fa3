#include "sim/io/files.h"
#include "sim/io/xyz_reader.h"
#include "tests/support/runs.h"

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

namespace nanscope {
namespace {

ParticleFile read(const std::string& text) {
    std::istringstream stream(text);
    return read_xyz(stream, "a.xyz");
}

TEST(Xyz, ReadsFilesAsPeopleSaveThem) {
    for (const char* text : {"2\nfree text\nAr 0 0 0\nNe 1.5 -2 3e1\n",
                             "\xEF\xBB\xBF 2\r\n\r\nAr\t0\t0\t0\r\nNe\t+1.5\t-2.\t3E+01\r\n\r\n",
                             "2\nT = 300 K, it's fine\nAr 0 0 0 7\n\nNe 1.5 -2 30 7",
                             "2\nflag properties=\"POS:R:3:Species:S:1\"\n0 0 0 Ar\n1.5 -2 30 Ne\n"}) {
        const Particles particles = read(text).particles;
        EXPECT_EQ(particles.positions, (Vectors{{0, 0, 0}, {1.5, -2, 30}})) << text;
        EXPECT_EQ(particles.species_names, (Texts{"Ar", "Ne"}));
    }
}

TEST(Xyz, ReadsExtendedColumnsAndSaysWhatItIgnored) {
    const ParticleFile file = read("1\nLattice=\"2 0 0 0 3 0 0 0 4\" Origin=\"-1 0 0\" pbc=\"T F T\" "
                                   "Properties=species:S:1:magmom:R:1:pos:R:3:momenta:R:3:masses:R:1:radius:R:1\n"
                                   "C 9 1 nan -inf 2 4 6 2 0.25\n");
    EXPECT_EQ(file.particles.velocities.at(0), Vec3(1, 2, 3));
    EXPECT_EQ(file.particles.radii.at(0), 0.25);
    EXPECT_TRUE(std::isnan(file.particles.positions[0].y));
    EXPECT_EQ(file.cell.value().box,
              (Box{{-1, 0, 0}, {1, 3, 4}, {Boundary::Periodic, Boundary::Open, Boundary::Periodic}}));
    EXPECT_EQ(file.notes, Texts{"a.xyz: ignoring the columns 'magmom'"});
}

TEST(Xyz, RefusalsNameLineAndCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "a.xyz: the file is empty"},
        {"3\n\nAr 0 0 0\n", "a.xyz:3: the file is truncated: it ends after 1 of 3 particles"},
        {"1000000000000\n\n", "a.xyz:2: the file is truncated"},
        {"2\n\nAr 0 0 0\nAr 1 1", "a.xyz:4: this row has 3 columns where 4 are expected: the file is truncated"},
        {"1\n\nAr 0 0 0\nAr 1 1 1\n", "a.xyz:4: the first line announces 1 particle, but more follow"},
        {"1\n\nAr 0 1,5 0\n", "a.xyz:3: '1,5' is not a number"},
        {"atoms\n", "a.xyz:1: an XYZ file is"},
        {"1\nLattice=\"1 2 3\"\nAr 0 0 0\n", "a.xyz:2: Lattice needs 9 values, not 3"},
        {"1\nProperties=species:S:1\nAr\n", "a.xyz:2: Properties names no pos column"},
        {"1\nProperties=pos:R:3:mass:R:1\n0 0 0 -1\n", "a.xyz:3: the mass must not be negative"},
    };
    for (const auto& entry : cases)
        EXPECT_EQ(test::refusal([&] { read(entry.first); }).substr(0, entry.second.size()), entry.second);
}

TEST(Xyz, ReadsOtherProgramsFiles) {
    if (test::reference_file("").empty())
        GTEST_SKIP() << "NANSCOPE_REFERENCE_DATA is not set";
    for (const auto& [name, count] : {std::pair{"chemfiles_spaces", 64},
                                      {"chemfiles_extended", 192},
                                      {"ovito_pyridine_five", 11},
                                      {"mdapy_HexDiamond", 8},
                                      {"mdapy_tri_box_big", 27}})
        EXPECT_EQ(read(read_file(test::reference_file("formats/" + std::string(name) + ".xyz"))).particles.size(),
                  count)
            << name;
}

} // namespace
} // namespace nanscope
