if(TERRAIN_BUILD_IO)
  terrain_add_tests(heightmap_data SOURCES generator_test.cpp LIBRARIES terrain::io)
endif()
