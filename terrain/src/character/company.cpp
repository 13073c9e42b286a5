#include "character/company.hpp"

#include "character/props/near_props.hpp"

namespace terrain::detail {

namespace {

Company company_of_prop(const Body& body, const PropStore& store, PropIndex index,
                        const Vector& position, double reach, double dt) {
  const Separation axis =
      store.solid(index).from_segment(position + upwards * body.radius, body.shaft());
  const double gap = axis.distance - body.radius;
  const double approach = magnitude(store.velocity(index)) * dt;
  // Without a branch, the next prop need not wait for this distance.
  static_assert(Company{1} == Company::near && Company{2} == Company::pressing);
  const int presses = int{approach > 0} | int{gap < -body.touch};
  return static_cast<Company>(int{gap - approach <= reach} << presses);
}

}  // namespace

Company company_of_props(const Body& body, const Props& props, const Vector& position, double reach,
                         double dt) {
  Company company = Company::none;
  if (const PropStore* const store = store_of(&props)) {
    store->for_each_passing(body.bounds_at(position).grown(reach), dt, [&](PropIndex index) {
      company = std::max(company, company_of_prop(body, *store, index, position, reach, dt));
    });
  }
  return company;
}

// All pairs of a character and a prop are listed before any is measured, so that few branches wait
// for a measurement.
bool find_company_of_props(const Body& body, const PropStore& store,
                           std::span<const Vector> positions, std::span<const double> ways,
                           double dt, std::span<Company> companies) {
  struct Pair {
    std::uint32_t character;
    PropIndex prop;
  };
  std::array<Pair, 64> pairs;
  std::size_t count = 0;
  const auto measure = [&] {
    for (const auto& [character, prop] : std::span(pairs).first(std::exchange(count, 0))) {
      companies[character] =
          std::max(companies[character], company_of_prop(body, store, prop, positions[character],
                                                         reach_of(body, ways[character]), dt));
    }
  };
  const bool has_looked = store.for_each_passing_near(
      positions, body.radius + reach_of(body, body.stride), dt,
      [&](std::uint32_t character, PropIndex prop) {
        const Bounds box =
            body.bounds_at(positions[character]).grown(reach_of(body, ways[character]));
        pairs[count] = {character, prop};
        count += std::size_t{store.passes(prop, box, dt)};
        if (count == pairs.size()) {
          measure();
        }
      });
  measure();
  return has_looked;
}

}  // namespace terrain::detail
