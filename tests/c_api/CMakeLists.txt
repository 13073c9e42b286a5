if(NOT TARGET terrain_c)
  return()
endif()

terrain_add_tests(c_api
  SOURCES arguments_test.cpp casts_test.cpp georeference_test.cpp navigation_test.cpp queries_test.cpp worlds_test.cpp
    crowd_test.cpp props_test.cpp sight_test.cpp
  LIBRARIES terrain::c terrain::terrain terrain_test_support)

set(island ${PROJECT_SOURCE_DIR}/heightmap_data/island.png)
add_test(NAME c_example COMMAND hike ${island})
set_tests_properties(c_example PROPERTIES PASS_REGULAR_EXPRESSION
  "1 of 3 trees missed.*at 215, 3[23][0-9] after 1 landing.*redraw 7 by [78] cells"
  FAIL_REGULAR_EXPRESSION Sanitizer)

if(TERRAIN_SANITIZED OR CMAKE_CROSSCOMPILING)
  return()
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_test(NAME c_exports COMMAND ${CMAKE_COMMAND}
    -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:terrain_c>
    -DHEADERS=${PROJECT_SOURCE_DIR}/terrain/include/terrain/c
    -P ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.cmake)
endif()
