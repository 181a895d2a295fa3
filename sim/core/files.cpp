#include "sim/core/files.h"

#include "sim/core/text.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <sstream>
#include <utility>

namespace nanscope {

namespace fs = std::filesystem;

namespace {

std::string last_error() {
    return std::generic_category().message(errno);
}

} // namespace

std::ifstream open_input(const std::string& path, const Location& named_at) {
    std::error_code ignored;
    const bool folder = fs::is_directory(path, ignored);
    std::ifstream stream(path, std::ios::binary);
    if (stream && !folder)
        return stream;
    const std::string why = folder ? "it is a folder" : last_error();
    if (named_at.file.empty())
        throw InputError("cannot be read: " + why, {path});
    throw InputError(fmt::format("cannot read {}: {}", path, why), named_at);
}

std::string read_file(const std::string& path, const Location& named_at) {
    std::ostringstream bytes;
    bytes << open_input(path, named_at).rdbuf();
    return std::move(bytes).str();
}

std::string extension_of(const std::string& path) {
    return lower_case(fs::path(path).extension().string());
}

std::string path_from(const std::string& folder, const std::string& path) {
    return (fs::path(folder) / path).string();
}

OutputFile::OutputFile(std::string path, Mode mode) : path_(std::move(path)) {

    std::error_code ignored;
    const fs::file_status status = fs::status(path_, ignored);
    // A pipe or a device is written into, never replaced.
    if (mode == Mode::Replace && (!fs::exists(status) || fs::is_regular_file(status))) {
        target_ = fs::exists(status) ? fs::canonical(path_).string() : path_;
        // Not by process id, which repeats among the machines that share a folder.
        temporary_ = fmt::format("{}.{:08x}.part", target_, std::random_device()());
    }
    stream_ = std::fopen(working_path().c_str(), temporary_.empty() ? "wbe" : "wbxe");
    if (!stream_ && errno == ENOSPC)
        fail();
    if (!stream_)
        throw InputError("cannot be written: " + last_error(), {path_});
    if (!temporary_.empty() && fs::exists(status))
        fs::permissions(temporary_, status.permissions(), ignored);
}

OutputFile::~OutputFile() {
    if (stream_)
        std::fclose(stream_);
    if (!temporary_.empty())
        std::remove(temporary_.c_str());
}

void OutputFile::fail() const {
    throw MachineError(fmt::format("cannot write {}: {}", path_, last_error()));
}

void OutputFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size())
        fail();
}

void OutputFile::flush() {
    if (std::fflush(stream_) != 0)
        fail();
}

void OutputFile::commit() {
    flush();
    if (!temporary_.empty() && fsync(fileno(stream_)) != 0)
        fail();
    if (std::fclose(std::exchange(stream_, nullptr)) != 0)
        fail();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0)
        fail();
    temporary_.clear();
}

void write_file(const std::string& path, std::string_view bytes) {
    OutputFile file(path, OutputFile::Mode::Replace);
    file.write(bytes);
    file.commit();
}

} // namespace nanscope
