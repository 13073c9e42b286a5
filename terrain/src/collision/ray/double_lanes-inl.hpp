// Doubles in SIMD lanes, or one plain double on a target that has no such vectors, under one set of
// names. Compiled once per SIMD target.
#if defined(TERRAIN_DOUBLE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_DOUBLE_LANES_INL
#undef TERRAIN_DOUBLE_LANES_INL
#else
#define TERRAIN_DOUBLE_LANES_INL
#endif

#include <cmath>

#include "grid/sample_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR && HWY_HAVE_FLOAT64

/// Up to `most` lanes. Loads convert floats and integers.
template <std::size_t most>
struct DoubleLanes {
  using Tag = hn::CappedTag<double, most>;
  using Real = hn::Vec<Tag>;
  using Flag = hn::Mask<Tag>;
  static constexpr std::size_t count = hn::MaxLanes(Tag());

  static HWY_INLINE Real all(double value) { return hn::Set(Tag(), value); }
  static HWY_INLINE Real load(const double* values) { return hn::LoadU(Tag(), values); }
  template <class Narrow>
  static HWY_INLINE Real load(const Narrow* values) {
    return hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<Narrow, Tag>(), values));
  }
  static HWY_INLINE void store(Real lanes, double* values) { hn::StoreU(lanes, Tag(), values); }
  static HWY_INLINE double first(Real lanes) { return hn::GetLane(lanes); }
  static HWY_INLINE std::uint32_t bits(Flag flags) { return bits_of(Tag(), flags); }

  static HWY_INLINE Real pick(Flag which, Real yes, Real no) {
    return hn::IfThenElse(which, yes, no);
  }
  static HWY_INLINE Flag both(Flag a, Flag b) { return hn::And(a, b); }
  static HWY_INLINE Flag either(Flag a, Flag b) { return hn::Or(a, b); }
  static HWY_INLINE Flag unless(Flag a, Flag b) { return hn::AndNot(b, a); }
  static HWY_INLINE Real min(Real a, Real b) { return lesser(b, a); }
  static HWY_INLINE Real max(Real a, Real b) { return greater(b, a); }
  static HWY_INLINE Real abs(Real value) { return hn::Abs(value); }
  static HWY_INLINE Real sqrt(Real value) { return hn::Sqrt(value); }
  static HWY_INLINE Real negated(Real value) { return hn::Neg(value); }
  static HWY_INLINE Real copysign(Real size, Real sign) { return hn::CopySign(size, sign); }
};

#else

template <std::size_t most>
struct DoubleLanes {
  using Real = double;
  using Flag = bool;
  static constexpr std::size_t count = 1;

  static Real all(double value) { return value; }
  template <class Number>
  static Real load(const Number* values) {
    return *values;
  }
  static void store(Real lanes, double* values) { *values = lanes; }
  static double first(Real lanes) { return lanes; }
  static std::uint32_t bits(Flag flag) { return flag ? 1 : 0; }

  static Real pick(Flag which, Real yes, Real no) { return which ? yes : no; }
  static Flag both(Flag a, Flag b) { return a && b; }
  static Flag either(Flag a, Flag b) { return a || b; }
  static Flag unless(Flag a, Flag b) { return a && !b; }
  static Real min(Real a, Real b) { return b < a ? b : a; }
  static Real max(Real a, Real b) { return b > a ? b : a; }
  static Real abs(Real value) { return std::abs(value); }
  static Real sqrt(Real value) { return std::sqrt(value); }
  static Real negated(Real value) { return -value; }
  static Real copysign(Real size, Real sign) { return std::copysign(size, sign); }
};

#endif

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
