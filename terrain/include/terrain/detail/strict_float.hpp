// Arithmetic that keeps its bits when it is inlined into a host that is built with fast-math or
// with fused multiplication. Not part of the interface.
//
// Every result passes through an empty `asm`. That costs no instruction, but the compiler can no
// longer see where the number came from, so it cannot fuse or reorder the operations on either
// side.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#if defined(__GNUC__) && defined(__x86_64__) && defined(__SSE2_MATH__) && __FLT_EVAL_METHOD__ == 0
#define TERRAIN_STRICT_X86 1
#define TERRAIN_FLOAT_REGISTER "x"
#include <emmintrin.h>
#elif defined(__GNUC__) && defined(__aarch64__)
#define TERRAIN_FLOAT_REGISTER "w"
#endif

// Forced, so that the linker has no copies to choose from, which may be for different processors.
#if defined(__GNUC__)
#define TERRAIN_INLINE [[gnu::always_inline]] inline
#else
#define TERRAIN_INLINE inline
#endif

namespace terrain::detail {

#if defined(TERRAIN_FLOAT_REGISTER)
inline constexpr bool has_float_barrier = true;
#else
/// Then only the library's own flags keep this arithmetic strict, and a host must not compile it.
inline constexpr bool has_float_barrier = false;
#endif

/// A number, or a vector of them, as it has been rounded so far.
template <class T>
TERRAIN_INLINE T barrier(T value) noexcept {
#if defined(TERRAIN_FLOAT_REGISTER)
  __asm__("" : "+" TERRAIN_FLOAT_REGISTER(value));
#endif
  return value;
}

struct StrictFloat {
  TERRAIN_INLINE friend StrictFloat operator+(StrictFloat a, StrictFloat b) noexcept {
    return {barrier(a.value + b.value)};
  }
  TERRAIN_INLINE friend StrictFloat operator-(StrictFloat a, StrictFloat b) noexcept {
    return {barrier(a.value - b.value)};
  }
  TERRAIN_INLINE friend StrictFloat operator*(StrictFloat a, StrictFloat b) noexcept {
    return {barrier(a.value * b.value)};
  }

  float value;
};

/// On the bits, because fast-math assumes that there is no NaN.
TERRAIN_INLINE bool is_number(StrictFloat number) noexcept {
  constexpr std::uint32_t infinity_without_sign = 0xFF000000;
  return std::bit_cast<std::uint32_t>(number.value) << 1U <= infinity_without_sign;
}

TERRAIN_INLINE StrictFloat to_float(std::int32_t whole) noexcept {
#if defined(TERRAIN_STRICT_X86)
  // A cast may keep the rest of a used register, which makes each query wait for the one before.
  return {barrier(_mm_cvtsi32_ss(_mm_setzero_ps(), whole))[0]};
#else
  return {barrier(static_cast<float>(whole))};
#endif
}

/// 1 ÷ √square, with each step rounded. The instructions are named, since fast-math allows
/// estimates for both.
TERRAIN_INLINE StrictFloat reciprocal_root(StrictFloat square) noexcept {
  float root = square.value;
  float result = 1;
#if defined(TERRAIN_STRICT_X86) && defined(__AVX__)
  __asm__("vsqrtss %0, %0, %0" : "+x"(root));
  __asm__("vdivss {%1, %0, %0|%0, %0, %1}" : "+x"(result) : "x"(root));
#elif defined(TERRAIN_STRICT_X86)
  __asm__("sqrtss %0, %0" : "+x"(root));
  __asm__("divss {%1, %0|%0, %1}" : "+x"(result) : "x"(root));
#elif defined(TERRAIN_FLOAT_REGISTER)
  __asm__("fsqrt %s0, %s0" : "+w"(root));
  __asm__("fdiv %s0, %s0, %s1" : "+w"(result) : "w"(root));
#else
  result /= std::sqrt(root);
#endif
  return {result};
}

}  // namespace terrain::detail
