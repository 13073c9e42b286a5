if(TARGET terrain_bench_peers AND TARGET terrain::io)
  terrain_add_tests(peers SOURCES agreement_test.cpp LIBRARIES terrain_bench_peers terrain::io)
  # The peers bring a zlib of their own. Either copy will do, but CMake would warn of the choice.
  set_target_properties(peers_tests PROPERTIES SKIP_BUILD_RPATH ON)
  target_link_options(peers_tests PRIVATE LINKER:-rpath,${TERRAIN_PEERS_DIR}/lib)
endif()

if(TARGET terrain_bench_peers)
  add_executable(compare_characters compare_characters.cpp)
  terrain_test_options(compare_characters)
  target_link_libraries(compare_characters PRIVATE terrain_bench_peers terrain_character_scenarios)
endif()
