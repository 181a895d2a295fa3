# Fedora, for scripts/packages.

missing_of() {
    for package in "$@"; do
        rpm --query --quiet --whatprovides "$package" || echo "$package"
    done
}

install_packages() {
    as_root dnf install -y "$@"
}

pocl=pocl
# ffmpeg is asked for by its path, so that RPM Fusion's serves as well as Fedora's own, with which it conflicts.
build=(gcc-c++ cmake ninja-build ccache pkgconf-pkg-config gawk
       qt6-qtbase-devel qt6-qtsvg-devel qcustomplot-qt6-devel qscintilla-qt6-devel
       dejavu-sans-fonts dejavu-sans-mono-fonts /usr/bin/ffmpeg
       clang-devel llvm-devel
       opencl-headers ocl-icd-devel clinfo
       libepoxy-devel mesa-libEGL mesa-dri-drivers glm-devel
       spdlog-devel fmt-devel tomlplusplus-devel cli11-devel json-devel
       Random123-devel xxhash-devel zlib-devel libpng-devel fast_float-devel elfutils-devel
       libarchive-devel pugixml-devel lz4-devel nettle-devel)
test=("$pocl" gtest-devel gmock-devel xorg-x11-server-Xvfb xorg-x11-xauth lammps python3-ase python3-gsd
      python3-pyopencl)
lint=(clang clang-tools-extra git python3)
checks=(clang compiler-rt)
deb=(dpkg-dev file)

# Libraries that the system's own repositories lack, by a header of each.
build_by_hand=(edlib.h)
test_by_hand=(rapidcheck.h)
