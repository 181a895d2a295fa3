#include "app/cli/benchmarks.h"
#include "app/cli/qt_application.h"
#include "app/cli/terminal.h"
#include "app/window/main_window.h"
#include "app/window/share_group.h"
#include "app/window/viewport.h"
#include "sim/io/input.h"
#include "sim/models/models.h"

#include <QCoreApplication>
#include <QTimer>

namespace nanscope {
namespace {

void let_play(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace

Measurements measure_window(const std::string& name, const Options& options, const Device& device) {
    Texts assignments{"view.pace=max", device.is_cpu() ? "particles.0.count=32000" : "particles.0.count=1048576"};
    assignments.insert(assignments.end(), options.assignments.begin(), options.assignments.end());
    const Scene scene = load_scene(scene_schema(), "melt", assignments);

    const auto application = make_window_application();
    ShareGroup share_group;
    const DrawableContext& drawable = share_group.open(device);
    Session session(drawable, scene);
    catch_interrupts();
    MainWindow window(share_group, session);
    window.resize(options.width > 0 ? QSize(options.width, options.height) : QSize(1920, 1080));
    window.show();
    session.play();
    let_play(2000);

    const std::size_t count = window.shown().run->count;
    const std::string path = (drawable.shared ? "CL/GL sharing: " : "host copy: ") + drawable.reason;
    Measurements results{{name, count, "frames/s", {}, path},
                         {name, count, "particle-steps/s", {}, "while drawing"},
                         {name, count, "host bytes/frame", {}, "statistics included"}};
    const auto counters = [&] {
        return std::array{static_cast<double>(window.viewport().frames_drawn()),
                          static_cast<double>(window.shown().sample.step),
                          static_cast<double>(window.shown().host_traffic + window.viewport().host_traffic())};
    };
    for (int repeat = 0; repeat < repeat_count && !was_interrupted(); ++repeat) {
        const Clock::time_point start = Clock::now();
        const auto before = counters();
        let_play(1000);
        const auto after = counters();
        const double frames = after[0] - before[0];
        results[0].repeats.push_back(frames / seconds_since(start));
        results[1].repeats.push_back((after[1] - before[1]) * static_cast<double>(count) / seconds_since(start));
        results[2].repeats.push_back((after[2] - before[2]) / std::max(frames, 1.0));
    }
    results[1].sound = !window.shown().fault;
    return results;
}

} // namespace nanscope
