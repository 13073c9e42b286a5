#include "village.hpp"

#include <Eigen/Geometry>
#include <numbers>
#include <terrain/proximity.hpp>
#include <terrain/surface.hpp>

namespace demo {
namespace {

using terrain::Prop;

constexpr float degree = std::numbers::pi_v<float> / 180;
constexpr float half_width = 2.6F;
/// Walls reach this far down, so that no crater leaves one in the air.
constexpr float foundations = 6;

struct House {
  double east;  ///< Of the square.
  double south;
  float bearing;  ///< Of its ridge, in degrees.
  float half_length;
  float eaves;  ///< Over the ground.
};

constexpr House houses[] = {
    {-12, 13, 20, 4.5F, 3.2F}, {3, 17, -5, 6, 3.6F},     {17, 10, 55, 4, 3},
    {16, -5, 100, 5, 4.8F},    {4, -16, 10, 5.5F, 3.4F}, {-17, -1, 85, 4.5F, 4.6F},
    {-26, 15, 60, 3.5F, 3},    {-6, 29, 15, 4, 3},       {14, 28, -25, 4.5F, 3.2F},
    {29, 0, 80, 3.5F, 3},      {19, -20, -35, 4, 3.2F},  {-29, -7, 110, 3.5F, 3},
};

Prop made_of(Material material, Prop prop) {
  prop.material = material;
  return prop;
}

terrain::Rotation rotation(float bearing, float roll) {
  const Eigen::Quaternionf turn = Eigen::AngleAxisf(bearing * degree, Vec3::UnitY()) *
                                  Eigen::AngleAxisf(roll * degree, Vec3::UnitX());
  return {turn.x(), turn.y(), turn.z(), turn.w()};
}

/// The highest ground of a plot, if it can be built on.
std::optional<Vec3d> plot_at(const terrain::Terrain& map, const Vec3d& at, double sea_level) {
  constexpr double reach = 4;
  constexpr double most_rise = 3;
  const auto range = terrain::height_range_in(
      map, {at.x() - reach, at.z() - reach, at.x() + reach, at.z() + reach});
  if (!range || !terrain::height_at(map, at.x(), at.z()) || range->lowest < sea_level ||
      range->highest - range->lowest > most_rise) {
    return std::nullopt;
  }
  return Vec3d(at.x(), range->highest, at.z());
}

}  // namespace

std::vector<Prop> plan_village(const terrain::Terrain& map, const Vec3d& square, double sea_level) {
  std::vector<Prop> props;
  for (const House& house : houses) {
    const auto plot = plot_at(map, square + Vec3d(house.east, 0, house.south), sea_level);
    if (!plot) {
      continue;
    }
    const Vec3d top = *plot + Vec3d(0, house.eaves, 0);
    const float half_height = (house.eaves + foundations) / 2;
    props.push_back(made_of(plaster, Prop::box(top - Vec3d(0, half_height, 0),
                                               {house.half_length, half_height, half_width},
                                               rotation(house.bearing, 0))));
    // A roof is a box that stands on an edge, with its lower half inside the walls.
    const float half_side = half_width / std::numbers::sqrt2_v<float>;
    props.push_back(
        made_of(roof_tiles, Prop::box(top, {house.half_length - 0.05F, half_side, half_side},
                                      rotation(house.bearing, 45))));
  }
  if (const auto plot = plot_at(map, square + Vec3d(-11, 0, -14), sea_level)) {
    props.push_back(made_of(stone, Prop::cylinder(*plot + Vec3d(0, 3, 0), 2.6F, 3 + foundations)));
  }
  return props;
}

}  // namespace demo
