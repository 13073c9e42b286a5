add_library(terrain_visibility STATIC findings.cpp sweep.cpp view.cpp viewshed.cpp)
add_library(terrain::visibility ALIAS terrain_visibility)
terrain_compile_options(terrain_visibility)
# When GCC 12 packs scalars into vectors, it fuses products although contraction is off.
target_compile_options(terrain_visibility PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
target_include_directories(terrain_visibility PRIVATE ..)
target_link_libraries(terrain_visibility PUBLIC terrain::core PRIVATE hwy::hwy)
