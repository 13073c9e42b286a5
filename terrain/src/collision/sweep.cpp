// The distance between a moving convex shape and a triangle is a convex function of time. So each
// tangent of it gives a time before which they cannot touch, and Newton's method, starting from
// the triangle's plane, closes in on the contact without ever passing it. A face takes one step.
#include "collision/sweep.hpp"

#include "collision/path.hpp"
#include "grid/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/sweep.cpp"
#include <hwy/foreach_target.h>

#include "collision/nearest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

/// A graze halves its gap at each step, so this many cover the range of a float's digits.
constexpr int most_steps = 40;

/// Stands in for dividing by a speed of 0, and keeps 0 times it finite.
constexpr float never = 1e25F;

struct Accepts {
  bool operator()(const auto& make_candidate) const {
    return !sweep.from_above_only || is_from_above(grid, make_candidate());
  }

  const Grid& grid;
  const Sweep& sweep;
};

struct Times {
  Floats first;
  Floats last;
};

/// The key is the time at which the shape sinks through the skin.
template <class Core>
class SweepQuery {
 public:
  HWY_INLINE SweepQuery(const Grid& grid, const Sweep& sweep, Candidate& best)
      : origin(in_cells(grid, sweep.shape.centre)),
        grid_(grid),
        sweep_(sweep),
        core_(sweep.shape),
        travel_(convert<float>(sweep.travel)),
        per_travel_{reciprocal(travel_.x), reciprocal(travel_.y), reciprocal(travel_.z)},
        radius_(static_cast<float>(sweep.shape.radius)),
        size_(sweep.shape.radius + magnitude(sweep.shape.axis)),
        best_(best) {
    const double short_travel = 2 * (grid.x.spacing + grid.y.spacing + size_);
    is_long_ = dot(sweep.travel, sweep.travel) > short_travel * short_travel;
  }

  HWY_INLINE double limit() const { return std::min(best_.key, 1.0) * (1 + arithmetic_rounding); }

  HWY_INLINE Floats keys(const Boxes& bare) const {
    const Boxes boxes = core_.widen(bare);
    Times times = {zero(), all(limit())};
    keep_within(boxes.min.x, boxes.max.x, per_travel_.x, times);
    keep_within(boxes.min.y, boxes.max.y, per_travel_.y, times);
    keep_within(boxes.min.z, boxes.max.z, per_travel_.z, times);
    times.first = times.first * all(1 - arithmetic_rounding);
    if (radius_ < grid_.cell_shape.altitude) {
      return pick(times.first <= times.last, times.first, all(infinity));
    }

    // One step towards the box itself rounds off its corners, which matters to a large sphere.
    const Vectors centre = all(travel_) * times.first;
    const Vectors offset = boxes.offset_to(centre);
    const Floats distance = hn::Sqrt(dot(offset, offset));
    const Floats rounding =
        all(arithmetic_rounding) * (hn::Abs(centre.x) + hn::Abs(centre.y) + hn::Abs(centre.z));
    const Floats gap = distance - (all(radius_ * 1.001F) + rounding);
    const Floats closing = greater(zero() - dot(offset, all(travel_)), zero());
    const Floats time = times.first + hn::IfThenElseZero(gap > zero(), gap * distance / closing);
    return pick(time <= times.last, time, all(infinity));
  }

  HWY_INLINE void test(const Window& window, const Turn& turn) {
    // Times count from a moment when the shape is near, so that floats suffice on any path.
    const double base = is_long_ ? time_near(window, turn) : 0;
    const Origin there = is_long_ ? origin + in_cell_units(sweep_.travel) * base : origin;
    const Triangles triangles = triangles_of(grid_, window, turn, Frame(there, window));
    const Planes planes(triangles);
    const Vectors travel = all(travel_);
    const Vectors start = Vectors{zero(), zero(), zero()} - triangles.corner;
    const Floats skin = all(std::min(skin_at(grid_, there.z, size_), sweep_.shape.radius / 4));
    const Floats inner_radius = all(radius_) - skin;

    const Floats beginning = all(0 - base);
    Times times = {beginning, all(1 - base)};
    const Boxes cell =
        core_.widen({triangles.corner + Vectors{lesser(triangles.leg_x, zero()),
                                                lesser(triangles.leg_y, zero()), zero()},
                     triangles.corner + Vectors{greater(triangles.leg_x, zero()),
                                                greater(triangles.leg_y, zero()), zero()}});
    keep_within(cell.min.x, cell.max.x, per_travel_.x, times);
    keep_within(cell.min.y, cell.max.y, per_travel_.y, times);

    // Heights over the plane are distances from it times the normal's length.
    const Floats normal_length = hn::Sqrt(planes.normal_squared);
    const Floats sinking = zero() - planes.clearance(travel);
    const Floats to_sink = core_.clearance(planes, start) - inner_radius * normal_length;
    const Flags already_in = to_sink <= sinking * times.first;
    const Floats per_sinking = all(1.0F) / sinking;
    Floats time = pick(already_in, times.first, to_sink * per_sinking);
    const double to_best = best_.key - base;
    const Floats last =
        lesser(all(to_best + std::abs(to_best) * float_rounding + base * 0x1p-50), times.last);
    Flags moving =
        both(both(triangles.present, either(already_in, sinking > zero())), time <= last);
    if (none(moving)) {
      return;
    }

    // The latest time before which the shape, at its full radius, is known to be free.
    Floats touch =
        greater(hn::IfThenElseZero(sinking > zero(),
                                   (to_sink - skin * normal_length) * per_sinking - times.first),
                zero()) +
        times.first;
    Flags arrived = hn::FirstN(floats, 0);
    for (int step = 1;; ++step) {
      const Touches touches =
          core_.nearest(triangles, planes, start + travel * time, skin * all(0.125F));
      const Floats distance = hn::Sqrt(dot(touches.offset, touches.offset));
      const Floats closing = zero() - dot(touches.offset, travel);
      const Flags approaches = closing > zero();
      const Floats time_per_gap = hn::IfThenElseZero(approaches, distance / closing);
      const Floats gap = distance - inner_radius;
      touch = pick(approaches, greater(time + (gap - skin) * time_per_gap, touch), touch);
      arrived = either(arrived, both(moving, gap <= all(step < most_steps ? 0.5F : never) * skin));
      const Floats next = time + gap * time_per_gap;
      moving = unless(both(both(moving, approaches), next <= last), arrived);
      // A step too small for a float to take has arrived as well.
      arrived = either(arrived, both(moving, next == time));
      moving = unless(moving, arrived);

      Floats keys = time + greater(gap + touches.rank * skin, zero()) * time_per_gap;
      const Flags from_start = time == beginning;
      // An edge that the shape is already leaving would tie with the face beyond it.
      arrived = both(arrived, either(approaches, from_start));
      if (sweep_.forgives_start) {
        arrived = unless(arrived, unless(from_start, closing > distance * skin));
      } else {
        keys = pick(from_start, all(-1.0F) - all(base), keys);
      }
      // Keys that differ as floats may tie once the base is added.
      const Floats least =
          sweep_.from_above_only
              ? all(infinity)
              : hn::MinOfLanes(floats, pick(arrived, keys, all(infinity))) + all(base * 0x1p-50);
      moving = both(moving, next <= least);
      if (none(moving)) {
        offer(grid_, window, turn, both(arrived, keys <= least), keys, lesser(touch, all(1 - base)),
              base, touches, Accepts{grid_, sweep_}, best_);
        return;
      }
      time = pick(moving, next, time);
    }
  }

  HWY_INLINE void search(const Window& window, bool is_leaf) {
    test_window(grid_, window, is_leaf, *this);
  }

  const Origin origin;

 private:
  static HWY_INLINE float reciprocal(float value) {
    return std::abs(value) > 1 / never ? 1 / value : never;
  }

  HWY_INLINE Point<double> in_cell_units(const Point<double>& vector) const {
    return {vector.x * grid_.x.per_unit, vector.y * grid_.y.per_unit, vector.z};
  }

  /// Keeps the times at which the centre is within the radius of a range along one axis.
  HWY_INLINE void keep_within(Floats low, Floats high, float per_travel, Times& times) const {
    const Floats to_low = (low - all(radius_)) * all(per_travel);
    const Floats to_high = (high + all(radius_)) * all(per_travel);
    times = {greater(lesser(to_low, to_high), times.first),
             lesser(greater(to_low, to_high), times.last)};
  }

  /// When the centre passes closest to the middle of a turn's cells.
  HWY_INLINE double time_near(const Window& window, const Turn& turn) const {
    // Every triangle of the four cells has a corner at the middle or beside it.
    float height = window.heights[turn.row + 1][turn.column + 1];
    for (int side = 1; side < 9 && is_nan(height); side += 2) {
      height = window.heights[turn.row + side / 3][turn.column + side % 3];
    }
    const Point<double> to_middle = {
        (window.cells.column + turn.column + 1 - origin.x) * grid_.x.spacing,
        (window.cells.row + turn.row + 1 - origin.y) * grid_.y.spacing, height - origin.z};
    const double time = dot(to_middle, sweep_.travel) / dot(sweep_.travel, sweep_.travel);
    return time > 0 ? std::min(time, 1.0) : 0;
  }

  const Grid& grid_;
  const Sweep& sweep_;
  Core core_;
  Point<float> travel_;
  Point<float> per_travel_;
  float radius_;
  double size_;
  bool is_long_;
  Candidate& best_;
};

template <class Core>
HWY_INLINE bool search_along(const Grid& grid, const Sweep& sweep, Candidate& best) {
  SweepQuery<Core> query(grid, sweep, best);
  return Search(grid, query).run(cells_under(grid, sweep.shape, sweep.travel));
}

}  // namespace
}  // namespace shapes

bool sweep_sphere(const Grid& grid, const Sweep& sweep, Candidate& best) {
  return shapes::search_along<shapes::PointCore>(grid, sweep, best);
}

bool sweep_capsule(const Grid& grid, const Sweep& sweep, Candidate& best) {
  return shapes::search_along<shapes::SegmentCore>(grid, sweep, best);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(sphere_sweeps, sweep_sphere);
TERRAIN_KERNELS(capsule_sweeps, sweep_capsule);

bool is_from_above(const Grid& grid, const Candidate& candidate) {
  const Point<double> offset = convert<double>(candidate.offset);
  const double lean = std::sqrt(offset.x * offset.x + offset.y * offset.y);
  if (candidate.on_face || lean == 0) {
    return offset.z > 0;
  }
  // Look at the ground just beside the contact, on the shape's side. There is none at a rim.
  const Point<double> contact = contact_of(grid, candidate, 1, 0).point;
  const Point<double> across = {offset.x / lean, offset.y / lean, 0};
  const double step = std::min(grid.x.spacing, grid.y.spacing) / 1024;
  const Answer<Location> beside =
      locate(grid, contact.x + across.x * step, contact.y + across.y * step, Precision::full);
  if (!beside) {
    return offset.z > 0;
  }
  const Point<double> normal = convert<double>(surface_of(grid, *beside).normal);
  const Point<double> along_ground = {across.x, across.y, -dot(across, normal) / normal.z};
  // The sine of the angle by which that ground may seem to enter the shape through rounding.
  constexpr double tolerated_sine = 0.01;
  return dot(offset, normal) > 0 &&
         dot(offset, along_ground) <= tolerated_sine * length(offset) * length(along_ground);
}

Status first_touch(const Grid& grid, const Sweep& sweep, Candidate& best) {
  const auto search = TERRAIN_DISPATCH(sweep.shape.is_sphere() ? sphere_sweeps : capsule_sweeps);
  best.key = std::numeric_limits<double>::infinity();
  bool loaded = true;
  const Point<double>& centre = sweep.shape.centre;
  const double cell = grid.x.spacing + grid.y.spacing;
  if (dot(sweep.travel, sweep.travel) <= 4096 * cell * cell) {
    loaded = search(grid, sweep, best);
  } else {
    // Only the part of a long path that is near the map goes into floats.
    const double reach = sweep.shape.radius + length(sweep.shape.axis) + cell;
    Stretch near;
    near.keep_within(centre.x, sweep.travel.x, grid.x.origin - reach,
                     grid.x.to_world(grid.x.length) + reach);
    near.keep_within(centre.y, sweep.travel.y, grid.y.origin - reach,
                     grid.y.to_world(grid.y.length) + reach);
    near.keep_within(centre.z, sweep.travel.z, -greatest_length - reach, greatest_length + reach);
    if (near.empty()) {
      return Status::clear;
    }
    Sweep part = sweep;
    part.shape.centre = centre + sweep.travel * near.first;
    part.travel = sweep.travel * (near.last - near.first);
    loaded = search(grid, part, best);
    best.measure = near.first + best.measure * (near.last - near.first);
  }
  if (!loaded) {
    return Status::not_loaded;
  }
  best.measure = std::min(std::max(best.measure, 0.0), 1.0);
  return best.found() ? Status::ok : Status::clear;
}

}  // namespace terrain::detail
#endif
