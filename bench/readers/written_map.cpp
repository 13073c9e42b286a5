#include "readers/written_map.hpp"

#include <gdal.h>

#include <array>
#include <random>
#include <stdexcept>

#include "generator/fractal.hpp"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#ifdef TERRAIN_WITH_OPENEXR
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#endif

namespace terrain::bench {
namespace {

void require_written(bool written, const std::string& path) {
  if (!written) {
    throw std::runtime_error("cannot write " + path);
  }
}

std::vector<float> values_of(const FileKind& kind) {
  constexpr int ground_side = 4097;
  static const generator::Heightmap ground = generator::fractal(ground_side, ground_side);
  std::vector<float> values;
  for (int row = 0; row < kind.side; ++row) {
    for (int column = 0; column < kind.side; ++column) {
      const int sample = ground.samples[row * ground_side + column];
      const double height = ground.layout.height_offset + ground.layout.height_scale * sample;
      const int shift = kind.depth == Depth::u16 ? 0 : kind.depth == Depth::i16 ? 4 : 8;
      values.push_back(static_cast<float>(kind.depth == Depth::f32 ? height : sample >> shift));
    }
  }
  return values;
}

void write_by_gdal(const FileKind& kind, std::vector<float>& values, const std::string& path) {
  constexpr std::array types = {GDT_Byte, GDT_Byte, GDT_UInt16, GDT_Int16, GDT_Float32};
  const int bands = kind.depth == Depth::rgb ? 3 : 1;
  GDALDatasetH source = GDALCreate(GDALGetDriverByName("MEM"), "", kind.side, kind.side, bands,
                                   types.at(static_cast<std::size_t>(kind.depth)), nullptr);
  for (int band = 1; band <= bands; ++band) {
    require_written(
        GDALRasterIO(GDALGetRasterBand(source, band), GF_Write, 0, 0, kind.side, kind.side,
                     values.data(), kind.side, kind.side, GDT_Float32, 0, 0) == CE_None,
        path);
  }
  const double step = 1.0 / (kind.side - 1);
  std::array<double, 6> transform = {-step / 2, step, 0, 1 + step / 2, 0, -step};
  // A BMP's place would go into a file beside it, and GDAL would then read its pixels for us.
  if (kind.writer != "BMP") {
    GDALSetGeoTransform(source, transform.data());
  }

  std::vector<const char*> options;
  for (const std::string& option : kind.options) {
    options.push_back(option.c_str());
  }
  options.push_back(nullptr);
  CPLPushErrorHandler(CPLQuietErrorHandler);
  GDALDatasetH copy = GDALCreateCopy(GDALGetDriverByName(kind.writer.c_str()), path.c_str(), source,
                                     0, const_cast<char**>(options.data()), nullptr, nullptr);
  CPLPopErrorHandler();
  GDALClose(source);
  require_written(copy != nullptr, path);
  GDALClose(copy);
}

#ifdef TERRAIN_WITH_OPENEXR
void write_exr(int side, const std::vector<float>& values, const std::string& path) {
  Imf::Header header(side, side);
  header.channels().insert("Y", Imf::Channel(Imf::FLOAT));
  Imf::FrameBuffer frame;
  frame.insert("Y", Imf::Slice::Make(Imf::FLOAT, values.data(), header.dataWindow()));
  Imf::OutputFile file(path.c_str(), header);
  file.setFrameBuffer(frame);
  file.writePixels(side);
}
#endif

}  // namespace

WrittenMap::WrittenMap(const FileKind& kind)
    : directory_(std::filesystem::temp_directory_path() /
                 ("terrain-bench-" + std::to_string(std::random_device{}()))),
      path_((directory_ / kind.file_name).string()) {
  std::filesystem::create_directory(directory_);
  GDALAllRegister();
  std::vector<float> values = values_of(kind);
  if (kind.writer.starts_with("TGA")) {
    stbi_write_tga_with_rle = kind.writer == "TGA-RLE" ? 1 : 0;
    const std::vector<unsigned char> bytes(values.begin(), values.end());
    require_written(stbi_write_tga(path_.c_str(), kind.side, kind.side, 1, bytes.data()) != 0,
                    path_);
  } else if (kind.writer == "HDR") {
    require_written(stbi_write_hdr(path_.c_str(), kind.side, kind.side, 1, values.data()) != 0,
                    path_);
#ifdef TERRAIN_WITH_OPENEXR
  } else if (kind.writer == "EXR") {
    write_exr(kind.side, values, path_);
#endif
  } else {
    write_by_gdal(kind, values, path_);
  }
}

WrittenMap::~WrittenMap() {
  std::error_code ignored;
  std::filesystem::remove_all(directory_, ignored);
}

}  // namespace terrain::bench
