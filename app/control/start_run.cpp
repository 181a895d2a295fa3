#include "app/control/start_run.h"

#include "sim/device/context.h"
#include "sim/engine/admission.h"
#include "sim/io/setup_builder.h"
#include "sim/models/models.h"

#include <spdlog/spdlog.h>

namespace nanscope {

std::unique_ptr<Engine> start_run(const std::shared_ptr<Context>& context, const Scene& scene) {
    Setup setup = build_setup(scene, [&](const Box& box, std::size_t count, const Location& count_origin) {
        check_admissible(context->device(), scene, box, count, count_origin);
    });
    if (scene.has("particles.0.file") && !pair_model_of(scene))
        setup.warnings.emplace_back("no force acts between these particles, so overlaps go unnoticed; "
                                    "--set lennard_jones.sigma=1 turns one on");
    auto engine = std::make_unique<Engine>(context, std::move(setup));
    for (const std::string& warning : engine->warnings())
        spdlog::warn("{}", warning);
    return engine;
}

} // namespace nanscope
