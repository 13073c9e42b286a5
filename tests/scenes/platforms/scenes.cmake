# Builds the golden scenes and their hosts in any project that has the library's targets.
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../..)

file(GLOB scenes CONFIGURE_DEPENDS ${root}/tests/scenes/*.cpp)
list(FILTER scenes EXCLUDE REGEX "/replay_scenes.cpp$")
add_library(scenes STATIC ${scenes}
  ${root}/tests/support/probes.cpp
  ${root}/tests/support/prop_oracle.cpp
  ${root}/tests/support/simd_targets.cpp
  ${root}/tests/support/test_map.cpp
  ${root}/tests/support/village.cpp)
terrain_compile_options(scenes)
terrain_precompile(scenes <Eigen/Core>)
target_compile_options(scenes PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)
target_include_directories(scenes PUBLIC ${root}/tests ${root}/heightmap_data)
target_link_libraries(scenes PUBLIC terrain::core terrain::navigation terrain::visibility)

add_library(terrain_replay OBJECT ${root}/tests/scenes/replay_scenes.cpp)
target_link_libraries(terrain_replay PUBLIC scenes)
include(${CMAKE_CURRENT_LIST_DIR}/hosts.cmake)
