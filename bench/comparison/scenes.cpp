#include "comparison/scenes.hpp"

#include "generator/fractal.hpp"

namespace terrain::bench {
namespace {

Scene warm_scene(std::int32_t size) {
  const Lazy map([=] { return generator::fractal(size, size); });
  const Lazy square([=] { return SquareMap{size, map->heights()}; });
  const Lazy integers(
      [=] { return value_or_throw(Terrain::from_samples(map->layout, map->samples)); });
  const Lazy floats(
      [=] { return value_or_throw(Terrain::from_samples(map->float_layout(), square->heights)); });
  const auto embree = [&](EmbreeGeometry geometry) {
    return Lazy([=] { return EmbreeGround(*square, geometry); });
  };
  return {.name = "warm-" + std::to_string(size),
          .map = map,
          .square_map = square,
          .ours = {{{"u16", SampleType::u16, integers}, {"f32", SampleType::f32, floats}}},
          .jolt = Lazy([=] { return JoltGround(*square); }),
          .embree_triangles = embree(EmbreeGeometry::triangles),
          .embree_quads = embree(EmbreeGeometry::quads),
          .embree_grid = embree(EmbreeGeometry::grid)};
}

std::vector<Scene> make_scenes() {
  Scene walks = warm_scene(4097);
  Scene cold = walks;
  walks.name = "walks-4097";
  walks.spread = Spread::walks;
  cold.name = "cold-4097";
  cold.is_cold = true;
  return {warm_scene(257), warm_scene(1025), walks, cold};
}

}  // namespace

const std::vector<Scene>& scenes() {
  static const std::vector<Scene> all = make_scenes();
  return all;
}

}  // namespace terrain::bench
