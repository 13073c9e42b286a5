#include "navigation/routes/place.hpp"

#include "navigation/routes/margin.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain::detail::navigation {

Place find_anchor(const WalkMap& map, const Vector& position, std::size_t most_links,
                  const NodeSearch* field) {
  const Answer<Spot> floor = floor_at(map, position);
  if (!floor) {
    return {.status = floor.status()};
  }
  Place place = {Status::ok, *floor, *floor, {*floor}};
  if (is_open(map, place.spot)) {
    const Anchor anchor = anchor_at(map, place.spot, most_links, field);
    if (anchor.link_count > 0) {
      place.anchor = anchor;
      return place;
    }
  }
  place.status = check_standing(map, place.spot);
  // On the way up an edge, a character can have a footing a little below a sphere's rest.
  if (const Spot own = {floor->x, floor->y, position.z}; place.status == Status::too_steep &&
                                                         floor->is_raised() &&
                                                         check_standing(map, own) == Status::ok) {
    place = {Status::ok, own, own, {own}};
  }
  if (place.status == Status::ok) {
    leave_margin(map, place, most_links);
  }
  return place;
}

Place find_place(const WalkMap& map, const Vector& position, std::size_t most_links) {
  Place place = find_anchor(map, position, most_links);
  place.spot = place.footing;
  if (!place.area) {
    place.area = area_of(map, place.anchor);
  }
  return place;
}

Place place_on_open_ground(const WalkMap& map, const Spot& spot) {
  const Anchor anchor = anchor_at(map, spot, Anchor::most_links);
  return {Status::ok, spot, spot, anchor, area_of(map, anchor)};
}

Status check_reach(const WalkMap& map, const Place& from, const Place& to) {
  const auto share_a_pocket = [&] {
    return from.is_anchored() && from.anchor.patch == to.anchor.patch &&
           locale_of(map, from.anchor) == locale_of(map, to.anchor);
  };
  if (from.spot == to.spot ||
      (from.area && to.area && map.passes.leads(map, *from.area, *to.area)) ||
      (!from.area && !to.area && share_a_pocket())) {
    return Status::ok;
  }
  const bool may_leave = from.area ? map.passes.may_leave(map, *from.area)
                                   : map.patch_at(from.spot).is_near_missing_tile;
  const bool may_enter = to.area ? map.passes.may_be_entered(map, *to.area)
                                 : map.patch_at(to.spot).is_near_missing_tile;
  return may_leave && may_enter ? Status::not_loaded : Status::unreachable;
}

}  // namespace terrain::detail::navigation
