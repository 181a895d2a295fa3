#include "sim/device/queue.h"

#include "sim/device/opencl.h"

#include <fmt/core.h>

#include <functional>
#include <map>
#include <string>
#include <utility>

namespace nanscope {
namespace {

void check_bounds(const Buffer& buffer, std::size_t offset, std::size_t bytes) {
    if (offset > buffer.bytes() || bytes > buffer.bytes() - offset)
        throw std::logic_error(fmt::format("a transfer of {} bytes at {} overruns the {} bytes of '{}'", bytes, offset,
                                           buffer.bytes(), buffer.name()));
}

} // namespace

Queue::Queue(std::shared_ptr<Context> context) : context_(std::move(context)) {
    cl_int status = CL_SUCCESS;
    queue_ = std::make_unique<cl::CommandQueue>(context_->handle(), cl::Device(device().id, true), 0, &status);
    check(status, "creating a queue on", device().name);
}

Queue::~Queue() {
    queue_->finish();
}

void Queue::launch(const Kernel& kernel, const LaunchSize& size) {
    check(clEnqueueNDRangeKernel((*queue_)(), kernel.handle()(), static_cast<cl_uint>(size.dimensions), nullptr,
                                 size.global.data(), size.local[0] == 0 ? nullptr : size.local.data(), 0, nullptr,
                                 launches_ ? &launches_->emplace(kernel.name(), cl::Event())->second() : nullptr),
          "launching", kernel.name());
}

void Queue::launch(const Kernel& kernel, std::size_t items, std::size_t group_size) {
    const std::size_t groups = std::max<std::size_t>(1, (items + group_size - 1) / group_size);
    launch(kernel, {.global = {groups * group_size}, .local = {group_size}});
}

void Queue::read_bytes(const Buffer& from, std::size_t offset, std::span<std::byte> to) {
    check_bounds(from, offset, to.size());
    if (!to.empty())
        check(queue_->enqueueReadBuffer(from.handle(), CL_TRUE, offset, to.size(), to.data()), "reading", from.name());
    host_traffic_ += to.size();
}

void Queue::write_bytes(const Buffer& to, std::size_t offset, std::span<const std::byte> from) {
    check_bounds(to, offset, from.size());
    if (!from.empty())
        check(queue_->enqueueWriteBuffer(to.handle(), CL_TRUE, offset, from.size(), from.data()), "writing", to.name());
    host_traffic_ += from.size();
}

void Queue::fill(const Buffer& buffer, std::uint8_t byte) {
    if (buffer.bytes() > 0)
        check(queue_->enqueueFillBuffer(buffer.handle(), byte, 0, buffer.bytes()), "clearing", buffer.name());
}

void Queue::copy(const Buffer& from, const Buffer& to, std::size_t bytes) {
    check_bounds(from, 0, bytes);
    check_bounds(to, 0, bytes);
    if (bytes > 0)
        check(queue_->enqueueCopyBuffer(from.handle(), to.handle(), 0, 0, bytes), "copying", from.name());
}

void Queue::copy_to_gl(const Buffer& from, const Buffer& shared, std::size_t bytes) {
    const std::vector<cl::Memory> objects{shared.handle()};
    check(queue_->enqueueAcquireGLObjects(&objects), "acquiring", shared.name());
    copy(from, shared, bytes);
    check(queue_->enqueueReleaseGLObjects(&objects), "releasing", shared.name());
    finish();
}

std::map<std::string, double> Queue::profile(const std::function<void()>& work) {
    finish();
    // Timing slows every launch, so it has a queue of its own.
    cl_int status = CL_SUCCESS;
    const cl::CommandQueue timing(context_->handle(), cl::Device(device().id, true), CL_QUEUE_PROFILING_ENABLE,
                                  &status);
    check(status, "creating a queue on", device().name);
    const cl::CommandQueue plain = std::exchange(*queue_, timing);
    launches_ = std::make_unique<std::multimap<std::string, cl::Event>>();
    work();
    finish();
    *queue_ = plain;
    std::map<std::string, double> seconds;
    const auto launches = std::move(launches_);
    for (const auto& [name, event] : *launches)
        seconds[name] += 1e-9 * static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                                    event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
    return seconds;
}

void Queue::finish() {
    check(queue_->finish(), "waiting for", device().name);
}

} // namespace nanscope
