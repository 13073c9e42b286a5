add_library(terrain_throng STATIC throng.cpp)
terrain_test_options(terrain_throng)
target_link_libraries(terrain_throng PUBLIC terrain_navigation_trial)

terrain_add_tests(crowds
  SOURCES contract_test.cpp crowd_test.cpp
  LIBRARIES terrain_throng terrain_allocation_counter)

if(TARGET terrain::io)
  target_compile_definitions(terrain_throng PUBLIC TERRAIN_CAN_LOAD)
  target_link_libraries(terrain_throng PRIVATE terrain::io)
  add_executable(cross_island cross_island.cpp)
  terrain_test_options(cross_island)
  target_link_libraries(cross_island PRIVATE terrain_throng)
endif()
