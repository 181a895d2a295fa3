nanscope_layer(nanscope_core "base;system;scene;records" PUBLIC fmt::fmt glm::glm PRIVATE PkgConfig::xxhash ${EDLIB})
target_include_directories(nanscope_core SYSTEM PRIVATE "${RANDOM123_INCLUDE}")
set_source_files_properties(records/saved_run.cpp PROPERTIES COMPILE_DEFINITIONS NANSCOPE_VERSION="${PROJECT_VERSION}")
nanscope_embed(nanscope_core FROM "${PROJECT_SOURCE_DIR}" "kernels/*" "resources/*" FROM "${RANDOM123_INCLUDE}"
               Random123/philox.h Random123/array.h Random123/features/openclfeatures.h)

nanscope_layer(nanscope_formats formats PUBLIC nanscope_core PRIVATE ZLIB::ZLIB FastFloat::fast_float
               LibArchive::LibArchive pugixml::pugixml PkgConfig::lz4 PkgConfig::nettle)

nanscope_layer(nanscope_models models PUBLIC nanscope_formats)

nanscope_layer(nanscope_io io PUBLIC nanscope_models PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json
               PkgConfig::xxhash PNG::PNG)

nanscope_layer(nanscope_device device PUBLIC nanscope_core OpenCL::OpenCL PRIVATE spdlog::spdlog)
target_compile_definitions(nanscope_device PUBLIC CL_TARGET_OPENCL_VERSION=120)

nanscope_layer(nanscope_user "user/frontend;user/binding;user/runtime" PUBLIC nanscope_device nanscope_io
               PRIVATE nlohmann_json::nlohmann_json)
add_subdirectory(user/rewriter)

# The two layers below it are libraries of their own.
file(GLOB attach_sources CONFIGURE_DEPENDS attach/*.cpp attach/*.h attach/cuda/*.cpp attach/cuda/*.h)
add_library(nanscope_attach STATIC ${attach_sources})
target_link_libraries(nanscope_attach PUBLIC nanscope_user PRIVATE PkgConfig::libdw)
add_subdirectory(attach/layer)
add_subdirectory(attach/cuda_layer)

nanscope_layer(nanscope_engine engine PUBLIC nanscope_attach nanscope_models)

nanscope_layer(nanscope_replay replay PUBLIC nanscope_engine)

nanscope_layer(nanscope_diagnose diagnose PUBLIC nanscope_replay)
target_include_directories(nanscope_diagnose SYSTEM PRIVATE "${RANDOM123_INCLUDE}")

# The front door, for programs without Qt.
nanscope_layer(nanscope_api api PUBLIC nanscope_diagnose nanscope_io Threads::Threads PRIVATE spdlog::spdlog)
