// The right answers, found the slow way: explicit triangles, every one of them tried, in double
// precision. It shares no code with the library, and works in map coordinates (test_map.hpp).
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "support/test_map.hpp"

namespace terrain::test {

Vec3d closest_on_segment(const Vec3d& a, const Vec3d& b, const Vec3d& point);

struct Facet {
  TriangleId id = 0;
  std::array<Vec3d, 3> corners;  ///< Counter-clockwise from above, starting at the right angle.
  Vec3d normal;                  ///< Unit length, pointing up.
  Vec3d min;
  Vec3d max;

  /// Of its plane, also beyond its edges.
  double height_at(double x, double y) const;
  /// Whether it lies under (x, y), or would if each edge moved outwards by `slack`.
  bool covers(double x, double y, double slack) const;
  Vec3d closest_to(const Vec3d& point) const;
};

/// The nearest pair of points between the surface and a point or a segment.
struct Nearest {
  Vec3d on_ground;
  Vec3d on_shape;
  double distance = 0;  ///< Never negative.
  const Facet* facet = nullptr;
};

struct Touch {
  double fraction = 0;
  Vec3d point;
  Vec3d normal;  ///< From the ground to the shape.
  const Facet* facet = nullptr;
};

struct HeightInterval {
  double lowest = 0;
  double highest = 0;
};

class Oracle {
 public:
  /// Leaves out the triangles that touch a void, and those named in `holes`.
  explicit Oracle(const TestMap& map, std::span<const TriangleId> holes = {});

  /// In the order of their ids.
  const std::vector<Facet>& facets() const { return facets_; }
  /// Null for a triangle that was left out.
  const Facet* facet(TriangleId id) const;
  /// The triangles of the cells within `reach` of (x, y), and the oracle of those alone: for maps
  /// too large to try every triangle each time.
  std::vector<const Facet*> facets_near(double x, double y, double reach) const;
  Oracle part_near(double x, double y, double reach) const;
  /// A triangle under (x, y), edges included, or null.
  const Facet* facet_at(double x, double y) const;
  std::optional<double> height_at(double x, double y) const;

  /// Whether there is ground straight above the point.
  bool is_inside(const Vec3d& point) const;
  Nearest nearest(const Vec3d& point) const;
  Nearest nearest(const Vec3d& a, const Vec3d& b) const;
  /// How far the segment ab must rise to have no ground above it; negative if it has room to sink.
  std::optional<double> depth_of(const Vec3d& a, const Vec3d& b) const;

  /// Where the segment first passes through the surface from above.
  std::optional<Touch> raycast(const Vec3d& from, const Vec3d& delta) const;
  /// When the moving segment ab first comes within `radius` > 0 of the surface, from either side.
  std::optional<Touch> sweep(const Vec3d& a, const Vec3d& b, double radius,
                             const Vec3d& delta) const;
  /// The lowest point of a sphere that is dropped at (x, y).
  std::optional<double> rest_height(double x, double y, double radius) const;

  std::optional<HeightInterval> heights_in(const Extent& rectangle) const;
  std::vector<TriangleId> triangles_in_box(const Vec3d& min, const Vec3d& max) const;

  /// Over all triangles.
  const HeightInterval& heights() const { return heights_; }
  /// One float rounding step of the largest number that goes into a height, or of a cell's side.
  /// Tolerances are small multiples of it.
  double rounding() const { return rounding_; }

 private:
  Oracle() = default;

  Layout layout_;
  std::vector<Facet> facets_;
  HeightInterval heights_;
  double rounding_ = 0;
  double slack_ = 0;  // Covers this class's own rounding, so that nothing slips between triangles.
};

}  // namespace terrain::test
