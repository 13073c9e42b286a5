// From a file in the page cache to all of its samples in fresh memory, against GDAL doing the same.
#include <cpl_conv.h>
#include <gdal.h>

#include <stdexcept>

#include "harness/lazy.hpp"
#include "harness/row.hpp"
#include "readers/written_map.hpp"
#include "terrain/map_file.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#include <stb_image.h>

namespace terrain::bench {
namespace {

using SharedMap = Lazy<std::unique_ptr<WrittenMap>>;

template <class T>
T sound(Result<T> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  return std::move(*result);
}

/// A read gives one answer: the mean of samples spread over the map, counted from its top row.
template <class SampleAt>
Outcome digest(int side, SampleAt sample_at) {
  double sum = 0;
  for (int i = 0; i < side; ++i) {
    sum += sample_at(static_cast<std::size_t>(i) * side + i * 7 % side, i);
  }
  return {static_cast<float>(sum / side)};
}

Outcome read_by_us(const std::string& path) {
  // The headers beside the RAW files are for GDAL. Naming the type makes us pass them over.
  LoadOptions options;
  if (path.ends_with(".raw") || path.ends_with(".r32")) {
    options.raw_type = path.ends_with(".raw") ? RawType::u16 : RawType::f32;
  }
  MapFile file = sound(MapFile::open(path, options));
  const MapSamples samples = sound(file.read());
  const std::ptrdiff_t side = samples.layout.rows;
  return digest(samples.layout.rows, [&](std::size_t index, std::ptrdiff_t row) {
    index += file.info().row_zero_on_top ? 0 : (side - 1 - 2 * row) * side;
    return std::visit([&](auto values) { return static_cast<double>(values[index]); },
                      samples.values);
  });
}

/// In the file's own type, and only the first band, which is the least that GDAL can be asked.
Outcome read_by_gdal(const std::string& path, bool direct) {
  CPLSetConfigOption("GTIFF_DIRECT_IO", direct ? "YES" : nullptr);
  CPLSetConfigOption("GDAL_ONE_BIG_READ", direct ? "YES" : nullptr);
  const std::unique_ptr<void, void (*)(void*)> file(GDALOpen(path.c_str(), GA_ReadOnly),
                                                    [](void* dataset) { GDALClose(dataset); });
  if (!file) {
    throw std::runtime_error("GDAL cannot open " + path);
  }
  GDALRasterBandH band = GDALGetRasterBand(file.get(), 1);
  const int side = GDALGetRasterXSize(file.get());
  const GDALDataType type = GDALGetRasterDataType(band);
  const std::size_t size = GDALGetDataTypeSizeBytes(type);
  const std::unique_ptr<std::byte[]> samples(new std::byte[size * side * side]);
  if (GDALRasterIO(band, GF_Read, 0, 0, side, side, samples.get(), side, side, type, 0, 0) !=
      CE_None) {
    throw std::runtime_error("GDAL cannot read " + path);
  }
  return digest(side, [&](std::size_t index, int /*row*/) {
    double value = 0;
    GDALCopyWords(&samples[index * size], type, 0, &value, GDT_Float64, 0, 1);
    return value;
  });
}

/// For the pictures whose plain rows we read ourselves, although stb_image could.
Outcome read_by_stb(const std::string& path) {
  int side = 0;
  int channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(path.c_str(), &side, &side, &channels, 0), stbi_image_free);
  if (!pixels) {
    throw std::runtime_error("stb_image cannot read " + path);
  }
  return digest(side,
                [&](std::size_t index, int /*row*/) { return pixels.get()[index * channels]; });
}

template <class Read>
Entrant reader(const char* name, const SharedMap& map, Read read) {
  return {name, [=] {
            return query_runner(1, 1,
                                [=, path = (*map)->path()](std::size_t) { return read(path); });
          }};
}

std::vector<FileKind> file_kinds() {
  return {
      {"RAW-u16", "map.raw", "EHdr", Depth::u16},
      {"RAW-f32", "map.r32", "ENVI", Depth::f32},
      {"SRTM", "N00E000.hgt", "SRTMHGT", Depth::i16, {}, 3601},
      {"PGM-u16", "map.pgm", "PNM", Depth::u16},
      {"ASCII-grid", "map.asc", "AAIGrid", Depth::f32, {"DECIMAL_PRECISION=3"}},
      {"TIFF-i16", "map.tif", "GTiff", Depth::i16},
      {"TIFF-f32", "map.tif", "GTiff", Depth::f32},
      {"TIFF-i16-LZW", "map.tif", "GTiff", Depth::i16, {"COMPRESS=LZW", "PREDICTOR=2"}},
      {"TIFF-f32-deflate-tiles",
       "map.tif",
       "GTiff",
       Depth::f32,
       {"COMPRESS=DEFLATE", "PREDICTOR=3", "TILED=YES"}},
      {"BMP-grey", "map.bmp", "BMP", Depth::u8},
      {"BMP-RGB", "map.bmp", "BMP", Depth::rgb},
      {"TGA", "map.tga", "TGA", Depth::u8},
      {"TGA-RLE", "map.tga", "TGA-RLE", Depth::u8},
      {"PNG-u16", "map.png", "PNG", Depth::u16},
      {"JPEG", "map.jpg", "JPEG", Depth::u8, {"QUALITY=95"}},
      {"HDR", "map.hdr", "HDR", Depth::u16},
#ifdef TERRAIN_WITH_OPENEXR
      {"OpenEXR", "map.exr", "EXR", Depth::f32},
#endif
  };
}

const Registration reader_rows([](Rows& rows) {
  for (const FileKind& kind : file_kinds()) {
    const SharedMap map([kind] { return std::make_unique<WrittenMap>(kind); });
    Row row{
        .work = "read", .scene = kind.name, .ours = reader("ours", map, read_by_us), .peers = {}};
    // Debian's GDAL reads neither of these.
    if (kind.writer != "HDR" && kind.writer != "EXR") {
      row.peers = {reader("GDAL", map, [](const auto& path) { return read_by_gdal(path, false); })};
      row.target = kind.writer == "PNG" || kind.writer == "JPEG" ? 0 : 1;
      row.tolerance = kind.writer == "JPEG" ? 0.1F : 1e-4F;
    }
    if (kind.name.starts_with("RAW") || kind.writer == "PNM" ||
        (kind.writer == "GTiff" && kind.options.empty())) {
      row.peers.push_back(
          reader("GDAL direct", map, [](const auto& path) { return read_by_gdal(path, true); }));
    }
    rows.push_back(row);
    if (kind.writer == "BMP" || kind.writer == "TGA") {
      row.peers = {reader("stb_image", map, read_by_stb)};
      rows.push_back(row);
    }
  }
});

}  // namespace
}  // namespace terrain::bench
