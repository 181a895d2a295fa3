# Compiles files into TARGET, where embedded_file() finds them by their path below the folder given after FROM.
function(nanscope_embed target)
  set(entries "")
  set(paths "")
  set(arguments ${ARGN})
  while(arguments)
    list(POP_FRONT arguments argument)
    if(argument STREQUAL "FROM")
      list(POP_FRONT arguments base)
      continue()
    endif()
    set(names "${argument}")
    if(argument MATCHES "[*]")
      file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${base}" "${base}/${argument}")
    endif()
    foreach(name IN LISTS names)
      list(APPEND entries "${name}=${base}/${name}")
      list(APPEND paths "${base}/${name}")
    endforeach()
  endwhile()
  list(JOIN entries "|" entries)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFILES=${entries}" -P "${script}"
    DEPENDS "${script}" ${paths}
    COMMENT "Embedding kernels, shaders and scenes"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
    set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
