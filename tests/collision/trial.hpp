// A terrain beside its oracle, asked and answering in map coordinates.
#pragma once

#include <vector>

#include "support/assertions.hpp"
#include "support/oracle.hpp"
#include "support/probes.hpp"
#include "terrain/casts.hpp"
#include "terrain/grounding.hpp"

namespace terrain::test {

struct Trial {
  explicit Trial(const TestMap& source) : map(source), terrain(source.build()), oracle(source) {}

  auto closest_point(const Vec3d& point) const {
    return in_map(terrain::closest_point(terrain, map.swap_up(point)));
  }
  auto ground(const Vec3d& point, const GroundOptions& options) const {
    return in_map(terrain::ground(terrain, map.swap_up(point), options));
  }
  auto overlap_sphere(const Vec3d& centre, float radius) const {
    return in_map(terrain::overlap_sphere(terrain, map.swap_up(centre), radius));
  }
  auto overlap_capsule(const Vec3d& a, const Vec3d& b, float radius) const {
    return in_map(terrain::overlap_capsule(terrain, map.swap_up(a), map.swap_up(b), radius));
  }
  auto raycast(const Vec3d& from, const Vec3d& delta) const {
    return in_map(terrain::raycast(terrain, map.swap_up(from), map.swap_up(delta)));
  }
  Status sight(const Vec3d& from, const Vec3d& to) const {
    return line_of_sight(terrain, map.swap_up(from), map.swap_up(to)).status;
  }
  auto cast_sphere(const Vec3d& centre, float radius, const Vec3d& delta) const {
    return in_map(terrain::cast_sphere(terrain, map.swap_up(centre), radius, map.swap_up(delta)));
  }
  auto cast_capsule(const Vec3d& a, const Vec3d& b, float radius, const Vec3d& delta) const {
    return in_map(
        terrain::cast_capsule(terrain, map.swap_up(a), map.swap_up(b), radius, map.swap_up(delta)));
  }

  /// What float arithmetic may cost a length, in a query that spans `reach` units.
  double rounding(double reach = 0) const {
    return 8 * (oracle.rounding() + float_epsilon * reach);
  }

  /// What it may cost a triangle's normal.
  double normal_rounding() const {
    return unit_tolerance + rounding() / std::min(map.layout.spacing_x, map.layout.spacing_y);
  }

  /// The library's contact tolerance: a shape of this size that is no deeper only touches the
  /// ground. It is four of the skins that collision/tolerance.hpp defines.
  double touching(double size = 0) const {
    return 8 * oracle.rounding() + 0x1p-18 * (map.layout.spacing_x + map.layout.spacing_y + size);
  }

  /// That an answer's point lies on the triangle that it names.
  template <class Contact>
  testing::AssertionResult is_on_its_triangle(const Contact& contact, double tolerance) const {
    const Facet* const facet = oracle.facet(contact.triangle);
    if (facet == nullptr) {
      return testing::AssertionFailure() << "there is no triangle " << contact.triangle;
    }
    return is_near(contact.point, facet->closest_to(contact.point), tolerance);
  }

  template <class Contact>
  Answer<Contact> in_map(const Answer<Contact>& answer) const {
    if (!answer) {
      return answer;
    }
    Contact contact = *answer;
    contact.point = map.swap_up(contact.point);
    contact.normal = map.swap_up(contact.normal).template cast<float>();
    return contact;
  }

  TestMap map;
  Terrain terrain;
  Oracle oracle;
};

inline std::string text_of(const Shot& shot) {
  std::ostringstream text;
  text << text_of(shot.a) << " to " << text_of(shot.b) << ", radius " << std::setprecision(9)
       << shot.radius << ", by " << text_of(shot.delta);
  return text.str();
}

inline std::vector<Trial> trials_of(const std::vector<TestMap>& maps) {
  return {maps.begin(), maps.end()};
}

inline const std::vector<Trial>& assorted_trials() {
  static const std::vector<Trial> trials = trials_of(assorted_maps());
  return trials;
}

/// Ground of this height over x and y from −10 to 10, with each diagonal pattern and up axis.
inline std::vector<Trial> trials_on(const std::function<double(double x, double y)>& height) {
  const Layout layout{.columns = 21, .rows = 21, .origin_x = -10, .origin_y = -10};
  return trials_of(
      relatives_of(map_of(layout, [&](int c, int r) { return height(c - 10, r - 10); })));
}

inline double level_ground(double /*x*/, double /*y*/) { return 0; }
inline double ridge_along_y(double x, double /*y*/) { return -std::abs(x); }
inline double tilted_ground(double x, double y) { return 0.5 * x - 0.25 * y; }
inline Vec3d tilted_ground_normal() { return Vec3d(-0.5, 0.25, 1).normalized(); }

/// Level, with a trench of voids from x = −3 to 3.
inline double trenched_ground(double x, double /*y*/) { return std::abs(x) < 3 ? not_a_number : 0; }

}  // namespace terrain::test
