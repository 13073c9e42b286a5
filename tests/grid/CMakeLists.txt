terrain_add_tests(grid
  SOURCES terrain_test.cpp
  LIBRARIES terrain_test_support)
