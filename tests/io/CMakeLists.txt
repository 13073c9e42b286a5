if(NOT TARGET terrain::io)
  return()
endif()
terrain_require(stb zlib)

add_library(terrain_map_files STATIC library_files.cpp map_files.cpp)
terrain_test_options(terrain_map_files)
target_link_libraries(terrain_map_files PRIVATE stb::headers ZLIB::ZLIB)
if(TERRAIN_WITH_TIFF)
  terrain_require(tiff)
  target_compile_definitions(terrain_map_files PUBLIC TERRAIN_WITH_TIFF)
  target_link_libraries(terrain_map_files PRIVATE TIFF::TIFF)
endif()
if(TERRAIN_WITH_OPENEXR)
  terrain_require(openexr)
  target_compile_definitions(terrain_map_files PUBLIC TERRAIN_WITH_OPENEXR)
  target_link_libraries(terrain_map_files PRIVATE OpenEXR::OpenEXR)
endif()

terrain_add_tests(readers
  SOURCES corpus_test.cpp damage_test.cpp elevation_models_test.cpp images_test.cpp presets_test.cpp
  LIBRARIES terrain::io terrain_map_files)
target_compile_definitions(readers_tests PRIVATE $<$<BOOL:${TERRAIN_SANITIZED}>:TERRAIN_SANITIZED>)
target_compile_definitions(readers_tests PRIVATE $<$<BOOL:${TERRAIN_HAS_GDAL}>:TERRAIN_WITH_GDAL>)
