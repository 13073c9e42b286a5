// A quick look at whether props or water concern a character that walks on. For most they do not,
// and those take the plain step.
#pragma once

#include "character/body.hpp"

namespace terrain::detail {

enum class Company : std::uint8_t {
  none,
  near,      ///< It may reach water or a prop.
  pressing,  ///< It is in a prop, or one that moves may reach it.
};

/// For a character that goes at most this far.
Company company_within(const Body& body, const Environment& environment, const Vector& position,
                       double way, double dt);

inline Company company_of(const Body& body, const Environment& environment, const Vector& position,
                          const Vector& wanted, double dt) {
  return environment.props == nullptr && !environment.water_level
             ? Company::none
             : company_within(body, environment, position, length(wanted) * dt, dt);
}

}  // namespace terrain::detail
