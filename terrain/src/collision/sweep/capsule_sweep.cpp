// The distance between a moving convex shape and a triangle is a convex function of time. So each
// tangent of it gives a time before which they cannot touch, and Newton's method, starting from
// the triangle's plane, closes in on the contact without ever passing it. A face takes one step.
#include "base/dispatch.hpp"
#include "collision/sweep/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/sweep/capsule_sweep.cpp"
#include <hwy/foreach_target.h>

#include "collision/features/segment-inl.hpp"
#include "collision/sweep/sweep_query-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

/// A graze halves its gap at each step, so this many cover the range of a float's digits. A
/// contact that is still open then is offered with its gap, by which `first_touch` knows it.
constexpr int most_steps = 40;

/// A few units in the last place of a double, relative to its value.
constexpr double double_rounding = 0x1p-50;

class CapsuleSweep : public SweepQuery {
 public:
  HWY_INLINE CapsuleSweep(const Grid& grid, const Sweep& sweep, Candidate& best)
      : SweepQuery(grid, sweep, best), segment_(sweep.shape) {}

  HWY_INLINE Floats keys(const Boxes& boxes) const {
    const Floats time = SweepQuery::keys(segment_.widen(boxes));
    // A capsule that is small beside a leaf has few leaves to rule out.
    if (2 * size_ < leaf_cells * grid_.cell_shape().diagonal) {
      return time;
    }
    const Vectors travel = all(travel_);
    const Parting parting = segment_.parting_from(boxes, travel * time);
    const Floats gap = parting.gap - all(radius_);
    const Floats closing = greater(negated(dot(parting.normal, travel)), zero()) +
                           all(arithmetic_rounding) * magnitude_of(travel);
    return pick(gap > zero(), time + gap / closing, time);
  }

  HWY_INLINE void search(const Window& window, Outline /*outline*/) {
    const Moment moment = moment_near(window);
    for_each_half(window, [&](Halves halves) HWY_ATTR { test(window, halves, moment); });
  }

 private:
  HWY_INLINE void test(const Window& window, Halves halves, const Moment& moment) {
    const double base = moment.time;
    const Triangles triangles = triangles_of(grid_.cell_shape(), window, halves, moment.frame);
    const Planes planes(triangles);
    const Vectors travel = all(travel_);
    const Vectors start = Vectors{zero(), zero(), zero()} - triangles.corner;
    const Floats skin = all(moment.skin);
    const Floats inner_radius = all(radius_) - skin;

    const Floats beginning = all(0 - base);
    Times times = {beginning, all(1 - base)};
    const Boxes cell =
        segment_.widen({triangles.corner + Vectors{lesser(triangles.leg_x, zero()),
                                                   lesser(triangles.leg_y, zero()), zero()},
                        triangles.corner + Vectors{greater(triangles.leg_x, zero()),
                                                   greater(triangles.leg_y, zero()), zero()}});
    const Vectors per_travel = reciprocals_of(all(travel_));
    times.keep_within(cell.min.x, cell.max.x, all(radius_), per_travel.x);
    times.keep_within(cell.min.y, cell.max.y, all(radius_), per_travel.y);

    // Heights over the plane are distances from it times the normal's length.
    const Floats normal_length = hn::Sqrt(planes.normal_squared);
    const Floats sinking = zero() - planes.clearance(travel);
    const Floats to_sink = segment_.clearance(planes, start) - inner_radius * normal_length;
    const Flags already_in = to_sink <= sinking * times.first;
    const Floats per_sinking = all(1.0F) / sinking;
    Floats time = pick(already_in, times.first, to_sink * per_sinking);
    const double to_best = best_.key - base;
    const Floats last = lesser(
        all(to_best + std::abs(to_best) * float_rounding + base * double_rounding), times.last);
    Flags moving =
        both(both(triangles.present, either(already_in, sinking > zero())), time <= last);
    if (none(moving)) {
      return;
    }

    Flags arrived = hn::FirstN(floats, 0);
    for (int step = 1;; ++step) {
      const Touches touches =
          segment_.nearest(triangles, planes, start + travel * time, skin * all(0.125F));
      const Floats distance = hn::Sqrt(dot(touches.offset, touches.offset));
      const Floats closing = zero() - dot(touches.offset, travel);
      const Flags approaches = closing > zero();
      const Floats time_per_gap = hn::IfThenElseZero(approaches, distance / closing);
      const Floats gap = distance - inner_radius;
      arrived = either(arrived, both(moving, gap <= all(step < most_steps ? 0.5F : ages) * skin));
      const Floats next = time + gap * time_per_gap;
      moving = unless(both(both(moving, approaches), next <= last), arrived);
      // A step too small for a float to take has arrived as well.
      arrived = either(arrived, both(moving, next == time));
      moving = unless(moving, arrived);

      Floats keys = time + greater(gap + touches.rank * skin, zero()) * time_per_gap;
      const Flags from_start = time == beginning;
      // An edge that the shape is already leaving would tie with the face beyond it.
      arrived = both(arrived, either(approaches, from_start));
      keys = pick(from_start, all(unsettled) - all(base), keys);
      // Keys that differ as floats may tie once the base is added.
      const Floats least =
          hn::MinOfLanes(floats, pick(arrived, keys, all(infinity))) + all(base * double_rounding);
      moving = both(moving, next <= least);
      if (none(moving)) {
        offer(grid_, window, halves, both(arrived, keys <= least), keys, time, base, touches,
              best_);
        return;
      }
      time = pick(moving, next, time);
    }
  }

  Segment segment_;
};

}  // namespace
}  // namespace shapes

bool search_along_capsule(const Grid& grid, const Sweep& sweep, Candidate& best) {
  return shapes::search<shapes::CapsuleSweep>(grid, cells_under(grid, sweep.shape, sweep.travel),
                                              sweep, best);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(capsule_sweeps, search_along_capsule);

bool sweep_capsule(const Grid& grid, const Sweep& sweep, Candidate& best) {
  return TERRAIN_DISPATCH(capsule_sweeps)(grid, sweep, best);
}

}  // namespace terrain::detail
#endif
