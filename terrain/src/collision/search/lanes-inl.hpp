// The vocabulary of shape kernels, which have a square of ground in each SIMD lane. Compiled once
// per SIMD target.
#if defined(TERRAIN_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_LANES_INL
#undef TERRAIN_LANES_INL
#else
#define TERRAIN_LANES_INL
#endif

#include <hwy/highway.h>

#include "base/point.hpp"
#include "grid/bounds_tree.hpp"
#include "grid/sample_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

// Sixteen lanes hold a window's cells, or a node's children. Narrower targets take them in parts,
// each from some square `first` on. No lane's result depends on another lane.
constexpr int squares = 16;
constexpr hn::CappedTag<float, squares> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Flags = hn::Mask<decltype(floats)>;

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }
HWY_INLINE Floats all(double value) { return hn::Set(floats, static_cast<float>(value)); }
HWY_INLINE Floats zero() { return hn::Zero(floats); }
HWY_INLINE Floats pick(Flags which, Floats yes, Floats no) {
  return hn::IfThenElse(which, yes, no);
}
HWY_INLINE Ints all(std::int32_t value) { return hn::Set(ints, value); }
HWY_INLINE Ints pick(Flags which, Ints yes, Ints no) {
  return hn::IfThenElse(hn::RebindMask(ints, which), yes, no);
}
HWY_INLINE Flags both(Flags a, Flags b) { return hn::And(a, b); }
HWY_INLINE Flags either(Flags a, Flags b) { return hn::Or(a, b); }
HWY_INLINE Flags unless(Flags a, Flags b) { return hn::AndNot(b, a); }
HWY_INLINE bool none(Flags flags) { return hn::AllFalse(floats, flags); }

/// The flagged lanes, moved to the front in their order.
HWY_INLINE Floats packed(Floats values, Flags flags) { return hn::Compress(values, flags); }
HWY_INLINE Ints packed(Ints values, Flags flags) {
  return hn::Compress(values, hn::RebindMask(ints, flags));
}

/// Unlike `hn::Neg`, compilers fold this into a sum that follows.
HWY_INLINE Floats negated(Floats value) { return value * all(-1.0F); }

/// NaN becomes `low`.
HWY_INLINE Floats clamp(Floats value, Floats low, Floats high) {
  return lesser(greater(value, low), high);
}

/// A vector in each lane.
struct Vectors {
  Floats x;
  Floats y;
  Floats z;
};

template <class T>
HWY_INLINE Vectors all(const Point<T>& point) {
  return {all(point.x), all(point.y), all(point.z)};
}
HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vectors operator*(const Vectors& a, Floats scale) {
  return {a.x * scale, a.y * scale, a.z * scale};
}
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Vectors pick(Flags which, const Vectors& yes, const Vectors& no) {
  return {pick(which, yes.x, no.x), pick(which, yes.y, no.y), pick(which, yes.z, no.z)};
}

/// Fills each lane from the one that the lowest bits of its number name.
class LaneOrder {
 public:
  HWY_INLINE explicit LaneOrder(Ints numbers)
      : indices_(hn::IndicesFromVec(floats, hn::And(numbers, all(lanes - 1)))) {}

  HWY_INLINE Floats operator()(Floats values) const {
    return hn::TableLookupLanes(values, indices_);
  }
  HWY_INLINE Ints operator()(Ints values) const {
    return hn::BitCast(ints, (*this)(hn::BitCast(floats, values)));
  }
  HWY_INLINE Vectors operator()(const Vectors& vectors) const {
    return {(*this)(vectors.x), (*this)(vectors.y), (*this)(vectors.z)};
  }

 private:
  decltype(hn::IndicesFromVec(floats, Ints())) indices_;
};

/// A cell of the map in each lane.
struct CellLanes {
  Ints column;
  Ints row;
};

/// The lanes of a part whose squares are in a set, which has a bit for each square.
HWY_INLINE Flags among(std::uint32_t set, int first) {
  const std::uint64_t part = set >> first;
  return hn::LoadMaskBits(floats, reinterpret_cast<const std::uint8_t*>(&part));
}

HWY_INLINE Floats column_of_square(int first) {
  alignas(64) static constexpr float columns[] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
  return hn::Load(floats, columns + first);
}

HWY_INLINE Floats row_of_square(int first) {
  alignas(64) static constexpr float rows[] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
  return hn::Load(floats, rows + first);
}

HWY_INLINE Floats highest_of(const BoundsNode& node, int first) {
  return hn::Load(floats, node.highest.data() + first);
}

HWY_INLINE Floats lowest_of(const BoundsNode& node, int first) {
  return hn::Load(floats, node.lowest.data() + first);
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
