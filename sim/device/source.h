#pragma once

#include <functional>
#include <optional>
#include <string>

namespace nanscope {

struct SourceFile {
    std::string name;
    std::string text;
};

/// Finds the file that `#include "wanted"` means within the file `includer`.
using IncludeFinder = std::function<std::optional<SourceFile>(const std::string& wanted, const std::string& includer)>;

/// The text with its includes pasted in, and #line directives that keep every line's place.
/// Drivers are handed no include paths: some mishandle spaces in them, and their caches overlook edits to headers.
std::string with_includes(const SourceFile& file, const IncludeFinder& find);

/// A file of kernels/, with its includes.
std::string builtin_source(const std::string& name);

} // namespace nanscope
