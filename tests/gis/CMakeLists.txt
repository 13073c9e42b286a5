if(NOT TARGET terrain_io OR NOT TERRAIN_HAS_GDAL OR CMAKE_CROSSCOMPILING)
  return()
endif()
terrain_find(GDAL::GDAL GDAL)

# It links GDAL to make its files, and so is a host with a GDAL of its own.
terrain_add_tests(gis
  SOURCES formats_test.cpp host_test.cpp joining_test.cpp rasters.cpp units_test.cpp
  LIBRARIES terrain::terrain GDAL::GDAL)

find_package(Python3 3.9 COMPONENTS Interpreter)
if(TARGET terrain_tool AND Python3_FOUND AND UNIX)
  add_test(NAME tool_gis
    COMMAND Python3::Interpreter -B -m unittest discover -v -s ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(tool_gis PROPERTIES ENVIRONMENT
    "TERRAIN_TOOL=$<TARGET_FILE:terrain_tool>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;TERRAIN_SANITIZED=${TERRAIN_SANITIZED}")
endif()
