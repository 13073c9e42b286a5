#include "collision/nearest/closest_point.hpp"

#include "base/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/nearest/closest_point.cpp"
#include <hwy/foreach_target.h>

#include "collision/features/feature_search-inl.hpp"
#include "collision/features/segment-inl.hpp"
#include "collision/nearest/formulas-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

/// The key is the distance from the shape's centre or axis. Boxes have its square as theirs.
class NearestQuery {
 public:
  HWY_INLINE NearestQuery(const Grid& grid, const Shape& shape, Candidate& best)
      : origin(in_cells(grid, shape.centre)),
        grid_(grid),
        reach_(shape.radius),
        formula_(grid),
        best_(best) {}

  HWY_INLINE double limit() const {
    const double distance = std::min(best_.key, reach_);
    return distance * distance;
  }

  static HWY_INLINE Floats keys(const Boxes& boxes) {
    const Vectors offset = boxes.offset_to({zero(), zero(), zero()});
    return dot(offset, offset);
  }

  const Origin origin;

 protected:
  const Grid& grid_;
  double reach_;
  ClosestFormula formula_;
  Candidate& best_;
};

class PointQuery : public NearestQuery {
 public:
  HWY_INLINE PointQuery(const Grid& grid, const Shape& shape, Candidate& best)
      : NearestQuery(grid, shape, best) {}

  static constexpr bool depends_on_window() { return false; }

  HWY_INLINE bool sieve(const GridRect& cells, SievedCells& kept) const {
    const auto reach = static_cast<float>(reach_);
    return sieve_cells(grid_, cells, origin, formula_, {reach, reach}, kept);
  }

  HWY_INLINE void search(const Window& window, Outline outline) {
    const FeatureSearch found(grid_, window, outline, origin, formula_);
    if (found.key() < infinity && found.key() <= best_.key) {
      found.offer(grid_, window, {}, found.key(), std::sqrt(found.measure()), best_);
    }
  }

  /// No ground in a leaf is nearer than its nearest sample is along any one direction. From afar,
  /// and towards the leaf's middle, that is a much closer bound than the leaf's box.
  HWY_INLINE float tightened(const Window& window, float key) const {
    const Frame frame(origin, window);
    constexpr int middle_square = 10;
    const CellShape& cell = grid_.cell_shape();
    const Point<float> towards = {(2 - frame.x) * cell.spacing_x, (2 - frame.y) * cell.spacing_y,
                                  window.heights[0][middle_square] - frame.z};
    const Floats step_x = all(cell.spacing_x * towards.x);
    const Floats step_y = all(cell.spacing_y * towards.y);
    Floats least = all(infinity);
    for (int first = 0; first < squares; first += lanes) {
      const Corners at = corners_of(window, first);
      const Floats near = (column_of_square(first) - all(frame.x)) * step_x +
                          (row_of_square(first) - all(frame.y)) * step_y;
      const auto include = [&](Floats across, Floats heights) HWY_ATTR {
        least = lesser(across + frame.above(heights) * all(towards.z), least);
      };
      include(near, at.near_left);
      include(near + step_x, at.near_right);
      include(near + step_y, at.far_left);
      include(near + (step_x + step_y), at.far_right);
    }
    const float nearest = hn::GetLane(hn::MinOfLanes(floats, greater(least, zero())));
    // A NaN, from a void in the middle, leaves the key as it is.
    return std::max(key,
                    nearest / dot(towards, towards) * nearest * float{1 - 4 * arithmetic_rounding});
  }
};

class SegmentQuery : public NearestQuery {
 public:
  HWY_INLINE SegmentQuery(const Grid& grid, const Shape& shape, Candidate& best)
      : NearestQuery(grid, shape, best), segment_(shape) {}

  HWY_INLINE Floats keys(const Boxes& boxes) const {
    const Floats gap = greater(segment_.parting_from(boxes, {zero(), zero(), zero()}).gap, zero());
    return greater(gap * gap, NearestQuery::keys(segment_.widen(boxes)));
  }

  static HWY_INLINE float tightened(const Window& /*window*/, float key) { return key; }
  static constexpr bool depends_on_window() { return true; }
  static constexpr bool sieve(const GridRect& /*cells*/, SievedCells& /*kept*/) { return false; }

  HWY_INLINE void search(const Window& window, Outline /*outline*/) {
    for_each_half(window, [&](Halves halves) HWY_ATTR { test(window, halves); });
  }

 private:
  HWY_INLINE void test(const Window& window, Halves halves) {
    const Triangles triangles =
        triangles_of(grid_.cell_shape(), window, halves, Frame(origin, window));
    const Touches touches = segment_.nearest(triangles, Planes(triangles),
                                             Vectors{zero(), zero(), zero()} - triangles.corner,
                                             all(rank_handicap(grid_, 0)));
    const Floats distance = hn::Sqrt(dot(touches.offset, touches.offset));
    const Floats key = formula_.key_at(distance, touches.rank);
    const Floats least = hn::MinOfLanes(floats, pick(triangles.present, key, all(infinity)));
    offer(grid_, window, halves, both(triangles.present, key == least), key, distance, 0, touches,
          best_);
  }

  Segment segment_;
};

}  // namespace
}  // namespace shapes

bool find_nearest_to_point(const Grid& grid, const Shape& shape, Candidate& best) {
  // The window's radius is rounded up to the most that 2×2 or 4×4 cells are sure to hold. That
  // costs nothing, and lets the processor start on the search before it has the height that a
  // radius comes from.
  constexpr double short_of_a_line = 0.001;  // In cells. It is more than `reach_of` adds.
  const double cell = std::min(grid.x.spacing, grid.y.spacing);
  double radius = shape.radius;
  if (const double in_two = (0.5 - short_of_a_line) * cell; radius <= in_two) {
    radius = in_two;
    HWY_FENCE;  // Keeps the branch.
  } else if (const double in_four = (1.5 - short_of_a_line) * cell; radius <= in_four) {
    radius = in_four;
    HWY_FENCE;
  }
  return shapes::search<shapes::PointQuery>(grid, cells_around(grid, {shape.centre, {}, radius}),
                                            shape, best);
}

bool find_nearest_to_segment(const Grid& grid, const Shape& shape, Candidate& best) {
  return shapes::search<shapes::SegmentQuery>(grid, cells_under(grid, shape, {}), shape, best);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {
namespace {

TERRAIN_KERNELS(point_searches, find_nearest_to_point);
TERRAIN_KERNELS(segment_searches, find_nearest_to_segment);

/// In floats, as a batch has it, so that both take the same side of the ground.
float gap_over(double z, float height) {
  const auto rounded = static_cast<float>(z);
  return (rounded - height) + static_cast<float>(z - rounded);
}

bool is_near_map(const Grid& grid, const Point<double>& point) {
  const auto is_near = [](const Axis& axis, double coordinate) {
    return coordinate >= axis.origin - greatest_length &&
           coordinate <= axis.to_world(axis.length) + greatest_length;
  };
  return grid.has_cell(0, 0) && is_near(grid.x, point.x) && is_near(grid.y, point.y);
}

}  // namespace

Answer<Candidate> nearest_within(const Grid& grid, const Shape& shape) {
  Candidate best;
  if (!TERRAIN_DISPATCH(shape.is_sphere() ? point_searches : segment_searches)(grid, shape, best)) {
    return Status::not_loaded;
  }
  return best.found() && best.measure <= shape.radius ? Answer<Candidate>(best) : Status::too_far;
}

Answer<Closest> closest_ground(const Grid& grid, const Point<double>& point, double reach,
                               double depth, Precision precision) {
  if (grid.layout.units != Units::uniform) {
    return Status::invalid;
  }
  const Answer<float> height = height_under(grid, point.x, point.y, precision);
  if (height.status() == Status::not_loaded) {
    const bool is_out_of_reach =
        reach < unlimited_reach && is_above_bounds(grid, point, precision) &&
        nearest_within(grid, {point, {}, reach + skins_of_error * skin_at(grid, point.z, reach)})
                .status() == Status::too_far;
    return is_out_of_reach && point.z <= greatest_height ? Status::too_far : Status::not_loaded;
  }
  if (!(std::abs(point.z) <= greatest_height) || (!height && !is_near_map(grid, point))) {
    return Status::outside;
  }

  // The ground straight above or below is there to be had, so the closest is no farther.
  const double gap = height ? gap_over(point.z, *height) : unlimited_reach;
  const double wanted = gap < 0 ? depth : reach;
  const double radius = std::min(std::abs(gap), wanted);
  const auto slack_at = [&](double distance) {
    return closest_slack(grid, point, distance, height ? precision : Precision::full);
  };
  Candidate best;
  if (!TERRAIN_DISPATCH(point_searches)(grid, {point, {}, radius + slack_at(radius)}, best)) {
    return Status::not_loaded;
  }
  if (!best.found() || best.measure > wanted) {
    return wanted < unlimited_reach ? Status::too_far : Status::hole;
  }
  return contact_of<Closest>(grid, best, gap < 0 ? -1.0F : 1.0F, static_cast<float>(slack_at(0)));
}

}  // namespace terrain::detail
#endif
