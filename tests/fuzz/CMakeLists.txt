option(TERRAIN_BUILD_FUZZERS "Link the fuzz targets with libFuzzer, which takes Clang" OFF)
if(NOT TARGET terrain_tool)
  return()
endif()

# Without libFuzzer they are still compiled, so that they stay in step with the library.
foreach(name tables text_maps images containers baked_worlds changes)
  if(TERRAIN_BUILD_FUZZERS)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    terrain_compile_options(fuzz_${name})
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer-no-link)
    target_include_directories(fuzz_${name} PRIVATE ..)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
    terrain_test_options(fuzz_${name})
  endif()
  target_link_libraries(fuzz_${name}
    PRIVATE $<IF:$<STREQUAL:${name},tables>,terrain_tables,terrain::io>)
endforeach()

if(TERRAIN_BUILD_FUZZERS)
  # Only what parses input guides the fuzzers, so that the same build runs the tests at speed.
  target_compile_options(terrain_io PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(terrain_tables PRIVATE -fsanitize=fuzzer-no-link)
  file(GLOB edits ${PROJECT_SOURCE_DIR}/terrain/src/grid/edits/*.cpp)
  set_source_files_properties(${edits} TARGET_DIRECTORY terrain_core
    PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

  # Linked first, this stands in for GDAL, to which every input of no format of ours would go, and
  # which has fuzzers of its own.
  add_library(fuzz_without_gdal OBJECT ${PROJECT_SOURCE_DIR}/terrain/src/gis/without_gdal.cpp)
  target_include_directories(fuzz_without_gdal PRIVATE ${PROJECT_SOURCE_DIR}/terrain/src)
  target_link_libraries(fuzz_without_gdal PRIVATE terrain::io)
  foreach(name text_maps images containers baked_worlds)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_without_gdal)
  endforeach()
endif()
terrain_require(xxhash)
target_link_libraries(fuzz_baked_worlds PRIVATE xxhash::headers)

add_executable(fuzz_seeds seeds.cpp)
terrain_test_options(fuzz_seeds)
target_link_libraries(fuzz_seeds PRIVATE terrain_map_files terrain::core)
