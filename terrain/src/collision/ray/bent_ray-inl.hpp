// What the walk and the exact test do differently for a ray that bends. Compiled once per SIMD
// target.
//
// Its track is straight, so it meets the same squares at the same fractions. Over a triangle, its
// height is gap + gain·f − drop·f², which falls on only one side of its turning point. On that side
// the straight ray's rule holds, and so it is watertight for the same reason.
#if defined(TERRAIN_BENT_RAY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_BENT_RAY_INL
#undef TERRAIN_BENT_RAY_INL
#else
#define TERRAIN_BENT_RAY_INL
#endif

#include "collision/ray/bent_ray.hpp"
#include "collision/ray/ray_cell-inl.hpp"
#include "collision/ray/squares_met-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

struct BentLine : PathLine {
  float drop;
};

struct BentPath {
  PathRoot root;
  BentLine line;
};

HWY_INLINE BentPath path_of(const Grid& grid, const BentRay& ray, const Stretch& near) {
  Ray tangent = ray;
  tangent.start.z += ray.drop * near.first * near.first;
  tangent.travel.z -= 2 * ray.drop * near.first;
  const double drop = ray.drop * (near.last - near.first) * (near.last - near.first);
  tangent.skin += arithmetic_rounding * std::abs(drop);
  const RayPath path = detail::path_of(grid, tangent, near);
  return {path.root, {path.line, static_cast<float>(drop)}};
}

/// Between two of its points, a parabola strays from their chord by drop·span²/4.
struct BentClimb {
  HWY_INLINE BentClimb(const BentLine& line, Floats gain, const Passage& passage)
      : on_entry(passage.entry * (gain - passage.entry * all(line.drop))),
        on_exit(passage.exit * (gain - passage.exit * all(line.drop))),
        arch((passage.exit - passage.entry) * (passage.exit - passage.entry) * all(line.drop / 4)) {
  }

  Floats on_entry;
  Floats on_exit;
  Floats arch;
};

HWY_INLINE Floats least_climb(const BentLine& line, Floats gain, const Passage& passage) {
  const BentClimb climb(line, gain, passage);
  return lesser(climb.on_entry, climb.on_exit) + lesser(climb.arch, zero());
}

HWY_INLINE Floats greatest_climb(const BentLine& line, Floats gain, const Passage& passage) {
  const BentClimb climb(line, gain, passage);
  return greater(climb.on_entry, climb.on_exit) + greater(climb.arch, zero());
}

/// `L` is a `DoubleLanes` with one lane. The ray's drop is not 0.
template <class L>
class BentCellTest {
 public:
  using Straight = RayCellTest<L>;
  using Real = typename L::Real;

  HWY_INLINE explicit BentCellTest(const BentRay& ray)
      : ray_(ray), straight_(ray), per_two_drops_(0.5 / ray.drop) {}

  HWY_INLINE typename Straight::Hits hits_in(const typename Straight::Cells& cell) const {
    return straight_.hits_in(cell, *this);
  }

  HWY_INLINE typename Straight::Leg leg_of(Real gap, Real gain,
                                           typename Straight::Span over) const {
    const Real zero = L::all(0);
    const Real drop = L::all(ray_.drop);
    const auto lifted_at = [&](Real fraction) HWY_ATTR {
      return (gap + L::all(ray_.lift)) +
             fraction * ((gain + L::all(ray_.lift_rate)) - drop * fraction);
    };
    const auto from_beneath =
        L::both(L::both(over.first <= over.last, lifted_at(over.first) < L::all(-ray_.skin)),
                lifted_at(over.last) >= L::all(-ray_.reach_from_beneath));
    const Real turn = gain * L::all(per_two_drops_);
    if (ray_.drop > 0) {
      over.first = L::max(over.first, turn);
    } else {
      over.last = L::min(over.last, turn);
    }
    const auto enters_above = lifted_at(over.first) >= L::all(-ray_.skin);
    const auto leaves_below =
        lifted_at(over.last) <= L::pick(over.last == L::all(1), L::all(ray_.end_reach), zero);
    // The falling root, in whichever form subtracts nothing.
    const Real root = L::sqrt(L::max(zero, gain * gain + L::all(4 * ray_.drop) * gap));
    const Real fraction =
        L::pick(gain < zero, (gap + gap) / (root - gain), (gain + root) * L::all(per_two_drops_));
    const auto from_above = L::both(over.first <= over.last, L::both(enters_above, leaves_below));
    return {L::min(L::max(over.first, fraction), over.last), L::either(from_above, from_beneath)};
  }

 private:
  const BentRay& ray_;
  Straight straight_;
  double per_two_drops_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
