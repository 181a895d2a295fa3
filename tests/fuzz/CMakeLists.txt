# Without Clang it is only compiled, so that it keeps up with the parsers.
if(NANSCOPE_FUZZ)
  add_executable(nanscope_fuzz fuzz.cpp)
  target_link_options(nanscope_fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(nanscope_fuzz OBJECT fuzz.cpp)
endif()
target_link_libraries(nanscope_fuzz PRIVATE nanscope_io nanscope_models PkgConfig::xxhash)
