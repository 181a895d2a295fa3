#include "app/control/start_run.h"

#include "sim/device/context.h"
#include "sim/engine/admission.h"
#include "sim/io/kernel_files.h"
#include "sim/io/setup_builder.h"
#include "sim/models/models.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace nanscope {
namespace {

std::string binding_table(const KernelInfo& info) {
    std::string table =
        fmt::format("the arguments of {}, {}:", info.source.files[0].name, info.guarded ? "guarded" : "unguarded");
    for (const BindingRow& row : info.bindings)
        table += fmt::format("\n  {:<16} {:<20} {}", row.argument, row.type, row.gets);
    return table;
}

} // namespace

std::unique_ptr<Engine> start_run(const std::shared_ptr<Context>& context, const Scene& scene,
                                  const StartOptions& options) {
    Setup setup = build_setup(scene, [&](const Box& box, std::size_t count, const Location& count_origin) {
        check_admissible(context->device(), scene, box, count, count_origin);
    });
    if (scene.has_table("kernel")) {
        setup.kernel = options.kernel ? *options.kernel : load_kernel_source(scene);
        setup.argument_files = load_argument_files(scene);
        setup.may_guess = options.may_guess;
    } else if (scene.has("particles.0.file") && !pair_model_of(scene))
        setup.warnings.emplace_back("no force acts between these particles, so overlaps go unnoticed; "
                                    "--set lennard_jones.sigma=1 turns one on");
    auto engine = std::make_unique<Engine>(context, std::move(setup));
    if (options.quiet)
        return engine;
    if (const KernelInfo* info = engine->kernel_info())
        spdlog::info("{}", binding_table(*info));
    for (const std::string& warning : engine->warnings())
        spdlog::warn("{}", warning);
    return engine;
}

} // namespace nanscope
