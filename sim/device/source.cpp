#include "sim/device/source.h"

#include "sim/core/embedded.h"
#include "sim/core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <vector>

namespace nanscope {
namespace {

/// What follows `#name` on a line that holds this directive.
std::optional<std::string_view> directive(std::string_view line, std::string_view name) {
    line = trimmed(line);
    if (!line.starts_with('#') || !trimmed(line.substr(1)).starts_with(name))
        return std::nullopt;
    return trimmed(trimmed(line.substr(1)).substr(name.size()));
}

std::string line_marker(int line, const std::string& file) {
    std::string escaped;
    for (const char c : file)
        escaped += c == '"' || c == '\\' ? std::string{'\\', c} : std::string(1, c == '\n' ? '?' : c);
    return fmt::format("#line {} \"{}\"\n", line, escaped);
}

void paste(const SourceFile& file, const IncludeFinder& find, std::vector<std::string>& open_files, std::string& out) {
    open_files.push_back(file.name);
    out += line_marker(1, file.name);
    std::istringstream lines(file.text.starts_with("\xEF\xBB\xBF") ? file.text.substr(3) : file.text);
    bool once = false;
    bool has_pasted = false;
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        const std::vector<std::string_view> target = split(directive(line, "include").value_or(""), "\"<>");
        const std::optional<SourceFile> included =
            target.empty() ? std::nullopt : find(std::string(target[0]), file.name);
        if (included) {
            if (std::ranges::count(open_files, included->name) == 0)
                paste(*included, find, open_files, out);
            has_pasted = true;
        } else if (!once && directive(line, "pragma") == "once") {
            once = true;
            out += fmt::format("#ifndef NS_ONCE_{0}\n#define NS_ONCE_{0}\n", std::hash<std::string>()(file.name));
        } else {
            out += line + '\n';
            // A skipped branch may have hidden a #line along with the pasted text.
            if (!has_pasted || !(directive(line, "endif") || directive(line, "else") || directive(line, "elif")))
                continue;
        }
        out += line_marker(number + 1, file.name);
    }
    if (once)
        out += "#endif\n";
    open_files.pop_back();
}

} // namespace

std::string with_includes(const SourceFile& file, const IncludeFinder& find) {
    std::string out;
    std::vector<std::string> open_files;
    paste(file, find, open_files, out);
    return out;
}

std::string builtin_source(const std::string& name) {
    const IncludeFinder find = [](const std::string& wanted, const std::string&) -> std::optional<SourceFile> {
        const std::string path = "kernels/" + wanted;
        const std::optional<std::string_view> text = embedded_file(path);
        return text ? std::optional(SourceFile{path, std::string(*text)}) : std::nullopt;
    };
    return with_includes(find(name, "").value(), find);
}

} // namespace nanscope
