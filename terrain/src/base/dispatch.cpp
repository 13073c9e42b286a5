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

std::uint8_t best_slot_up_to(std::size_t cap) {
  // NOLINTNEXTLINE(misc-redundant-expression): the two are the same in a build for one target.
  const std::int64_t usable = HWY_SUPPORTED_TARGETS & HWY_TARGETS;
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
