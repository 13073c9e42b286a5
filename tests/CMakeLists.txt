terrain_require(googletest)

# Test code is not what we time, so it is compiled for a short build.
function(terrain_test_options target)
  terrain_compile_options(${target})
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE TERRAIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()

# terrain_add_tests(AREA SOURCES file... [LIBRARIES target...]) builds bin/AREA_tests, which CTest
# runs as the test AREA.
function(terrain_add_tests area)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${area}_tests ${arg_SOURCES})
  terrain_test_options(${area}_tests)
  target_link_libraries(${area}_tests PRIVATE ${arg_LIBRARIES} terrain_generator GTest::gtest_main)
  add_test(NAME ${area} COMMAND ${area}_tests --gtest_brief=1)
endfunction()

# One directory for each area of the source tree.
file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
