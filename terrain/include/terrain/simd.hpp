// The instruction set that queries run on. Every target gives the same bits; only speed differs.
#pragma once

#include <string_view>

#include "terrain/result.hpp"

namespace terrain {

/// The target in use: "scalar", "sse4", "avx2", "avx512", "neon" or "wasm". It starts as the best
/// that the processor has.
std::string_view simd_target() noexcept;

/// Uses the best target that the processor has, up to the one named, in every thread.
Result<void> cap_simd_target(std::string_view name) noexcept;

}  // namespace terrain
