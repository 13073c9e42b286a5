#include "terrain/point_file.hpp"

#include "gis/vector_reader.hpp"
#include "io/refusal.hpp"

namespace terrain {
namespace {

std::string_view past_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

/// Empty for any other file.
std::string_view extension_for(std::span<const std::byte> bytes) {
  constexpr std::size_t longest_prologue = 4096;
  std::string_view text(reinterpret_cast<const char*>(bytes.data()),
                        std::min(bytes.size(), longest_prologue));
  const auto has = [&](std::string_view part) { return text.find(part) != text.npos; };
  if (text.starts_with("PK\3\4")) {
    return has(".kml") ? ".kmz" : "";
  }
  text = past_space(text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0));
  if (text.starts_with('{')) {
    // A table's row may start with a GUID in braces.
    const std::string_view inside = past_space(text.substr(1));
    return inside.empty() || inside.starts_with('"') ? ".geojson" : "";
  }
  if (text.starts_with("<?xml") || text.starts_with("<!--") || text.starts_with("<gpx") ||
      text.starts_with("<kml")) {
    return has("<kml") ? ".kml" : ".gpx";
  }
  return "";
}

}  // namespace

bool is_point_file(std::span<const std::byte> start) noexcept {
  return !extension_for(start).empty();
}

Result<PointFile> read_points(std::span<const std::byte> bytes, std::string_view name) noexcept {
  return detail::reporting(name.empty() ? "points in memory" : name, [&]() -> Result<PointFile> {
    if (!is_point_file(bytes)) {
      detail::refuse_data("it is not GPX, GeoJSON or KML");
    }
    return detail::read_with_ogr(bytes, extension_for(bytes));
  });
}

}  // namespace terrain
