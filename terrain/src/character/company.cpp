#include "character/company.hpp"

#include "character/props/near_props.hpp"

namespace terrain::detail {

Company company_of_props(const Body& body, const Props& props, const Vector& position, double reach,
                         double dt) {
  Company company = Company::none;
  if (const PropStore* const store = store_of(&props)) {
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
