terrain_require(googletest)

# Test code is not what we time, so it is compiled for a short build.
function(terrain_test_options target)
  terrain_compile_options(${target})
  if(TERRAIN_SANITIZED)
    target_compile_options(${target} PRIVATE -O0 -fno-sanitize=undefined,float-cast-overflow)
  elseif(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE TERRAIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()

# An empty test program, whose precompiled header all the others share.
if(TERRAIN_PRECOMPILE_HEADERS)
  file(CONFIGURE OUTPUT no_tests.cpp CONTENT "")
  add_executable(terrain_test_headers ${CMAKE_CURRENT_BINARY_DIR}/no_tests.cpp)
  terrain_test_options(terrain_test_headers)
  terrain_require(eigen)
  target_link_libraries(terrain_test_headers PRIVATE Eigen3::Eigen GTest::gtest_main)
endif()

# terrain_add_tests(AREA SOURCES file... [LIBRARIES target...]) builds bin/AREA_tests, which CTest
# runs as the test AREA.
function(terrain_add_tests area)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${area}_tests ${arg_SOURCES})
  terrain_test_options(${area}_tests)
  target_link_libraries(${area}_tests PRIVATE ${arg_LIBRARIES} terrain_generator GTest::gtest_main)
  if(TERRAIN_PRECOMPILE_HEADERS)
    target_link_libraries(${area}_tests PRIVATE Eigen3::Eigen)
    target_precompile_headers(${area}_tests REUSE_FROM terrain_test_headers)
  endif()
  add_test(NAME ${area} COMMAND ${area}_tests --gtest_brief=1)
endfunction()

# One directory for each area of the source tree.
file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
