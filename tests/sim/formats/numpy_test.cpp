#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/runs.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

namespace nanscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// NumPy itself writes the files, as the tests' ASE brings it along.
TEST(NumPy, ArraysAreReadByTheirShapesAndNames) {
    const test::Scratch scratch;
    const test::Outcome written = test::run_program("/usr/bin/python3", {"-c", R"(
import numpy as np, os, sys
os.chdir(sys.argv[1])
a = np.arange(36.0).reshape(2, 3, 6)
np.save('frames.npy', a.astype('>f4'))
np.save('fortran.npy', np.asfortranarray(a))
np.save('float4.npy', a[1, :, :4].astype('f2'))
np.save('wide.npy', a[0, :, :5])
r = np.zeros(2, np.dtype([('species', 'U2'), ('flag', 'u1'), ('pos', 'f8', (3,))], align=True))
r['species'], r['pos'][1] = ['Kr', 'Ar'], [3, 4, 5]
np.save('records.npy', r)
np.savez_compressed('named.npz', pos=a[..., :3], vel=a[..., 3:], mass=[1, 2, 3], t=[0.5, 0.75], dt=0.1)
np.savez('one.npz', a)
np.savez('none.npz', a=a, b=a)
np.savez('unnamed.npz', a[..., :3], a[..., 3:])
)",
                                                                         scratch.path("")});
    ASSERT_EQ(written.status, 0) << written.err;
    for (const char* name : {"frames.npy", "fortran.npy", "named.npz", "one.npz"}) {
        const std::vector<ParticleFile> frames = test::frames_of(scratch.path(name));
        ASSERT_EQ(frames.size(), 2U) << name;
        EXPECT_EQ(frames[1].particles.positions.at(2), Vec3(30, 31, 32)) << name;
        EXPECT_EQ(frames[0].particles.velocities.at(1), Vec3(9, 10, 11)) << name;
    }
    const ParticleFile named = test::frames_of(scratch.path("named.npz")).at(1);
    EXPECT_EQ(named.particles.masses, (Numbers{1, 2, 3}));
    EXPECT_EQ(named.time, 0.75);
    EXPECT_THAT(named.notes, ElementsAre(HasSubstr("'dt' ()")));

    const ParticleFile float4 = test::frames_of(scratch.path("float4.npy")).at(0);
    EXPECT_EQ(float4.extras, (std::vector<ExtraColumn>{{"w", false, {21, 27, 33}}}));
    EXPECT_THAT(float4.notes, ElementsAre(HasSubstr("guessed to be x, y, z, w")));
    const Particles records = test::frames_of(scratch.path("records.npy")).at(0).particles;
    EXPECT_EQ(records.positions.at(1), Vec3(3, 4, 5));
    EXPECT_EQ(records.species_names.at(records.species.at(0)), "Kr");

    EXPECT_THAT(test::refusal([&] { test::frames_of(scratch.path("wide.npy")); }), HasSubstr("--columns"));
    EXPECT_EQ(test::frames_of(scratch.path("wide.npy"), {.columns = {"id", "_", "x", "y", "z"}}).at(0).id_of(2), 12);
    EXPECT_THAT(test::refusal([&] { test::frames_of(scratch.path("none.npz")); }), HasSubstr("'b' (2, 3, 6)"));
    const ParticleFile renamed = test::frames_of(scratch.path("unnamed.npz"), {.columns = {"pos", "vel"}}).at(0);
    EXPECT_EQ(renamed.particles.velocities.at(1), Vec3(9, 10, 11));

    const std::string whole = scratch.read("frames.npy");
    const std::unique_ptr<FrameReader> cut =
        FrameReader::open(scratch.write("cut.npy", whole.substr(0, whole.size() - 1)));
    EXPECT_TRUE(cut->read(0) && !cut->read(1));
    EXPECT_THAT(cut->truncation(), HasSubstr("frame 1 is left out"));
}

TEST(NumPy, AHeadersClaimAllocatesNothing) {
    for (const char* order : {"True", "False"}) {
        const std::string header =
            std::string("{'descr': '<f8', 'shape': (100000000000, 3), 'fortran_order': ") + order + "}\n";
        const std::string file = std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header;
        EXPECT_THAT(test::refusal([&] { test::read_text("a.npy", file); }), HasSubstr("truncated"));
    }
}

} // namespace
} // namespace nanscope
