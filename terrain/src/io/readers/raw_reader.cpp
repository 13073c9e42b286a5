// Headerless files, whose size says how many samples they hold: RAW and SRTM.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/option_names.hpp"
#include "io/readers/byte_order.hpp"
#include "io/readers/packed_rows.hpp"
#include "terrain/coordinates.hpp"

namespace terrain::detail {
namespace {

struct RawKind {
  std::string_view name;
  ValueType type;
  std::endian order;
};

/// In the order of `RawType`.
constexpr std::array<RawKind, 7> raw_kinds = {{
    {"u8", ValueType::u8, std::endian::little},
    {"u16", ValueType::u16, std::endian::little},
    {"u16be", ValueType::u16, std::endian::big},
    {"i16", ValueType::i16, std::endian::little},
    {"f32", ValueType::f32, std::endian::little},
    {"i16be", ValueType::i16, std::endian::big},
    {"f32be", ValueType::f32, std::endian::big},
}};

void check_byte_order(ByteSource& source, const RawKind& kind) {
  const auto other = std::ranges::find_if(raw_kinds, [&](const RawKind& known) {
    return known.type == kind.type && known.order != kind.order;
  });
  if (other != raw_kinds.end() && is_plainly_swapped(source, kind.type, kind.order)) {
    refuse_data("its samples are noise as ", kind.name,
                ", and ground in the other byte order; give ", option::raw_type, " ", other->name);
  }
}

/// The side of the square that fills `bytes` exactly, or 0.
std::int64_t square_side(std::uint64_t bytes, std::uint64_t sample_bytes) {
  const auto side = static_cast<std::uint64_t>(
      std::llround(std::sqrt(static_cast<double>(bytes) / static_cast<double>(sample_bytes))));
  return side * side * sample_bytes == bytes ? static_cast<std::int64_t>(side) : 0;
}

/// Reads a corner such as N46E007 or s01w072, wherever it stands in a lower-case name.
std::optional<Origin> srtm_corner(std::string_view name) {
  const auto degrees = [](std::string_view text, char plus, char minus) -> std::optional<int> {
    unsigned value = 0;
    const char* const end = text.data() + text.size();
    if ((text[0] != plus && text[0] != minus) ||
        std::from_chars(text.data() + 1, end, value).ptr != end) {
      return std::nullopt;
    }
    return text[0] == plus ? static_cast<int>(value) : -static_cast<int>(value);
  };
  for (; name.size() >= 7; name.remove_prefix(1)) {
    const std::optional<int> south = degrees(name.substr(0, 3), 'n', 's');
    const std::optional<int> west = degrees(name.substr(3, 4), 'e', 'w');
    if (south && west && *south >= -90 && *south < 90 && std::abs(*west) <= 180) {
      return Origin{static_cast<double>(*west), static_cast<double>(*south)};
    }
  }
  return std::nullopt;
}

/// Tiles have a whole number of arc seconds to a cell, from 30 down, or half of one. Those near
/// the poles may have half as many columns as rows.
std::optional<RawSize> srtm_size(std::uint64_t bytes) {
  if (bytes == std::uint64_t{1801} * 3601 * 2) {
    return RawSize{1801, 3601};
  }
  const std::int64_t cells = square_side(bytes, 2) - 1;
  if (cells < 120 || 7200 % cells != 0) {
    return std::nullopt;
  }
  const auto side = static_cast<std::int32_t>(cells + 1);
  return RawSize{side, side};
}

}  // namespace

std::optional<RawType> raw_type_by_extension(std::string_view extension) {
  if (extension == ".raw" || extension == ".r16") {
    return RawType::u16;
  }
  if (extension == ".r32" || extension == ".r8") {
    return extension == ".r32" ? RawType::f32 : RawType::u8;
  }
  return std::nullopt;
}

ReaderPointer open_raw(ByteSource& source, const LoadOptions& options) {
  const RawType type =
      options.raw_type.value_or(raw_type_by_extension(source.extension()).value_or(RawType::u16));
  const RawKind& kind = raw_kinds.at(static_cast<std::size_t>(type));
  const std::uint64_t sample_bytes = value_bytes(kind.type);

  Raster raster;
  raster.pixel.type = kind.type;
  if (options.raw_size) {
    raster.set_size(options.raw_size->columns, options.raw_size->rows);
    const std::uint64_t needed = raster.sample_count() * sample_bytes;
    if (source.size() != needed) {
      refuse_data(raster.columns, "x", raster.rows, " samples of ", kind.name, " take ", needed,
                  " bytes, and the file has ", source.size(), "; check ", option::raw_size, " and ",
                  option::raw_type,
                  source.size() < needed ? ", and that the file is not truncated" : "");
    }
  } else if (const std::int64_t side = square_side(source.size(), sample_bytes); side != 0) {
    raster.set_size(side, side);
  } else {
    refuse_data(source.size(), " bytes is not a square of ", 8 * sample_bytes,
                "-bit samples; give ", with_value(option::raw_size), " or ", option::raw_type,
                ", unless it is truncated");
  }
  // Nobody needs to name the default type but to insist on its order.
  if (options.raw_type != RawType::u16 && options.raw_type != RawType::u16be) {
    check_byte_order(source, kind);
  }
  return open_packed_rows(source, raster, {.order = kind.order});
}

ReaderPointer open_hgt(ByteSource& source, const LoadOptions& options) {
  const std::optional<RawSize> size = srtm_size(source.size());
  if (!size) {
    refuse_data("the file is truncated or is no SRTM tile: ", source.size(),
                " bytes is not 1201x1201 or 3601x3601 samples of 16 bits");
  }
  const std::optional<Origin> corner = srtm_corner(source.file_name());
  if (!corner && !options.origin && !options.spacing && !options.preset) {
    refuse_data("an SRTM tile is placed by its name, such as N46E007.hgt; restore the name, or ",
                "give the south-west corner's longitude and latitude as ", option::origin);
  }

  Raster raster;
  raster.format = MapFormat::hgt;
  raster.set_size(size->columns, size->rows);
  raster.pixel.type = ValueType::i16;
  FilePlace& place = raster.georeference.emplace();
  place.west = corner.value_or(Origin{}).x;
  place.south = corner.value_or(Origin{}).y;
  place.spacing_x = 1.0 / (size->columns - 1);
  place.spacing_y = 1.0 / (size->rows - 1);
  place.system = wgs84;
  return open_packed_rows(source, raster, {.order = std::endian::big});
}

}  // namespace terrain::detail
