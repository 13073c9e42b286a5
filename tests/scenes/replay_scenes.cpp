// Plays every scene on every SIMD target that the processor has, prints the hashes, and fails if
// any is not the golden one.
#include <cstdlib>
#include <iomanip>
#include <iostream>

#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/simd_targets.hpp"

int main() {
  using namespace terrain::test;
  int played = 0;
  int different = 0;
  on_every_simd_target([&](std::string_view target) {
    for (const Scene& scene : every_scene()) {
      Digest digest;
      scene.play(digest);
      const bool same = digest.value() == scene.golden_hash;
      ++played;
      different += same ? 0 : 1;
      std::cout << std::left << std::setw(8) << target << std::setw(16) << scene.name << "0x"
                << std::hex << std::setw(17) << digest.value() << (same ? "ok" : "DIFFERS") << '\n';
    }
  });
  return played > 0 && different == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
