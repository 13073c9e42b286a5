#include "terrain/grounding.hpp"

#include "collision/answers/block_batches.hpp"
#include "collision/nearest/closest_point.hpp"
#include "collision/nearest/nearest_blocks.hpp"
#include "collision/nearest/rest_height.hpp"

namespace terrain {
namespace {

using detail::Closest;
using detail::Grid;
using detail::Point;
using detail::Rest;

/// The grounded position of a point, from the rest under or over it.
Answer<Closest> snapped_to(const Rest& rest, const Point<double>& point, float max_distance) {
  if (!(std::abs(point.z) <= detail::greatest_height)) {
    return Status::outside;
  }
  const Closest snapped = {
      {{point.x, point.y, rest.height}, rest.normal, rest.material, rest.triangle},
      point.z - rest.height};
  return std::abs(snapped.distance) <= max_distance ? Answer<Closest>(snapped) : Status::too_far;
}

Answer<Closest> snap_vertically(const Grid& grid, const Point<double>& point,
                                const GroundOptions& options, detail::Precision precision) {
  const Answer<Rest> rest =
      detail::rest_on_ground(grid, {{point.x, point.y, 0}, {}, options.radius}, precision);
  return rest ? snapped_to(*rest, point, options.max_distance) : rest.status();
}

/// Why these options make no sense, or nothing.
std::string_view fault_in(const GroundOptions& options) {
  if (!(options.max_distance >= 0)) {
    return "max_distance must not be negative or NaN";
  }
  if (options.mode == GroundMode::closest) {
    return options.radius == 0 ? std::string_view() : "a radius needs the vertical mode";
  }
  if (options.mode != GroundMode::vertical) {
    return "the mode is none of the named values";
  }
  return detail::is_radius(options.radius) ? std::string_view() : detail::bad_radius.message;
}

/// For options that make sense.
template <class Scalar>
HWY_INLINE Answer<GroundPoint<Scalar>> ground_valid(const Grid& grid,
                                                    const Position<Scalar>& position,
                                                    const GroundOptions& options) {
  const bool closest = options.mode == GroundMode::closest;
  constexpr detail::Precision precision = detail::precision_of<Scalar>;
  const Point<double> point = detail::to_z_up(position, grid.layout.up);
  return detail::report<GroundPoint, Scalar>(
      closest ? detail::closest_ground(grid, point, options.max_distance, options.max_distance,
                                       precision)
              : snap_vertically(grid, point, options, precision),
      &Closest::distance, grid.layout.up);
}

template <class Scalar>
Answer<GroundPoint<Scalar>> ground_one(const Grid& grid, const Position<Scalar>& position,
                                       const GroundOptions& options) {
  return fault_in(options).empty() ? ground_valid(grid, position, options) : Status::invalid;
}

template <class Scalar, GroundMode mode>
class GroundBatch {
 public:
  using Output = Answer<GroundPoint<Scalar>>;
  static constexpr Status miss = Status::too_far;

  GroundBatch(const Grid& grid, Strided<const Vector3<Scalar>> points, const GroundOptions& options)
      : grid_(grid), points_(points), options_(options) {}

  void search(std::size_t first, std::size_t count, detail::BlockContacts& found) {
    first_ = first;
    for (std::size_t query = 0; query < count; ++query) {
      const Point<double> point =
          detail::to_z_up(detail::read_ahead(points_, first + query), grid_.layout.up);
      block_.set(query, {point.x, point.y, mode == GroundMode::closest ? point.z : 0});
    }
    if constexpr (mode == GroundMode::closest) {
      find_closest_grounds(grid_, block_, count, options_.max_distance,
                           detail::precision_of<Scalar>, found);
    } else {
      find_rests(grid_, block_, count, options_.radius, found);
    }
  }

  Output touching(std::size_t query, const detail::BlockContacts& found) const {
    const Answer<Closest> contact = mode == GroundMode::closest
                                        ? Closest{found.contact(grid_, query), found.measure[query]}
                                        : snapped_to(rest_in_block(grid_, block_, found, query),
                                                     point_at(query), options_.max_distance);
    return detail::report<GroundPoint, Scalar>(contact, &Closest::distance, grid_.layout.up);
  }

  HWY_INLINE void prefetch(std::size_t index) const {
    detail::GroundUnder<Scalar>{grid_, points_}(index);
  }
  Output single(std::size_t index) const {
    return ground_valid<Scalar>(grid_, points_[index], options_);
  }

 private:
  Point<double> point_at(std::size_t query) const {
    return detail::to_z_up(points_[first_ + query], grid_.layout.up);
  }

  detail::PointPerQuery<double> block_;
  const Grid& grid_;
  Strided<const Vector3<Scalar>> points_;
  GroundOptions options_;
  std::size_t first_ = 0;
};

template <class Scalar>
BatchResult ground_each(const Grid& grid, const Strided<const Vector3<Scalar>>& points,
                        const Strided<Answer<GroundPoint<Scalar>>>& grounded,
                        const GroundOptions& options) {
  if (const std::string_view fault = fault_in(options); !fault.empty()) {
    return BatchError{fault};
  }
  if (const std::optional<BatchError> refusal = refusal_of(grid, grounded, points)) {
    return *refusal;
  }
  if (grounded.size() < detail::least_block) {
    return detail::answer_singly(
        grid, grounded, detail::GroundUnder<Scalar>{grid, points},
        [&](std::size_t index) { return ground_valid<Scalar>(grid, points[index], options); });
  }
  if (options.mode == GroundMode::closest) {
    GroundBatch<Scalar, GroundMode::closest> batch(grid, points, options);
    return answer_in_blocks(grid, batch, grounded);
  }
  GroundBatch<Scalar, GroundMode::vertical> batch(grid, points, options);
  return answer_in_blocks(grid, batch, grounded);
}

}  // namespace

Answer<GroundPoint<float>> ground(const Terrain& terrain, Position<float> point,
                                  const GroundOptions& options) noexcept {
  return ground_one(terrain.grid(), point, options);
}

Answer<GroundPoint<double>> ground(const Terrain& terrain, Position<double> point,
                                   const GroundOptions& options) noexcept {
  return ground_one(terrain.grid(), point, options);
}

BatchResult ground(const Terrain& terrain, Strided<const Vec3> points,
                   Strided<Answer<GroundPoint<float>>> grounded,
                   const GroundOptions& options) noexcept {
  return ground_each<float>(terrain.grid(), points, grounded, options);
}

BatchResult ground(const Terrain& terrain, Strided<const Vec3d> points,
                   Strided<Answer<GroundPoint<double>>> grounded,
                   const GroundOptions& options) noexcept {
  return ground_each<double>(terrain.grid(), points, grounded, options);
}

}  // namespace terrain
