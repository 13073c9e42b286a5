// `SampleCoding`, for a vector of samples at once. Compiled once per SIMD target.
#if defined(TERRAIN_SAMPLE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_SAMPLE_LANES_INL
#undef TERRAIN_SAMPLE_LANES_INL
#else
#define TERRAIN_SAMPLE_LANES_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "grid/sample_coding.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The values of stored 16-bit samples, NaN for voids.
template <bool may_have_voids = true, class D, class Ints>
HWY_INLINE hn::Vec<D> values_of(D d, const SampleCoding& coding, Ints stored) {
  const hn::RebindToSigned<D> ints;
  const auto values = hn::ConvertTo(d, stored - hn::Set(ints, coding.bias));
  if constexpr (may_have_voids) {
    // All bits set is a NaN.
    return hn::Or(values,
                  hn::BitCast(d, hn::VecFromMask(ints, stored == hn::Set(ints, coding.void_code))));
  } else {
    return values;
  }
}

template <bool may_have_voids = true, class D, class Stored>
HWY_INLINE hn::Vec<D> load_values(D d, const SampleCoding& coding, const Stored* stored) {
  const auto loaded = hn::LoadU(hn::Rebind<Stored, D>(), stored);
  if constexpr (std::is_same_v<Stored, float>) {
    return loaded;
  } else {
    return values_of<may_have_voids>(d, coding, hn::PromoteTo(hn::RebindToSigned<D>(), loaded));
  }
}

template <class D>
HWY_INLINE hn::Vec<D> heights_of(D d, const SampleCoding& coding, hn::Vec<D> values) {
  return hn::Set(d, coding.offset) + hn::Set(d, coding.scale) * values;
}

// Targets disagree about which operand `Min` and `Max` return for NaN or for zeros of both signs.
// These two always keep `kept` then, which is what the x86 instructions do.

template <class V>
HWY_INLINE V lesser(V candidate, V kept) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
  return hn::Min(candidate, kept);
#else
  return hn::IfThenElse(candidate < kept, candidate, kept);
#endif
}

template <class V>
HWY_INLINE V greater(V candidate, V kept) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
  return hn::Max(candidate, kept);
#else
  return hn::IfThenElse(candidate > kept, candidate, kept);
#endif
}

/// Bit i is lane i.
template <class D>
HWY_INLINE std::uint32_t bits_of(D d, hn::Mask<D> mask) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<std::uint32_t>(bits);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
