terrain_add_tests(surface
  SOURCES batch_test.cpp mesh_test.cpp resampling_test.cpp surface_test.cpp
  LIBRARIES terrain_test_support terrain_allocation_counter)
