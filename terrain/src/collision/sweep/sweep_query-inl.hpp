// What the sweeps of spheres and of capsules share. Compiled once per SIMD target.
#if defined(TERRAIN_SWEEP_QUERY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_SWEEP_QUERY_INL
#undef TERRAIN_SWEEP_QUERY_INL
#else
#define TERRAIN_SWEEP_QUERY_INL
#endif

#include "collision/search/tree_search-inl.hpp"
#include "collision/sweep/sweep.hpp"
#include "collision/sweep/sweep_bounds-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// The key is the time at which the shape sinks through the skin, or negative if it starts so.
class SweepQuery {
 public:
  HWY_INLINE SweepQuery(const Grid& grid, const Sweep& sweep, Candidate& best)
      : origin(in_cells(grid, sweep.shape.centre)),
        grid_(grid),
        sweep_(sweep),
        travel_(convert<float>(sweep.travel)),
        radius_(static_cast<float>(sweep.shape.radius)),
        size_(sweep.shape.radius + magnitude(sweep.shape.axis)),
        best_(best) {}

  HWY_INLINE double limit() const { return std::min(best_.key, 1.0) * (1 + arithmetic_rounding); }

  static HWY_INLINE float tightened(const Window& /*window*/, float key) { return key; }
  static constexpr bool depends_on_window() { return true; }
  static constexpr bool sieve(const GridRect& /*cells*/, SievedCells& /*kept*/) { return false; }

  HWY_INLINE Floats keys(const Boxes& boxes) const {
    Times times = {zero(), all(limit())};
    const Vectors per_travel = reciprocals_of(all(travel_));
    times.keep_within(boxes.min.x, boxes.max.x, all(radius_), per_travel.x);
    times.keep_within(boxes.min.y, boxes.max.y, all(radius_), per_travel.y);
    times.keep_within(boxes.min.z, boxes.max.z, all(radius_), per_travel.z);
    times.first = times.first * all(1 - arithmetic_rounding);
    if (2 * radius_ < grid_.cell_shape().diagonal) {
      return pick(times.first <= times.last, times.first, all(infinity));
    }

    constexpr float radius_margin = 1.001F;  // Far more than the step can be off by.
    // One step towards the box itself rounds off its corners, which matters to a large sphere.
    const Vectors centre = all(travel_) * times.first;
    const Vectors offset = boxes.offset_to(centre);
    const Floats distance = hn::Sqrt(dot(offset, offset));
    const Floats rounding =
        all(arithmetic_rounding) * (hn::Abs(centre.x) + hn::Abs(centre.y) + hn::Abs(centre.z));
    const Floats gap = distance - (all(radius_ * radius_margin) + rounding);
    const Floats closing = greater(zero() - dot(offset, all(travel_)), zero());
    const Floats time = times.first + hn::IfThenElseZero(gap > zero(), gap * distance / closing);
    return pick(time <= times.last, time, all(infinity));
  }

  const Origin origin;

 protected:
  /// A moment when the shape is near a window. Times count from it, so that floats suffice on any
  /// path.
  struct Moment {
    double time;
    Origin origin;
    Frame frame;
    float skin;
  };

  HWY_INLINE Moment moment_near(const Window& window) const {
    const Point<double>& travel = sweep_.travel;
    double time = 0;
    Origin there = origin;
    if (!is_brief(grid_, travel, size_)) {
      time = time_near(window);
      there = origin + travel_in_cells(grid_, travel) * time;
    }
    return {time, there, Frame(there, window),
            sweep_skin(grid_, there.z, sweep_.shape.radius, size_)};
  }

  const Grid& grid_;
  const Sweep& sweep_;
  Point<float> travel_;
  float radius_;
  double size_;
  Candidate& best_;

 private:
  /// When the centre passes closest to the middle of a window, at the height of some ground in it.
  HWY_INLINE double time_near(const Window& window) const {
    // Half 0 always has corner 0, and half 1 corner 2.
    const int triangle = std::countr_zero(window.present[0] | window.present[1] << 16U) % 32;
    const float height = window.heights[triangle / 16 * 2][triangle % 16];
    const Point<double> to_middle = {
        (window.cells.column + window.cells.columns * 0.5 - origin.x) * grid_.x.spacing,
        (window.cells.row + window.cells.rows * 0.5 - origin.y) * grid_.y.spacing,
        height - origin.z};
    const double time = dot(to_middle, sweep_.travel) / dot(sweep_.travel, sweep_.travel);
    return time > 0 ? std::min(time, 1.0) : 0;
  }
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
