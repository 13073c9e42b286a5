# terrain_use_jolt(JOLT_TARGET) adds the target terrain::jolt. Jolt's options change its interface,
# so the shape is compiled in the host's own build, with the flags that this Jolt asks for.
function(terrain_use_jolt jolt)
  if(NOT TARGET ${jolt})
    message(FATAL_ERROR "terrain_use_jolt: there is no target ${jolt}. Add or find Jolt first.")
  endif()
  if(TARGET terrain::jolt)
    return()
  endif()
  set(sources collision.cpp riders.cpp shape.cpp triangles.cpp)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shape/)
  add_library(terrain_jolt STATIC ${sources})
  add_library(terrain::jolt ALIAS terrain_jolt)
  target_link_libraries(terrain_jolt PUBLIC terrain::jolt_ground ${jolt})
  set_target_properties(terrain_jolt PROPERTIES POSITION_INDEPENDENT_CODE ON)

  # Unless this option of Jolt's is on, its Shape has no type information for ours to refer to.
  if(NOT CPP_RTTI_ENABLED AND NOT MSVC)
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -fno-rtti)
  endif()
endfunction()
