// A step of the character controller in each variant, with the plain case as its peer.
#include "generator/fractal.hpp"
#include "generator/random.hpp"
#include "survey/variants.hpp"
#include "terrain/edits.hpp"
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

/// The plain map with one triangle in 200 cut out, which a walker stumbles over or falls through.
Terrain with_holes() {
  const generator::Heightmap map = generator::fractal(1025, 1025);
  Terrain terrain = value_or_throw(Terrain::from_samples(map.layout, map.samples));
  generator::Random random(1);
  constexpr int triangles = 2 * 1024 * 1024;
  for (int count = 0; count < triangles / 200; ++count) {
    value_or_throw(set_hole(terrain, random.below(triangles)));
  }
  return terrain;
}

void add_row(Rows& rows, const Variant& variant, Calls calls) {
  rows.push_back({.work = "character",
                  .scene = calls == Calls::single ? "single" : "crowd",
                  .ours = walkers_in(variant, calls),
                  .peers = {walkers_in(plain_case(), calls)},
                  .target = variant.target});
}

const Registration character_rows([](Rows& rows) {
  static const Variant holes = {"holes", Lazy<Terrain>(with_holes), 0.5};
  for (const Calls calls : {Calls::single, Calls::crowd}) {
    for (const Variant& variant : variants()) {
      // A character's position is always a double, and always on the map.
      if (!variant.name.starts_with("double") && variant.spread == Spread::uniform) {
        add_row(rows, variant, calls);
      }
    }
    add_row(rows, holes, calls);
  }
});

}  // namespace
}  // namespace terrain::bench
