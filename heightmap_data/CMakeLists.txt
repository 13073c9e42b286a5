add_library(terrain_generator STATIC
  generator/erosion.cpp
  generator/fractal.cpp
  generator/island.cpp
)
terrain_compile_options(terrain_generator)
target_include_directories(terrain_generator PUBLIC . ${PROJECT_SOURCE_DIR}/terrain/include)

terrain_require(zlib)
add_executable(make_island generator/make_island.cpp)
terrain_compile_options(make_island)
target_link_libraries(make_island PRIVATE terrain_generator ZLIB::ZLIB)
