// Fields that are more, or less, than a plain number: angles as people write them, and gaps.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace terrain::cli {

/// What a compass letter makes of a coordinate.
enum class Bearing : std::uint8_t { none, east_west, north_south };

struct Coordinate {
  double value = 0;  ///< NaN for a gap.
  bool is_angle = false;
  Bearing bearing = Bearing::none;
};

/// Reads a number, with thousands if they cannot be decimals, a gap such as NA or #N/A, or an angle
/// such as 10.5°, 10.5E or S 46°30'15". The forms 46:30:15 and 46 30 15 count only with a compass
/// letter or `in_degrees`, since they may be a time of day or three fields.
std::optional<Coordinate> coordinate_in(std::string_view field, bool in_degrees = false);

}  // namespace terrain::cli
