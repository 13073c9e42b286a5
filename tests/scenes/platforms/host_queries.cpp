// Compiled with the host's flags, which reach the arithmetic that `height_at` and `surface_at`
// inline.
#include "scenes/inlined_scene.hpp"

namespace terrain::test {

template <class Scalar>
void ask_in_host(const Terrain& terrain, std::span<const Scalar> xs, std::span<const Scalar> ys,
                 std::span<Answer<float>> heights, std::span<Answer<Surface>> surfaces) {
  for (std::size_t i = 0; i < xs.size(); ++i) {
    heights[i] = height_at(terrain, xs[i], ys[i]);
  }
  for (std::size_t i = 0; i < xs.size(); ++i) {
    surfaces[i] = surface_at(terrain, xs[i], ys[i]);
  }
}

template void ask_in_host(const Terrain&, std::span<const float>, std::span<const float>,
                          std::span<Answer<float>>, std::span<Answer<Surface>>);
template void ask_in_host(const Terrain&, std::span<const double>, std::span<const double>,
                          std::span<Answer<float>>, std::span<Answer<Surface>>);

}  // namespace terrain::test
