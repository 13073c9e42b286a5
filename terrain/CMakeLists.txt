find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy 1.0 REQUIRED)

add_library(terrain_core STATIC
  src/grid/status.cpp
)
add_library(terrain::core ALIAS terrain_core)
terrain_compile_options(terrain_core)
target_include_directories(terrain_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src)
target_link_libraries(terrain_core PUBLIC Eigen3::Eigen PRIVATE hwy::hwy)
