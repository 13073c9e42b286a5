#include "base/dispatch.hpp"

#include <hwy/targets.h>

#include <array>
#include <string>

#include "base/guarded.hpp"
#include "terrain/simd.hpp"

namespace terrain {
namespace detail {
namespace {

struct Target {
  std::string_view name;
  std::int64_t highway_bit;
};

/// In the order of a kernel table, and then the targets that only ever fill slot 0.
constexpr std::array<Target, 6> targets = {{{"scalar", HWY_SCALAR},
                                            {"sse4", HWY_SSE4},
                                            {"avx2", HWY_AVX2},
                                            {"avx512", HWY_AVX3},
                                            {"neon", TERRAIN_ANY_NEON},
                                            {"wasm", HWY_WASM}}};
constexpr std::size_t last_slot = 3;

std::int64_t supported_targets() {
#if HWY_ARCH_X86 && defined(__GNUC__)
  // This is the one call that would need Highway's shared library, whose Debian build spends 3 ms
  // timing the processor as it loads. The features are those that Highway compiles each target
  // for, but F16C, which Clang cannot ask about and which every processor with AVX2 has.
  __builtin_cpu_init();
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
                    __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd");
  return (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0);
#else
  return HWY_SUPPORTED_TARGETS;
#endif
}

std::uint8_t best_slot_up_to(std::size_t cap) {
  const std::int64_t usable = supported_targets() & HWY_TARGETS;
  std::size_t slot = cap < last_slot ? cap : last_slot;
  while (slot > 0 && (usable & targets[slot].highway_bit) == 0) {
    --slot;
  }
  return static_cast<std::uint8_t>(slot);
}

}  // namespace

std::atomic<std::uint8_t> simd_slot = 0;

void choose_simd_target() {
  [[maybe_unused]] static const std::uint8_t first_choice = simd_slot = best_slot_up_to(last_slot);
}

}  // namespace detail

std::string_view simd_target() noexcept {
  detail::choose_simd_target();
  const std::size_t slot = detail::simd_slot;
  for (const detail::Target& target : detail::targets) {
    if (slot == 0 && (target.highway_bit & HWY_STATIC_TARGET) != 0) {
      return target.name;
    }
  }
  return detail::targets[slot].name;
}

Result<void> cap_simd_target(std::string_view name) noexcept {
  return detail::guarded([name]() -> Result<void> {
    detail::choose_simd_target();
    for (std::size_t cap = 0; cap < detail::targets.size(); ++cap) {
      if (detail::targets[cap].name == name) {
        detail::simd_slot = detail::best_slot_up_to(cap);
        return {};
      }
    }
    return detail::invalid_argument(std::string(name) +
                                    " is not a SIMD target; use scalar, sse4, avx2 or avx512");
  });
}

}  // namespace terrain
