# Without Google Test, because the full trial and the scenes use them too.
add_library(terrain_navigation_trial STATIC plain_dijkstra.cpp trial.cpp worlds.cpp)
terrain_test_options(terrain_navigation_trial)
target_link_libraries(terrain_navigation_trial PUBLIC terrain::navigation terrain_test_support)

terrain_add_tests(navigation
  SOURCES changes_test.cpp ground_test.cpp margins_test.cpp passes_test.cpp promise_test.cpp
    props_test.cpp routes_test.cpp
  LIBRARIES terrain_navigation_trial terrain_allocation_counter)

if(TARGET terrain::io)
  add_executable(walk_routes walk_routes.cpp)
  terrain_test_options(walk_routes)
  target_link_libraries(walk_routes PRIVATE terrain_navigation_trial terrain::io)
  if(NOT TERRAIN_SANITIZED)
    # Parts of the full trial with rare cases among props.
    add_test(NAME field_short_cut COMMAND walk_routes 100000 1 "village on 30 m cells" margins)
    add_test(NAME field_on_an_edge COMMAND walk_routes 100000 1 "village on 0.25 m cells" flows)
    add_test(NAME field_past_a_stop COMMAND walk_routes 100000 3 "village on 0.25 m cells" flows)
  endif()
endif()

# The trials are statistics over code that the other tests run too, and the sanitizers make them
# twenty times as slow.
if(TERRAIN_SANITIZED)
  set_tests_properties(navigation PROPERTIES ENVIRONMENT GTEST_FILTER=-NavigationPromise.*)
endif()
