#include "sim/base/bundle.h"

#include "sim/base/files.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>

namespace nanscope {

namespace {

Texts present_environment() {
    Texts all;
    for (char** entry = environ; *entry; ++entry)
        all.emplace_back(*entry);
    return all;
}

std::optional<Texts> environment_before_drivers;

/// OpenCL's loader reads the names of its drivers from a single folder, so both lists are copied into a new one.
class VendorFolder {
public:
    VendorFolder() {
        const char* temporary = std::getenv("TMPDIR");
        path = path_from(temporary && *temporary ? temporary : "/tmp", "nanscope-drivers-XXXXXX");
        if (!mkdtemp(path.data()))
            throw MachineError("cannot make the folder " + path + ", for the list of OpenCL drivers");
    }
    VendorFolder(const VendorFolder&) = delete;
    VendorFolder& operator=(const VendorFolder&) = delete;
    ~VendorFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::string path;
};

std::filesystem::path installed_folder() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
}

} // namespace

std::string bundled_loader() {
    std::error_code ignored;
    return std::filesystem::canonical(installed_folder() / "lib/libOpenCL.so.1", ignored);
}

void offer_bundled_driver() {
    environment_before_drivers = present_environment();
    std::error_code ignored;
    const std::filesystem::path pocl = installed_folder() / "libexec/nanscope/pocl";
    const std::filesystem::path library = std::filesystem::canonical(pocl / "driver.so", ignored);
    // Whoever sets this variable has chosen the drivers.
    if (library.empty() || std::getenv("OCL_ICD_VENDORS"))
        return;
    const char* given = std::getenv("OPENCL_VENDOR_PATH");
    std::map<std::string, std::string> drivers{{"nanscope-pocl.icd", library.string() + '\n'}};
    for (const auto& entry : std::filesystem::directory_iterator(given ? given : "/etc/OpenCL/vendors", ignored)) {
        if (entry.path().extension() != ".icd" || !entry.is_regular_file(ignored) ||
            access(entry.path().c_str(), R_OK) != 0)
            continue;
        if ((drivers[entry.path().filename()] = read_file(entry.path())).find("libpocl") != std::string::npos)
            return;
    }
    static const VendorFolder folder;
    for (const auto& [name, text] : drivers)
        std::ofstream(path_from(folder.path, name)) << text;
    setenv("OCL_ICD_VENDORS", folder.path.c_str(), 1);
    // PoCL has Clang link each kernel, and Clang looks here first for the linker, which the machine may lack.
    setenv("COMPILER_PATH", (pocl / "bin").c_str(), 1);
}

Texts users_environment() {
    return environment_before_drivers ? *environment_before_drivers : present_environment();
}

} // namespace nanscope
