if(TARGET terrain_bench_peers AND TARGET terrain::io)
  terrain_add_tests(peers SOURCES agreement_test.cpp LIBRARIES terrain_bench_peers terrain::io)
endif()
