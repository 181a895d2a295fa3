#pragma once

#include <string>

namespace nanscope::test {

/// A temporary folder, with a space in its name, that goes when this does.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::string path(const std::string& name) const { return folder_ + '/' + name; }
    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& content) const;
    std::string read(const std::string& name) const;

private:
    std::string folder_;
};

} // namespace nanscope::test
