find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT UNIX OR CMAKE_CROSSCOMPILING OR NOT TARGET terrain_tool OR TERRAIN_SANITIZED)
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT manual_code.cpp
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/gather_code.py manual_code.cpp
  DEPENDS gather_code.py pages.py ${pages})
add_executable(manual_code ${CMAKE_CURRENT_BINARY_DIR}/manual_code.cpp)
terrain_compile_options(manual_code)
target_compile_options(manual_code PRIVATE -O0 -Wno-unused -Wno-unused-parameter)
target_link_libraries(manual_code PRIVATE terrain::terrain)

add_test(NAME manual
  COMMAND Python3::Interpreter -B -m unittest discover -v -s ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(manual PROPERTIES ENVIRONMENT
  "TERRAIN_TOOL=$<TARGET_FILE:terrain_tool>;MANUAL_CODE=$<TARGET_FILE:manual_code>")
