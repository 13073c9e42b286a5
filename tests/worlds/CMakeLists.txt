terrain_add_tests(worlds
  SOURCES brush_test.cpp changes_test.cpp difference_test.cpp edit_test.cpp streaming_test.cpp
  LIBRARIES terrain_test_support terrain::streaming)

if(NOT TARGET terrain_io)
  return()
endif()
terrain_require(xxhash)
target_sources(worlds_tests PRIVATE known_bounds_test.cpp mask_test.cpp terrain_file_test.cpp
  reopening_test.cpp version_2_test.cpp)
target_link_libraries(worlds_tests PRIVATE terrain::io xxhash::headers)

find_package(Python3 3.9 COMPONENTS Interpreter)
if(TARGET terrain_tool AND Python3_FOUND AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME tool_worlds
    COMMAND Python3::Interpreter -B -m unittest discover -v -s ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(tool_worlds PROPERTIES ENVIRONMENT
    "TERRAIN_TOOL=$<TARGET_FILE:terrain_tool>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
