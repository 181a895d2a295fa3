#include "sim/device/buffer.h"

#include "sim/core/errors.h"
#include "sim/core/text.h"
#include "sim/device/context.h"
#include "sim/device/opencl.h"

#include <fmt/core.h>

#include <algorithm>

namespace nanscope {

Buffer::Buffer(const Context& context, std::string name, std::size_t bytes) : name_(std::move(name)), bytes_(bytes) {
    const Device& device = context.device();
    if (bytes > device.largest_buffer)
        throw MachineError(fmt::format("the buffer '{}' needs {}, but the largest that {} allows is {}", name_,
                                       byte_size(static_cast<double>(bytes)), device.name,
                                       byte_size(static_cast<double>(device.largest_buffer))));
    cl_int status = CL_SUCCESS;
    // Padded, so that none is empty, copies can go by whole vectors, and a guard can send any vector to its start.
    buffer_.reset(new cl::Buffer(context.handle(), CL_MEM_READ_WRITE,
                                 std::max<std::size_t>((bytes + 15) / 16 * 16, 128), nullptr, &status),
                  [allocated = context.allocated_, bytes](const cl::Buffer* buffer) {
                      *allocated -= bytes;
                      delete buffer;
                  });
    *context.allocated_ += bytes;
    check(status, "allocating", name_);
}

Buffer Buffer::from_gl(const Context& context, std::string name, unsigned gl_buffer, std::size_t bytes) {
    Buffer shared;
    shared.name_ = std::move(name);
    shared.bytes_ = bytes;
    cl_int status = CL_SUCCESS;
    shared.buffer_ =
        std::make_shared<cl::Buffer>(cl::BufferGL(context.handle(), CL_MEM_READ_WRITE, gl_buffer, &status));
    check(status, "sharing", shared.name_);
    return shared;
}

} // namespace nanscope
