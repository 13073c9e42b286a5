# Eigen and the standard library are most of what a small file costs to compile.
function(terrain_precompile target)
  if(NOT TARGET ${target})
    return()
  endif()
  target_precompile_headers(${target} PRIVATE ${ARGN}
    <algorithm> <cmath> <filesystem> <functional> <ranges> <span> <string> <variant> <vector>)

  # A precompiled header is good for one set of options only.
  get_target_property(directory ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
    get_source_file_property(options ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(options)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target}
        PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

terrain_precompile(terrain_core <Eigen/Core>)
terrain_precompile(terrain_io)
terrain_precompile(terrain_navigation <Eigen/Core>)
terrain_precompile(terrain_c <Eigen/Core>)
terrain_precompile(terrain_tables)
terrain_precompile(terrain_tool <Eigen/Core>)
terrain_precompile(terrain_test_headers <Eigen/Core> <gtest/gtest.h>)
