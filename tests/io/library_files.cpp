// The test files that take a library to write.
#include <algorithm>

#include "io/map_files.hpp"
#include "io/scratch_file.hpp"

#ifdef TERRAIN_WITH_TIFF
#include <tiffio.h>
#endif
#ifdef TERRAIN_WITH_OPENEXR
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfTiledOutputFile.h>
#endif

namespace terrain::test {

#ifdef TERRAIN_WITH_TIFF
File compressed_tiff(const Picture& picture, int compression, int predictor, bool tiled,
                     const char* mode) {
  if (TIFFIsCODECConfigured(static_cast<std::uint16_t>(compression)) == 0) {
    return {};
  }
  const ScratchFile file("written.tif");
  TIFF* const out = TIFFOpen(file.path().string().c_str(), mode);
  TIFFSetField(out, TIFFTAG_IMAGEWIDTH, picture.columns);
  TIFFSetField(out, TIFFTAG_IMAGELENGTH, picture.rows);
  TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, 32);
  TIFFSetField(out, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  TIFFSetField(out, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  TIFFSetField(out, TIFFTAG_COMPRESSION, compression);
  if (predictor != PREDICTOR_NONE) {
    TIFFSetField(out, TIFFTAG_PREDICTOR, predictor);
  }
  const int width = tiled ? 16 : picture.columns;
  const int height = tiled ? 16 : 5;
  TIFFSetField(out, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, height);
  if (tiled) {
    TIFFSetField(out, TIFFTAG_TILEWIDTH, width);
  }

  std::uint32_t index = 0;
  for (int top = 0; top < picture.rows; top += height) {
    const int rows = std::min(height, picture.rows - top);
    for (int left = 0; left < picture.columns; left += width) {
      std::vector<float> block(width * (tiled ? height : rows));
      for (int i = 0; i < rows * width; ++i) {
        const int column = std::min(left + i % width, picture.columns - 1);
        block[i] = static_cast<float>(picture.values[(top + i / width) * picture.columns + column]);
      }
      const auto write = tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
      write(out, index++, block.data(), std::ssize(block) * 4);
    }
  }
  TIFFClose(out);
  return file.bytes();
}
#endif

#ifdef TERRAIN_WITH_OPENEXR
File exr(const Picture& picture, const ExrStyle& style) {
  const Imath::V2i corner(style.corner, style.corner);
  const Imath::Box2i window(corner, corner + Imath::V2i(picture.columns - 1, picture.rows - 1));
  Imf::Header header(window, window);
  header.lineOrder() = style.decreasing_y ? Imf::DECREASING_Y : Imf::INCREASING_Y;
  const std::vector<float> values(picture.values.begin(), picture.values.end());
  Imf::FrameBuffer frame;
  for (std::size_t i = 0; i < style.channels.size(); ++i) {
    header.channels().insert(style.channels[i], Imf::Channel(Imf::FLOAT));
    frame.insert(style.channels[i], Imf::Slice::Make(Imf::FLOAT, &values[i], window,
                                                     picture.channels * sizeof(float)));
  }

  const ScratchFile file("written.exr");
  if (style.tiled) {
    header.setTileDescription(Imf::TileDescription(16, 16));
    Imf::TiledOutputFile out(file.path().string().c_str(), header);
    out.setFrameBuffer(frame);
    out.writeTiles(0, out.numXTiles() - 1, 0, out.numYTiles() - 1);
  } else {
    Imf::OutputFile out(file.path().string().c_str(), header);
    out.setFrameBuffer(frame);
    out.writePixels(picture.rows);
  }
  return file.bytes();
}
#endif

}  // namespace terrain::test
