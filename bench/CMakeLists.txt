terrain_require(benchmark fmt zlib)

add_library(terrain_bench_harness OBJECT harness/heat.cpp harness/main.cpp harness/table.cpp)
terrain_compile_options(terrain_bench_harness)
target_include_directories(terrain_bench_harness PUBLIC .)
target_link_libraries(terrain_bench_harness
  PUBLIC terrain::core
  PRIVATE benchmark::benchmark fmt::fmt-header-only)

add_library(terrain_bench_work STATIC
  work/queries.cpp
  work/runners.cpp
  work/walkers.cpp
)
terrain_compile_options(terrain_bench_work)
target_include_directories(terrain_bench_work PUBLIC .)
target_link_libraries(terrain_bench_work PUBLIC terrain::core terrain_generator)

add_executable(terrain_survey
  survey/query_rows.cpp
  survey/character_rows.cpp
  survey/variants.cpp
)
terrain_compile_options(terrain_survey)
target_link_libraries(terrain_survey PRIVATE terrain_bench_harness terrain_bench_work terrain::terrain)

add_subdirectory(python)
add_subdirectory(readers)
if(TARGET terrain_c)
  add_subdirectory(c_interface)
  add_subdirectory(dotnet)
endif()

if(TERRAIN_PEERS_DIR)
  add_subdirectory(peers)
  add_executable(terrain_bench
    comparison/height_rows.cpp
    comparison/collision_rows.cpp
    comparison/character_rows.cpp
    comparison/crowd_rows.cpp
    comparison/arc_rows.cpp
    comparison/prop_rows.cpp
    comparison/build_rows.cpp
    comparison/navigation_rows.cpp
    comparison/world_rows.cpp
    comparison/scenes.cpp
  )
  terrain_compile_options(terrain_bench)
  target_link_libraries(terrain_bench PRIVATE terrain_bench_harness terrain_bench_peers
    terrain::io terrain::navigation ZLIB::ZLIB)
  if(TERRAIN_HAS_GDAL)
    terrain_find(GDAL::GDAL GDAL CONFIG)
    terrain_find(GDAL::GDAL GDAL 3.2)
    target_sources(terrain_bench PRIVATE comparison/viewshed_rows.cpp)
    target_link_libraries(terrain_bench PRIVATE terrain::visibility GDAL::GDAL)
  endif()
endif()

add_executable(tool_bench_inputs tool/make_inputs.cpp)
terrain_compile_options(tool_bench_inputs)
target_link_libraries(tool_bench_inputs PRIVATE terrain_generator)

add_executable(large_world_inputs tool/make_large_world.cpp)
terrain_compile_options(large_world_inputs)
target_link_libraries(large_world_inputs PRIVATE terrain_generator)
