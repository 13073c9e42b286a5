terrain_require(fast_float fmt highway cli11 json stb zlib)
find_package(Threads REQUIRED)

# Tables know nothing of the terrain, so that tests and the fuzzer can link them alone.
# They ask the core only which SIMD target to use.
add_library(terrain_tables STATIC
  table/column_label.cpp
  table/column_names.cpp
  table/coordinate_reading.cpp
  table/decimal_mark.cpp
  table/file_kind.cpp
  table/heading.cpp
  table/number_reading.cpp
  table/number_writing.cpp
  table/pipeline.cpp
  table/record.cpp
  table/row_parser.cpp
  table/row_writer.cpp
  table/table_reader.cpp
)
terrain_compile_options(terrain_tables)
target_include_directories(terrain_tables PUBLIC . ../include)
target_link_libraries(terrain_tables
  PUBLIC Threads::Threads
  PRIVATE terrain::core FastFloat::fast_float fmt::fmt-header-only hwy::hwy)

# GCC vectorises a choice between two values only if it may compute both, which changes no result.
# GCC 16 also takes a pointer inside fmt 12 for null, and warns.
set_source_files_properties(table/number_writing.cpp
  PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math;-Wno-array-bounds>")

add_executable(terrain_tool
  command_line.cpp
  commands/bake.cpp
  commands/cast.cpp
  commands/ground.cpp
  commands/info.cpp
  commands/mesh.cpp
  commands/profile.cpp
  commands/render.cpp
  commands/route.cpp
  commands/sample.cpp
  commands/sight.cpp
  commands/viewshed.cpp
  commands/walk.cpp
  main.cpp
  map.cpp
  map_edge.cpp
  miss_report.cpp
  option_values.cpp
  picture/canvas.cpp
  picture/legend.cpp
  picture/lighting.cpp
  picture/overlay.cpp
  picture/png_writer.cpp
  picture/reach_layer.cpp
  picture/shading.cpp
  picture/viewshed_layer.cpp
  points/feature_table.cpp
  points/given_point.cpp
  points/point_mapping.cpp
  points/point_system.cpp
  points/point_table.cpp
  profile/leg.cpp
  profile/profiler.cpp
  shared_options.cpp
  sight/mask_file.cpp
  sight/sight_options.cpp
  sight/viewshed_rows.cpp
  streamed_world.cpp
  system/file.cpp
  system/output.cpp
  system/progress_bar.cpp
  table_command.cpp
  waiting_blocks.cpp
  walking/character_options.cpp
  walking/ground_on_map.cpp
)
terrain_compile_options(terrain_tool)
set_target_properties(terrain_tool PROPERTIES OUTPUT_NAME terrain)
target_link_libraries(terrain_tool PRIVATE terrain::terrain terrain_tables
  CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json stb::headers ZLIB::ZLIB)
target_link_options(terrain_tool PRIVATE $<$<BOOL:${MINGW}>:-municode>)  # For wmain.

# CLI11 runs once, and optimising it in full would take much of the build. Less will not do: the
# linker gives this file's copies of std::string's functions to everyone, GDAL and PROJ included.
if(NOT MSVC AND NOT TERRAIN_SANITIZED)
  set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
