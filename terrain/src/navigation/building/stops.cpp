#include "navigation/building/stops.hpp"

#include <bit>
#include <numbers>

#include "navigation/ground/clearance.hpp"
#include "navigation/search/wavefront.hpp"
#include "navigation/walking/outline.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain::detail::navigation {
namespace {

/// Stops lie this many clearances from a prop, so that the ways between them are clear of it.
constexpr double stand_off = 1.01;
/// The most between two stops along a prop's side, in radii.
constexpr double side_spacing = 10;
/// The most by which the polygon around a round prop is wider than its circle, in radii.
constexpr double roundness_error = 1.0 / 8;
/// The cells between the stops that fill open ground, and where materials differ.
constexpr int filler_spacing = 8;
constexpr int filler_spacing_on_mixed_ground = 2;

/// Puts spots in an order that does not depend on the props' history, and drops repeats.
void sort_out(std::vector<Spot>& spots, std::size_t first) {
  const auto key = [](const Spot& spot) {
    return std::tuple(spot.y, spot.x, spot.is_raised() ? spot.z : -static_cast<double>(infinity));
  };
  const auto begin = spots.begin() + static_cast<std::ptrdiff_t>(first);
  std::sort(begin, spots.end(), [&](auto& one, auto& other) { return key(one) < key(other); });
  spots.erase(std::unique(begin, spots.end()), spots.end());
}

/// The heights of the floors that are of interest.
struct Floors {
  double lowest = -static_cast<double>(infinity);
  double highest = infinity;
};

/// Appends the spots on each such floor over a place that are open ground.
void add_floors(const WalkMap& map, const Spot& place, const Floors& floors,
                std::vector<Spot>& stops) {
  const std::size_t first = stops.size();
  const auto add = [&](double height) {
    const Spot spot = spot_on_floor(map, place, height);
    const auto begin = stops.begin() + static_cast<std::ptrdiff_t>(first);
    const double sole = sole_at(map, spot).z;
    if (sole >= floors.lowest && sole <= floors.highest &&
        std::find(begin, stops.end(), spot) == stops.end() && is_open(map, spot)) {
      stops.push_back(spot);
    }
  };
  add(-static_cast<double>(infinity));
  if (const PropStore* const props = map.props()) {
    const Vector point = map.lattice.place_of(place);
    props->for_each_in(column_around(point, point, 0), [&](PropIndex index) {
      const std::optional<Separation> top = props->solid(index).rest(point, 0);
      if (top && map.body.can_stand_on(top->normal)) {
        add(top->point.z);
      }
    });
  }
}

class StopFinder {
 public:
  StopFinder(const WalkMap& map, const Patch& patch, std::vector<Spot>& stops)
      : map_(map),
        patch_(patch),
        stops_(stops),
        gap_(map.lattice.clearance * stand_off),
        cells_{patch.column * patch_cells, patch.row * patch_cells, patch_cells, patch_cells} {}

  void add_corners_of_terrain() {
    const double inset = map_.lattice.inset + Lattice::inset_slack;
    for_each_in(samples_of(cells_), [&](std::int32_t column, std::int32_t row) {
      if (is_vertex_free(map_, column, row)) {
        return;
      }
      for (const Side side : all_sides) {
        if (juts_out(column, row, side)) {
          add({column + step_x(side) * inset, row + step_y(side) * inset});
        }
      }
    });
  }

  /// A regular grid, and one stop in each group of cells that it misses.
  void add_fillers() {
    const int spacing = patch_.has_one_cost() ? filler_spacing : filler_spacing_on_mixed_ground;
    const Passages passages(map_, patch_);
    CellSet served;
    for (const int step : {spacing, 1}) {
      for_each_in({0, 0, patch_cells / step, patch_cells / step}, [&](int x, int y) {
        const std::int32_t column = cells_.column + x * step + step / 2;
        const std::int32_t row = cells_.row + y * step + step / 2;
        const NodeIndex cell = node_of_cell(column, row);
        const std::optional<Spot> spot =
            step == 1 && served.has(cell)
                ? std::nullopt
                : nearest_clear_spot(map_, column, row, {column + 0.5, row + 0.5});
        if (spot) {
          add(*spot);
          served.add(cell);
          passages.flood(served);
        }
      });
    }
  }

  /// On the floors from which a prop is in the way, or a step.
  void add_around(const Outline& outline) {
    floors_ = {outline.bottom - map_.settings.height - map_.body.radius,
               outline.top - map_.body.feel()};
    if (outline.is_round) {
      add_ring(outline, outline.half_length + gap_);
      return;
    }
    const double cut = gap_ * (std::numbers::sqrt2 - 1);
    add_corners(outline, outline.half_length + gap_, outline.half_width + cut);
    add_corners(outline, outline.half_length + cut, outline.half_width + gap_);
    add_sides(outline, outline.half_length + gap_, outline.half_width + gap_);
  }

  /// Those along its sides face the ones around it, for stepping up and down.
  void add_on_top(const Outline& outline) {
    floors_ = {outline.is_level ? outline.top - map_.body.feel() : outline.bottom,
               outline.top + highest_step(map_)};
    add(outline.centre);
    const double inwards = std::min(gap_, outline.half_width);
    if (!outline.is_round) {
      add_corners(outline, outline.half_length - inwards, outline.half_width - inwards);
      add_sides(outline, outline.half_length - inwards, outline.half_width - inwards);
    } else if (outline.half_length > 2 * gap_) {
      add_ring(outline, outline.half_length - gap_);
    }
  }

 private:
  void add_corners(const Outline& outline, double along, double across) {
    for (const double sign : {-1, 1}) {
      add(outline.at(sign * along, across));
      add(outline.at(sign * along, -across));
    }
  }

  void add_sides(const Outline& outline, double along, double across) {
    for (const double sign : {-1, 1}) {
      for_each_share(outline.half_length,
                     [&](double offset) { add(outline.at(offset, sign * across)); });
      for_each_share(outline.half_width,
                     [&](double offset) { add(outline.at(sign * along, offset)); });
    }
  }

  /// Whether the diamond's tip on this side of a vertex is a corner that a way can bend around.
  bool juts_out(std::int32_t column, std::int32_t row, Side side) const {
    // The cells around a vertex, counter-clockwise from the north-east, by their corner at it.
    constexpr std::array<int, 4> corners = {0, 1, 3, 2};
    const auto is_free = [&](int turns) {
      const int corner = corners[(side + turns) & 3];
      return is_free_at_corner(map_, column - column_of_corner(corner), row - row_of_corner(corner),
                               corner);
    };
    // Whether a cell behind the tip is free along the line across it.
    const auto is_free_beside = [&](int turns) {
      const int corner = corners[(side + turns) & 3];
      return map_.reaches(column - column_of_corner(corner), row - row_of_corner(corner), side);
    };
    return is_free(0) && is_free(3) && (is_free_beside(1) || is_free_beside(2));
  }

  /// Calls `visit(offset)` for an odd number of places along a side, so that one is its middle.
  template <class Visit>
  void for_each_share(double half_side, Visit visit) const {
    constexpr double most_each_way = 4096;
    const double spacing = side_spacing * map_.body.radius;
    const int count = static_cast<int>(std::min(half_side / spacing + 0.5, most_each_way));
    for (int index = -count; index <= count; ++index) {
      visit(half_side * index / (count + 0.5));
    }
  }

  /// The corners of a polygon around a circle.
  void add_ring(const Outline& outline, double radius) {
    constexpr double most_corners = 4096;
    const double wanted =
        std::numbers::pi * std::sqrt(radius / (2 * roundness_error * map_.body.radius));
    const int count = static_cast<int>(std::clamp(std::ceil(wanted), 8.0, most_corners));
    const double outer = radius / cos_degrees(180.0 / count);
    for (int index = 0; index < count; ++index) {
      const double angle = 360.0 * index / count - 180;
      add(outline.at(outer * cos_degrees(angle),
                     std::copysign(outer * cos_degrees(90 - std::abs(angle)), angle)));
    }
  }

  void add(const Vector& place) { add(map_.lattice.spot_of(place)); }
  void add(const Spot& spot) {
    if (map_.lattice.holds(spot) && &map_.patch_at(spot) == &patch_) {
      add_floors(map_, spot, floors_, stops_);
    }
  }

  const WalkMap& map_;
  const Patch& patch_;
  std::vector<Spot>& stops_;
  double gap_;
  GridRect cells_;
  Floors floors_;
};

}  // namespace

Bounds bounds_of(const WalkMap& map, const Patch& patch, double margin) {
  const Spot corner = patch.corner();
  return column_around(map.lattice.place_of(corner),
                       map.lattice.place_of({corner.x + patch_cells, corner.y + patch_cells}),
                       margin);
}

double prop_reach(const WalkMap& map) {
  return map.lattice.clearance * stand_off * cut_corner_reach + roundness_error * map.body.radius;
}

bool has_props(const WalkMap& map, const Patch& patch) {
  bool has_any = false;
  if (const PropStore* const props = map.props()) {
    props->for_each_in(bounds_of(map, patch, prop_reach(map)), [&](PropIndex) { has_any = true; });
  }
  return has_any;
}

void find_stops(const WalkMap& map, const Patch& patch, std::vector<Spot>& stops) {
  const std::size_t first = stops.size();
  StopFinder finder(map, patch, stops);
  finder.add_corners_of_terrain();
  finder.add_fillers();
  if (const PropStore* const props = map.props()) {
    props->for_each_in(bounds_of(map, patch, prop_reach(map)), [&](PropIndex index) {
      const Outline outline(*props, index);
      finder.add_around(outline);
      finder.add_on_top(outline);
    });
  }
  sort_out(stops, first);
}

void find_stops_on_border(const WalkMap& map, const Spot& from, const Spot& to,
                          std::vector<Spot>& gates, std::size_t first) {
  const PropStore& props = *map.props();
  const Vector start = map.lattice.place_of(from);
  const Vector end = map.lattice.place_of(to);
  const double gap = map.lattice.clearance * stand_off;
  std::vector<Spot> places;
  props.for_each_in(column_around(start, end, prop_reach(map)), [&](PropIndex index) {
    const Outline outline(props, index);
    if (const std::optional<Span> span = outline.crossing(start, end, gap)) {
      places.insert(places.end(), {between(from, to, span->first), between(from, to, span->last)});
    }
    if (const std::optional<Span> span = outline.crossing(start, end, 0)) {
      const double size = (span->last - span->first) * map.lattice.distance(from, to);
      const double inwards = (span->last - span->first) * gap / std::max(size, 2 * gap);
      places.insert(places.end(), {between(from, to, span->first + inwards),
                                   between(from, to, span->last - inwards)});
    }
  });
  if (places.empty()) {
    return;
  }
  places.insert(places.end(), gates.begin() + static_cast<std::ptrdiff_t>(first), gates.end());
  gates.resize(first);
  for (const Spot& place : places) {
    add_floors(map, place, {}, gates);
  }
  sort_out(gates, first);
}

}  // namespace terrain::detail::navigation
