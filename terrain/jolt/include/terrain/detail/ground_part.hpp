// A rectangle of a terrain as a physics engine sees a mesh: numbered triangles in floats, which
// are made on demand. Not part of the interface. Vectors are in the terrain's own axes, and
// positions count from the part's origin.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "terrain/grid.hpp"

namespace terrain::detail {

struct Cell;

using Floats3 = std::array<float, 3>;

struct PartTriangle {
  std::array<Floats3, 3> corners;  ///< Counter-clockwise from above, starting at the right angle.
  std::uint32_t number;
  std::int32_t column;  ///< Of its cell, in the world.
  std::int32_t row;
  int half;
};

struct PartBox {
  Floats3 min;
  Floats3 max;
};

struct PartCrossing {
  float fraction = 0;
  std::uint32_t number = 0;
};

struct GroundPart {
  /// Returns the fraction of the travel that is still of interest, or `stop`.
  using Visit = float (*)(void* context, const PartTriangle& triangle);
  static constexpr float stop = -1;

  /// All cells by default. Refuses more triangles than 32 bits can number.
  static Result<GroundPart> of(const Terrain& terrain,
                               const std::optional<GridRect>& cells) noexcept;

  /// Holds the ground of those of these cells that are the part's, and is upside down if there is
  /// none. A missing tile counts with the heights that its file gives, or else with `unknown`.
  HeightRange heights_over(const GridRect& some_cells, const HeightRange& unknown) const noexcept;
  PartBox box_over(const GridRect& some_cells, const HeightRange& heights) const noexcept;

  TriangleId id_of(std::uint32_t number) const noexcept;
  /// Nothing for a hole, a void, a missing tile or a number past the last.
  std::optional<PartTriangle> triangle(std::uint32_t number) const noexcept;
  PartTriangle triangle_in(const Cell& cell, std::int32_t column, std::int32_t row,
                           int half) const noexcept;
  MaterialId material_of(const PartTriangle& triangle) const noexcept;

  /// Bit i is set if the edge from corner i to the next is a rim, or a ridge whose faces' normals
  /// have a lower cosine than this. The faces beyond a seam, or beyond the part, count.
  std::uint8_t exposed_edges(const PartTriangle& triangle, float flat_cosine) const noexcept;

  /// The triangle that a ray crosses first: downwards, or with `from_below` in either direction.
  /// With any status but `ok` and `clear`, the ray has to be tested against each triangle instead.
  Status first_crossing(const Floats3& from, const Floats3& travel, bool from_below,
                        PartCrossing& first) const noexcept;
  /// The height of this part's ground, straight beneath or above a point.
  std::optional<float> height_under(const Floats3& point) const noexcept;
  /// The triangle that is straight above a point.
  std::optional<std::uint32_t> roof_of(const Floats3& point) const noexcept;
  /// The nearest triangle of the whole terrain, if that is known and in this part.
  std::optional<PartTriangle> nearest_to(const Floats3& point) const noexcept;

  /// Calls `visit(triangle)` for those of `within` that a moving box may touch, nearly in the order
  /// in which it reaches them.
  template <class Visitor>
  void sweep(const PartBox& box, const Floats3& travel, const GridRect& within,
             Visitor visit) const {
    sweep(box, travel, within, &visit, [](void* context, const PartTriangle& triangle) -> float {
      return (*static_cast<Visitor*>(context))(triangle);
    });
  }
  void sweep(const PartBox& box, const Floats3& travel, const GridRect& within, void* context,
             Visit visit) const;

  const Terrain* terrain;
  GridRect cells;
  Floats3 origin;  ///< The part's place that is nearest to the world's origin, at height 0.
};

}  // namespace terrain::detail
