// Run-time choice of SIMD target. Include this before any Highway header.
//
// Highway compiles each kernel once per target. We index the copies ourselves: Highway's own
// dispatch costs a call into its shared library, and its choice is shared with the host.
#pragma once

#include <atomic>
#include <cstdint>

// Kernels keep vectors in structs and use operators, which rules out SVE and RVV. The fallback is
// the one-lane target with every compiler.
#define HWY_BROKEN_EMU128 1
// HWY_NEON, and the HWY_NEON_WITHOUT_AES that is the baseline in later versions of Highway.
#define TERRAIN_ANY_NEON (3LL << 28)
#if defined(TERRAIN_FEW_SIMD_TARGETS)
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_AVX2 | TERRAIN_ANY_NEON | HWY_WASM))
#else
#define HWY_DISABLED_TARGETS \
  (~(HWY_SCALAR | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | TERRAIN_ANY_NEON | HWY_WASM))
#endif

// Every 64-bit ARM has NEON, so there is nothing to choose. Highway's target pragmas would also
// keep GCC from inlining a vector's constructor into the implicit one of a struct.
#if defined(__aarch64__)
#define HWY_COMPILE_ONLY_STATIC 1
#include <hwy/detect_targets.h>
#undef HWY_HAVE_RUNTIME_DISPATCH
#define HWY_HAVE_RUNTIME_DISPATCH 0
#endif

namespace terrain::detail {

/// The index of the chosen target in a `TERRAIN_KERNELS` table. Slot 0 runs on any processor.
extern std::atomic<std::uint8_t> simd_slot;

/// Picks the best target, unless one has been picked. Making a terrain calls this, so that
/// queries need not.
void choose_simd_target();

}  // namespace terrain::detail

// NOLINTBEGIN(bugprone-macro-parentheses): `table` is a name.
/// Defines `table`, the copies of a per-target function.
#define TERRAIN_KERNELS(table, function)                                                    \
  constexpr decltype(&HWY_STATIC_DISPATCH(function)) table[] = {                            \
      &HWY_STATIC_DISPATCH(function), HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function), \
      HWY_CHOOSE_AVX3(function)}
// NOLINTEND(bugprone-macro-parentheses)

#define TERRAIN_DISPATCH(table) \
  (table)[::terrain::detail::simd_slot.load(std::memory_order_relaxed)]
