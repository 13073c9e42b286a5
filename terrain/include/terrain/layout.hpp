// Where a grid of samples stands in the world, and how its cells are cut into triangles.
//
//   (c,r+1)      (c+1,r+1)
//      +---------+            +---------+
//      | 1     / |            | \     1 |      Cell (c,r) has two halves. Half 0 holds the
//      |    /    |            |    \    |      edge on row r, and half 1 the edge on row r+1.
//      | /     0 |            | 0     \ |
//      +---------+            +---------+
//    (c,r)  main  (c+1,r)        anti
//
// Wherever a query takes two coordinates (x, y), the second is the world's z if y is up.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "terrain/answer.hpp"
#include "terrain/up_axis.hpp"

namespace terrain {

enum class Diagonal : std::uint8_t {
  main,     ///< Joins (c,r) to (c+1,r+1).
  anti,     ///< Joins (c+1,r) to (c,r+1).
  checker,  ///< Main where c+r is even.
  rows,     ///< Main where r is even.
};

/// What the three axes measure, which decides the queries that are answered. The others are
/// `invalid`, and georeference.hpp tells why.
enum class Units : std::uint8_t {
  uniform,    ///< One unit of length, true to 1%. Every query applies.
  degrees,    ///< Longitude and latitude. Heights, normals and slopes apply.
  stretched,  ///< Heights in another unit, or a projection that is not true to 1%. Likewise.
  unknown,    ///< Not stated, and perhaps degrees. Only heights apply.
};

struct Georeference;

/// Compares the contents, so that equal layouts need not share theirs.
bool operator==(const std::shared_ptr<const Georeference>& one,
                const std::shared_ptr<const Georeference>& other) noexcept;

enum class SampleType : std::uint8_t { u16, i16, f32 };

/// Sample (c,r) stands at origin + (c·spacing_x, r·spacing_y), at the height
/// height_offset + height_scale·sample.
struct Layout {
  std::int32_t columns = 0;  ///< Samples in a row, at least 2. N samples make N−1 cells.
  std::int32_t rows = 0;
  double spacing_x = 1;  ///< From 1e-9 to 1e9.
  double spacing_y = 1;
  double origin_x = 0;
  double origin_y = 0;
  double height_scale = 1;  ///< Heights must stay within ±1e9.
  double height_offset = 0;
  Diagonal diagonal = Diagonal::main;
  UpAxis up = UpAxis::z;
  Units units = Units::uniform;
  /// The sample value that marks a void, which removes the triangles that touch it. In a float
  /// map, NaN does so too.
  std::optional<float> nodata = std::nullopt;
  /// Whether a picture of the map, which has north at the top if it has a north, starts with row 0.
  bool row_zero_on_top = true;
  /// Null for a map that is nowhere on a planet. Degrees are then WGS 84's, with heights in metres.
  std::shared_ptr<const Georeference> georeference = nullptr;

  bool operator==(const Layout&) const = default;
};

/// A rectangle of samples or of cells, as the function that takes it says.
struct GridRect {
  std::int32_t column = 0;
  std::int32_t row = 0;
  std::int32_t columns = 0;
  std::int32_t rows = 0;

  bool operator==(const GridRect&) const = default;
};

/// A rectangle of the world, seen from above. Its borders belong to it.
struct Extent {
  double min_x = 0;
  double min_y = 0;
  double max_x = 0;
  double max_y = 0;

  bool operator==(const Extent&) const = default;
};

struct HeightRange {
  float lowest = 0;
  float highest = 0;

  static HeightRange missing() noexcept { return {no_number, no_number}; }
};

/// 2·(r·(columns−1) + c) + half, counted over the whole world.
using TriangleId = std::uint64_t;

/// What a cell is made of. The meaning is the game's; cells start as 0.
using MaterialId = std::uint8_t;

/// Layers hold the game's own values for each sample, and are numbered from 0.
inline constexpr std::int32_t layer_count = 8;

}  // namespace terrain
