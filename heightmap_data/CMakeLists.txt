add_library(terrain_generator STATIC
  generator/fractal.cpp
)
terrain_compile_options(terrain_generator)
target_include_directories(terrain_generator PUBLIC . ${PROJECT_SOURCE_DIR}/terrain/include)
