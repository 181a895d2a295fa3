# Debian 12 and 13, and Ubuntu from 24.04 on, for scripts/packages.

update_lists() {
    [[ -n ${lists_are_fresh:-} ]] || as_root apt-get update -qq >&2
    lists_are_fresh=yes
}

# One name on each line. A package also answers to the names that it provides, as where two have been merged.
installed_names() {
    dpkg-query --show --showformat='${db:Status-Status} ${Package},${Provides}\n' |
        sed -n 's/^installed //p' | sed 's/ *([^)]*)//g; s/, */\n/g'
}

missing_of() {
    printf '%s\n' "$@" | grep -vxFf <(installed_names) || true
}

install_packages() {
    update_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# The helper needs Clang 15 or later. One whose headers are installed will do. Otherwise it is the system's default, except
# on Debian 12, where that is 14.
clang=$(installed_names | sed -n 's/^libclang-\([0-9]*\)-dev$/\1/p' | sort -n | tail -n 1)
if ((${clang:-0} < 15)) && [[ " $* " == *" build "* ]]; then
    update_lists
    clang=$(apt-cache depends libclang-dev | sed -n 's/.* libclang-\([0-9]*\)-dev$/\1/p' | head -n 1)
    ((${clang:-0} >= 15)) || clang=15
fi

pocl=pocl-opencl-icd
build=(g++ cmake ninja-build ccache pkgconf
       qt6-base-dev libqt6opengl6-dev qt6-qpa-plugins qt6-svg-dev libqcustomplot-dev libqscintilla2-qt6-dev
       fonts-dejavu-core ffmpeg
       "clang-$clang" "libclang-$clang-dev" "libclang-cpp$clang-dev" "libclang-common-$clang-dev" "llvm-$clang-dev"
       opencl-clhpp-headers ocl-icd-opencl-dev clinfo
       libepoxy-dev libegl1 libegl-mesa0 libgl1-mesa-dri libglm-dev
       libspdlog-dev libfmt-dev libtomlplusplus-dev libcli11-dev nlohmann-json3-dev
       librandom123-dev libxxhash-dev libedlib-dev zlib1g-dev libpng-dev libfast-float-dev libdw-dev
       libarchive-dev libpugixml-dev liblz4-dev nettle-dev)
test=("$pocl" libgtest-dev libgmock-dev librapidcheck-dev xvfb xauth lammps openmpi-bin python3-ase python3-gsd
      python3-pyopencl libopenmm-dev)
lint=(clang-format clang-tidy git python3-venv)
checks=(clang libclang-rt-dev oclgrind)
deb=(dpkg-dev file)
bundle=("$pocl" binutils dpkg-dev patchelf libxext6 libxcb-dri3-0 libxcb-present0 libdrm2 libgl1)
