terrain_add_tests(visibility
  SOURCES arc_test.cpp scan_test.cpp sight_test.cpp viewshed_test.cpp
  LIBRARIES terrain::visibility terrain_test_support terrain_allocation_counter)
