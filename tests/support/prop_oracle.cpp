#include "support/prop_oracle.hpp"

#include <Eigen/Geometry>
#include <numbers>

namespace terrain::test {
namespace {

/// The least value of a convex function from 0 to 1, by golden section.
template <class Function>
double least_of(Function function) {
  constexpr double shrink = std::numbers::phi - 1;
  double outer = 0;
  double far = 1;
  double best = shrink;
  double least = function(best);
  for (int round = 0; round < 56; ++round) {
    const double trial = far + (outer - far) * shrink;
    if (const double value = function(trial); value < least) {
      far = best;
      best = trial;
      least = value;
    } else {
      outer = far;
      far = trial;
    }
  }
  return least;
}

/// To a product of intervals, given how far beyond each one a point is.
template <class Beyond>
double distance_from(const Beyond& beyond) {
  return beyond.cwiseMax(0).norm() + std::min(beyond.maxCoeff(), 0.0);
}

}  // namespace

Vec3d up_vector(UpAxis up) { return up == UpAxis::z ? Vec3d::UnitZ() : Vec3d::UnitY(); }

Rotation turn_about(const Vec3d& axis, double degrees) {
  const Eigen::Quaternionf turn(
      Eigen::Quaterniond(Eigen::AngleAxisd(degrees * std::numbers::pi / 180, axis.normalized())));
  return {turn.x(), turn.y(), turn.z(), turn.w()};
}

Prop random_prop(Random& random, UpAxis up, const Vec3d& centre, double least, double most) {
  const auto size = [&] { return static_cast<float>(random_size(random, least, most)); };
  const auto part = [&] { return static_cast<float>(random.uniform(-1, 1)); };
  const Vec3 sizes = {size(), size(), size()};
  Rotation turn = {part(), part(), part(), part()};
  switch (random.below(4)) {
    case 0:
      return Prop::sphere(centre, sizes.x());
    case 1:
      return Prop::cylinder(centre, sizes.x(), sizes.y());
    case 2:
      turn.x = (up == UpAxis::z ? turn.y : turn.z) = 0;
      break;
    default:
      break;
  }
  return Prop::box(centre, sizes, turn);
}

PropOracle::PropOracle(const Prop& prop, UpAxis up)
    : prop_(prop),
      up_(up_vector(up)),
      axes_(Eigen::Quaterniond(prop.rotation.w, prop.rotation.x, prop.rotation.y, prop.rotation.z)
                .normalized()) {}

double PropOracle::distance(const Vec3d& point) const {
  const Vec3d offset = point - prop_.centre;
  if (prop_.shape == PropShape::sphere) {
    return offset.norm() - prop_.radius;
  }
  if (prop_.shape == PropShape::cylinder) {
    return distance_from(Eigen::Vector2d(offset.cross(up_).norm() - prop_.radius,
                                         std::abs(offset.dot(up_)) - prop_.half_height));
  }
  return distance_from(
      Vec3d((axes_.transpose() * offset).cwiseAbs() - prop_.half_extents.cast<double>()));
}

double PropOracle::distance(const Vec3d& a, const Vec3d& b) const {
  return a == b ? distance(a)
                : least_of([&](double share) { return distance(a + (b - a) * share); });
}

double PropOracle::distance(const Vec3d& a, const Vec3d& b, const Vec3d& delta) const {
  return least_of([&](double share) { return distance(a + delta * share, b + delta * share); });
}

Vec3d PropOracle::half_bounds() const {
  if (prop_.shape == PropShape::box) {
    return axes_.cwiseAbs() * prop_.half_extents.cast<double>();
  }
  const double half_height = prop_.shape == PropShape::sphere ? prop_.radius : prop_.half_height;
  return (Vec3d::Ones() - up_) * prop_.radius + up_ * half_height;
}

}  // namespace terrain::test
