// What one name in a header says: the thing that the column holds, and perhaps its unit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace terrain::cli {

/// In lower case, and without a unit in brackets: "Easting (m)" is "easting".
std::string plain_name(std::string_view name);

/// Also without punctuation, or words for a unit or a datum: "decimalLatitude" and "Latitude_deg"
/// are "latitude", and "POINT_X" is "pointx".
std::string bare_name(std::string_view name);

/// The metres in the unit that the name mentions, as in "Elevation (ft MSL)" or "ele_m".
std::optional<double> length_unit_in(std::string_view name);

/// Whether the name ends in brackets that say west or south and no more: "Longitude (°W)".
bool counts_west_or_south(std::string_view name);

}  // namespace terrain::cli
