#include "sim/attach/program_process.h"

#include "sim/attach/wire.h"
#include "sim/base/bundle.h"
#include "sim/base/errors.h"
#include "sim/base/files.h"
#include "sim/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

namespace fs = std::filesystem;

void require_call(bool has_worked, const std::string& doing) {
    if (!has_worked)
        throw MachineError("cannot " + doing + ": " + std::generic_category().message(errno));
}

std::vector<char*> pointers_to(Texts& texts) {
    std::vector<char*> pointers;
    for (std::string& text : texts)
        pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// Each pair is one of our descriptors and the number that it gets. Returns 0, with errno set, on a failure.
pid_t spawn(Texts command, Texts environment, const std::vector<std::pair<int, int>>& descriptors) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const auto& [ours, theirs] : descriptors)
        posix_spawn_file_actions_adddup2(&actions, ours, theirs);
    // Nanscope ignores these two, and a child would inherit that.
    sigset_t usual;
    sigemptyset(&usual);
    sigaddset(&usual, SIGPIPE);
    sigaddset(&usual, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &usual);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, command.at(0).c_str(), &actions, &attributes, pointers_to(command).data(),
                                     pointers_to(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return failure == 0 ? child : 0;
}

Texts environment_with_layers(const std::string& socket, const std::string& cupy_folder) {
    const char* layers = std::getenv("OPENCL_LAYERS");
    // PyOpenCL would otherwise load its kernels from binaries on a second run, and their source would stay unknown.
    Texts all{"OPENCL_LAYERS=" + (layers && *layers ? layers + std::string(":") : "") + layer_path(),
              wire::socket_variable + ('=' + socket), "PYOPENCL_NO_CACHE=1"};
    // So would CuPy, from its usual cache.
    if (fs::exists(cuda_layer_path()))
        all.insert(all.end(), {"CUDA_INJECTION64_PATH=" + fs::absolute(cuda_layer_path()).string(),
                               "CUPY_CACHE_DIR=" + cupy_folder, "CUPY_CACHE_SAVE_CUDA_SOURCE=1"});
    const Texts own = all;
    for (const std::string& text : users_environment())
        if (std::ranges::none_of(
                own, [&](const std::string& mine) { return text.starts_with(mine.substr(0, mine.find('=') + 1)); }))
            all.emplace_back(text);
    return all;
}

} // namespace

std::string layer_path() {
    return companion_path("NANSCOPE_OPENCL_LAYER", "nanscope-opencl-layer.so");
}

std::string cuda_layer_path() {
    return companion_path("NANSCOPE_CUDA_LAYER", "nanscope-cuda-layer.so");
}

bool is_program(const std::string& word) {
    const auto can_run = [](const fs::path& path) {
        std::error_code ignored;
        return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
    };
    const char* folders = std::getenv("PATH");
    return word.find('/') != std::string::npos
               ? can_run(word)
               : std::ranges::any_of(split(folders ? folders : "", ":"),
                                     [&](std::string_view folder) { return can_run(fs::path(folder) / word); });
}

ProgramProcess::ProgramProcess(const Texts& command, bool collects_output) {
    if (!fs::exists(layer_path()))
        throw MachineError("attaching needs the library " + layer_path() + ", which is missing");
    try {
        listen();
        const int terminal = collects_output ? open_terminal() : -1;
        using Descriptors = std::vector<std::pair<int, int>>;
        child_ =
            spawn(command, environment_with_layers(folder_ + "/socket", cupy_folder()),
                  collects_output ? Descriptors{{terminal, STDOUT_FILENO}, {terminal, STDERR_FILENO}} : Descriptors());
        const std::string failure = std::generic_category().message(errno);
        if (collects_output)
            close(terminal);
        if (child_ == 0)
            throw InputError("cannot start this program: " + failure, {command[0]});
    } catch (const std::exception&) {
        clean_up();
        throw;
    }
}

ProgramProcess::~ProgramProcess() {
    clean_up();
}

void ProgramProcess::clean_up() {
    for (const int descriptor : {listener_, output_})
        if (descriptor >= 0)
            close(descriptor);
    if (relay_ != 0)
        waitpid(relay_, nullptr, WNOHANG);
    if (std::error_code ignored; !folder_.empty())
        fs::remove_all(folder_, ignored);
}

void ProgramProcess::listen() {
    // Not TMPDIR, as a socket's path may have only a hundred characters. Only the user can enter the new folder.
    std::string folder = "/tmp/nanscope-XXXXXX";
    require_call(mkdtemp(folder.data()) != nullptr, "make a folder in /tmp");
    folder_ = folder;
    sockaddr_un address{.sun_family = AF_UNIX};
    (folder_ + "/socket").copy(address.sun_path, sizeof address.sun_path - 1);
    listener_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require_call(bind(listener_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
                     ::listen(listener_, SOMAXCONN) == 0,
                 "open a socket for the program");
}

/// A program writes whole lines at once only to a terminal. `tee` copies from there, and not Nanscope itself, so that
/// the program can go on printing when Nanscope has gone.
int ProgramProcess::open_terminal() {
    output_ = memfd_create("a program's output", MFD_CLOEXEC);
    const int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    require_call(output_ >= 0 && master >= 0 && unlockpt(master) == 0, "open a terminal for the program");
    const int terminal = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    termios modes{};
    tcgetattr(terminal, &modes);
    cfmakeraw(&modes);
    tcsetattr(terminal, TCSANOW, &modes);
    // The end of a terminal reads as an error, which is no news.
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    relay_ = spawn({"tee", "-p", "/dev/fd/3"}, {}, {{master, STDIN_FILENO}, {nowhere, STDERR_FILENO}, {output_, 3}});
    close(nowhere);
    close(master);
    require_call(terminal >= 0 && relay_ != 0, "pass on the program's output");
    return terminal;
}

std::optional<Channel> ProgramProcess::accept(int milliseconds) const {
    pollfd wish{listener_, POLLIN, 0};
    const int descriptor = poll(&wish, 1, milliseconds) > 0 ? accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC) : -1;
    return descriptor >= 0 ? std::optional<Channel>(descriptor) : std::nullopt;
}

std::optional<int> ProgramProcess::exit_status() {
    if (int status = 0; !exit_status_ && waitpid(child_, &status, WNOHANG) == child_)
        exit_status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return exit_status_;
}

void ProgramProcess::end(const Channel* layer) {
    // A script is stopped first, so that it does not go on to its next command.
    ucred peer{};
    socklen_t size = sizeof peer;
    const bool has_peer =
        layer && getsockopt(layer->descriptor(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid > 0;
    if (!exit_status() && (!has_peer || peer.pid != child_))
        kill(child_, SIGTERM);
    // One that has been told to end needs a moment to flush its output.
    for (int wait = 0; wait < 30 && (!exit_status() || (layer && !layer->is_closed())); ++wait)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (has_peer && !layer->is_closed())
        kill(peer.pid, SIGKILL);
    if (!exit_status())
        kill(child_, SIGKILL);
    // A driver may keep a killed process for as long as its kernel runs, so the wait is limited.
    for (int wait = 0; wait < 100 && !exit_status(); ++wait)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

std::string ProgramProcess::take_output() {
    constexpr off_t most_bytes = 1 << 16;
    const std::lock_guard lock(output_mutex_);
    if (output_ < 0)
        return {};
    const off_t end = lseek(output_, 0, SEEK_END), from = std::max(output_taken_, end - most_bytes);
    std::string text(static_cast<std::size_t>(end - from), '\0');
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(0, pread(output_, text.data(), text.size(), from))));
    if (from > output_taken_)
        text.insert(0, "[…]\n");
    // What has been taken need not stay in memory.
    if (std::exchange(output_taken_, end) != end)
        fallocate(output_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, end);
    return text;
}

} // namespace nanscope
