#include "sim/formats/gsd_box.h"
#include "sim/formats/particle_format.h"
#include "sim/formats/writer_parts.h"
#include "sim/scene/source.h"
#include "tests/support/files.h"
#include "tests/support/physics.h"
#include "tests/support/runs.h"

#include <glm/matrix.hpp>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

namespace nanscope {

namespace {

using test::read_text;
using testing::HasSubstr;

TEST(Formats, ReadOtherProgramsFiles) {
    if (test::reference_file("").empty())
        GTEST_SKIP() << "NANSCOPE_REFERENCE_DATA is not set";
    const auto frames = [](const std::string& name) {
        return test::frames_of(test::reference_file("formats/" + name));
    };
    using Counts = std::vector<std::size_t>;
    for (const auto& [name, counts] :
         std::vector<std::pair<std::string, Counts>>{{"chemfiles_spaces.xyz", {64}},
                                                     {"chemfiles_extended.xyz", {192, 62, 8}},
                                                     {"ovito_pyridine_five.xyz", {11}},
                                                     {"mdapy_HexDiamond.xyz", {8}},
                                                     {"mdapy_tri_box_big.xyz", {27}},
                                                     {"chemfiles_whitespaces.lmp", {1}},
                                                     {"chemfiles_triclinic-2.lmp", {0}},
                                                     {"simphony_data_input_from_sim.lammps", {256}},
                                                     {"ovito_atom_style_sphere.data.gz", {2708}},
                                                     {"ovito_bonds.data.gz", {3000}},
                                                     {"chemfiles_nacl.lammpstrj", Counts(6, 512)},
                                                     {"ovito_animation.windows_encoding.dump", Counts(11, 32)},
                                                     {"ovito_very_small_fp_number.dump", {5}},
                                                     {"mdapy_dump_abc_origin.dump", {2}},
                                                     {"ovito_image_flags.gsd", {24}}}) {
        Counts found;
        for (const ParticleFile& frame : frames(name))
            found.push_back(frame.particles.size());
        EXPECT_EQ(found, counts) << name;
    }
    EXPECT_THAT(test::refusal([&] { frames("gsd_test_gsd_v1.gsd"); }), HasSubstr("holds no particles"));
    EXPECT_NEAR(frames("ovito_atom_style_sphere.data.gz")[0].particles.masses[0], 1, 1e-12);
    EXPECT_EQ(frames("ovito_bonds.data.gz")[0].bonds.size(), 2850U);
    EXPECT_NEAR(frames("chemfiles_nacl.lammpstrj")[0].particles.positions[0].x, 0, 1e-6);
    EXPECT_EQ(frames("mdapy_dump_abc_origin.dump")[0].cell.value().edges[2], Vec3(0.5, 0.3, 4));
}

TEST(Formats, ReadTablesAsSpreadsheetsSaveThem) {
    for (const char* text :
         {"id,species,x,y,z\n7,Ar,1.5,-2,30\n", "\xEF\xBB\xBFID;Species;X;Y;Z\r\n\r\n7;Ar;1,5;-2;3,0E+01\r\n;;;;\r\n",
          "Run 3: x y z of argon\n\nType\tx (nm)\ty [nm]\tz\tId\nAr\t1.5\t-2\t3D1\t7",
          "\"id\", \"element\",\"x\",\"y\",\"z\",\n7,\"Ar\",\"1,5\",-2,30,\n",
          "# id  type  pos_x  pos_y  pos_z\n 7  Ar  1.5  -2  +30\n"}) {
        const Particles found = read_text("a.csv", text).particles;
        EXPECT_EQ(found.positions, (Vectors{{1.5, -2, 30}})) << text;
        EXPECT_THAT(found.ids, testing::ElementsAre(7));
        EXPECT_EQ(found.species_names, Texts{"Ar"});
    }
}

TEST(Formats, ATableOfSeveralTimesIsNotSilentlyOneFrame) {
    EXPECT_THAT(read_text("a.csv", "Time,x,y\n0,1,1\n0.5,2,1\n").notes, testing::ElementsAre(HasSubstr("one frame")));
    EXPECT_THAT(read_text("a.csv", "time,x,y\n0.5,1,1\n0.5,2,1\n").notes, testing::IsEmpty());
    EXPECT_EQ(test::frames_of(test::Scratch().write("a.csv", "frame,x,y\n0,1,1\n0.5,2,1\n")).size(), 2U);
}

TEST(Formats, EverySpellingOfNanAndInfIsAValue) {
    const Vectors found =
        read_text("a.xyz", "3\n\nX nan -nan(ind) 1.#QNAN0\nX inf -1.#INF00 1e999\nX -1.#IND NaN 1e-999\n")
            .particles.positions;
    EXPECT_TRUE(std::isnan(found[0].x) && std::isnan(found[0].y) && std::isnan(found[0].z) && std::isnan(found[2].x));
    EXPECT_EQ(found[1], Vec3(HUGE_VAL, -HUGE_VAL, HUGE_VAL));
    EXPECT_EQ(found[2].z, 0);
}

TEST(Formats, ADataFilesStyleIsFoundOrAskedFor) {
    const auto data = [](const std::string& header, const std::string& atom) {
        return "\n1 atoms\n2 atom types\n" + header + "\nAtoms\n\n" + atom + '\n';
    };
    EXPECT_EQ(read_text("a.data", data("", "1 2 -0.5 1 2 3")).particles.charges, Numbers{-0.5});
    EXPECT_EQ(read_text("a.data", data("1 bond types", "1 1 2 1 2 3 0 0 0")).particles.species_names, Texts{"2"});
    EXPECT_EQ(read_text("a.data", data("", "1 1 0.5 2.0 1 2 3")).particles.radii, Numbers{0.25});
    EXPECT_EQ(read_text("a.data", data("Masses\n1 3 # C\n2 4 # O", "1 1 2 0.5 1 2 3")).particles.species_names,
              Texts{"O"});
    EXPECT_THAT(test::refusal([&] { read_text("a.data", data("", "1 1 2 1 2 3")); }),
                HasSubstr("--atom-style charge or --atom-style bond"));
    EXPECT_EQ(read_text("a.data", data("", "1 1 2 1 2 3"), {"charge"}).particles.charges, Numbers{2});
}

TEST(Formats, TypeLabelsStandForTheirNumbersAnywhere) {
    const ParticleFile file = read_text("a.data", R"(
        3 atoms
        2 bonds
        Atom Type Labels
        1 Kr
        2 Ar
        Bond Type Labels
        1 short
        2 long
        Masses
        1 84
        Ar 40
        PairIJ Coeffs # lj/cut
        Kr Ar 0.25 3.5
        Bond Coeffs
        long 10 4
        Atoms # bond
        1 0 Kr 0 0 0
        2 0 Ar 1 0 0
        3 0 1 2 0 0
        Bonds
        1 long 1 2
        2 1 2 3
)");
    EXPECT_EQ(file.particles.species_names, (Texts{"Ar", "Kr"}));
    EXPECT_THAT(file.particles.species, testing::ElementsAre(1, 0, 1));
    EXPECT_EQ(file.particles.masses, (Numbers{84, 40, 84}));
    EXPECT_EQ(file.bonds, (std::vector<FileBond>{{1, 2, 2}, {2, 3, 1}}));
    EXPECT_EQ(file.pair_coefficients.rows.at(0).first, (Texts{"Kr", "Ar"}));
    EXPECT_EQ(file.bond_coefficients.rows.at(0).first, Texts{"2"});
}

TEST(Formats, LammpsPlainXyzGivesItsStep) {
    EXPECT_EQ(read_text("a.xyz", "1\n Atoms. Timestep: 250\n1 0 0 0\n").step, 250);
}

TEST(Formats, RefusalsNameTheCause) {
    const std::string dump = test::dump_frame(0, {"1 1 0 0 0 0 0 0"});
    for (const auto& [name, text, words] : std::vector<std::array<std::string, 3>>{
             {"a.csv", "a,b\n1,2\n", "no header that names x and y"},
             {"a.csv", "x,y\n1,5,2,5\n", "a.csv:2: this row has 4 cells under 2 headings; with decimal commas"},
             {"a.csv", "x;y\n1.234,5;2\n", "both points and commas"},
             {"a.csv", "id,x,y\n1,0,0\n2,0,0\n1,0,0\n3,0,0\n", "the id 1 comes more than once"},
             {"a.csv", "x,y\n0.5,1\n1,", "the file is truncated"},
             {"a.csv", "x,y\r1,2\r", "carriage return alone"},
             {"a.csv", "\xFF\xFEx", "UTF-16"},
             {"a.csv", std::string(longest_line + 9, 'x'), "longer than 1 MiB"},
             {"a.csv.gz", "\x1f\x8b\x08 not at all gzip, but long enough", "a.csv.gz"},
             {"a.data", "\n1000000000000 atoms\n", "2,147,483,647"},
             {"a.data", "\n2000000000 atoms\nAtoms\n1 1 0 0 0\n", "truncated"},
             {"a.data", "\n1 atoms\nAtoms # ellipsoid\n1 1 0 0 0\n", "5 columns where 7 are expected"},
             {"a.data", "\n1 atoms\nAtoms\n1 1 0 0 0\nVelocities\n2 0 0 0\n", "lacks atom 1"},
             {"a.data", "\n1 bonds\n1 atoms\nBonds\n1 C-H 1 2\n", "'C-H' is neither a number nor among"},
             {"a.dump", "---\ncreator: LAMMPS\n", "starts with ITEM:, not with '---'"},
             {"a.dump", dump + "2 1 0 0 0 0 0 0\n", "more rows than it announces"},
             {"a.dump", test::dump_frame(0, {"1 1"}, "id type"), "no position"},
             {"a.gsd", dump, "not a GSD file"}})
        EXPECT_THAT(test::refusal([&, &file = name, &content = text] { read_text(file, content); }), HasSubstr(words));
}

TEST(Limits, IncludesThatMultiplyAreRefused) {
    for (const std::size_t depth : {40U, 100U}) {
        const IncludeFinder twice = [&](const std::string&, const std::string& from) {
            return SourceFile{from + 'a', from.size() < depth ? "#include <a>\n#include <a>" : ""};
        };
        EXPECT_THAT(test::refusal([&] { with_includes(twice("", "").value(), twice); }),
                    HasSubstr(depth < 64 ? "1,000 includes" : "64 deep"));
    }
}

TEST(Formats, ATruncatedLastFrameCostsOnlyItselfUntilItIsWhole) {
    const test::Scratch scratch;
    for (const char* name : {"a.xyz", "a.dump", "a.csv", "a.gsd", "a.dump.gz"}) {
        const std::unique_ptr<ParticleWriter> writer =
            ParticleWriter::open(scratch.path(name), {OutputFile::Mode::Stream, true});
        for (int frame = 0; frame < 3; ++frame)
            writer->write({.particles = {.positions = Vectors(40, Vec3(frame + 0.125))}});
        const std::string whole = scratch.read(name);
        const std::string path = scratch.write(std::string("cut-") + name, whole.substr(0, whole.size() - 14));
        const std::unique_ptr<FrameReader> reader =
            FrameReader::open(path, {.is_growing = format_to_write(path).name != "CSV"});
        EXPECT_TRUE(reader->read(1) && !reader->read(2)) << name;
        std::ofstream(path, std::ios::app) << whole.substr(whole.size() - 14);
        for (const std::size_t frame : {2U, 0U})
            EXPECT_EQ(reader->read(frame).value().particles.positions.at(39).z, static_cast<double>(frame) + 0.125)
                << name;
    }
}

/// With numbers that a float holds exactly, and as much as the format has room for.
ParticleFile any_frame(const std::string& format) {
    const auto number = [](int low) { return *rc::gen::inRange(low, 4000) / 8.0; };
    const auto vector = [&] { return Vec3{number(-4000), number(-4000), number(-4000)}; };
    const bool is_data = format == "LAMMPS data";
    ParticleFile frame{.cell = UnitCell{vector(), {number(1), 0, 0, 0, number(1), 0, 0, 0, number(1)}}};
    Particles& all = frame.particles;
    all.ids = *rc::gen::nonEmpty(
        rc::gen::unique<std::vector<std::int64_t>>(rc::gen::inRange<std::int64_t>(1, 1'000'000'000)));
    const Texts names = *rc::gen::element(Texts{"1", "3"}, Texts{"Ar", "Ne"}, Texts{"=sum(a,b)", "gr\"ain"});
    frame.extras = {{is_data ? "mol" : "c_heat"}};
    for (std::size_t i = 0; i < all.ids.size(); ++i) {
        const std::size_t kind = *rc::gen::inRange<std::size_t>(0, 2);
        all.species.push_back(all.species_index(names[kind]));
        all.positions.push_back(vector());
        all.velocities.push_back(vector());
        all.masses.push_back(is_data ? 1.5 + static_cast<double>(kind) : number(0));
        all.charges.push_back(number(-9));
        if (!is_data)
            all.radii.push_back(number(0));
        frame.extras[0].numbers.push_back(std::floor(number(0)));
        if (i > 0 && (is_data || format == "GSD"))
            frame.bonds.push_back({all.ids[i], all.ids[i / 2], *rc::gen::inRange(1, 4)});
    }
    frame.sort_species();
    return frame;
}

TEST(Formats, WhatIsWrittenIsReadBack) {
    const test::Scratch scratch;
    for (const std::string name : {"a.xyz", "a.data", "a.lammpstrj", "a.gsd", "a.csv", "a.XYZ.gz", "a.gsd.gz"})
        EXPECT_TRUE(rc::check(name, [&] {
            const std::string format = format_to_write(name).name;
            const ParticleFile written = any_frame(format);
            const std::unique_ptr<ParticleWriter> writer = ParticleWriter::open(scratch.path(name));
            writer->write(written);
            writer->finish();
            ParticleFile read = test::frames_of(scratch.path(name)).at(0);
            // GSD holds each particle strictly inside the box, which moves one on a face by a float's last bit.
            for (int axis = 0; axis < 3; ++axis)
                if (const ExtraColumn* flags = read.extra(gsd_image_columns.at(static_cast<std::size_t>(axis))))
                    for (std::size_t row = 0; Vec3 & position : read.particles.positions)
                        position += flags->numbers[row++] * read.cell.value().edges[axis];
            const Particles &a = written.particles, &b = read.particles;
            RC_ASSERT(a.ids == b.ids && a.species == b.species && a.species_names == b.species_names);
            RC_ASSERT(test::largest_gap(a.positions, b.positions) <= (format == "GSD" ? 1e-4 : 0) &&
                      test::largest_gap(a.velocities, b.velocities) == 0);
            RC_ASSERT(a.masses == b.masses && a.radii == b.radii && a.charges == b.charges);
            const bool keeps_the_rest = written.bonds == read.bonds && written.extras[0] == read.extras.back() &&
                                        (format == "CSV" || read.cell.value().box() == written.cell.value().box());
            RC_ASSERT(keeps_the_rest);
        }));
    EXPECT_THAT(scratch.read("a.XYZ.gz"), testing::StartsWith("\x1f\x8b"));
}

TEST(Formats, ASkewedCellKeepsItsShapeAndItsParticlesTheirPlaces) {
    const test::Scratch scratch;
    const ParticleFile skewed{.particles = {.positions = {{4, 4, 4}}},
                              .cell = UnitCell{Vec3(1), {0, 3, 3, 3, 0, 3, 3, 3, 0}}};
    for (const char* name : {"a.xyz", "a.data", "a.dump", "a.gsd"}) {
        const std::unique_ptr<ParticleWriter> writer = ParticleWriter::open(scratch.path(name));
        writer->write(skewed);
        writer->finish();
        const ParticleFile read = test::frames_of(scratch.path(name)).at(0);
        const UnitCell& cell = read.cell.value();
        EXPECT_NEAR(glm::determinant(cell.edges), 54, 1e-4) << name;
        EXPECT_LT(test::largest_gap(read.particles.positions, {cell.origin + cell.edges * Vec3(0.5)}), 1e-5) << name;
    }
}

} // namespace

} // namespace nanscope
