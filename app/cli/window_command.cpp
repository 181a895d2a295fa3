#include "app/cli/commands.h"
#include "app/cli/qt_application.h"
#include "app/cli/terminal.h"
#include "app/session/bare_particles.h"
#include "app/window/shell/columns_dialog.h"
#include "app/window/shell/guards_question.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/program_commands.h"
#include "app/window/viewport/share_group.h"
#include "app/window/viewport/viewport.h"
#include "sim/io/input.h"
#include "sim/models/models.h"

#include <QCoreApplication>
#include <QEventLoop>

namespace nanscope {

int window_command(const Options& options) {
    const std::string input = options.input.empty() ? std::string(default_scene) : options.input;
    Texts assignments = options.assignments;
    const auto read = [&] {
        return options.input.empty() && options.program.empty() ? read_input(input, assignments)
                                                                : open_input_of(options, assignments);
    };
    Opening opening = read();
    const Device& device = choose_device(all_devices(), options.device);
    const auto application = make_window_application();
    std::optional<std::string> choice = "";
    if (is_unguarded_by_its_file(opening.scene))
        choice = ask_about_guards(nullptr, input);
    else if (!opening.scene.has(keys::group::columns.of(0)))
        choice = ask_for_unknown_columns(nullptr, input);
    if (!choice)
        return exit_healthy;
    if (!choice->empty()) {
        assignments.push_back(*choice);
        opening = read();
    }
    if (!opening.command.empty())
        prepare_for_window(opening);
    ShareGroup share_group;
    Session session(share_group.open(device), opening);
    catch_interrupts();

    MainWindow window(share_group, session);
    if (options.width > 0)
        window.resize(options.width, options.height);
    window.show();
    if (options.steps)
        session.pause_at(*options.steps + (opening.saved ? opening.saved->state.sample.step : 0));
    const bool is_still = window.shown().run && is_a_lone_frame(*window.shown().run);
    if (!options.paused && ((!opening.saved && !is_still) || options.steps))
        session.play();
    while (options.first_frame_only && !was_interrupted()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        if (window.viewport().frames_drawn() > 0) {
            print("drawn\n");
            return exit_healthy;
        }
    }
    return QCoreApplication::exec();
}

} // namespace nanscope
