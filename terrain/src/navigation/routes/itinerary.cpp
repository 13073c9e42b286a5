#include "navigation/routes/itinerary.hpp"

namespace terrain::detail::navigation {

void Itinerary::fit() {
  list_entrances();
  arrivals_.reserve(first_in_area_.capacity());
  open_.reserve(area_of_.capacity());
  entrances_.reserve(first_in_area_.capacity());
}

std::size_t Itinerary::plan(const Place& start, const Place& goal) {
  entrances_.clear();
  if (!start.area || !goal.area || leads_without_a_pass(*start.area, *goal.area)) {
    return 0;
  }
  arrivals_.assign(first_in_area_.size(), {});
  open_.clear();
  std::size_t work = 1;
  Area area = *start.area;
  for (; !leads_without_a_pass(area, *goal.area); area = open_.pop()) {
    if (!std::exchange(arrivals_[area].is_settled, true)) {
      work += leave(area, start.spot, goal.spot);
    }
  }
  for (; arrivals_[area].by != none; area = arrivals_[area].from) {
    entrances_.push_back(arrivals_[area].by);
  }
  return work;
}

Course Itinerary::next_pass() const {
  const Entrance entrance = entrances_.back();
  return course_of(map_, map_.passes.all()[entrance / 2], static_cast<int>(entrance % 2));
}

void Itinerary::list_entrances() {
  const std::span<const Pass> passes = map_.passes.all();
  first_in_area_.assign(map_.passes.area_count(), none);
  next_in_area_.resize(2 * passes.size());
  area_of_.assign(2 * passes.size(), none);
  for (Entrance entrance = 0; entrance < area_of_.size(); ++entrance) {
    if (const Pass& pass = passes[entrance / 2]; pass.is_usable()) {
      area_of_[entrance] = map_.passes.area_of(map_, pass, static_cast<int>(entrance % 2));
      next_in_area_[entrance] = std::exchange(first_in_area_[area_of_[entrance]], entrance);
    }
  }
}

bool Itinerary::leads_without_a_pass(Area from, Area to) const {
  return from == to || (map_.passes.is_component(from) && map_.passes.is_component(to) &&
                        map_.components.leads(from, to));
}

Spot Itinerary::spot_of(Entrance entrance) const {
  const Trail& trail = map_.passes.all()[entrance / 2].trail;
  return (entrance % 2 == 0 ? trail.start : trail.end()).spot();
}

std::size_t Itinerary::leave(Area area, const Spot& start, const Spot& goal) {
  const Lattice& lattice = map_.lattice;
  const Arrival& here = arrivals_[area];
  const Spot spot = here.by == none ? start : spot_of(here.by ^ 1U);
  std::size_t work = 0;
  // Drops may lead on to the passes of any other component.
  const bool may_drop = map_.max_drop > 0 && map_.passes.is_component(area);
  const Area end = may_drop ? map_.components.count() : area + 1;
  for (Area near = may_drop ? 0 : area; near < end; ++near) {
    if (first_in_area_[near] == none || !leads_without_a_pass(area, near)) {
      continue;
    }
    for (Entrance entrance = first_in_area_[near]; entrance != none;
         entrance = next_in_area_[entrance]) {
      const Area beyond = area_of_[entrance ^ 1U];
      if (arrivals_[beyond].is_settled) {
        continue;
      }
      ++work;
      const Spot exit = spot_of(entrance ^ 1U);
      const double length = here.length + lattice.distance(spot, spot_of(entrance)) +
                            lattice.distance(spot_of(entrance), exit);
      const auto estimate = static_cast<float>(length + lattice.distance(exit, goal));
      if (estimate < arrivals_[beyond].estimate) {
        arrivals_[beyond] = {estimate, static_cast<float>(length), entrance, area};
        open_.push(estimate, beyond);
      }
    }
  }
  return work;
}

}  // namespace terrain::detail::navigation
