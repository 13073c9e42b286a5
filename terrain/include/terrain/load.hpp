// Terrain from heightmaps and elevation models, on disk or in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "terrain/grid.hpp"
#include "terrain/layout.hpp"
#include "terrain/presets.hpp"
#include "terrain/result.hpp"

namespace terrain {

/// The samples of a headerless file. All are little-endian but those that end in `be`.
enum class RawType : std::uint8_t { u8, u16, u16be, i16, f32, i16be, f32be };

/// How a map tile packs metres into red, green and blue.
enum class Encoding : std::uint8_t { terrain_rgb, terrarium };

enum class Channel : std::uint8_t { r, g, b, a };

struct Spacing {
  constexpr Spacing(double both) noexcept : x(both), y(both) {}
  constexpr Spacing(double along_x, double along_y) noexcept : x(along_x), y(along_y) {}

  double x;
  double y;
};

struct Origin {
  double x = 0;
  double y = 0;
};

struct RawSize {
  std::int32_t columns = 0;
  std::int32_t rows = 0;
};

/// Each field is the tool's option of the same name. One that is set overrides the preset, which
/// overrides the file.
struct LoadOptions {
  /// By default the file's, or 1. It turns a map in degrees into one in the heights' unit.
  std::optional<Spacing> spacing = std::nullopt;
  /// Where sample (0,0) stands. By default where the file says, or at 0,0.
  std::optional<Origin> origin = std::nullopt;
  /// Height = offset + scale·value, the value being the height that the file itself gives.
  std::optional<double> height_scale = std::nullopt;
  std::optional<double> height_offset = std::nullopt;
  /// In place of those two: the heights that the format's lowest and highest value stand for,
  /// such as 0 and 65535 in a 16-bit image, or 0 and 1 in floats.
  std::optional<Interval> height_range = std::nullopt;
  std::optional<Diagonal> diagonal = std::nullopt;  ///< By default `main`.
  std::optional<UpAxis> up = std::nullopt;          ///< By default `z`.
  /// Reverses the rows. Without it row 0 is an image's top row, or a RAW file's first.
  bool flip_rows = false;
  /// Either of these two makes the file RAW, whatever its name. The size defaults to a square.
  std::optional<RawSize> raw_size = std::nullopt;
  std::optional<RawType> raw_type = std::nullopt;
  /// A coloured image is refused without one of these two.
  std::optional<Encoding> encoding = std::nullopt;
  std::optional<Channel> channel = std::nullopt;
  /// The value that marks a void, as the file stores it.
  std::optional<double> nodata = std::nullopt;
  std::optional<Preset> preset = std::nullopt;
  /// Masks that lie the same way up as the map's own picture. masks.hpp describes them.
  std::filesystem::path holes = {};
  std::filesystem::path materials = {};
  std::optional<Channel> mask_channel = std::nullopt;

  /// The map's coordinate system, in place of any that the file states: a code such as
  /// "EPSG:32612", WKT, a PROJ string, or "local" for plain metres. With it, `spacing` and `origin`
  /// are in that system, and the origin is the south-western sample.
  std::optional<std::string> crs = std::nullopt;
  /// Gives a georeferenced map metres on all axes. It is resampled only if it must be.
  bool metric = false;

  /// Of decoded samples, kept for the next read while a map is read in parts.
  std::size_t cache_bytes = std::size_t{64} << 20;
  /// A file that would decode to more samples is refused before memory is set aside for them.
  std::uint64_t max_samples = std::uint64_t{1} << 30;
  /// For the terrain's storage. Decoding uses the system's memory, and returns it.
  Allocator allocator = {};
  /// Calls `store_floats` on what `load` or `empty_world` makes, for ground that will be dug.
  bool store_floats = false;
};

/// Reads a picture, a RAW file, any raster that GDAL reads from a local file, a folder or an
/// archive of such tiles, or the whole of a .terrain file, as one untiled terrain.
Result<Terrain> load(const std::filesystem::path& path, const LoadOptions& options = {}) noexcept;

/// The same from memory. `name` stands in messages, and is how RAW and SRTM files are known.
Result<Terrain> load(std::span<const std::byte> bytes, const LoadOptions& options = {},
                     std::string_view name = {}) noexcept;

inline Result<Terrain> load(std::span<const unsigned char> bytes, const LoadOptions& options = {},
                            std::string_view name = {}) noexcept {
  return load(std::as_bytes(bytes), options, name);
}

enum class MapFormat : std::uint8_t {
  png,
  jpeg,
  bmp,
  tga,
  hdr,
  exr,
  tiff,
  pgm,
  hgt,
  asc,
  raw,
  terrain,
  gdal,  ///< Any other. `MapInfo::driver` says which.
};

/// "PNG", "ESRI ASCII grid" and so on.
std::string_view format_name(MapFormat format) noexcept;

/// How a file is read.
struct MapInfo {
  MapFormat format = MapFormat::raw;
  std::int32_t bits = 0;      ///< Of one channel, in the file.
  std::int32_t channels = 1;  ///< Alpha included.
  /// False for the integers of an image or a RAW file, unless the options gave them a scale.
  bool has_vertical_scale = false;
  bool georeferenced = false;
  /// Each sample stands in the middle of a pixel, so the file covers half a cell more on each side.
  bool pixel_is_area = false;
  /// Whether a picture that looks like the file, or has north at the top, starts with row 0.
  bool row_zero_on_top = true;
  std::string driver = {};  ///< GDAL's name for the format, if GDAL decodes the pixels.
};

struct LoadedMap {
  Terrain terrain;
  MapInfo info;
  std::uint64_t voids = 0;  ///< Samples without a height.
};

/// As `load`, and tells how the file was read.
Result<LoadedMap> load_map(const std::filesystem::path& path,
                           const LoadOptions& options = {}) noexcept;
Result<LoadedMap> load_map(std::span<const std::byte> bytes, const LoadOptions& options = {},
                           std::string_view name = {}) noexcept;

}  // namespace terrain
