// Points and spheres that fly under gravity: where they land, and how to throw them at a target.
//
// At the time t the centre is at from + velocity·t − up·gravity·t²/2. The ground is solid, as in
// casts.hpp, and the misses are the same.
#pragma once

#include "terrain/casts.hpp"

namespace terrain {

struct ArcOptions {
  double gravity = 9.81;     ///< Downwards, and not negative.
  float radius = 0;          ///< Of a sphere. 0 is a point.
  bool underground = false;  ///< As in `CastOptions`.
};

/// The first contact within `duration`. The hit's `fraction` is of that time, and its `point` is on
/// the ground. `invalid` also for a negative duration, and for a flight whose fall or whose
/// velocity·duration is over 1e9.
Answer<Hit<float>> cast_arc(const Terrain& terrain, Position<float> from, Displacement velocity,
                            double duration, const ArcOptions& options = {}) noexcept;
Answer<Hit<double>> cast_arc(const Terrain& terrain, Position<double> from, Displacement velocity,
                             double duration, const ArcOptions& options = {}) noexcept;

/// The bits of single calls. It counts the arcs that did not hit.
BatchResult cast_arcs(const Terrain& terrain, Strided<const Vec3> froms,
                      Strided<const Vec3> velocities, double duration,
                      Strided<Answer<Hit<float>>> hits, const ArcOptions& options = {}) noexcept;
BatchResult cast_arcs(const Terrain& terrain, Strided<const Vec3d> froms,
                      Strided<const Vec3d> velocities, double duration,
                      Strided<Answer<Hit<double>>> hits, const ArcOptions& options = {}) noexcept;

struct Launch {
  Vec3d velocity = Vec3d::Zero();
  double duration = 0;  ///< Until it reaches the target.
  Sight path;           ///< Whether the way there is clear. Either end may touch the ground.
};

/// At the limit of the range the two are the same.
struct Launches {
  Launch low;
  Launch high;

  static Launches missing() noexcept {
    const Launch none = {detail::missing<Vec3d>(), no_number, {}};
    return {none, none};
  }
};

/// The two ways to bring a centre from one place to another at this speed. `too_far` if it is too
/// slow for that. `invalid` also unless the speed and the gravity are positive.
Answer<Launches> launches_to(const Terrain& terrain, AnyPosition from, AnyPosition to, double speed,
                             const ArcOptions& options = {}) noexcept;

}  // namespace terrain
