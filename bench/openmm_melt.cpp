// Times OpenMM on a state of the melt scene, which scripts/peers hands it. Prints particle-steps per second, once for
// each repeat.
#include <openmm/Context.h>
#include <openmm/NonbondedForce.h>
#include <openmm/Platform.h>
#include <openmm/State.h>
#include <openmm/System.h>
#include <openmm/VerletIntegrator.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

// As in resources/scenes/melt.toml.
constexpr double density = 0.8442, cutoff = 2.5, dt = 0.005;

void time_melt(const std::string& platform, int steps) {
    // OpenMM's units are consistent, so reduced ones serve as they are.
    OpenMM::System system;
    auto* pairs = new OpenMM::NonbondedForce;
    system.addForce(pairs);
    pairs->setNonbondedMethod(OpenMM::NonbondedForce::CutoffPeriodic);
    pairs->setCutoffDistance(cutoff);
    pairs->setUseDispersionCorrection(false);
    std::vector<OpenMM::Vec3> positions, velocities;
    for (OpenMM::Vec3 p, v; std::cin >> p[0] >> p[1] >> p[2] >> v[0] >> v[1] >> v[2];) {
        system.addParticle(1);
        pairs->addParticle(0, 1, 1);
        positions.push_back(p);
        velocities.push_back(v);
    }
    const auto count = static_cast<double>(positions.size());
    const double edge = std::cbrt(count / density);
    system.setDefaultPeriodicBoxVectors({edge, 0, 0}, {0, edge, 0}, {0, 0, edge});

    OpenMM::Platform::loadPluginsFromDirectory(OpenMM::Platform::getDefaultPluginsDirectory());
    OpenMM::VerletIntegrator integrator(dt);
    OpenMM::Context context(system, integrator, OpenMM::Platform::getPlatformByName(platform));
    context.setPositions(positions);
    context.setVelocities(velocities);
    // The first round warms up.
    for (int round = 0; round < 6; ++round) {
        const auto start = std::chrono::steady_clock::now();
        integrator.step(steps);
        // Waits for the device.
        const double energy = context.getState(OpenMM::State::Energy).getPotentialEnergy() / count;
        const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        if (!(energy > -5.8 && energy < -5.5))
            throw std::runtime_error("a potential energy of " + std::to_string(energy) + " is not the melt's");
        if (round > 0)
            std::cout << count * steps / seconds.count() << '\n';
    }
}

} // namespace

int main(int count, char** arguments) {
    try {
        if (count != 3)
            throw std::runtime_error("usage: openmm_melt PLATFORM STEPS, with rows of x y z vx vy vz as input");
        time_melt(arguments[1], std::stoi(arguments[2]));
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
