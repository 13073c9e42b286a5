cmake_minimum_required(VERSION 3.22)
project(terrain VERSION 0.1.0 DESCRIPTION "Exact, fast height queries on heightmaps" LANGUAGES CXX)

option(TERRAIN_BUILD_IO "Build terrain::io, the file readers and writers" ON)
option(TERRAIN_BUILD_TOOL "Build the command-line tool" ${PROJECT_IS_TOP_LEVEL})
option(TERRAIN_BUILD_BENCHMARKS "Build the benchmarks" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(cmake/compile_options.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(terrain)

if(PROJECT_IS_TOP_LEVEL AND (BUILD_TESTING OR TERRAIN_BUILD_BENCHMARKS))
  add_subdirectory(heightmap_data)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
