option(TERRAIN_BUILD_FUZZERS "Link the fuzz targets with libFuzzer, which takes Clang" OFF)
if(NOT TARGET terrain_tool)
  return()
endif()

# Without libFuzzer they are still compiled, so that they stay in step with the library.
foreach(name tables text_maps images containers)
  if(TERRAIN_BUILD_FUZZERS)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    terrain_compile_options(fuzz_${name})
    target_include_directories(fuzz_${name} PRIVATE ..)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
    terrain_test_options(fuzz_${name})
  endif()
  target_link_libraries(fuzz_${name}
    PRIVATE $<IF:$<STREQUAL:${name},tables>,terrain_tables,terrain::io>)
endforeach()

add_executable(fuzz_seeds seeds.cpp)
terrain_test_options(fuzz_seeds)
target_link_libraries(fuzz_seeds PRIVATE terrain_map_files)
