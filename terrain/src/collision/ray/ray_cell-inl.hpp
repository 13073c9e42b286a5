// The exact test of a ray against a cell, for one ray or for one in each SIMD lane. `ray.hpp`
// explains why it is watertight. Compiled once per SIMD target.
#if defined(TERRAIN_RAY_CELL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_RAY_CELL_INL
#undef TERRAIN_RAY_CELL_INL
#else
#define TERRAIN_RAY_CELL_INL
#endif

#include "collision/ray/double_lanes-inl.hpp"
#include "collision/ray/ray.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {

/// `L` is a `DoubleLanes`.
template <class L>
class RayCellTest {
 public:
  using Real = typename L::Real;
  using Flag = typename L::Flag;

  /// The fields of `Ray`, in its order.
  struct Rays {
    Real start_x;
    Real start_y;
    Real start_z;
    Real travel_x;
    Real travel_y;
    Real travel_z;
    Real lift;
    Real lift_rate;
    Real skin;
    Real end_reach;
    Real reach_from_beneath;
  };

  struct Cells {
    Real column;
    Real row;
    Real anti;
    Real cut;        ///< As in `Cell`: 1 if half 0 is a hole, plus 2 if half 1 is.
    Real near_left;  ///< The corners' heights. NaN for a void, which no ray hits.
    Real near_right;
    Real far_left;
    Real far_right;
  };

  /// A `Stretch` in each lane.
  struct Span {
    Real first;
    Real last;
  };

  /// The ray over one half of a cell.
  struct Leg {
    Real fraction;
    Flag hits;
  };

  struct Hits {
    Flag found;  ///< The rest holds only if so.
    Flag in_half_1;
    Real fraction;  ///< Never −0.
  };

  HWY_INLINE explicit RayCellTest(const Rays& rays)
      : ray_(rays), per_x_(one() / rays.travel_x), per_y_(one() / rays.travel_y) {}

  HWY_INLINE explicit RayCellTest(const Ray& ray)
      : RayCellTest(Rays{L::all(ray.start.x), L::all(ray.start.y), L::all(ray.start.z),
                         L::all(ray.travel.x), L::all(ray.travel.y), L::all(ray.travel.z),
                         L::all(ray.lift), L::all(ray.lift_rate), L::all(ray.skin),
                         L::all(ray.end_reach), L::all(ray.reach_from_beneath)}) {}

  HWY_INLINE Hits hits_in(const Cells& cell) const { return hits_in(cell, *this); }

  /// `course.leg_of(gap, gain, over)` tests the ray over one triangle.
  template <class Course>
  HWY_INLINE Hits hits_in(const Cells& cell, const Course& course) const {
    const Span inside =
        overlap(overlap({zero(), one()}, crossing(cell.column, ray_.start_x, per_x_)),
                crossing(cell.row, ray_.start_y, per_y_));
    const Real x = ray_.start_x - cell.column;
    const Real y = ray_.start_y - cell.row;

    // The side of the diagonal is positive in half 1. A ray along the diagonal crosses it at ±∞,
    // and a ray on it at NaN, which leaves that ray the whole of both halves.
    const Real slant = one() - (cell.anti + cell.anti);
    const Real side_rate = ray_.travel_y - slant * ray_.travel_x;
    const Real on_diagonal = ((cell.anti + slant * x) - y) / side_rate;
    const Real deep_in_half_1 = L::copysign(never(), side_rate);

    static_assert(leg_column(0, 1) == 0 && leg_column(1, 0) == 0, "those halves rise on the left");
    const Flag is_anti = cell.anti > zero();
    const Real left_rise = cell.far_left - cell.near_left;
    const Real right_rise = cell.far_right - cell.near_right;
    const Leg leg_0 = leg_over(course, x, y, cell.near_left, cell.near_right - cell.near_left,
                               L::pick(is_anti, left_rise, right_rise),
                               overlap(inside, between(on_diagonal, L::negated(deep_in_half_1))));
    const Leg leg_1 = leg_over(course, x, y - one(), cell.far_left, cell.far_right - cell.far_left,
                               L::pick(is_anti, right_rise, left_rise),
                               overlap(inside, between(on_diagonal, deep_in_half_1)));
    const Flag hits_0 = L::both(leg_0.hits, L::abs(cell.cut - one()) == one());
    const Flag hits_1 = L::both(leg_1.hits, cell.cut < L::all(2));

    // Of two hits, the one in the half that the ray enters first.
    const Flag in_half_1 = L::unless(hits_1, L::both(hits_0, deep_in_half_1 > zero()));
    return {L::either(hits_0, hits_1), in_half_1,
            L::pick(in_half_1, leg_1.fraction, leg_0.fraction) + zero()};
  }

 private:
  static HWY_INLINE Real zero() { return L::all(0); }
  static HWY_INLINE Real one() { return L::all(1); }
  static HWY_INLINE Real never() { return L::all(RayHit::never); }

  static HWY_INLINE Span between(Real a, Real b) { return {L::min(a, b), L::max(a, b)}; }
  static HWY_INLINE Span overlap(const Span& a, const Span& b) {
    return {L::max(a.first, b.first), L::min(a.last, b.last)};
  }

  /// When the ray is in a column or a row of cells. Neighbours get the same bits for their edge.
  static HWY_INLINE Span crossing(Real cell, Real start, Real per_travel) {
    const Real to_low = cell - start;
    const Real to_high = (cell + one()) - start;
    const Span moving = between(to_low * per_travel, to_high * per_travel);
    const Real stands_until =
        L::pick(L::both(to_low <= zero(), to_high >= zero()), one(), L::all(-1));
    const Flag moves = L::abs(per_travel) < never();
    return {L::pick(moves, moving.first, zero()), L::pick(moves, moving.last, stands_until)};
  }

  /// `x` and `y` are the ray's start, from the corner whose height is `anchor`.
  template <class Course>
  HWY_INLINE Leg leg_over(const Course& course, Real x, Real y, Real anchor, Real rise_x,
                          Real rise_y, const Span& over) const {
    // The ray's height over the triangle's plane is gap + gain·fraction.
    const Real gap = (ray_.start_z - anchor) - (x * rise_x + y * rise_y);
    const Real gain = ray_.travel_z - (ray_.travel_x * rise_x + ray_.travel_y * rise_y);
    return course.leg_of(gap, gain, over);
  }

  HWY_INLINE Leg leg_of(Real gap, Real gain, const Span& over) const {
    const Real lifted_gap = gap + ray_.lift;
    const Real lifted_gain = gain + ray_.lift_rate;
    const Flag enters_above = lifted_gap + over.first * lifted_gain >= L::negated(ray_.skin);
    const Real on_exit = lifted_gap + over.last * lifted_gain;
    const Flag leaves_below = on_exit <= L::pick(over.last == one(), ray_.end_reach, zero());
    const Flag from_above = L::both(gain < zero(), L::both(enters_above, leaves_below));
    const Flag from_beneath =
        L::unless(L::negated(on_exit) <= ray_.reach_from_beneath, enters_above);
    return {L::min(L::max(gap / L::negated(gain), over.first), over.last),
            L::both(over.first <= over.last, L::either(from_above, from_beneath))};
  }

  Rays ray_;
  Real per_x_;
  Real per_y_;
};

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
