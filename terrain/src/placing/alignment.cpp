// A rotation that carries the unit axes a₁, a₂, a₃ to b₁, b₂, b₃ has the quaternion
//
//   w = ½·√(1 + Σ aᵢ·bᵢ),   (x, y, z) = Σ aᵢ×bᵢ / 4w.
//
// A tilt is a pitch and a roll, each under 90°, so w is over ½ and the division is safe. Swapping
// the up axis would mirror the rotation, so this works in the world's own axes.
#include "terrain/alignment.hpp"

#include "geometry/direction.hpp"

namespace terrain {
namespace {

using Direction = detail::Point<double>;

Direction up_of(const Terrain& terrain) {
  return terrain.layout().up == UpAxis::z ? Direction{0, 0, 1} : Direction{0, 1, 0};
}

Rotation rotation_of(const Direction& axis, double w) {
  const detail::Point<float> rounded = detail::convert<float>(axis);
  return {rounded.x, rounded.y, rounded.z, static_cast<float>(w)};
}

}  // namespace

Answer<Rotation> align_to_ground(const Terrain& terrain, Displacement normal,
                                 Displacement heading) noexcept {
  const Direction up = up_of(terrain);
  const Direction side = detail::direction_of(cross(up, {heading.x, heading.y, heading.z}));
  const Direction front = cross(side, up);
  const Direction new_up = detail::direction_of({normal.x, normal.y, normal.z});
  // At right angles to the old side, the front stays in the vertical plane of the heading.
  const Direction new_front = detail::direction_of(cross(side, new_up));
  const Direction new_side = cross(new_up, new_front);
  if (!is_finite(new_side) || dot(up, new_up) <= 0) {
    return Status::invalid;
  }
  const double w = std::sqrt(1 + dot(front, new_front) + dot(side, new_side) + dot(up, new_up)) / 2;
  return rotation_of(
      (cross(front, new_front) + cross(side, new_side) + cross(up, new_up)) / (4 * w), w);
}

Answer<Rotation> align_to_ground(const Terrain& terrain, Displacement normal) noexcept {
  const Direction up = up_of(terrain);
  const Direction new_up = detail::direction_of({normal.x, normal.y, normal.z});
  if (!is_finite(new_up) || dot(up, new_up) <= 0) {
    return Status::invalid;
  }
  const Direction half_way = detail::direction_of(up + new_up);
  return rotation_of(cross(up, half_way), dot(up, half_way));
}

}  // namespace terrain
