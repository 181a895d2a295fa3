#pragma once

#include "sim/formats/particle_format.h"
#include "sim/formats/thermo_log.h"
#include "sim/records/setup.h"

#include <optional>
#include <string>

namespace nanscope {

/// The thermo log that a program has left beside the first group's trajectory, if it has.
class TrajectoryLog {
public:
    TrajectoryLog(const Scene& scene, const ParticleFormat& format);

    /// Lists its columns in the scene, and has the first few plotted, unless the scene says otherwise. Returns what the
    /// user should know.
    Texts offer_plots(Scene& scene) const;
    /// Gives a frame the readings of its step that its scene asks for.
    void annotate(Setup& frame);

private:
    std::string path_;
    std::optional<ThermoLog> log_;
    std::string failure_;
};

} // namespace nanscope
