# Arch Linux, for scripts/packages.

missing_of() {
    pacman --deptest "$@" || true
}

# The lists are not refreshed: on Arch that is safe only as part of upgrading the whole system, which is the user's to do.
install_packages() {
    as_root pacman --sync --needed --noconfirm "$@"
}

pocl=pocl
build=(gcc cmake ninja ccache pkgconf
       qt6-base qt6-svg qscintilla-qt6
       ttf-dejavu ffmpeg
       clang llvm
       opencl-headers opencl-clhpp ocl-icd clinfo
       libepoxy mesa glm
       spdlog fmt tomlplusplus cli11 nlohmann-json
       xxhash zlib libpng fast_float libelf
       libarchive pugixml lz4 nettle)
test=("$pocl" gtest rapidcheck xorg-server-xvfb xorg-xauth python-pyopencl)
lint=(clang git python)
checks=(clang compiler-rt)
deb=(dpkg file)

# Libraries that the system's own repositories lack, by a header of each.
build_by_hand=(qcustomplot.h Random123/philox.h edlib.h)
