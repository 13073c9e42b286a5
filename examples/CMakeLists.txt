# Built with the tests, which keeps them in step with the library.
add_subdirectory(game_loop)
terrain_compile_options(game_loop)
add_test(NAME game_loop COMMAND game_loop ${PROJECT_SOURCE_DIR}/heightmap_data/island.png)
set_tests_properties(game_loop PROPERTIES
  PASS_REGULAR_EXPRESSION "10 s: .* bounced [1-9].* moves at 0\\.0"
  FAIL_REGULAR_EXPRESSION " [1-4] s: [^\n]* moves at 0\\.0")

if(TARGET terrain_c)
  add_subdirectory(c)
  if(NOT MSVC)
    target_compile_options(hike PRIVATE -Wall -Wextra -pedantic-errors)
  endif()
  # A sanitized library needs the sanitizers' C++ runtime in the program.
  if(TERRAIN_SANITIZED)
    set_target_properties(hike PROPERTIES LINKER_LANGUAGE CXX)
  endif()
endif()

add_executable(first_walk first_walk/first_walk.cpp)
terrain_compile_options(first_walk)
target_link_libraries(first_walk PRIVATE terrain::terrain)
add_test(NAME first_walk COMMAND first_walk ${PROJECT_SOURCE_DIR}/heightmap_data/island.png)
set_tests_properties(first_walk PROPERTIES PASS_REGULAR_EXPRESSION "landed.*10.00 s: grounded.*feet")

# Jolt comes with the benchmarks' peers.
if(TARGET Jolt::Jolt)
  add_executable(jolt_props jolt_props/jolt_props.cpp)
  terrain_compile_options(jolt_props)
  target_link_libraries(jolt_props PRIVATE terrain::core Jolt::Jolt)
  add_test(NAME jolt_props COMMAND jolt_props)
  set_tests_properties(jolt_props PROPERTIES
    PASS_REGULAR_EXPRESSION "grass.*bridge.*grass from x = 14.*crate.*grass from x = 2")

  add_executable(jolt_bodies jolt_bodies/jolt_bodies.cpp)
  terrain_compile_options(jolt_bodies)
  target_link_libraries(jolt_bodies PRIVATE terrain::jolt)
  add_test(NAME jolt_bodies COMMAND jolt_bodies)
  set_tests_properties(jolt_bodies PROPERTIES
    PASS_REGULAR_EXPRESSION
      "rests at 5.5, on ground at 5.0.*at 9.5, on ground at 9.0.*mud, which is material 1.*is at 5")
endif()

# The demo needs Emscripten, but all of its C++ except the bindings compiles anywhere.
add_library(demo_logic OBJECT demo/src/balls.cpp demo/src/crowd.cpp demo/src/map_import.cpp
  demo/src/shading.cpp demo/src/village.cpp demo/src/walker.cpp demo/src/world.cpp)
terrain_compile_options(demo_logic)
target_link_libraries(demo_logic PRIVATE terrain::terrain)
