# The demo, as a static site in `site/` of the build directory. scripts/demo builds and serves it.
cmake_minimum_required(VERSION 3.22)
project(terrain_demo LANGUAGES CXX)

if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "The demo is built with Emscripten: run scripts/demo")
endif()
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

include(${root}/cmake/emscripten.cmake)
include(${root}/cmake/borrowed_headers.cmake)
add_library(ZLIB::ZLIB INTERFACE IMPORTED GLOBAL)
target_include_directories(ZLIB::ZLIB INTERFACE ${PROJECT_SOURCE_DIR}/zlib)

set(TERRAIN_PRECOMPILE_HEADERS ON CACHE BOOL "")
set(TERRAIN_WITH_GDAL OFF CACHE BOOL "")
set(TERRAIN_WITH_TIFF OFF CACHE BOOL "")
set(TERRAIN_WITH_OPENEXR OFF CACHE BOOL "")
set(TERRAIN_WITH_ZSTD OFF CACHE BOOL "")
add_subdirectory(${root} terrain EXCLUDE_FROM_ALL)

set(site ${PROJECT_BINARY_DIR}/site)
add_executable(demo src/balls.cpp src/bindings.cpp src/crowd.cpp src/map_import.cpp src/shading.cpp
  src/village.cpp src/walker.cpp src/world.cpp)
terrain_compile_options(demo)
set_target_properties(demo PROPERTIES OUTPUT_NAME terrain RUNTIME_OUTPUT_DIRECTORY ${site})
target_link_libraries(demo PRIVATE terrain::core terrain::io terrain::navigation terrain::visibility
  embind)
target_link_options(demo PRIVATE -sEXPORT_ES6 -sENVIRONMENT=web)

file(GLOB pages CONFIGURE_DEPENDS web/*)
file(MAKE_DIRECTORY ${site})
foreach(file IN LISTS pages ITEMS ${root}/heightmap_data/island.png ${PROJECT_SOURCE_DIR}/node_modules/three)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${site}/${name} SYMBOLIC)
endforeach()
