#include "work/queries.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "generator/random.hpp"
#include "terrain/proximity.hpp"

namespace terrain::bench {
namespace {

using Vec2d = Eigen::Vector2d;

/// Draws the places of queries.
class Scatter {
 public:
  Scatter(const Terrain& terrain, Spread spread)
      : extent_(terrain.extent()), cell_(terrain.layout().spacing_x), spread_(spread) {}

  generator::Random& random() { return random_; }
  double width() const {
    return std::min(extent_.max_x - extent_.min_x, extent_.max_y - extent_.min_y);
  }

  bool holds(const Vec2d& place, double margin) const {
    return place.x() > extent_.min_x + margin && place.x() < extent_.max_x - margin &&
           place.y() > extent_.min_y + margin && place.y() < extent_.max_y - margin;
  }

  Vec2d next_place() {
    constexpr int steps_per_walk = 256;
    if (spread_ == Spread::walks && steps_++ % steps_per_walk != 0) {
      place_.x() += random_.uniform(-cell_, cell_);
      place_.y() += random_.uniform(-cell_, cell_);
      if (holds(place_, 0)) {
        return place_;
      }
    }
    place_.x() = random_.uniform(extent_.min_x, extent_.max_x);
    place_.y() = random_.uniform(extent_.min_y, extent_.max_y);
    return place_;
  }

  Vec2d next_heading() {
    const double angle = random_.uniform(0, 2 * std::numbers::pi);
    return {std::cos(angle), std::sin(angle)};
  }

  /// What to add to the x of a finished query.
  double next_shift() {
    const bool leaves = spread_ == Spread::half_outside && random_.below(2) == 0;
    return leaves ? extent_.max_x - extent_.min_x : 0;
  }

 private:
  Extent extent_;
  double cell_;
  Spread spread_;
  generator::Random random_{1};
  Vec2d place_ = Vec2d::Zero();
  int steps_ = 0;
};

/// The lowest height for a point, or a sphere's centre, that is clear of the ground.
std::optional<double> lowest_centre(const Terrain& terrain, const Vec2d& place, float radius) {
  const Answer<Surface> ground = surface_at(terrain, place.x(), place.y());
  if (!ground) {
    return std::nullopt;
  }
  return radius == 0 ? ground->height
                     : rest_at(terrain, place.x(), place.y(), radius)->height + radius;
}

/// The same for the first end of a tilted capsule, taken as a row of spheres.
std::optional<double> lowest_end(const Terrain& terrain, const Vec2d& place, float radius,
                                 const Vec3d& axis) {
  constexpr int gaps = 12;
  double lowest = std::numeric_limits<double>::lowest();
  for (int i = 0; i <= gaps; ++i) {
    const Vec3d offset = axis * i / gaps;
    const auto centre = lowest_centre(terrain, place + offset.head<2>(), radius);
    if (!centre) {
      return std::nullopt;
    }
    lowest = std::max(lowest, *centre - offset.z());
  }
  return lowest;
}

/// With z up. Nothing, if the place that was drawn is unfit.
std::optional<Probe<double>> try_probe(const Terrain& terrain, const Probing& probing,
                                       Scatter& scatter) {
  const Vec2d start = scatter.next_place();
  const Vec2d move = scatter.next_heading() * std::min(probing.reach, 0.4 * scatter.width());
  const double margin = probing.radius + capsule_axis_length;
  if (!scatter.holds(start, margin) || !scatter.holds(start + move, margin)) {
    return std::nullopt;
  }

  Vec3d axis(0, 0, capsule_axis_length);
  if (probing.tilted) {
    const double rise = scatter.random().uniform(0, 0.9);
    axis << scatter.next_heading() * std::sqrt(1 - rise * rise), rise;
    axis *= capsule_axis_length;
  }
  const auto lowest_at = [&](const Vec2d& place) {
    return probing.tilted ? lowest_end(terrain, place, probing.radius, axis)
                          : lowest_centre(terrain, place, probing.radius);
  };
  const std::optional<double> start_floor = lowest_at(start);
  const std::optional<double> end_floor = lowest_at(start + move);
  if (!start_floor || !end_floor) {
    return std::nullopt;
  }

  const double start_z =
      *start_floor + probing.start_height + scatter.random().uniform(0, probing.jitter);
  const double end_z =
      *end_floor + probing.end_height + scatter.random().uniform(0, probing.jitter);
  const Vec3d from(start.x() + scatter.next_shift(), start.y(), start_z);
  const Vec3d delta(move.x(), move.y(), end_z - start_z);
  return Probe<double>{from, from + axis, delta, static_cast<float>(delta.norm())};
}

}  // namespace

template <class Scalar>
Points<Scalar> make_points(const Terrain& terrain, Spread spread, std::size_t count) {
  Scatter scatter(terrain, spread);
  Points<Scalar> points{std::vector<Scalar>(count), std::vector<Scalar>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2d place = scatter.next_place();
    points.xs[i] = static_cast<Scalar>(place.x() + scatter.next_shift());
    points.ys[i] = static_cast<Scalar>(place.y());
  }
  return points;
}

template <class Scalar>
std::vector<Probe<Scalar>> make_probes(const Terrain& terrain, const Probing& probing,
                                       Spread spread, std::size_t count) {
  const auto in_world = [y_up = terrain.layout().up == UpAxis::y](const Vec3d& v) {
    return Vector3<Scalar>((y_up ? Vec3d(v.x(), v.z(), v.y()) : v).cast<Scalar>());
  };
  Scatter scatter(terrain, spread);
  std::vector<Probe<Scalar>> probes;
  for (std::size_t tries = 0; probes.size() < count; ++tries) {
    if (tries > 1000 * count) {
      throw std::runtime_error(std::string(probing.name) + " does not fit on the map");
    }
    if (const auto probe = try_probe(terrain, probing, scatter)) {
      probes.push_back({in_world(probe->from), in_world(probe->other_end), in_world(probe->delta),
                        probe->length});
    }
  }
  return probes;
}

template Points<float> make_points(const Terrain&, Spread, std::size_t);
template Points<double> make_points(const Terrain&, Spread, std::size_t);
template std::vector<Probe<float>> make_probes(const Terrain&, const Probing&, Spread, std::size_t);
template std::vector<Probe<double>> make_probes(const Terrain&, const Probing&, Spread,
                                                std::size_t);

}  // namespace terrain::bench
