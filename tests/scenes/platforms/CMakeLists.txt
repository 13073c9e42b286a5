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
if(NOT EMSCRIPTEN)
  set(TERRAIN_WARNINGS_AS_ERRORS ON CACHE BOOL "")
endif()
add_subdirectory(${root} terrain EXCLUDE_FROM_ALL)

include(scenes.cmake)
enable_testing()
foreach(host IN LISTS replay_hosts)
  add_test(NAME replay_${host} COMMAND replay_${host})
endforeach()
