#pragma once

#include "sim/core/errors.h"

#include <cstdio>
#include <fstream>
#include <string>
#include <string_view>

namespace nanscope {

/// Opens a user's file, or throws an InputError at `named_at` that says why it cannot be read.
std::ifstream open_input(const std::string& path, const Location& named_at = {});
std::string read_file(const std::string& path, const Location& named_at = {});

/// The extension with its dot, in lower case.
std::string extension_of(const std::string& path);

/// A path that a scene gives, as seen from the working folder.
std::string path_from(const std::string& folder, const std::string& path);

/// A file being written. Every failure throws and names the file.
class OutputFile {
public:
    enum class Mode {
        Replace, ///< the path keeps its old content until commit()
        Stream,  ///< others can follow the file as it grows
    };

    OutputFile(std::string path, Mode mode);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void flush();
    void commit();
    /// Where the bytes go until then, for another program to write them.
    const std::string& working_path() const { return temporary_.empty() ? path_ : temporary_; }

private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::string target_;
    std::string temporary_;
    std::FILE* stream_ = nullptr;
};

/// Replaces the file whole or not at all.
void write_file(const std::string& path, std::string_view bytes);

} // namespace nanscope
