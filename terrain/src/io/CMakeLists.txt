option(TERRAIN_WITH_TIFF "Decode TIFF through libtiff, which is faster than GDAL and needs less" ON)
option(TERRAIN_WITH_OPENEXR "Read OpenEXR" ON)
option(TERRAIN_WITH_ZSTD "Read and write compressed .terrain files" ON)

terrain_require(stb zlib fast_float fmt xxhash)

add_library(terrain_io STATIC
  atomic_file.cpp
  byte_source.cpp
  coordinates.cpp
  file_source.cpp
  format_detection.cpp
  georeferencing.cpp
  geotiff.cpp
  load.cpp
  map_file.cpp
  map_folders.cpp
  map_plan.cpp
  mask_reader.cpp
  open_map.cpp
  point_file.cpp
  presets.cpp
  sample_writer.cpp
  baked/bake.cpp
  baked/file_checks.cpp
  baked/file_writer.cpp
  baked/format.cpp
  baked/georeference_bytes.cpp
  baked/packing.cpp
  baked/save.cpp
  baked/terrain_file.cpp
  baked/tile_record.cpp
  mesh_writers/glb_writer.cpp
  mesh_writers/mesh_strips.cpp
  mesh_writers/mesh_writer.cpp
  mesh_writers/obj_writer.cpp
  mesh_writers/ply_writer.cpp
  mosaic/common_grid.cpp
  mosaic/mosaic.cpp
  mosaic/resampler.cpp
  mosaic/stitcher.cpp
  mosaic/tile_names.cpp
  readers/bmp_reader.cpp
  readers/byte_order.cpp
  readers/esri_ascii_reader.cpp
  readers/jpeg_reader.cpp
  readers/packed_rows.cpp
  readers/pgm_reader.cpp
  readers/png_reader.cpp
  readers/raw_reader.cpp
  readers/sidecars.cpp
  readers/stb_decoder.cpp
  readers/text_scanner.cpp
  readers/tga_reader.cpp
)
add_library(terrain::io ALIAS terrain_io)
terrain_compile_options(terrain_io)
target_include_directories(terrain_io PRIVATE ..)
target_link_libraries(terrain_io
  PUBLIC terrain::core
  PRIVATE ZLIB::ZLIB $<BUILD_INTERFACE:stb::headers> $<BUILD_INTERFACE:FastFloat::fast_float>
    $<BUILD_INTERFACE:fmt::fmt-header-only> $<BUILD_INTERFACE:xxhash::headers>)

if(TERRAIN_WITH_ZSTD)
  terrain_require(zstd)
  target_sources(terrain_io PRIVATE baked/zstd_frames.cpp)
  if(TARGET zstd::libzstd_shared)
    target_link_libraries(terrain_io PRIVATE zstd::libzstd_shared)
  else()
    target_link_libraries(terrain_io PRIVATE zstd::libzstd_static)
  endif()
else()
  target_sources(terrain_io PRIVATE baked/without_zstd.cpp)
endif()

if(TERRAIN_WITH_TIFF)
  terrain_require(tiff)
  target_sources(terrain_io PRIVATE
    readers/tiff_blocks.cpp readers/tiff_file.cpp readers/tiff_reader.cpp)
  target_compile_definitions(terrain_io PRIVATE TERRAIN_WITH_TIFF)
  target_link_libraries(terrain_io PRIVATE TIFF::TIFF)
endif()

if(TERRAIN_WITH_OPENEXR)
  terrain_require(openexr)
  target_sources(terrain_io PRIVATE readers/exr_reader.cpp)
  target_compile_definitions(terrain_io PRIVATE TERRAIN_WITH_OPENEXR)
  target_link_libraries(terrain_io PRIVATE OpenEXR::OpenEXR)
endif()

include(../gis/sources.cmake)
