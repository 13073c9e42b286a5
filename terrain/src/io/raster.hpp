// What a reader finds in a file, before any option has its say.
//
//   ByteSource ─► RasterReader ─► Raster ─► MapPlan (with the options) ─► Layout
//                      └───────── pixels ─► SampleWriter ───────────────► samples
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/refusal.hpp"
#include "terrain/load.hpp"

namespace terrain::detail {

enum class ValueType : std::uint8_t { u8, i8, u16, i16, u32, i32, f32, f64 };

/// Calls `visitor` with a zero of the C++ type.
template <class Visitor>
auto visit_type(ValueType type, Visitor&& visitor) {
  switch (type) {
    case ValueType::u8:
      return visitor(std::uint8_t{});
    case ValueType::i8:
      return visitor(std::int8_t{});
    case ValueType::u16:
      return visitor(std::uint16_t{});
    case ValueType::i16:
      return visitor(std::int16_t{});
    case ValueType::u32:
      return visitor(std::uint32_t{});
    case ValueType::i32:
      return visitor(std::int32_t{});
    case ValueType::f32:
      return visitor(float{});
    case ValueType::f64:
      break;
  }
  return visitor(double{});
}

inline int value_bytes(ValueType type) {
  return visit_type(type, [](auto value) { return static_cast<int>(sizeof value); });
}

inline bool is_floating(ValueType type) { return type == ValueType::f32 || type == ValueType::f64; }

/// Red, green, blue and alpha.
using Colour = std::array<std::uint8_t, 4>;

/// The pixels that a reader hands over, in the machine's byte order.
struct PixelFormat {
  static constexpr int absent = -1;

  /// Grey, grey and alpha, RGB, or RGBA.
  static PixelFormat image(ValueType type, int channels) {
    PixelFormat format;
    format.type = type;
    format.channels = channels;
    const int alpha = channels % 2 == 0 ? channels - 1 : absent;
    format.place = channels < 3 ? std::array{0, 0, 0, alpha} : std::array{0, 1, 2, alpha};
    return format;
  }

  /// Blue first, as BMP and TGA have it.
  static PixelFormat bgr(int channels) {
    PixelFormat format = image(ValueType::u8, channels);
    std::swap(format.place[0], format.place[2]);
    return format;
  }

  /// Channels that need not be colours, of which the user must pick one.
  static PixelFormat bands(ValueType type, int channels) {
    PixelFormat format = image(type, channels);
    format.place = {0, 1, channels > 2 ? 2 : absent, channels > 3 ? 3 : absent};
    format.unnamed_bands = true;
    return format;
  }

  /// With colours in place of a palette's indices.
  PixelFormat expanded() const { return palette.empty() ? *this : image(ValueType::u8, 4); }

  bool is_grey() const { return place[0] == place[1]; }

  std::uint64_t row_bytes(std::int64_t pixels) const {
    const int bits = packed_bits != 0 ? packed_bits : 8 * value_bytes(type);
    return (static_cast<std::uint64_t>(pixels) * channels * bits + 7) / 8;
  }

  ValueType type = ValueType::u8;
  int channels = 1;
  std::array<int, 4> place = {0, 0, 0, absent};  ///< Of red, green, blue and alpha in a pixel.
  bool unnamed_bands = false;
  int packed_bits = 0;          ///< 1, 2 or 4 where pixels share a byte, highest bits first.
  std::vector<Colour> palette;  ///< Where pixels are indices.
};

struct FilePlace {
  double west = 0;  ///< The south-western sample, not the corner of its pixel.
  double south = 0;
  double spacing_x = 1;
  double spacing_y = 1;
  bool pixel_is_area = false;
  std::string system;           ///< Empty if the file states none.
  std::string height_unit;      ///< Likewise, in the file's own words.
  bool system_is_lost = false;  ///< The file states one that PROJ's database lacks.
};

struct Raster {
  void set_size(std::int64_t width, std::int64_t height) {
    constexpr std::int64_t longest_side = std::int64_t{1} << 30;
    if (width > longest_side || height > longest_side) {
      refuse(ErrorCode::too_large, "a map of ", width, "x", height,
             " samples is too large: the limit is 2^30 a side");
    }
    if (width < 1 || height < 1) {
      refuse_data("it is ", width, "x", height, " samples, and so has none");
    }
    columns = static_cast<std::int32_t>(width);
    rows = static_cast<std::int32_t>(height);
  }

  /// A tile may overhang a small image, but not by more than any writer would make it.
  void check_block(std::uint64_t width, std::uint64_t height) const {
    constexpr std::uint64_t overhang = 4096;
    if (width == 0 || height == 0 || width > columns + overhang || height > rows + overhang) {
      refuse_data("the file is damaged: its blocks are ", width, "x", height, " pixels");
    }
  }

  std::uint64_t sample_count() const { return static_cast<std::uint64_t>(columns) * rows; }

  MapFormat format = MapFormat::raw;
  std::int32_t columns = 0;
  std::int32_t rows = 0;
  PixelFormat pixel;
  int bits = 0;                      ///< Of a channel in the file, if not those of `pixel.type`.
  std::optional<int> highest_value;  ///< White, if that is less than `pixel.type` can hold.
  bool bottom_up = false;            ///< The first stored row is the lowest, or the southernmost.
  bool reads_rows_alone = false;
  /// The file's own blocks. A window of part of the width starts and ends where they do.
  std::int32_t block_columns = 0;  ///< 0 for whole rows.
  std::int32_t block_rows = 1;
  bool is_lossy = false;      ///< For a format that may be either. A JPEG always is.
  bool has_gaps = false;      ///< Some samples are masked, or not stored at all.
  bool has_gis_tags = false;  ///< The file says more than our reader has read.
  std::optional<FilePlace> georeference;
  std::optional<double> nodata;
  double scale = 1;  ///< The file's own heights are offset + scale·stored value.
  double offset = 0;
  std::string driver;                    ///< GDAL's, if that decodes the pixels.
  std::vector<std::string> other_files;  ///< That are read with this one.
};

class SampleWriter;

/// Its constructor reads the header into `raster`.
class RasterReader {
 public:
  virtual ~RasterReader() = default;

  /// Hands over every pixel of the window that `writer` wants, and perhaps more rows.
  virtual void decode(SampleWriter& writer) = 0;

  Raster raster;
};

}  // namespace terrain::detail
