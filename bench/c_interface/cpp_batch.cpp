// The C++ contestant of python_batch.py.
#include <algorithm>
#include <chrono>

#include "generator/fractal.hpp"
#include "terrain/surface.hpp"

namespace {

terrain::Terrain ground;

/// The seconds that `heights_at` takes on that map.
template <class Scalar>
double time_batch(const Scalar* xs, const Scalar* ys, float* heights, std::size_t count) {
  const auto start = std::chrono::steady_clock::now();
  static_cast<void>(
      heights_at(ground, std::span(xs, count), std::span(ys, count), std::span(heights, count)));
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

/// Makes a fractal map of size × size samples, copies them out, and returns its height scale.
extern "C" double make_map(int size, std::uint16_t* samples) {
  auto map = terrain::generator::fractal(size, size, 1);
  map.layout.height_offset = 0;
  std::copy(map.samples.begin(), map.samples.end(), samples);
  ground = *terrain::Terrain::from_samples(map.layout, map.samples);
  return map.layout.height_scale;
}

extern "C" double time_floats(const float* xs, const float* ys, float* heights, std::size_t count) {
  return time_batch(xs, ys, heights, count);
}

extern "C" double time_doubles(const double* xs, const double* ys, float* heights,
                               std::size_t count) {
  return time_batch(xs, ys, heights, count);
}
