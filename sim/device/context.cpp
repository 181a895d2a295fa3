#include "sim/device/context.h"

#include "sim/device/opencl.h"

namespace nanscope {

Context::Context(Device device, const ContextProperties& properties) : device_(std::move(device)) {
    ContextProperties all = properties;
    all.insert(all.end(), {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device_.platform_id), 0});
    cl_int status = CL_SUCCESS;
    context_ = std::make_unique<cl::Context>(cl::Device(device_.id, true), all.data(), nullptr, nullptr, &status);
    check(status, "opening", device_.name);
}

Context::~Context() = default;

} // namespace nanscope
