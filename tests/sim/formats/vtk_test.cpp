#include "tests/support/files.h"
#include "tests/support/runs.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

namespace nanscope {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string legacy_start = "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\n";

/// An XML file of so many points, whose array has these attributes and this content.
std::string xml_points(const std::string& array, const std::string& content, const std::string& root = "",
                       const std::string& count = "1", const std::string& appended = "") {
    return fmt::format(
        "<VTKFile type='PolyData' {}><PolyData><Piece NumberOfPoints='{}'>\n<Points><DataArray "
        "type='Float32' NumberOfComponents='3' {}>{}</DataArray></Points></Piece></PolyData>{}</VTKFile>",
        root, count, array, content, appended);
}

TEST(Vtk, LegacyTextGivesItsPointDataAsFields) {
    const ParticleFile file = test::read_text("a.vtk", legacy_start + R"(FIELD FieldData 1
TIME 1 1 double
2.5
POINTS 2 float 1 2 3
4 5 nan
LINES 1 3
2 0 1
CELL_DATA 1
SCALARS strain float
LOOKUP_TABLE default
9
POINT_DATA 2
SCALARS Idp unsigned_int
LOOKUP_TABLE default
8 7
VECTORS Vel float
1 0 0 0 1 0
METADATA
INFORMATION 0

FIELD FieldData 2
Part%20type 1 2 int
3 1
pair 2 2 double
1 2 3 4
)");
    EXPECT_EQ(file.particles.positions.at(0), Vec3(1, 2, 3));
    EXPECT_TRUE(std::isnan(file.particles.positions.at(1).z));
    EXPECT_THAT(file.particles.ids, ElementsAre(8, 7));
    EXPECT_EQ(file.particles.velocities, (Vectors{{1, 0, 0}, {0, 1, 0}}));
    EXPECT_EQ(file.particles.species_names, (Texts{"1", "3"}));
    EXPECT_THAT(file.particles.species, ElementsAre(1, 0));
    EXPECT_EQ(file.extras, (std::vector<ExtraColumn>{{"pair[1]", false, {1, 3}}, {"pair[2]", false, {2, 4}}}));
    EXPECT_EQ(file.time, 2.5);
    EXPECT_THAT(file.notes, ElementsAre(HasSubstr("its lines"), HasSubstr("the cell data 'strain'")));
}

TEST(Vtk, EveryPackingGivesTheSamePoint) {
    const std::string little = "\0\0\x80\x3f\0\0\0\x40\0\0\x40\x40"s, big = "\x3f\x80\0\0\x40\0\0\0\x40\x40\0\0"s;
    const auto raw = [](const std::string& root, const std::string& bytes) {
        return xml_points("format='appended' offset='0'", "", root, "1",
                          "<AppendedData encoding='raw'>\n _" + bytes + "\n</AppendedData>");
    };
    for (const std::string& text :
         {"# vtk DataFile Version 5.1\nt\nBINARY\nDATASET POLYDATA\nPOINTS 1 float\n" + big + '\n',
          xml_points("format='ascii'", "1 2\n3"), xml_points("format='binary'", "\n DAAAAAAAgD8AAABAAABAQA==\n"),
          xml_points("format='binary'", "DAAAAA==AACAPwAAAEAAAEBA"), raw("", "\x0c\0\0\0"s + little),
          raw("byte_order='BigEndian' header_type='UInt64'", "\0\0\0\0\0\0\0\x0c"s + big),
          // GPUSPH's count is too high.
          raw("", "\x60\0\0\0"s + little),
          raw("compressor='vtkLZ4DataCompressor'", "\1\0\0\0\x0c\0\0\0\0\0\0\0\x0d\0\0\0\xc0"s + little)})
        EXPECT_EQ(test::read_text("a.vtp", text).particles.positions, (Vectors{{1, 2, 3}})) << text;
}

TEST(Vtk, RefusalsNameTheCauseAndThePlace) {
    for (const auto& [text, words] : std::vector<std::array<std::string, 2>>{
             {legacy_start + "POINTS 2000000000 float\n1 2 3\n", "a.vtk:5: the file is truncated"},
             {legacy_start + "POINTS 2 float\n1 2 3\nPOINT_DATA 2\n1\n", "a.vtk:7: 'POINT_DATA' is not a number"},
             {legacy_start + "POINTS 1 float\n1 2 3\n4 5 6\n\n", "a.vtk:7: more numbers follow"},
             {legacy_start + "POINTS 1 float\n1 2 3\nPOINT_DATA 2\n\n", "does not suit the 1 POINTS"},
             {"# vtk DataFile Version 2.0\n\nASCII\nDATASET RECTILINEAR_GRID\n\n", "holds no particles"},
             {xml_points("format='ascii'", "1 2 3", "", "2000000000"), "a.vtk:2: the array 'unnamed': it has 3 values"},
             {xml_points("format='ascii'", "1 2 3 4"), "more than the 3 values"},
             {xml_points("format='binary'", "AQAAAP///38AAAAAAQAAAAA=", "compressor='vtkZLibDataCompressor'"),
              "block 0 is damaged"},
             {xml_points("", "1 2 3").substr(0, 99), "truncated"},
             {"<html/>", "no VTK file"}})
        EXPECT_THAT(test::refusal([&content = text] { test::read_text("a.vtk", content); }), HasSubstr(words));
}

TEST(Vtk, ACollectionJoinsPartsAndOrdersTimes) {
    const test::Scratch scratch;
    for (const int x : {1, 2, 3})
        scratch.write(fmt::format("{}.vtp", x), xml_points("", fmt::format("{} 0 0", x)));
    const std::vector<ParticleFile> frames = test::frames_of(scratch.write("a.pvd", R"(<VTKFile type="Collection">
<Collection>
<DataSet timestep="0" name="Planes" file="planes.vtp"/>
<DataSet timestep="0.5" name="Particles" file="3.vtp"/>
<DataSet timestep="0" name="Particles" part="0" file="1.vtp"/>
<DataSet timestep="0" name="Particles" part="1" file="2.vtp"/>
)"));
    ASSERT_EQ(frames.size(), 2U);
    EXPECT_EQ(frames[0].particles.positions, (Vectors{{1, 0, 0}, {2, 0, 0}}));
    EXPECT_EQ(frames[1].time, 0.5);
    EXPECT_THAT(frames[1].notes, ElementsAre(HasSubstr("ignoring 'Planes'"), HasSubstr("not closed")));
}

TEST(Vtk, AFollowedCollectionMayBeMetAtAnyPointOfBeingWrittenAnew) {
    const test::Scratch scratch;
    for (const char* name : {"1.vtp", "2.vtp"})
        scratch.write(name, xml_points("", "1 0 0"));
    const std::string start = R"(<?xml version="1.0"?><VTKFile type="Collection"><Collection><DataSet file="1.vtp"/>)",
                      longer = start + R"(<DataSet file="2.vtp" timestep="0.5"/>)";
    const auto reader = FrameReader::open(scratch.write("a.pvd", start), {.is_growing = true});
    for (std::size_t length = 0; length < longer.size(); ++length) {
        scratch.write("a.pvd", longer.substr(0, length));
        ASSERT_FALSE(reader->read(1)) << length;
        ASSERT_EQ(reader->read(0).value().particles.size(), 1U) << length;
    }
    scratch.write("a.pvd", longer);
    EXPECT_EQ(reader->read(1).value().time, 0.5);
}

TEST(Vtk, LegacyPointsInTheWrongByteOrderGetAWarning) {
    const std::string head = "# vtk DataFile Version 3.0\n\nBINARY\nDATASET POLYDATA\nPOINTS 1 float\n";
    const std::string big("\x3F\x80\0\0\x40\0\0\0\x40\x40\0\0", 12), little(big.rbegin(), big.rend());
    EXPECT_THAT(test::read_text("a.vtk", head + big).notes, ElementsAre());
    EXPECT_THAT(test::read_text("a.vtk", head + little).notes, ElementsAre(HasSubstr("little-endian")));
}

TEST(Vtk, WhatIsWrittenIsReadBack) {
    const test::Scratch scratch;
    const ParticleFile frame{
        .particles = {.ids = {5'000'000'000, 2},
                      .positions = {{0.1, 2, 3}, {4, 5, 6}},
                      .velocities = {{1, 0, 0}, {0, HUGE_VAL, 0}},
                      .radii = {0.5, 0.25},
                      .species = {1, 0},
                      .species_names = {"Ar", "wet sand"}},
        .cell = UnitCell{{-1, 0, 0}, glm::dmat3(9), {Boundary::Wall, Boundary::Open, Boundary::Periodic}},
        .extras = {{"a<b%", false, {0.5, 7}}},
        .step = 40,
        .time = 0.125,
        .units = "si"};
    for (const auto& [name, encoding] : {std::pair{"a.vtk", "text"},
                                         {"a.vtk.gz", "binary"},
                                         {"a.vtp", "text"},
                                         {"a.vtu", "binary"},
                                         {"a.pvd", "compressed"}}) {
        const std::unique_ptr<ParticleWriter> writer = ParticleWriter::open(scratch.path(name), {.encoding = encoding});
        writer->write(frame);
        writer->finish();
        const ParticleFile found = test::frames_of(scratch.path(name)).at(0);
        const auto parts = [](const ParticleFile& file) {
            const Particles& all = file.particles;
            return std::tuple(all.ids, all.positions, all.velocities, all.radii, all.species, all.species_names,
                              file.extras, file.step, file.time, file.units, file.notes, file.cell.value().origin,
                              file.cell.value().edges, file.cell.value().boundary);
        };
        EXPECT_TRUE(parts(found) == parts(frame)) << name;
    }
}

} // namespace
} // namespace nanscope
