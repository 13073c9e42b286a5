# The half of the Jolt shape that knows nothing of Jolt. use_jolt.cmake builds the other half.
add_library(terrain_jolt_ground STATIC ground/box_sweep.cpp ground/ground_part.cpp)
add_library(terrain::jolt_ground ALIAS terrain_jolt_ground)
terrain_compile_options(terrain_jolt_ground)
# As in the core, GCC would pack scalars into vectors at a loss.
target_compile_options(terrain_jolt_ground PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
target_include_directories(terrain_jolt_ground
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ../src)
target_link_libraries(terrain_jolt_ground PUBLIC terrain::core PRIVATE hwy::hwy)

include(use_jolt.cmake)
