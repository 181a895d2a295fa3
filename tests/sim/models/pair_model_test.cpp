#include "sim/io/files.h"
#include "sim/models/models.h"
#include "tests/support/process.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

namespace nanscope {
namespace {

TEST(PairModels, ForceIsTheGradientOfTheEnergyOnHostAndDevice) {
    for (const std::string table :
         {"[lennard_jones]\n", "[lennard_jones]\nepsilon = 0.7\nsigma = 1.3\ncutoff = 3\nshift = true\n"})
        for (const double distance : {0.95, 1.2, 1.7, 2.4}) {
            const auto engine = test::start(fmt::format(
                "precision = \"double\"\n[[particles]]\npositions = [[0, 0, 0], [{}, 0, 0]]\n{}", distance, table));
            const auto reference = [&](long double r) {
                return pair_model_of(engine->scene())->reference(engine->scene())(r);
            };
            const auto force =
                static_cast<double>((reference(distance - 1e-6L).energy - reference(distance + 1e-6L).energy) / 2e-6L);
            EXPECT_NEAR(static_cast<double>(reference(distance).force_over_distance) * distance, force,
                        1e-8 * std::abs(force));
            EXPECT_NEAR(engine->particles().forces[1].x, force, 1e-8 * std::abs(force));
            EXPECT_NEAR(engine->sample().potential_energy, static_cast<double>(reference(distance).energy), 1e-11);
        }
}

std::string nist_scene(int configuration) {
    std::istringstream file(
        read_file(test::reference_file(fmt::format("nist/lj_sample_config_periodic{}.txt", configuration))));
    double x = 0, y = 0, z = 0;
    int number = 0;
    file >> x >> y >> z >> number;
    std::string toml =
        fmt::format("[box]\nsize = [{}, {}, {}]\nboundary = \"periodic\"\n[[particles]]\npositions = [", x, y, z);
    while (file >> number >> x >> y >> z)
        toml += fmt::format("[{}, {}, {}],", x, y, z);
    return toml + "]\n";
}

TEST(LennardJones, MatchesTheNistReferenceConfigurations) {
    if (test::reference_file("").empty())
        GTEST_SKIP() << "NANSCOPE_REFERENCE_DATA is not set";
    struct Row {
        int configuration, cutoff;
        double energy, virial;
    };
    for (const Row& row : {Row{1, 3, -4351.5, -568.67},
                           {1, 4, -4467.5, -1263.9},
                           {2, 3, -690.00, -568.46},
                           {2, 4, -704.60, -655.99},
                           {3, 3, -1146.7, -1164.9},
                           {3, 4, -1175.4, -1337.1},
                           {4, 3, -16.790, -46.249},
                           {4, 4, -17.060, -47.869}}) {
        SCOPED_TRACE(fmt::format("configuration {}, cutoff {}", row.configuration, row.cutoff));
        const auto measure = [&](const std::string& precision) {
            return test::start(nist_scene(row.configuration),
                               {fmt::format("lennard_jones.cutoff={}", row.cutoff), "precision=" + precision})
                ->sample();
        };
        const Sample exact = measure("double");
        EXPECT_EQ(fmt::format("{:.4e}", exact.potential_energy), fmt::format("{:.4e}", row.energy));
        EXPECT_EQ(fmt::format("{:.4e}", exact.virial), fmt::format("{:.4e}", row.virial));
        const Sample single = measure("single");
        EXPECT_NEAR(single.potential_energy / row.energy, 1, 1e-4);
        EXPECT_NEAR(single.virial / row.virial, 1, 1e-4);
    }
}

TEST(LennardJones, TheMeltStartsWithTheBenchmarksEnergyAndPressure) {
    const Sample start = test::start("melt", {"precision=double"})->sample();
    EXPECT_NEAR(start.potential_energy / 32000, -6.7733681, 1e-7);
    EXPECT_NEAR(start.pressure, -5.0197073, 1e-7);
    EXPECT_NEAR(start.temperature, 1.44, 1e-12);
}

TEST(LennardJones, FollowsLammpsThroughAMelt) {
    const test::Scratch scratch;
    const std::string deck = scratch.write("in.melt", fmt::format(R"deck(
units lj
lattice fcc 0.8442
region box block 0 10 0 10 0 10
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 87287 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0 2.5
neigh_modify delay 0 every 1 check yes
fix 1 all nve
thermo_modify norm no
write_dump all custom "{0}" id x y z vx vy vz modify format float %.17g
run 100
print "$(lx:%.17g) $(pe:%.17g) $(temp:%.17g) $(press:%.17g)" file "{1}"
)deck",
                                                                  scratch.path("start.dump"), scratch.path("end.txt")));
    const test::Outcome lammps = test::run_program("lmp", {"-in", deck, "-log", "none"});
    if (lammps.err == "cannot start lmp")
        GTEST_SKIP() << "LAMMPS is not installed";
    ASSERT_EQ(lammps.status, 0) << lammps.out << lammps.err;

    double edge = 0, energy = 0, temperature = 0, pressure = 0;
    std::istringstream(scratch.read("end.txt")) >> edge >> energy >> temperature >> pressure;
    const std::string dump = scratch.read("start.dump");
    const std::string start = scratch.write(
        "start.xyz", fmt::format("4000\nLattice=\"{0} 0 0 0 {0} 0 0 0 {0}\" Properties=id:I:1:pos:R:3:vel:R:3{1}", edge,
                                 dump.substr(dump.find('\n', dump.find("ITEM: ATOMS")))));
    const auto engine = test::start(start, {"precision=double", "lennard_jones.cutoff=2.5", "dt=0.005"});
    engine->advance(100);
    EXPECT_NEAR(engine->sample().potential_energy, energy, 1e-6);
    EXPECT_NEAR(engine->sample().temperature, temperature, 1e-9);
    EXPECT_NEAR(engine->sample().pressure, pressure, 1e-9);
}

TEST(LennardJones, ACutoffBeyondHalfAPeriodicBoxIsRefused) {
    EXPECT_EQ(test::refusal([] {
                  test::start("melt", {"particles.0.count=108", "lennard_jones.cutoff=2.6"});
              }).substr(0, 62),
              "lennard_jones.cutoff is 2.6, more than half of the periodic bo");
}

} // namespace
} // namespace nanscope
