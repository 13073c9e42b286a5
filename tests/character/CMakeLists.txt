# Without Google Test, because bench/ plays the scenarios too.
add_library(terrain_character_scenarios STATIC course.cpp scenarios.cpp soak.cpp soak_rules.cpp
  soak_water.cpp)
terrain_test_options(terrain_character_scenarios)
target_link_libraries(terrain_character_scenarios PUBLIC terrain_test_support)

terrain_add_tests(character
  SOURCES contact_plane_test.cpp momentum_test.cpp movement_test.cpp posing_test.cpp world_test.cpp
  LIBRARIES terrain_character_scenarios terrain_allocation_counter)

if(TARGET terrain::io)
  target_sources(character_tests PRIVATE steadiness_test.cpp)
  target_link_libraries(character_tests PRIVATE terrain::io)

  add_executable(soak_characters soak_characters.cpp)
  terrain_test_options(soak_characters)
  target_link_libraries(soak_characters PRIVATE terrain_character_scenarios terrain::io)
endif()
