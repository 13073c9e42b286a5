#include "collision/closest_point.hpp"

#include "grid/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/closest_point.cpp"
#include <hwy/foreach_target.h>

#include "collision/face_scan-inl.hpp"
#include "collision/nearest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

/// The key is the squared distance from the shape's core.
template <class Core>
class NearestQuery {
 public:
  HWY_INLINE NearestQuery(const Grid& grid, const Shape& shape, Candidate& best)
      : origin(in_cells(grid, shape.centre)),
        grid_(grid),
        core_(shape),
        reach_(shape.radius),
        rounding_(static_cast<float>(arithmetic_skin(grid, 0) / 4)),
        best_(best) {}

  HWY_INLINE double limit() const { return std::min(best_.key, reach_ * reach_); }

  HWY_INLINE Floats keys(const Boxes& boxes) const {
    const Vectors offset = core_.widen(boxes).offset_to({zero(), zero(), zero()});
    return dot(offset, offset);
  }

  HWY_INLINE void test(const Window& window, const Turn& turn) {
    const Triangles triangles = triangles_of(grid_, window, turn, Frame(origin, window));
    const Touches touches =
        core_.nearest(triangles, Planes(triangles),
                      Vectors{zero(), zero(), zero()} - triangles.corner, all(rounding_));
    const Floats distance = hn::Sqrt(dot(touches.offset, touches.offset));
    const Floats key = distance + touches.rank * (all(rounding_) + distance * all(float_rounding));
    offer_least(grid_, window, turn, triangles.present, key * key, distance, touches, best_);
  }

  HWY_INLINE void search(const Window& window, bool is_leaf) {
    if constexpr (std::is_same_v<Core, PointCore>) {
      if (!is_leaf || !best_.found() || !is_out_of_reach(window)) {
        scan_window(grid_, window, *this);
      }
    } else {
      test_window(grid_, window, is_leaf, *this);
    }
  }

  static HWY_INLINE PlaneContact on_plane(Floats clearance, Floats normal_squared) {
    const Floats drop = clearance / normal_squared;
    return {clearance * drop, drop};
  }

  static HWY_INLINE Floats bound(Floats key, Floats excess_squared) { return key + excess_squared; }

  static HWY_INLINE double measure_of(float key) { return std::sqrt(key); }
  HWY_INLINE Candidate& best() { return best_; }

  const Origin origin;

 private:
  /// No ground in a leaf is nearer than its nearest sample is along any one direction. From afar,
  /// and towards the leaf's middle, that is a much closer bound than the leaf's box.
  HWY_INLINE bool is_out_of_reach(const Window& window) const {
    alignas(32) static constexpr float columns[8] = {0, 1,         2,         3,
                                                     4, no_height, no_height, no_height};
    const Frame frame(origin, window);
    const CellShape& cell = grid_.cell_shape;
    const Point<float> towards = {(2 - frame.x) * cell.spacing_x, (2 - frame.y) * cell.spacing_y,
                                  window.heights[2][2] - frame.z};
    Floats least = all(infinity);
    for (int column = 0; column <= leaf_cells; column += lanes) {
      const Floats across =
          (hn::Load(floats, columns + column) - all(frame.x)) * all(cell.spacing_x * towards.x);
      for (int row = 0; row <= leaf_cells; ++row) {
        const Floats along =
            across + all((static_cast<float>(row) - frame.y) * (cell.spacing_y * towards.y));
        least = lesser(
            along + frame.above(hn::Load(floats, window.heights[row] + column)) * all(towards.z),
            least);
      }
    }
    const double nearest = hn::GetLane(hn::MinOfLanes(floats, least));
    return nearest > 0 &&
           nearest * nearest > best_.key * dot(towards, towards) * (1 + 4 * arithmetic_rounding);
  }

  const Grid& grid_;
  Core core_;
  double reach_;
  float rounding_;
  Candidate& best_;
};

template <class Core>
HWY_INLINE bool search_around(const Grid& grid, const Shape& shape, Candidate& best) {
  NearestQuery<Core> query(grid, shape, best);
  return Search(grid, query).run(cells_under(grid, shape, {}));
}

}  // namespace
}  // namespace shapes

bool find_nearest_to_point(const Grid& grid, const Shape& shape, Candidate& best) {
  return shapes::search_around<shapes::PointCore>(grid, shape, best);
}

bool find_nearest_to_segment(const Grid& grid, const Shape& shape, Candidate& best) {
  return shapes::search_around<shapes::SegmentCore>(grid, shape, best);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {
namespace {

TERRAIN_KERNELS(point_searches, find_nearest_to_point);
TERRAIN_KERNELS(segment_searches, find_nearest_to_segment);

/// Farther than any point that we answer for can be from any ground.
constexpr double unlimited_reach = 8 * greatest_length;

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

Answer<Contact> closest_ground(const Grid& grid, const Point<double>& point, double reach,
                               double depth, Precision precision) {
  if (grid.layout.units != Units::uniform) {
    return Status::invalid;
  }
  const Answer<float> height = height_under(grid, point.x, point.y, precision);
  if (height.status() == Status::not_loaded) {
    return Status::not_loaded;
  }
  if (!(std::abs(point.z) <= 2 * greatest_length) || (!height && !is_near_map(grid, point))) {
    return Status::outside;
  }

  // The ground straight above or below is there to be had, so the closest is no farther.
  const double gap = height ? point.z - *height : unlimited_reach;
  const double wanted = gap < 0 ? depth : reach;
  const double radius = std::min(std::abs(gap), wanted);
  const double rounding =
      precision == Precision::single && height ? position_rounding(point, {1, 1, 0}, precision) : 0;
  const auto slack_at = [&](double distance) {
    return 4 * skin_at(grid, point.z, distance) + rounding;
  };
  Candidate best;
  if (!TERRAIN_DISPATCH(point_searches)(grid, {point, {}, radius + slack_at(radius)}, best)) {
    return Status::not_loaded;
  }
  if (!best.found() || best.measure > wanted) {
    return wanted < unlimited_reach ? Status::too_far : Status::hole;
  }
  const float side = gap < 0 ? -1.0F : 1.0F;
  Contact contact = contact_of(grid, best, side, slack_at(best.measure));
  contact.measure = side * best.measure + 0.0;
  return contact;
}

}  // namespace terrain::detail
#endif
