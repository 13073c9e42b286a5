if(NOT TARGET terrain_tool)
  return()
endif()

terrain_add_tests(cli
  SOURCES atomic_file_test.cpp mesh_writer_test.cpp table_test.cpp
  LIBRARIES terrain::core terrain::io terrain_tables terrain_test_support)

# The tool as a user meets it: through arguments, pipes, terminals and files.
find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME tool
    COMMAND Python3::Interpreter -B -m unittest discover -v -s ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(tool PROPERTIES ENVIRONMENT
    "TERRAIN_TOOL=$<TARGET_FILE:terrain_tool>;TERRAIN_HAS_GDAL=${TERRAIN_HAS_GDAL}")
endif()
