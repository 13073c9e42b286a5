#include "walker.hpp"

#include <algorithm>
#include <terrain/prop_casts.hpp>
#include <terrain/surface.hpp>
#include <terrain/viewshed.hpp>

namespace demo {
namespace {

constexpr terrain::CharacterSettings lively = {
    .gravity = 16, .jump_speed = 7.5F, .air_acceleration = 12};
constexpr float diving_speed = 5;
/// Less than the capsule's radius, so that a boom from the middle of its head starts in the open.
constexpr float camera_radius = 0.28F;

}  // namespace

bool Walker::go_swimming() {
  const double sea_level = world_.landscape().sea_level;
  const auto bed = world_.find_ground(state_.position, [&](const Vec3d& ground) {
    return ground.y() < sea_level - 2 * lively.height;
  });
  if (bed) {
    state_ = {.position = {bed->x(), sea_level, bed->z()}};
  }
  return bed.has_value();
}

void Walker::move(const Vec3d& velocity, bool leap, double dt) {
  terrain::CharacterInput input = {.velocity = velocity.cast<float>(), .jump = leap};
  input.velocity.y() = leap && is_afloat() ? -diving_speed : 0;
  state_ = terrain::move_character(world_.map(), lively, state_, input, dt, world_.environment());
  if (state_.underground) {
    go_home();  // It has fallen through a void, and there is nothing below.
  }
}

bool Walker::is_afloat() const {
  return state_.stance == terrain::Stance::swimming || state_.stance == terrain::Stance::diving;
}

Vec3d Walker::eyes() const { return state_.position + Vec3d(0, lively.height - lively.radius, 0); }

Vec3d Walker::boom(const Vec3d& offset) const {
  // The page cannot draw the world from under water, so the camera stays above it.
  const double lowest = world_.landscape().sea_level + camera_radius;
  const Vec3d start(eyes().x(), std::max(eyes().y(), lowest), eyes().z());
  const Vec3d arm(offset.x(), std::max(offset.y(), lowest - start.y()), offset.z());
  const auto hit = terrain::cast_sphere(world_.map(), world_.props(), start, camera_radius, arm);
  return start + (hit ? hit->fraction : 1) * arm;
}

std::vector<std::uint8_t> Walker::viewshed() const {
  const terrain::Layout& layout = world_.map().layout();
  std::vector<std::uint8_t> mask(static_cast<std::size_t>(layout.columns * layout.rows));
  const Vec3d eye = eyes();
  const double ground = terrain::height_at(world_.map(), eye.x(), eye.z()).value_or_nan();
  // Over a void there is no view, and the mask stays hidden.
  static_cast<void>(terrain::viewshed(world_.map(), {eye.x(), eye.z(), eye.y() - ground}, mask,
                                      {.target_height = lively.height}));
  return mask;
}

}  // namespace demo
