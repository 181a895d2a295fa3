#include "app/cli/bench/benchmarks.h"
#include "app/cli/terminal.h"
#include "sim/api/start_run.h"
#include "sim/device/queue.h"
#include "sim/io/scene_file.h"
#include "sim/models/models.h"
#include "sim/user/frontend/kernel_loader.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace nanscope {

namespace {

/// Each particle has 32 partners in a list: its nearest on a grid. No guard of theirs can be taken out of the loop.
constexpr const char* indexed_source = R"(
kernel void list_partners(global int* partners, int n, int side) {
    const int i = get_global_id(0);
    int k = 0;
    for (int z = -2; z <= 2; ++z)
        for (int y = -2; y <= 2; ++y)
            for (int x = -2; x <= 2; ++x)
                if (x * x + y * y + z * z > 0 && x * x + y * y + z * z <= 4)
                    partners[k++ * n + i] = (i + n + x + side * (y + side * z)) % n;
}
kernel void find_forces(global const float4* pos, global float4* force, global const int* partners, int n) {
    const int i = get_global_id(0);
    const float3 own = pos[i].xyz;
    float3 sum = 0;
    for (int k = 0; k < 32; ++k) {
        const float3 apart = pos[partners[k * n + i]].xyz - own;
        sum += apart * rsqrt(dot(apart, apart) + 1);
    }
    force[i] = (float4)(sum, 0);
}
kernel void move(global float4* pos, global float4* vel, global const float4* force, float dt) {
    const int i = get_global_id(0);
    vel[i] += force[i] * dt;
    pos[i] += (float4)(vel[i].xyz * dt, 0);
})";

constexpr float indexed_dt = 0.001F;

/// The host that such kernels usually have. It tests nothing, and waits for the device only at the end.
class PlainHost {
public:
    PlainHost(const std::shared_ptr<Context>& context, const Particles& start, cl_int side)
        : count_(static_cast<cl_int>(start.size())), queue_(context), program_(*context, indexed_source),
          position_(*context, "positions", start.size() * sizeof(cl_float4)),
          velocity_(*context, "velocities", position_.bytes()), force_(*context, "forces", position_.bytes()),
          partners_(*context, "partners", 32 * start.size() * sizeof(cl_int)) {
        std::vector<glm::vec4> positions;
        positions.reserve(start.size());
        for (const Vec3& position : start.positions)
            positions.emplace_back(position, 0);
        queue_.write(position_, positions);
        queue_.fill(velocity_, 0);
        queue_.launch(program_.kernel("list_partners").with(partners_, count_, side), start.size(), 128);
    }

    void advance(std::int64_t steps) {
        const std::array kernels{program_.kernel("find_forces").with(position_, force_, partners_, count_),
                                 program_.kernel("move").with(position_, velocity_, force_, indexed_dt)};
        for (std::int64_t step = 0; step < steps; ++step)
            for (const Kernel& kernel : kernels)
                queue_.launch(kernel, static_cast<std::size_t>(count_), 128);
        queue_.finish();
    }

    bool agrees_with(const Vectors& positions) {
        return std::ranges::equal(
            queue_.read<glm::vec4>(position_, positions.size()), positions,
            [](const glm::vec4& own, const Vec3& other) { return glm::distance(Vec3(own), other) < 1e-2; });
    }

private:
    cl_int count_;
    Queue queue_;
    Program program_;
    Buffer position_, velocity_, force_, partners_;
};

} // namespace

Measurements measure_indexed_kernels(const std::string& name, const Options& options, const Device& device) {
    const int side = device.is_cpu() ? 32 : 104, count = side * side * side;
    const auto context = std::make_shared<Context>(device);
    Measurements results;
    for (const bool guards : {true, false}) {
        const Scene scene = parse_scene(scene_schema(),
                                        fmt::format(R"(dt = {3}
box = {{ size = {0}, boundary = "open" }}
particles = [{{ count = {1}, layout = "grid", radius = 0.1 }}]
watch.max_speed = 1e6
[kernel]
file = "indexed.cl"
init = ["list_partners"]
local_size = 128
guards = {2}
args = {{ side = {0}, partners = {{ length = {4} }} }})",
                                                    side, count, guards, indexed_dt, 32 * count),
                                        "indexed.toml");
        const auto run =
            start_timeline(context, Opening(scene),
                           {.kernel = with_its_includes({"indexed.cl", indexed_source}, "", "."), .quiet = true});
        PlainHost host(context, run->engine().particles(), side);
        catch_interrupts();
        const std::int64_t steps = std::max<std::int64_t>(1, options.steps.value_or(device.is_cpu() ? 100 : 2000));
        run->advance(20);
        host.advance(20);
        const bool agrees = host.agrees_with(run->engine().particles().positions);
        Measurement result{name, run->engine().count(), "times a plain loop"};
        double plain_seconds = 0;
        for (int repeat = 0; repeat < repeat_count && !was_interrupted(); ++repeat) {
            plain_seconds = timed_steps(host, steps);
            result.repeats.push_back(timed_steps(*run, steps) / plain_seconds);
        }
        result.sound = agrees && !run->engine().fault() && run->engine().kernel_info()->guarded == guards;
        result.note = fmt::format("{}; the plain loop takes {:.0f} µs a step, and moves the particles alike",
                                  guards ? "guarded" : "unguarded", 1e6 * plain_seconds / static_cast<double>(steps));
        results.push_back(result);
        log_profile(*run, steps);
    }
    return results;
}

} // namespace nanscope
