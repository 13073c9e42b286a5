#include "support/simd_targets.hpp"

#include "terrain/simd.hpp"

namespace terrain::test {

void on_every_simd_target(const std::function<void(std::string_view target)>& action) {
  const std::string_view original = simd_target();
  for (const std::string_view target : {"scalar", "sse4", "avx2", "avx512", "neon", "wasm"}) {
    if (cap_simd_target(target) && simd_target() == target) {
      action(target);
    }
  }
  static_cast<void>(cap_simd_target(original));
}

}  // namespace terrain::test
