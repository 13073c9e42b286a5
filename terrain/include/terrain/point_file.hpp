// Points and routes from GPX, GeoJSON and KML, through GDAL. Nothing that a file links to is
// fetched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/result.hpp"
#include "terrain/vector.hpp"

namespace terrain {

/// A lone point, or a vertex of a line.
struct FilePoint {
  /// In the file's system, longitude first. z is NaN if the file gives no height of its own, and
  /// all three are for a feature that has no place.
  Vec3d position = Vec3d::Zero();
  /// Shared by the vertices of a route, a track's segment, a line or a ring. They stand in a row.
  std::optional<std::size_t> line = std::nullopt;
  std::size_t record = 0;  ///< An index into `PointFile::records`.
};

struct PointFile {
  std::string
      system;  ///< As coordinates.hpp takes it. It is `wgs84` unless a GeoJSON names another.
  std::vector<FilePoint> points;
  std::vector<std::string> fields;  ///< The attributes that any feature has, such as "name".
  /// For each feature, the text of each field. Those at the end that it lacks are left out.
  std::vector<std::vector<std::string>> records;
};

/// Whether a file that starts with these bytes is meant for `read_points`. A few hundred will do.
bool is_point_file(std::span<const std::byte> start) noexcept;

/// Reads a whole GPX, GeoJSON, KML or KMZ file. `name` stands in messages.
Result<PointFile> read_points(std::span<const std::byte> bytes, std::string_view name) noexcept;

}  // namespace terrain
