#include "character/company.hpp"

#include "character/props/near_props.hpp"
#include "character/stride.hpp"

namespace terrain::detail {

Company company_within(const Body& body, const Environment& environment, const Vector& position,
                       double way, double dt) {
  const double reach = way * (1 + stride_tolerance) + body.resting_error();
  const bool is_wet = environment.water_level && *environment.water_level > position.z - reach;
  Company company = is_wet ? Company::near : Company::none;
  if (const PropStore* const store = store_of(environment.props)) {
    store->for_each_passing(body.bounds_at(position).grown(reach), dt, [&](PropIndex index) {
      const Separation axis =
          store->solid(index).from_segment(position + upwards * body.radius, body.shaft());
      const double gap = axis.distance - body.radius;
      const double approach = magnitude(store->velocity(index)) * dt;
      if (gap - approach <= reach) {
        company = std::max(company,
                           approach > 0 || gap < -body.touch ? Company::pressing : Company::near);
      }
    });
  }
  return company;
}

}  // namespace terrain::detail
