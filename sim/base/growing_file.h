#pragma once

#include "sim/base/file_mark.h"
#include "sim/base/files.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

class LockFile;

/// A file that is written record by record, where a record is a frame or a batch of rows. It is locked against other
/// runs, and can be taken back to a mark. A pipe or a device is only ever appended to.
class GrowingFile {
public:
    /// Opens and locks the file, or throws an InputError if another run is writing it. Its content stays as it is until
    /// go_back_to(), so that a run can get hold of all its files before it changes any.
    GrowingFile(std::string path, OutputFile::Mode mode);
    GrowingFile(const GrowingFile&) = delete;
    GrowingFile& operator=(const GrowingFile&) = delete;
    ~GrowingFile();

    const std::string& path() const { return path_; }
    std::uint64_t length() const { return length_; }
    /// False for a pipe or a device, and for a file that only takes its path at commit().
    bool can_be_marked() const { return is_regular_ && !replacement_; }
    /// Neither kind of lock could be had, so a second writer is noticed only once it has written.
    bool lacks_lock() const { return lacks_flock_ && !lock_file_; }
    bool has_failed() const { return !failure_.empty(); }

    /// Whether the mark was taken of this file.
    bool holds(const FileMark& mark) const;
    /// Makes the file what it was at the mark. An empty mark empties it.
    void go_back_to(const FileMark& mark);

    /// Once a write has failed, the rest of the record is kept in memory for the mark, and end_record() throws.
    void append(std::string_view bytes);
    void overwrite(std::uint64_t offset, std::string_view bytes);
    /// The bytes from `fixed_from` to the end will never be overwritten. A mark knows the file by them.
    void end_record(std::uint64_t fixed_from);
    /// The same for a file whose last bytes, from `fixed_to` on, the next record overwrites.
    void end_record(std::uint64_t fixed_from, std::uint64_t fixed_to);
    /// The same for a file that is only appended to.
    void end_record();
    /// Throws unless all of them are there.
    std::string read(std::uint64_t offset, std::uint64_t count) const;

    /// Take it between records. It lacks the step and the layout, which the caller knows.
    FileMark mark() const;
    /// Returns once all that is written is on the disk.
    void sync();
    void commit();

private:
    void lock();
    void write_at(std::uint64_t offset, std::string_view bytes);
    std::uint64_t checksum(std::uint64_t from, std::uint64_t to) const;
    [[noreturn]] void fail() const;

    std::string path_;
    std::optional<OutputFile> replacement_;
    int descriptor_ = -1;
    bool is_regular_ = false;
    bool lacks_flock_ = false;
    std::unique_ptr<LockFile> lock_file_;
    bool is_new_and_unused_ = false;
    std::uint64_t length_ = 0; ///< with what is unwritten
    std::uint64_t length_on_disk_ = 0;
    std::uint64_t checked_from_ = 0, checked_to_ = 0;
    std::string failure_;
    std::vector<FileMark::Write> unwritten_;
};

/// Throws an InputError if a run has this file open as a GrowingFile.
void refuse_if_growing(const std::string& path);

} // namespace nanscope
