// The C++ contestant of time_python.py. Each `time_` function returns its batch's seconds.
#include <algorithm>
#include <chrono>

#include "generator/fractal.hpp"
#include "terrain/casts.hpp"
#include "terrain/character.hpp"
#include "terrain/grounding.hpp"

using namespace terrain;

namespace {

Terrain land;

template <class Batch>
double seconds_of(const Batch& batch) {
  const auto start = std::chrono::steady_clock::now();
  static_cast<void>(batch());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Scalar>
double time_heights(std::size_t count, const Scalar* xs, const Scalar* ys, float* heights,
                    std::size_t stride) {
  return seconds_of([&] {
    return heights_at(land, Strided<const Scalar>(xs, count, stride),
                      Strided<const Scalar>(ys, count, stride), std::span(heights, count));
  });
}

}  // namespace

/// Makes a fractal map of size × size samples, copies them out, and returns its height scale.
extern "C" double make_map(std::size_t size, std::uint16_t* samples) {
  auto map = generator::fractal(static_cast<int>(size), static_cast<int>(size), 1);
  map.layout.height_offset = 0;
  std::copy(map.samples.begin(), map.samples.end(), samples);
  land = *Terrain::from_samples(map.layout, map.samples);
  return map.layout.height_scale;
}

extern "C" double time_float32(std::size_t count, const float* xs, const float* ys, float* heights,
                               std::size_t stride) {
  return time_heights(count, xs, ys, heights, stride);
}

extern "C" double time_float64(std::size_t count, const double* xs, const double* ys,
                               float* heights, std::size_t stride) {
  return time_heights(count, xs, ys, heights, stride);
}

extern "C" double time_rays(std::size_t count, const Vec3d* origins, const Vec3d* deltas,
                            Answer<Hit<double>>* hits) {
  return seconds_of([&] {
    return raycasts(land, std::span(origins, count), std::span(deltas, count),
                    std::span(hits, count));
  });
}

extern "C" double time_closest(std::size_t count, const Vec3d* points,
                               Answer<GroundPoint<double>>* found) {
  return seconds_of(
      [&] { return ground(land, std::span(points, count), std::span(found, count)); });
}

extern "C" double time_characters(std::size_t count, const Vec3* velocities,
                                  CharacterState* states) {
  std::vector<CharacterInput> inputs(count);
  for (std::size_t index = 0; index < count; ++index) {
    inputs[index].velocity = velocities[index];
  }
  return seconds_of(
      [&] { return move_characters(land, {}, std::span(states, count), inputs, 1.0 / 60); });
}
