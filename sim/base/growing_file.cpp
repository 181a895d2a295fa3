#include "sim/base/growing_file.h"

#include "sim/base/lock_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

namespace nanscope {

namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

InputError taken_by_another_run(const std::string& path) {
    return InputError("another run is writing this file; wait for it to end, or choose another name", {path});
}

std::uint64_t size_on_disk(int descriptor) {
    struct stat status {};
    return fstat(descriptor, &status) == 0 ? static_cast<std::uint64_t>(status.st_size) : 0;
}

} // namespace

GrowingFile::GrowingFile(std::string path, OutputFile::Mode mode) : path_(std::move(path)) {
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::status(path_, ignored);
    const bool is_new = !std::filesystem::exists(status);
    is_regular_ = is_new || std::filesystem::is_regular_file(status);
    if (mode == OutputFile::Mode::Replace && is_regular_)
        replacement_.emplace(path_, mode);
    // A pipe that we also held open for reading would never tell us that its reader has gone.
    descriptor_ = open((replacement_ ? replacement_->working_path() : path_).c_str(),
                       (is_regular_ ? O_RDWR | O_CREAT : O_WRONLY) | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno == ENOSPC)
        fail();
    if (descriptor_ < 0)
        throw InputError("cannot be written: " + std::generic_category().message(errno), {path_});
    if (!can_be_marked())
        return;
    lock();
    length_ = length_on_disk_ = size_on_disk(descriptor_);
    is_new_and_unused_ = is_new;
}

/// flock comes first, as the kernel drops it with the process: a killed job can be submitted again at once.
void GrowingFile::lock() {
    lacks_flock_ = flock(descriptor_, LOCK_EX | LOCK_NB) != 0;
    try {
        if (lacks_flock_ && errno == EWOULDBLOCK)
            throw taken_by_another_run(path_);
        if (lacks_flock_)
            lock_file_ = LockFile::take(path_);
    } catch (...) {
        close(descriptor_);
        throw;
    }
}

GrowingFile::~GrowingFile() {
    if (std::error_code ignored; is_new_and_unused_)
        std::filesystem::remove(std::filesystem::canonical(path_, ignored), ignored);
    if (descriptor_ >= 0)
        close(descriptor_);
}

void GrowingFile::fail() const {
    throw MachineError(fmt::format("cannot write {}: {}", path_, std::generic_category().message(errno)));
}

std::string GrowingFile::read(std::uint64_t offset, std::uint64_t count) const {
    std::string bytes(count, '\0');
    for (std::size_t done = 0; done < count;) {
        const ssize_t got = pread(descriptor_, &bytes[done], count - done, static_cast<off_t>(offset + done));
        if (got <= 0)
            throw MachineError(
                fmt::format("cannot read back {}: {}", path_,
                            got == 0 ? "it has become shorter" : std::generic_category().message(errno)));
        done += static_cast<std::size_t>(got);
    }
    return bytes;
}

std::uint64_t GrowingFile::checksum(std::uint64_t from, std::uint64_t to) const {
    std::uint64_t hash = 0;
    for (; from < to; from += mebibyte) {
        const std::string piece = read(from, std::min(mebibyte, to - from));
        hash = XXH64(piece.data(), piece.size(), hash);
    }
    return hash;
}

bool GrowingFile::holds(const FileMark& mark) const {
    return can_be_marked() && length_ >= mark.length && checksum(mark.checked_from, mark.checked_to) == mark.checksum;
}

void GrowingFile::go_back_to(const FileMark& mark) {
    is_new_and_unused_ = false;
    if (length_ != mark.length && ftruncate(descriptor_, static_cast<off_t>(mark.length)) != 0)
        fail();
    length_ = length_on_disk_ = mark.length;
    checked_from_ = mark.checked_from;
    checked_to_ = mark.checked_to;
    for (const auto& [offset, bytes] : mark.unwritten)
        overwrite(offset, bytes);
    if (has_failed())
        throw MachineError(failure_);
}

void GrowingFile::write_at(std::uint64_t offset, std::string_view bytes) {
    // A lock file can lapse under a run that was suspended for long.
    if (lacks_flock_ && size_on_disk(descriptor_) != length_on_disk_)
        throw MachineError(fmt::format("cannot write {}: another program is writing it too", path_));
    const bool streams = !is_regular_ && offset == length_on_disk_;
    while (!bytes.empty()) {
        const ssize_t count = streams ? write(descriptor_, bytes.data(), bytes.size())
                                      : pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0) {
            // Half a row must not stay, as its last number would pass for a whole one.
            const int cause = errno;
            if (!is_regular_ || ftruncate(descriptor_, static_cast<off_t>(length_on_disk_)) == 0)
                errno = cause;
            fail();
        }
        bytes.remove_prefix(static_cast<std::size_t>(count));
        offset += static_cast<std::uint64_t>(count);
    }
    length_on_disk_ = std::max(length_on_disk_, offset);
}

void GrowingFile::append(std::string_view bytes) {
    overwrite(length_, bytes);
}

void GrowingFile::overwrite(std::uint64_t offset, std::string_view bytes) {
    length_ = std::max<std::uint64_t>(length_, offset + bytes.size());
    try {
        if (!has_failed())
            return write_at(offset, bytes);
    } catch (const MachineError& error) {
        if (!can_be_marked())
            throw;
        failure_ = error.what();
    }
    unwritten_.push_back({offset, std::string(bytes)});
}

void GrowingFile::end_record(std::uint64_t fixed_from) {
    end_record(fixed_from, length_);
}

void GrowingFile::end_record(std::uint64_t fixed_from, std::uint64_t fixed_to) {
    if (has_failed())
        throw MachineError(failure_);
    checked_from_ = fixed_from;
    checked_to_ = fixed_to;
}

void GrowingFile::end_record() {
    end_record(length_ - std::min(length_, mebibyte));
}

FileMark GrowingFile::mark() const {
    return {.name = std::filesystem::path(path_).filename(),
            .length = length_on_disk_,
            .checked_from = checked_from_,
            .checked_to = checked_to_,
            .checksum = checksum(checked_from_, checked_to_),
            .unwritten = unwritten_};
}

void GrowingFile::sync() {
    if (can_be_marked() && fsync(descriptor_) != 0)
        fail();
}

void GrowingFile::commit() {
    if (has_failed())
        throw MachineError(failure_);
    sync();
    if (close(std::exchange(descriptor_, -1)) != 0)
        fail();
    if (replacement_)
        replacement_->commit();
}

void refuse_if_growing(const std::string& path) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
        return;
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    const int error = flock(descriptor, LOCK_SH | LOCK_NB) == 0 ? 0 : errno;
    close(descriptor);
    if (error == EWOULDBLOCK)
        throw taken_by_another_run(path);
    if (error != 0)
        LockFile::refuse_if_held(path);
}

} // namespace nanscope
