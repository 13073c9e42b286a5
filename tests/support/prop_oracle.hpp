// The right answers about one prop, found the slow way: by searching along lines for the least of
// a point's distance. It shares no code with the library, and works in the world's coordinates.
#pragma once

#include <optional>

#include "support/test_map.hpp"
#include "terrain/props.hpp"

namespace terrain::test {

Vec3d up_vector(UpAxis up);

/// A turn about an axis of any length.
Rotation turn_about(const Vec3d& axis, double degrees);

/// Any shape, with each of its sizes between two limits. Half of the boxes are upright.
Prop random_prop(Random& random, UpAxis up, const Vec3d& centre, double least, double most);

class PropOracle {
 public:
  PropOracle(const Prop& prop, UpAxis up);

  /// Negative inside.
  double distance(const Vec3d& point) const;
  /// The least of any point between `a` and `b`.
  double distance(const Vec3d& a, const Vec3d& b) const;
  /// The least while that segment moves by `delta`.
  double distance(const Vec3d& a, const Vec3d& b, const Vec3d& delta) const;

  /// The half sides of its bounds.
  Vec3d half_bounds() const;

 private:
  Prop prop_;
  Vec3d up_;
  Eigen::Matrix3d axes_;
};

}  // namespace terrain::test
