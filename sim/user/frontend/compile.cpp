#include "sim/user/frontend/compile.h"

#include "sim/base/text.h"
#include "sim/scene/cuda_bundle.h"
#include "sim/user/frontend/build_options.h"
#include "sim/user/frontend/cuda_source.h"
#include "sim/user/frontend/device_macros.h"
#include "sim/user/frontend/driver_signatures.h"
#include "sim/user/frontend/promotion.h"
#include "sim/user/frontend/rewriter_client.h"
#include "sim/user/frontend/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <regex>
#include <sstream>

namespace nanscope {
namespace {

/// Clang writes "file:1:2: error: words", and PoCL "error: file:1:2: words".
std::vector<Diagnostic> errors_in(const std::string& log) {
    static const std::regex pattern(R"((error: )?(.+?):(\d{1,9}):\d+(?: <Spelling=.*?>)?: ((?:fatal )?error: )?(.*))");
    std::vector<Diagnostic> errors;
    for (const std::string_view piece : split(log, "\r\n")) {
        const std::string line(piece.substr(0, 2000));
        if (std::smatch parts; std::regex_match(line, parts, pattern) && (parts[1].matched || parts[4].matched))
            errors.push_back({{parts[2], std::stoi(parts[3])}, parts[5]});
    }
    return errors;
}

/// NVIDIA's compiler ignores #line, and counts the lines of the whole text under a name of its own.
Location in_users_terms(const Location& reported, const std::string& text) {
    Location place;
    std::istringstream lines(text);
    std::string line;
    for (int number = 1; std::getline(lines, line); ++number) {
        std::istringstream words(line);
        Location marked;
        std::string directive;
        const bool is_marker = words >> directive >> marked.line >> std::quoted(marked.file) && directive == "#line";
        if (is_marker && marked.file == reported.file)
            return reported;
        if (number < reported.line)
            place = is_marker ? marked : Location{place.file, place.line + 1};
    }
    return place.file.empty() ? reported : place;
}

std::string guarded_text(const Device& device, const Rewriting& rewriting, std::optional<std::size_t> tracing) {
    const bool has_barriers = std::ranges::any_of(rewriting.kernels.value(), &KernelSignature::has_barriers);
    return std::string(device.is_cpu() ? "#define NSG_CPU\n" : "") +
           (device.is_cpu() && has_barriers ? "#define NSG_CPU_WITH_BARRIERS\n" : "") + builtin_source("guard.h") +
           (tracing == trace_without_barriers ? "#define NST_WITHOUT_BARRIERS\n" : "") +
           (tracing ? builtin_source("trace.h") + builtin_source("shadow.h") : "") + rewriting.guarded;
}

std::string contraction_of(const BuildCommand& build) {
    return build.contracts && !forbids_contraction(build.options) ? "" : "#pragma OPENCL FP_CONTRACT OFF\n";
}

Texts guard_caveats(const std::string& options, const Rewriting& rewriting) {
    Texts caveats;
    if (without_relaxed_math(options) != options)
        caveats.emplace_back("under relaxed math the guards may change how the compiler rounds, so results may differ "
                             "from those of --unguarded");
    if (!rewriting.map.unchecked.empty())
        caveats.push_back(
            fmt::format("{}:{}: the guards cannot tell what this pointer points into, and do not check it",
                        rewriting.map.unchecked[0].file, rewriting.map.unchecked[0].line));
    return caveats;
}

CompiledKernels compile_text(Queue& queue, const BuildCommand& build, const std::string& text,
                             const Instrumentation& wanted) {
    const KernelSource& source = build.source;
    const std::string options = build.promotes_to_double ? options_promoted_to_double(build.options) : build.options;
    const std::string& file = source.files[0].name;
    const std::optional<std::size_t> tracing = wanted.tracing;
    const bool guards_wanted = wanted.guards || tracing;
    const auto as_written = [&] { return Program(queue.context(), text, options, Program::Author::User); };

    if (!has_rewriter()) {
        const std::string missing = fmt::format(
            "guards need the helper program {}, which is built where Clang 15 or later is installed", rewriter_path());
        if (tracing || (guards_wanted && !source.trusted))
            throw MachineError(missing + "; --unguarded runs the kernel without them");
        return {as_written(), driver_signatures(queue, text, options, file), std::nullopt,
                guards_wanted ? Texts{"running unguarded: " + missing} : Texts()};
    }

    Rewriting rewriting =
        rewrite(device_macros(queue, text, options) + text, options, {queue.device().has_double, tracing});
    const auto refusal = [&](std::string_view before, std::string_view after) {
        const auto [where, cause] = rewriting.refusal.value();
        return CompileError(
            {{where.file.empty() ? Location{file} : where, fmt::format("{}{}{}", before, cause, after)}});
    };
    if (rewriting.is_too_large)
        throw refusal("this source is too large to compile: ", "");
    if (!guards_wanted)
        return {as_written(),
                rewriting.kernels ? *rewriting.kernels : driver_signatures(queue, text, options, file),
                std::nullopt,
                {},
                rewriting.files_read};
    try {
        if (!rewriting.refusal)
            return {Program(queue.context(), guarded_text(queue.device(), rewriting, tracing), options + " -w",
                            Program::Author::User),
                    rewriting.kernels.value(), rewriting.map, guard_caveats(options, rewriting), rewriting.files_read};
    } catch (const BuildError& error) {
        const std::vector<Diagnostic> errors = errors_in(error.what());
        rewriting.refusal = {{file}, errors.empty() ? error.what() : errors[0].message};
    }
    // The device's compiler has the last word on whether the text itself is wrong.
    if (!rewriting.has_crashed)
        as_written();
    throw refusal("the guards cannot be added: ", "; --unguarded runs the text as it is");
}

/// Clang promotes what the preprocessor yields, and so also a `float` or a `1.0f` that a macro pastes together. Without
/// the helper, or where it refuses the text, each word is promoted as it is written.
Expansion in_double_precision(Queue& queue, const BuildCommand& build) {
    const std::string text = std::string(promotion_marker) + build.source.text;
    std::optional<Expansion> expanded;
    if (has_rewriter())
        expanded = expand_macros(device_macros(queue, text, build.options) + text, build.options, true);
    if (!expanded)
        return {promoted_to_double(build.source.text)};
    expanded->text.insert(0, promotion_prelude());
    return *expanded;
}

CompiledKernels compile_opencl(Queue& queue, const BuildCommand& build, const Instrumentation& wanted,
                               std::string& text) {
    const KernelSource& source = build.source;
    const Expansion prepared = build.promotes_to_double ? in_double_precision(queue, build) : Expansion{source.text};
    text = contraction_of(build) + prepared.text;
    CompiledKernels compiled = compile_text(queue, build, text, wanted);
    if (prepared.files_read)
        compiled.files_read = prepared.files_read;
    return compiled;
}

Rewriting translate(const Device& device, const BuildCommand& build, std::optional<std::size_t> tracing) {
    if (!has_rewriter())
        throw MachineError(fmt::format(
            "CUDA needs the helper program {}, which is built where Clang 15 or later is installed", rewriter_path()));
    return rewrite(build.source.text, build.options,
                   {device.has_double, tracing, device.compute_capability, build.promotes_to_double});
}

CompiledKernels compile_cuda(Queue& queue, const BuildCommand& build, const Instrumentation& wanted,
                             std::string& text) {
    const Device& device = queue.device();
    const Rewriting rewriting = translate(device, build, wanted.tracing);
    const bool has_guards = wanted.guards || wanted.tracing;
    if (rewriting.refusal && (has_guards || !rewriting.kernels)) {
        const auto& [where, cause] = *rewriting.refusal;
        const char* context = rewriting.is_too_large         ? "this source is too large to compile: "
                              : rewriting.kernels            ? "the guards cannot be added: "
                              : rewriting.translated.empty() ? ""
                                                             : "this cannot be translated to OpenCL: ";
        throw CompileError({{where.file.empty() ? Location{build.source.files[0].name} : where, context + cause}});
    }
    // NVIDIA's optimiser may never finish a traced loop with a barrier once the guards' functions have been inlined.
    const bool keeps_calls = device.compute_capability > 0 && wanted.tracing == trace_everything;
    text = contraction_of(build) + (keeps_calls ? "#define NSG_KEEPS_CALLS\n" : "") +
           (has_guards ? guarded_text(device, rewriting, wanted.tracing) : rewriting.translated);
    CompiledKernels compiled{
        Program(queue.context(), text, options_for_translation(build.options, device), Program::Author::User),
        rewriting.kernels.value(), has_guards ? std::optional(rewriting.map) : std::nullopt, rewriting.warnings,
        rewriting.files_read};
    if (has_guards)
        std::ranges::copy(guard_caveats(build.options, rewriting), std::back_inserter(compiled.warnings));
    return compiled;
}

} // namespace

BuildCommand build_for(const Scene& scene, const KernelSource& source) {
    Texts launched = scene.get(keys::kernel::init);
    std::ranges::copy(std::get<Texts>(scene.find(keys::kernel::run).value_or(Texts())), std::back_inserter(launched));
    const std::string options = scene.get(keys::build_options);
    return {1, with_instances(source, launched), is_cuda(source.text) ? options : opencl_options(options),
            scene.precision() == Precision::Double, scene.get(keys::fma) && !forbids_contraction(options)};
}

CompiledKernels compile_kernels(Queue& queue, const BuildCommand& build, const Instrumentation& wanted) {
    const KernelSource& source = build.source;
    std::string text = source.text; // as the driver gets it
    try {
        CompiledKernels compiled = (is_cuda(source.text) ? compile_cuda : compile_opencl)(queue, build, wanted, text);
        if (compiled.kernels.empty())
            throw InputError(
                fmt::format("there is no kernel in this file: a kernel is declared as in {} void advance(...)",
                            is_cuda(source.text) ? "__global__" : "__kernel"),
                {source.files[0].name});
        if (!compiled.guards && !source.trusted)
            compiled.warnings.emplace_back("the kernels run without guards, so a stray access or an endless loop is "
                                           "not caught, and may crash or hang the device");
        bool reinterprets = false;
        for_each_token(source.text, [&](const Token& token) {
            reinterprets |= !token.supplied && (token.text == "union" || token.text.starts_with("as_float") ||
                                                token.text.ends_with("int_as_float"));
        });
        if (build.promotes_to_double && reinterprets)
            compiled.warnings.emplace_back("double precision turns every float into a double, which code that works on "
                                           "a float's bits may not expect");
        return compiled;
    } catch (const BuildError& error) {
        std::vector<Diagnostic> errors = errors_in(error.what());
        for (Diagnostic& diagnostic : errors)
            diagnostic.where = in_users_terms(diagnostic.where, text);
        if (!errors.empty())
            throw CompileError(errors);
        const bool has_options = !build.options.empty();
        throw InputError(
            fmt::format("the compiler refuses this{}: {}", has_options ? ", or its build_options" : "", error.what()),
            {source.files[0].name});
    }
}

Rewriting read_kernels(Queue& queue, const BuildCommand& build) {
    if (is_cuda(build.source.text))
        return translate(queue.device(), build, std::nullopt);
    const std::string& text = build.source.text;
    return rewrite(device_macros(queue, text, build.options) + text, build.options, {queue.device().has_double});
}

} // namespace nanscope
