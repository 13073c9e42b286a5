// Map files built in memory, byte by byte where the format allows, so that tests control every
// field and owe nothing to the readers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace terrain::test {

using File = std::string;

/// Values from the top row down, with the channels of a pixel side by side.
struct Picture {
  int columns = 0;
  int rows = 0;
  std::vector<double> values;
  int channels = 1;
};

enum class Order : std::uint8_t { little, big };

File integer_bytes(std::int64_t value, int bytes, Order order = Order::little);
/// Rows of 1, 2, 4, 8, 16 or 32 bits a value, each padded to whole bytes.
File integer_rows(const Picture& picture, int bits, Order order = Order::little);
File float_rows(const Picture& picture, int bits = 32, Order order = Order::little);

File deflated(const File& bytes);
File png_chunk(const std::string& type, const File& data);
/// `chunks` go before the pixels. A PLTE among them makes the values indices.
File png(const Picture& picture, int bits, const File& chunks = {});
File jpeg(const Picture& picture);
File hdr(const Picture& picture);
/// With one channel, the values are indices into `greys`.
File bmp(const Picture& picture, int bits, const std::vector<int>& greys = {},
         bool top_down = false);
File tga(const Picture& picture, int bits = 8, bool run_length = false, bool top_down = false);
File binary_pgm(const Picture& picture, int highest);
File text_pgm(const Picture& picture, int highest);
File esri_ascii(const Picture& picture,
                const std::string& header = "xllcenter 0\nyllcenter 0\ncellsize 1\n");

using Shorts = std::vector<std::uint16_t>;
using Longs = std::vector<std::uint32_t>;
using Doubles = std::vector<double>;
using TiffTags = std::map<int, std::variant<Shorts, Longs, Doubles, std::string>>;

enum TiffTag : int {
  image_width = 256,
  image_length = 257,
  photometric = 262,
  orientation = 274,
  rows_per_strip = 278,
  planar_configuration = 284,
  colour_map = 320,
  tile_width = 322,
  tile_length = 323,
  extra_samples = 338,
  pixel_scale = 33550,
  tie_points = 33922,
  transformation = 34264,
  geo_keys = 34735,
  gdal_metadata = 42112,
  gdal_nodata = 42113,
};

enum class Number : std::uint8_t { whole = 1, signed_whole = 2, real = 3 };

/// Uncompressed and little-endian, with the tags after the pixels. `blocks` replace the one strip
/// that `picture` makes, and an empty one is left out of the file.
File tiff(const Picture& picture, int bits, Number number, TiffTags tags = {},
          std::vector<File> blocks = {});
/// A file made by `tiff`, with a second image as its mask. The mask's values are 0 or 1.
File with_tiff_mask(File file, const Picture& mask);
/// The value of the `geo_keys` tag.
Shorts geo_key_directory(const std::map<int, int>& keys);

/// Through libtiff, in tiles of 16×16 or strips of 5 rows. Empty if it lacks the compression.
File compressed_tiff(const Picture& picture, int compression, int predictor, bool tiled,
                     const char* mode = "w");

struct ExrStyle {
  std::vector<std::string> channels = {"Y"};
  bool decreasing_y = false;
  bool tiled = false;
  int corner = 0;  ///< Of the data window, on both axes.
};

File exr(const Picture& picture, const ExrStyle& style = {});

struct NamedFile {
  std::string name;
  File bytes;
  double tolerance = 0;
};

/// One grey picture of values up to 255, in every format that shows it the same way up.
std::vector<NamedFile> in_every_format(const Picture& picture);

}  // namespace terrain::test
