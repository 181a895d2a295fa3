#include "sim/io/setup_builder.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

#include <gmock/gmock.h>

#include <cmath>

namespace nanscope {
namespace {

using testing::HasSubstr;

int overlaps(const Setup& setup) {
    const Particles& particles = setup.particles;
    int count = 0;
    for (std::size_t i = 0; i < particles.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis)
            if (setup.box.is(axis, Boundary::Wall))
                count += !(std::abs(particles.positions[i][axis]) + particles.radii[i] <= setup.box.hi[axis] + 1e-9);
        for (std::size_t j = 0; j < i; ++j) {
            const Vec3 apart = setup.box.nearest_image(particles.positions[i] - particles.positions[j]);
            count += !(std::hypot(apart.x, apart.y, apart.z) >= particles.radii[i] + particles.radii[j] - 1e-9);
        }
    }
    return count;
}

TEST(Layouts, NeverOverlap) {
    for (const std::string layout : {"random", "grid", "fcc", "sheet"})
        for (const std::string boundary : {"wall", "periodic"})
            for (const int count : {1, 2, 7, layout == "sheet" ? 100 : 500}) {
                const auto setup = build_setup(test::scene("[box]\nsize = [10, 9, 11]\n[[particles]]\nradius = 0.45\n",
                                                           {"particles.0.layout=" + layout, "box.boundary=" + boundary,
                                                            "particles.0.count=" + std::to_string(count)}));
                EXPECT_EQ(setup.particles.size(), count);
                EXPECT_EQ(overlaps(setup), 0) << layout << ' ' << boundary << ' ' << count;
            }
}

TEST(Layouts, RandomGroupsAvoidAllOtherGroups) {
    EXPECT_EQ(overlaps(build_setup(test::scene("[[particles]]\ncount = 400\nradius = 0.3\n"
                                               "[[particles]]\npositions = [[0, 0, 0]]\nradius = 4\n"))),
              0);
}

TEST(Layouts, RefuseWhatCannotFit) {
    for (const std::string layout : {"random", "grid", "fcc", "sheet"})
        EXPECT_THAT(test::refusal([&] {
                        build_setup(
                            test::scene("[[particles]]\nradius = 1\ncount = 200", {"particles.0.layout=" + layout}));
                    }),
                    testing::AllOf(HasSubstr("test.toml:3:"), HasSubstr("cannot fit")));
    EXPECT_THAT(test::refusal([] { build_setup(test::scene("[[particles]]\nradius = 1\ncount = 130")); }),
                HasSubstr("cannot fit"));
    EXPECT_THAT(test::refusal([] { build_setup(test::scene("[[particles]]\nradius = 6\ncount = 1")); }),
                HasSubstr("cannot fit"));
}

TEST(Setup, TheMeltsBoxFollowsFromCountAndDensity) {
    for (const int count : {500, 501, 4000, 12345})
        EXPECT_NEAR(count /
                        build_setup(test::scene("melt", {"particles.0.count=" + std::to_string(count)})).box.volume(),
                    0.8442, 1e-12);
}

TEST(Setup, FilesKeepTheirIdsAndTakeTheRestFromTheGroup) {
    const test::Scratch scratch;
    scratch.write("start.xyz",
                  "2\nLattice=\"4 0 0 0 5 0 0 0 6\" Properties=id:I:1:species:S:1:pos:R:3\n9 Ar 1 1 1\n4 Ne 2 2 -1\n");
    const std::string toml =
        "[[particles]]\nfile = \"start.xyz\"\nmass = [3, 5]\nvelocity = [1, 0, 0]\n[[particles]]\ncount = 1\n";
    const auto setup = build_setup(test::scene(scratch.write("scene.toml", toml)));
    EXPECT_EQ(setup.particles.ids, (std::vector<std::int64_t>{4, 9, 10}));
    EXPECT_EQ(setup.particles.masses, (Numbers{5, 3, 1}));
    EXPECT_EQ(setup.particles.species_names[setup.particles.species[0]], "Ne");
    EXPECT_EQ(setup.particles.positions[0], Vec3(2, 2, 5));
    EXPECT_EQ(setup.particles.velocities[1], Vec3(1, 0, 0));
    EXPECT_EQ(setup.box.hi, Vec3(4, 5, 6));
    EXPECT_TRUE(setup.box.is(0, Boundary::Periodic));

    EXPECT_THAT(
        test::refusal([&] { build_setup(test::scene(scratch.path("scene.toml"), {"particles.2.file=start.xyz"})); }),
        HasSubstr("two particles have the id 4"));
}

TEST(Setup, ASkewedCellIsRefusedByName) {
    const test::Scratch scratch;
    const std::string path = scratch.write("skewed.xyz", "1\nLattice=\"4 0 0 1 5 0 0 0 6\"\nAr 1 1 1\n");
    EXPECT_THAT(test::refusal([&] { build_setup(test::scene(path)); }), HasSubstr("skewed.xyz:2: the cell is skewed"));
}

} // namespace
} // namespace nanscope
