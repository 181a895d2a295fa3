#include "sim/engine/admission.h"

#include "sim/base/text.h"
#include "sim/engine/neighbours/neighbour_list.h"
#include "sim/models/models.h"
#include "sim/records/frame.h"

#include <fmt/format.h>
#include <unistd.h>

namespace nanscope {
namespace {

/// The starting state and one downloaded copy.
constexpr double host_bytes_per_particle = 180;
constexpr double window_frames = 4;

double host_memory() {
    return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

} // namespace

void check_admissible(const Device& device, const Scene& scene, const Box& box, std::size_t count,
                      const Location& count_origin) {
    if (scene.precision() == Precision::Double && !device.has_double)
        throw InputError(
            fmt::format("{} has no double precision: choose another device, or single precision", device.name),
            scene.origin(keys::precision));

    const auto particles = static_cast<double>(count);
    const double field = particles * 4 * static_cast<double>(real_size(scene.precision()));
    double total = 10.5 * field + particles * (8 + window_frames * sizeof(FrameParticle));
    double largest = std::max(field, particles * sizeof(FrameParticle));
    // Radii and species are not known yet. Grains count their list themselves.
    if (neighbour_list_users(scene) > 0) {
        const double list = NeighbourList::expected_bytes(device, box, particles, neighbour_reach(scene, {box}));
        total += list + particles * (device.is_cpu() ? 40 : 48);
        largest = std::max(largest, list / 2);
    }
    for (const Force* model : models_of(scene))
        total += model->memory ? model->memory(scene) * field : 0;

    const auto demand = [&](double needed, double available, const std::string& holder) {
        if (needed > available)
            throw InputError(fmt::format("{} need {} of memory, but {} {}: the count can be about {:.2g} at most",
                                         counted(static_cast<std::int64_t>(count), "particle"), byte_size(needed),
                                         holder, byte_size(available), particles * available / needed),
                             count_origin);
    };
    demand(total, static_cast<double>(device.memory), device.name + " has");
    demand(largest, static_cast<double>(device.largest_buffer), "in one buffer " + device.name + " allows");
    demand(particles * host_bytes_per_particle + (device.shares_host_memory ? total : 0), host_memory(),
           "this computer has");
    if (count >= FrameParticle::offender_bit)
        throw InputError("a run holds at most 2,147,483,647 particles", count_origin);
}

} // namespace nanscope
