terrain_add_tests(props
  SOURCES ball_test.cpp casts_test.cpp prop_set_test.cpp walking_test.cpp water_test.cpp
  LIBRARIES terrain_character_scenarios terrain_allocation_counter)
