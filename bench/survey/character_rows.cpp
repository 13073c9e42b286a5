// A step of the character controller in each variant, with the plain case as its peer.
#include "survey/variants.hpp"
#include "work/walkers.hpp"

namespace terrain::bench {
namespace {

Entrant walkers_in(const Variant& variant, Calls calls) {
  return {variant.name, [&variant, calls] {
            const Terrain& terrain = *variant.terrain;
            Runner runner = walker_runner(terrain, std::make_shared<Crowd>(terrain, 1000), calls);
            runner.simd_target = variant.simd_target;
            return runner;
          }};
}

void add_row(Rows& rows, const Variant& variant, Calls calls) {
  rows.push_back({.work = "character",
                  .scene = calls == Calls::single ? "single" : "crowd",
                  .ours = walkers_in(variant, calls),
                  .peers = {walkers_in(plain_case(), calls)},
                  .target = variant.target});
}

const Registration character_rows([](Rows& rows) {
  for (const Calls calls : {Calls::single, Calls::crowd}) {
    for (const Variant& variant : variants()) {
      // A character's position is always a double, and always on the map.
      if (!variant.name.starts_with("double") && variant.spread == Spread::uniform) {
        add_row(rows, variant, calls);
      }
    }
  }
});

}  // namespace
}  // namespace terrain::bench
