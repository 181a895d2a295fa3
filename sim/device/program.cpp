#include "sim/device/program.h"

#include "sim/core/text.h"
#include "sim/device/context.h"
#include "sim/device/opencl.h"

#include <spdlog/spdlog.h>
#include <spdlog/stopwatch.h>

#include <algorithm>

namespace nanscope {
namespace {

std::shared_ptr<cl::Program> build(const Context& context, const std::string& source, const std::string& options) {
    const spdlog::stopwatch watch;
    cl_int status = CL_SUCCESS;
    auto program = std::make_shared<cl::Program>(context.handle(), source, false, &status);
    check(status, "creating a program");
    const cl::Device device(context.device().id, true);
    status = program->build(device, options.c_str());
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS) {
        const std::string log(trimmed(program->getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
        throw BuildError(log.empty() ? status_text(status) : log);
    }
    check(status, "building a program");
    spdlog::debug("built a program in {:.3f} s", watch.elapsed().count());
    return program;
}

} // namespace

Program::Program(Context& context, const std::string& source, const std::string& options) {
    constexpr std::size_t most_kept = 64;
    const std::string key = options + '\n' + source;
    const std::lock_guard lock(context.programs_mutex_);
    if (const auto kept = context.programs_.find(key); kept != context.programs_.end()) {
        program_ = kept->second;
        return;
    }
    program_ = build(context, source, options);
    if (context.programs_.size() >= most_kept)
        context.programs_.clear();
    context.programs_.emplace(key, program_);
}

Kernel Program::kernel(const std::string& name) const {
    cl_int status = CL_SUCCESS;
    Kernel result;
    result.name_ = name;
    result.kernel_ = std::make_shared<cl::Kernel>(*program_, name.c_str(), &status);
    check(status, "loading the kernel", name);
    return result;
}

std::vector<std::string> Program::kernel_names() const {
    const std::string list = program_->getInfo<CL_PROGRAM_KERNEL_NAMES>();
    const std::vector<std::string_view> names = split(list, ";");
    return {names.begin(), names.end()};
}

std::vector<DeclaredArgument> Kernel::declared_arguments() const {
    std::vector<DeclaredArgument> arguments;
    for (cl_uint i = 0; i < kernel_->getInfo<CL_KERNEL_NUM_ARGS>(); ++i)
        arguments.push_back({kernel_->getArgInfo<CL_KERNEL_ARG_NAME>(i),
                             kernel_->getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i),
                             kernel_->getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(i),
                             (kernel_->getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(i) & CL_KERNEL_ARG_TYPE_CONST) != 0});
    return arguments;
}

std::vector<std::size_t> Kernel::required_group(const Device& device) const {
    const auto size = kernel_->getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(cl::Device(device.id, true));
    return size[0] == 0 ? std::vector<std::size_t>() : std::vector<std::size_t>(size.begin(), size.end());
}

void Kernel::set(unsigned index, const Buffer& buffer) {
    buffer_bytes_.resize(std::max<std::size_t>(buffer_bytes_.size(), index + 1));
    buffer_bytes_[index] = buffer.bytes();
    check(kernel_->setArg(index, buffer.handle()), "passing a buffer to", name_);
}

void Kernel::set_bytes(unsigned index, const void* data, std::size_t size) {
    check(kernel_->setArg(index, size, data), "passing a value to", name_);
}

} // namespace nanscope
