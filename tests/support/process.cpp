#include "tests/support/process.h"

#include <QProcess>

#include <csignal>
#include <filesystem>

namespace nanscope::test {

Outcome run_program(const std::string& program, const Texts& arguments, const Launch& launch) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    for (const std::string& entry : launch.environment) {
        const QString text = QString::fromStdString(entry);
        environment.insert(text.section('=', 0, 0), text.section('=', 1));
    }
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);

    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(QString::fromStdString(program), words);
    if (!process.waitForStarted())
        return {.err = "cannot start " + program};
    while (launch.interrupt_when && !process.waitForFinished(20))
        if (launch.interrupt_when()) {
            kill(static_cast<pid_t>(process.processId()), launch.signal);
            break;
        }
    process.waitForFinished(-1);
    return {.status = process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            .out = process.readAllStandardOutput().toStdString(),
            .err = process.readAllStandardError().toStdString()};
}

std::string nanscope_path() {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename("nanscope");
}

} // namespace nanscope::test
