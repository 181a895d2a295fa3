cmake_minimum_required(VERSION 3.25)
project(Nanscope VERSION 0.1.0 LANGUAGES C CXX)

option(NANSCOPE_TESTS "Build the tests" OFF)
option(NANSCOPE_FUZZ "Link the fuzzer, with Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and a CMake that looks for them preprocesses every file once more.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# The hot code runs on the device, so -O3 on the host buys only compile time.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
# Without contraction a scene's starting state has the same bits whatever the host's instruction set.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
# GCC 12 reports these two inside the standard library's own string and variant code.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
include_directories("${PROJECT_SOURCE_DIR}")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(glm REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(pugixml REQUIRED)
find_package(FastFloat REQUIRED)
find_package(OpenCL REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets OpenGL PrintSupport Svg)
find_package(QCustomPlot MODULE REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
find_library(QSCINTILLA qscintilla2_qt6 REQUIRED)
find_library(EDLIB edlib REQUIRED)
find_path(RANDOM123_INCLUDE Random123/philox.h REQUIRED)

include(cmake/EmbedFiles.cmake)

# One target per layer: every source file in and below its folders, which are parted by semicolons.
function(nanscope_layer target folders)
  set(sources "")
  foreach(folder IN LISTS folders)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
    list(APPEND sources ${found})
  endforeach()
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} ${ARGN})
endfunction()

add_subdirectory(sim)
add_subdirectory(render)
add_subdirectory(app)

include(cmake/Packaging.cmake)

# For scripts/peers.
find_library(OPENMM OpenMM)
find_path(OPENMM_INCLUDE openmm/Context.h)
if(OPENMM AND OPENMM_INCLUDE)
  add_executable(openmm_melt bench/openmm_melt.cpp)
  target_include_directories(openmm_melt SYSTEM PRIVATE ${OPENMM_INCLUDE})
  target_link_libraries(openmm_melt ${OPENMM})
  # Clang refuses its headers as C++20.
  set_target_properties(openmm_melt PROPERTIES CXX_STANDARD 17)
endif()

if(NANSCOPE_TESTS OR NANSCOPE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(NANSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
