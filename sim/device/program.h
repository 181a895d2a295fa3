#pragma once

#include "sim/core/errors.h"
#include "sim/device/buffer.h"

#include <array>
#include <span>
#include <type_traits>

namespace cl {
class Kernel;
class Program;
} // namespace cl

namespace nanscope {

/// The device's compiler refused a source or its options. what() is the compiler's log.
class BuildError : public MachineError {
public:
    using MachineError::MachineError;
};

/// A kernel and the arguments set on it so far.
class Kernel {
public:
    Kernel() = default;

    const std::string& name() const { return name_; }
    const cl::Kernel& handle() const { return *kernel_; }

    /// Sets the arguments from the first onwards: buffers and plain values.
    template <class... Arguments>
    Kernel& with(const Arguments&... arguments) {
        unsigned index = 0;
        (set(index++, arguments), ...);
        return *this;
    }

    void set(unsigned index, const Buffer& buffer);
    template <class T>
    requires std::is_trivially_copyable_v<T>
    void set(unsigned index, const T& value) { set_bytes(index, &value, sizeof value); }
    /// Null data reserves that much __local memory.
    void set_bytes(unsigned index, const void* data, std::size_t size);

private:
    friend class Program;
    std::string name_;
    std::shared_ptr<cl::Kernel> kernel_;
};

/// Compiled OpenCL C. The same source with the same options is built once per context.
class Program {
public:
    Program(Context& context, const std::string& source, const std::string& options = "");

    Kernel kernel(const std::string& name) const;
    const cl::Program& handle() const { return *program_; }

private:
    std::shared_ptr<cl::Program> program_;
};

} // namespace nanscope
