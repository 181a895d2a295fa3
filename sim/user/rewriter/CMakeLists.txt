# A program of its own: Clang brings 180 MB of libraries, and OpenCL drivers load LLVMs that would clash with it.
find_path(CLANG15_INCLUDE clang/AST/AST.h PATHS /usr/lib/llvm-15/include NO_DEFAULT_PATH)
find_library(CLANG15_LIBRARY clang-cpp PATHS /usr/lib/llvm-15/lib NO_DEFAULT_PATH)
find_library(LLVM15_LIBRARY LLVM-15 PATHS /usr/lib/llvm-15/lib NO_DEFAULT_PATH)
file(GLOB clang_headers /usr/lib/llvm-15/lib/clang/*/include)
find_path(CLANG15_OPENCL_HEADERS opencl-c-base.h PATHS ${clang_headers} NO_DEFAULT_PATH)
if(NOT (CLANG15_INCLUDE AND CLANG15_LIBRARY AND LLVM15_LIBRARY AND CLANG15_OPENCL_HEADERS))
  message(WARNING "Clang 15 was not found, so users' kernels will run only with --unguarded")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(nanscope-rewriter ${sources})
target_include_directories(nanscope-rewriter SYSTEM PRIVATE "${CLANG15_INCLUDE}")
target_link_libraries(nanscope-rewriter PRIVATE "${CLANG15_LIBRARY}" "${LLVM15_LIBRARY}" fmt::fmt)
# Nearly all of its time is spent inside Clang.
target_compile_options(nanscope-rewriter PRIVATE -O0)
nanscope_embed(nanscope-rewriter FROM "${CLANG15_OPENCL_HEADERS}" opencl-c-base.h)
