#include "sim/device/program.h"

#include "sim/base/text.h"
#include "sim/device/context.h"

#include <spdlog/spdlog.h>
#include <spdlog/stopwatch.h>

#include <algorithm>

namespace nanscope {

namespace {

/// PoCL renames OpenCL's built-in functions by macros, which also catch a kernel or an argument that is called step,
/// distance or sin.
constexpr std::string_view renamed_prefix = "_cl_";

std::string as_declared(std::string_view name) {
    return std::string(name.substr(name.starts_with(renamed_prefix) ? renamed_prefix.size() : 0));
}

} // namespace

Program::Program(Context& context, const std::string& source, const std::string& options, Author author) {
    const auto opened = context.opened();
    program_ = opened->programs.get(options + '\n' + source, [&] {
        const spdlog::stopwatch watch;
        if (author == Author::User)
            context.try_building(source, options);
        std::shared_ptr<DeviceDriver::Program> built = opened->driver->build(
            // PoCL prints a count of its warnings, which mean nothing to a user if the text is ours.
            source, author == Author::User ? options : options + " -w");
        spdlog::debug("built a program in {:.3f} s", watch.elapsed().count());
        return built;
    });
}

Kernel Program::kernel(const std::string& name) const {
    const std::string renamed = std::string(renamed_prefix) + name;
    const std::string list = program_->kernel_names();
    Kernel result;
    result.name_ = name;
    result.kernel_ = program_->kernel(std::ranges::count(split(list, ";"), renamed) > 0 ? renamed : name);
    return result;
}

std::vector<std::string> Program::kernel_names() const {
    const std::string list = program_->kernel_names();
    std::vector<std::string> names;
    std::ranges::transform(split(list, ";"), std::back_inserter(names), as_declared);
    return names;
}

std::vector<DeclaredArgument> Kernel::declared_arguments() const {
    std::vector<DeclaredArgument> arguments = kernel_->declared_arguments();
    for (DeclaredArgument& argument : arguments)
        argument.name = as_declared(argument.name);
    return arguments;
}

std::vector<std::size_t> Kernel::required_group() const {
    const std::array<std::size_t, 3> size = kernel_->required_group();
    return size[0] == 0 ? std::vector<std::size_t>() : std::vector<std::size_t>(size.begin(), size.end());
}

void Kernel::set(unsigned index, const Buffer& buffer) {
    buffer_bytes_.resize(std::max<std::size_t>(buffer_bytes_.size(), index + 1));
    buffer_bytes_[index] = buffer.bytes();
    kernel_->set_memory(index, buffer.handle());
}

void Kernel::set_bytes(unsigned index, const void* data, std::size_t size) {
    kernel_->set_bytes(index, data, size);
}

} // namespace nanscope
