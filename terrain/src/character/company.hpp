// A quick look at whether props or water concern a character that walks on. For most they do not,
// and those take the plain step.
#pragma once

#include "character/stride.hpp"

namespace terrain::detail {

enum class Company : std::uint8_t {
  none,
  near,      ///< It may reach water or a prop.
  pressing,  ///< It is in a prop, or one that moves may reach it.
};

/// How far beyond its capsule a character that goes this far can meet anything.
inline double reach_of(const Body& body, double way) {
  return way * (1 + stride_tolerance) + body.resting_error();
}

Company company_of_props(const Body& body, const Props& props, const Vector& position, double reach,
                         double dt);

/// The same for up to 64 characters, and right for those whose ways are at most a stride. The
/// companies must be `none` before. False if it cannot tell.
bool find_company_of_props(const Body& body, const PropStore& store,
                           std::span<const Vector> positions, std::span<const double> ways,
                           double dt, std::span<Company> companies);

/// For a character that goes at most this far. `of_props` is null unless that part is known.
inline Company company_of(const Body& body, const Environment& environment, const Vector& position,
                          double way, double dt, const Company* of_props) {
  const double reach = reach_of(body, way);
  const bool is_wet = environment.water_level && *environment.water_level > position.z - reach;
  const Company water = is_wet ? Company::near : Company::none;
  if (environment.props == nullptr) {
    return water;
  }
  return std::max(water, of_props != nullptr
                             ? *of_props
                             : company_of_props(body, *environment.props, position, reach, dt));
}

}  // namespace terrain::detail
