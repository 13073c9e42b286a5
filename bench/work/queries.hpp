// The seeded queries that contestants answer, for a terrain of any size, spacing and up axis.
// Lengths are in metres. Casts start clear of the ground and stay within the map's borders.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "terrain/grid.hpp"
#include "terrain/vector.hpp"

namespace terrain::bench {

/// Where on the map successive queries fall.
enum class Spread : std::uint8_t {
  uniform,
  walks,         ///< Random walks of 256 steps, each up to a cell along either axis.
  half_outside,  ///< Uniform, but a random half is moved a map's width to the side.
};

template <class Scalar>
struct Points {
  std::vector<Scalar> xs;
  std::vector<Scalar> ys;
};

template <class Scalar>
Points<Scalar> make_points(const Terrain& terrain, Spread spread, std::size_t count);

enum class Query : std::uint8_t { ray, sphere, capsule, closest_point };

/// A kind of query in three dimensions.
struct Probing {
  const char* name;
  Query query;
  float radius = 0;
  double start_height = 0;  ///< Of a point over the ground, or of a shape over its rest.
  double reach = 0;         ///< Horizontal, and at most 40% of the map's width.
  double end_height = 0;
  double jitter = 0;  ///< Each of the two heights is raised by up to this much.
  bool tilted = false;
};

constexpr double capsule_axis_length = 1.2;

// clang-format off
//                                                                      radius start reach  end jitter
constexpr Probing sight_line     {"ray-sight",       Query::ray,           0,    1.8,  50,   1.8};
constexpr Probing grazing_ray    {"ray-grazing",     Query::ray,           0,    10,   500,  -1};
constexpr Probing picking_ray    {"ray-picking",     Query::ray,           0,    100,  50,   -20};
constexpr Probing sphere_step    {"sphere-step",     Query::sphere,        0.3F, 0.03, 0.6,  -0.1, 0.2};
constexpr Probing capsule_step   {"capsule-upright", Query::capsule,       0.3F, 0.03, 0.6,  -0.1, 0.2};
constexpr Probing tilted_step    {"capsule-tilted",  Query::capsule,       0.3F, 0.03, 0.6,  -0.1, 0.2, true};
constexpr Probing long_sweep     {"sphere-long",     Query::sphere,        0.3F, 1.5,  50,   1.5};
constexpr Probing large_sweep    {"sphere-large",    Query::sphere,        8,    0.5,  8,    -1,   2};
constexpr Probing closest_to_1m  {"closest-1m",      Query::closest_point, 0,    1};
constexpr Probing closest_to_10m {"closest-10m",     Query::closest_point, 0,    10};
// clang-format on

/// The peers search for a closest point within a radius, and are told the tightest one for free.
constexpr float search_radius(const Probing& probing) {
  return static_cast<float>(probing.start_height + 0.01);
}

template <class Scalar>
struct Probe {
  Vector3<Scalar> from;
  Vector3<Scalar> other_end;  ///< Of a capsule's axis.
  Vector3<Scalar> delta;
  float length;  ///< Of `delta`.
};

template <class Scalar>
std::vector<Probe<Scalar>> make_probes(const Terrain& terrain, const Probing& probing,
                                       Spread spread, std::size_t count);

/// For the set-up of benchmarks, where an error ends the run.
template <class T>
T value_or_throw(Result<T> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

}  // namespace terrain::bench
