#pragma once

#include "sim/device/device.h"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace cl {
class Context;
class Program;
} // namespace cl

namespace nanscope {

/// Key and value pairs for clCreateContext, without the closing 0. The window passes those of its GL share group.
using ContextProperties = std::vector<cl_context_properties>;

/// One device's OpenCL context, with the programs built on it. Any thread may use it.
class Context {
public:
    explicit Context(Device device, const ContextProperties& properties = {});
    ~Context();

    const Device& device() const { return device_; }
    const cl::Context& handle() const { return *context_; }
    /// The size of all its buffers that exist now.
    std::size_t allocated_bytes() const { return *allocated_; }

private:
    friend class Program;
    friend class Buffer;

    Device device_;
    std::unique_ptr<cl::Context> context_;
    std::shared_ptr<std::atomic<std::size_t>> allocated_ =
        std::make_shared<std::atomic<std::size_t>>(0); ///< buffers may outlive it
    std::mutex programs_mutex_;
    std::map<std::string, std::shared_ptr<cl::Program>> programs_; ///< by options and source
};

} // namespace nanscope
