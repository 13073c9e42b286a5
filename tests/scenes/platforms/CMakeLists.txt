# A project that builds the core and the scenes alone, with whatever compiler and flags
# scripts/check-determinism gives it.
cmake_minimum_required(VERSION 3.22)
project(terrain_platforms LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
set(TERRAIN_BUILD_IO OFF CACHE BOOL "")
set(TERRAIN_PRECOMPILE_HEADERS ON CACHE BOOL "")

if(CMAKE_CROSSCOMPILING)
  include(${root}/cmake/borrowed_headers.cmake)
endif()
if(EMSCRIPTEN)
  include(${root}/cmake/emscripten.cmake)
endif()
# Debian's compilers are fixed, but Emscripten's Clang is new and keeps gaining warnings.
string(COMPARE NOTEQUAL "${CMAKE_SYSTEM_NAME}" Emscripten TERRAIN_WARNINGS_AS_ERRORS)
add_subdirectory(${root} terrain EXCLUDE_FROM_ALL)

file(GLOB scenes CONFIGURE_DEPENDS ../*.cpp)
list(FILTER scenes EXCLUDE REGEX "/replay_scenes.cpp$")
add_library(scenes STATIC ${scenes}
  ${root}/heightmap_data/generator/fractal.cpp
  ${root}/tests/navigation/worlds.cpp
  ${root}/tests/support/probes.cpp
  ${root}/tests/support/prop_oracle.cpp
  ${root}/tests/support/simd_targets.cpp
  ${root}/tests/support/test_map.cpp
  ${root}/tests/support/village.cpp)
terrain_compile_options(scenes)
terrain_precompile(scenes <Eigen/Core>)
target_compile_options(scenes PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(scenes PUBLIC ${root}/tests ${root}/heightmap_data)
target_link_libraries(scenes PUBLIC terrain::core terrain::navigation terrain::visibility)

add_library(terrain_replay OBJECT ../replay_scenes.cpp)
target_link_libraries(terrain_replay PUBLIC scenes)
include(hosts.cmake)
