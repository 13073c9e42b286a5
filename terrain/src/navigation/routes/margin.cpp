#include "navigation/routes/margin.hpp"

#include "base/up_axis.hpp"
#include "navigation/ground/clearance.hpp"
#include "navigation/search/nearest_few.hpp"
#include "navigation/search/trail_search.hpp"
#include "navigation/walking/firm_ground.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"
#include "terrain/proximity.hpp"

namespace terrain::detail::navigation {
namespace {

/// How far from a place its route may end, in radii.
constexpr double greatest_shortfall = 2;
/// How many spots of open ground are tried for a place in the margin.
constexpr std::size_t most_ways_out = 48;

/// What is asked of a way out, and of its anchor.
struct Terms {
  std::size_t most_links;
  Assurance assurance;
};

/// Spots around one in the margin that may be open ground.
NearestFew<Spot, most_ways_out> ways_out_of_margin(const WalkMap& map, const Spot& spot,
                                                   int reach) {
  const Lattice& lattice = map.lattice;
  NearestFew<Spot, most_ways_out> nearest;
  const Vector sole = sole_at(map, spot);
  const auto offer = [&](const Vector& place) {
    const Answer<Spot> floor = floor_at(map, {place.x, place.y, sole.z});
    if (floor && is_open(map, *floor)) {
      nearest.offer(lattice.distance(spot, *floor), *floor);
    }
  };

  const GridRect around = {cell_of(spot.x) - reach, cell_of(spot.y) - reach, 2 * reach + 1,
                           2 * reach + 1};
  for_each_in(around, [&](std::int32_t column, std::int32_t row) {
    if (const std::optional<Spot> clear = nearest_clear_spot(map, column, row, spot)) {
      offer(lattice.place_of(*clear));
    }
  });
  if (map.props() != nullptr && map.patch_at(spot).roadmap) {
    for (const double radii : {0.25, 1.0, 2.5}) {
      for_each_in({-1, -1, 3, 3}, [&](double x, double y) {
        offer(sole + unit({x, y, 0}) * (radii * map.body.radius));
      });
    }
  }
  return nearest;
}

/// How far a walk from open ground into the margin keeps a sure footing, if that is near enough to
/// its end. Whether the controller holds a character on the corner of a steep face depends on its
/// pace, so no rehearsal can vouch for that.
std::optional<Spot> last_sure_footing(const WalkMap& map, const Spot& from, const Spot& to) {
  const double distance = map.lattice.distance(from, to);
  const double spacing = map.body.radius * arrival_in_radii;
  constexpr double most_samples = 256;
  const int count = static_cast<int>(std::min(distance / spacing, most_samples)) + 1;
  for (int sample = 1; sample <= count && !from.is_raised() && !to.is_raised(); ++sample) {
    const Spot spot = between(from, to, 1.0 * sample / count);
    const Vector place = map.lattice.place_of(spot);
    const Answer<Surface> rest = rest_at(map.terrain, place.x, place.y, map.settings.radius);
    if (!rest ||
        (!map.body.can_stand_on(to_z_up(rest->normal, map.up())) && !is_clear(map, spot))) {
      // A follower may overshoot by less than one sample.
      const Spot last = between(from, to, std::max(sample - 2.0, 0.0) / count);
      return map.lattice.distance(last, to) <= greatest_shortfall * map.body.radius
                 ? std::optional(last)
                 : std::nullopt;
    }
  }
  return to;
}

/// Where a straight walk from sure ground to a place has to end, if the character can walk there
/// and back, and can get there from the place.
std::optional<Spot> approach(const WalkMap& map, const Spot& from, const Spot& place,
                             Assurance assurance) {
  const std::optional<Spot> footing = last_sure_footing(map, from, place);
  if (!footing || !(*footing == place || can_get(map, place, *footing, assurance))) {
    return std::nullopt;
  }
  const bool leads_on = assurance == Assurance::every_pace
                            ? rehearse(map, *footing, from, Strictness::margin).has_value()
                            : can_get(map, *footing, from, assurance);
  return leads_on ? footing : std::nullopt;
}

/// Of the open ground that it can get to, a pocket with no way out is the last choice.
void leave_straight(const WalkMap& map, Place& place, const Terms& terms, int reach) {
  const NearestFew<Spot, most_ways_out> ways_out = ways_out_of_margin(map, place.spot, reach);
  for (const auto& [distance, spot] : ways_out.entries()) {
    // Among props an anchor may take many rehearsals, so the one of the way there comes first.
    const std::optional<Spot> footing = approach(map, spot, place.spot, terms.assurance);
    const Anchor anchor = footing ? anchor_at(map, spot, terms.most_links) : Anchor{};
    const std::optional<Passes::Area> area = area_of(map, anchor);
    if (area || (anchor.link_count > 0 && !place.is_anchored())) {
      place = {Status::ok, place.spot, *footing, anchor, area};
      if (area) {
        return;
      }
    }
  }
}

/// Looks for a trail from any vertex near a place to any open ground.
class TrailOut final : TrailSearch::Ends {
 public:
  TrailOut(const WalkMap& map, const Place& place, const Terms& terms)
      : map_(map), found_(place), needs_area_(place.is_anchored()), terms_(terms) {}

  std::optional<Place> find() {
    const int near = map_.lattice.halo + 1;
    const int reach = std::min(near + Trail::most_steps, patch_mask);
    const Window window = {{cell_of(found_.spot.x) - reach, cell_of(found_.spot.y) - reach},
                           2 * reach + 1};
    WindowSet starts;
    for_each_in({reach - near, reach - near, 2 * near + 2, 2 * near + 2},
                [&](int column, int row) { starts.add(column, row); });
    WindowSet ends = window.corners_of(window.free_cells(map_));
    found_.trail = TrailSearch(map_, window, TrailSearch::Steps::any).find(starts, ends, *this);
    return found_.trail ? std::optional(found_) : std::nullopt;
  }

 private:
  bool can_start(const Vertex& vertex) override {
    const std::optional<Spot> footing =
        approach(map_, vertex.spot(), found_.spot, terms_.assurance);
    found_.footing = footing.value_or(found_.spot);
    // Unlike open ground, a vertex may have a wall beside it that stops the character short.
    return footing && can_get(map_, *footing, vertex.spot(), terms_.assurance);
  }

  bool can_end(const Vertex& vertex) override {
    for (int corner = 0; corner < 4; ++corner) {
      if (const std::optional<Spot> open = firm_way_into_cell(map_, vertex, corner)) {
        found_.anchor = anchor_at(map_, *open, terms_.most_links);
        found_.area = area_of(map_, found_.anchor);
        if (found_.area || (!needs_area_ && found_.anchor.link_count > 0)) {
          return true;
        }
      }
    }
    return false;
  }

  const WalkMap& map_;
  Place found_;
  bool needs_area_;  ///< The place has a way into a pocket already.
  Terms terms_;
};

void leave_by_any_way(const WalkMap& map, Place& place, const Terms& terms) {
  // In cells. The foot of a wall is beside open ground, and a crease may lead well away from it.
  for (const int reach : {map.lattice.halo + 1, 3 * map.lattice.halo + 4}) {
    if (!place.area) {
      leave_straight(map, place, terms, reach);
    }
  }
  if (!place.area && !place.spot.is_raised()) {
    place = TrailOut(map, place, terms).find().value_or(place);
  }
}

/// Straight down from a perch on a steep face the character may slide, where it can walk aslant.
void leave_aslant(const WalkMap& map, Place& place, const Terms& terms) {
  constexpr int most_tries = 3;
  int tries = 0;
  const Vector sole = sole_at(map, place.spot);
  for (const double share : {0.125, 0.25, 0.5, 0.75, 1.0}) {
    // Sixteen headings, by the points on the edge of a square.
    for_each_in({-2, -2, 5, 5}, [&](int x, int y) {
      const Spot footing = map.lattice.spot_of(horizontal(sole) +
                                               unit({1.0 * x, 1.0 * y, 0}) *
                                                   (share * greatest_shortfall * map.body.radius));
      if (std::max(std::abs(x), std::abs(y)) < 2 || place.is_anchored() || tries == most_tries ||
          !is_firm(map, footing) || !can_get(map, place.spot, footing, terms.assurance)) {
        return;
      }
      ++tries;
      Place onwards = {Status::ok, footing, footing};
      leave_by_any_way(map, onwards, terms);
      if (onwards.is_anchored() && onwards.footing == onwards.spot) {
        onwards.spot = place.spot;
        place = onwards;
      }
    });
  }
}

}  // namespace

void leave_margin(const WalkMap& map, Place& place, std::size_t most_links, Assurance assurance) {
  const Terms terms = {most_links, assurance};
  leave_by_any_way(map, place, terms);
  if (!place.is_anchored() && !place.spot.is_raised() && !is_firm(map, place.spot)) {
    leave_aslant(map, place, terms);
  }
}

}  // namespace terrain::detail::navigation
