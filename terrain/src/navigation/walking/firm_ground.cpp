#include "navigation/walking/firm_ground.hpp"

#include "base/up_axis.hpp"
#include "navigation/ground/clearance.hpp"
#include "navigation/walking/outline.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "terrain/proximity.hpp"
#include "terrain/surface.hpp"

namespace terrain::detail::navigation {
namespace {

// In radii.

/// How far to each side of a way the ground is tested.
constexpr double half_width = 1.5 * arrival_in_radii;
/// The gaps between samples. No steep face fits into the widest without showing in their heights.
constexpr double widest_gap = 1;
constexpr double narrowest_gap = 1.0 / 32;
/// How far two samples may be off each other's planes for the ground between to count as even.
constexpr double unevenness = 1.0 / 256;

/// The sole of a character there, and the plane that it rests on, if that is firm.
std::optional<Barrier> firm_rest(const WalkMap& map, const Vector& place) {
  // The sphere can rest on the map's edge from beyond it, where the character cannot go.
  if (!map.grid().x.contains(place.x, Precision::full) ||
      !map.grid().y.contains(place.y, Precision::full)) {
    return std::nullopt;
  }
  const Answer<Surface> rest = rest_at(map.terrain, place.x, place.y, map.settings.radius);
  if (!rest || rest->height < map.lowest_floor || map.costs[rest->material] == infinity) {
    return std::nullopt;
  }
  const Barrier ground = {{place.x, place.y, rest->height}, to_z_up(rest->normal, map.up())};
  // Half of the controller's slack is kept, as it is for open ground.
  return ground.normal.z >= std::min(map.body.least_normal_z + Body::slope_slack / 2, 1.0)
             ? std::optional(ground)
             : std::nullopt;
}

/// A border that is a wall keeps a character from straying over it.
Vector within_borders(const WalkMap& map, const Vector& place) {
  const Grid& grid = map.grid();
  return map.settings.border_is_wall
             ? Vector{std::clamp(place.x, grid.x.origin, grid.x.to_world(grid.x.length)),
                      std::clamp(place.y, grid.y.origin, grid.y.to_world(grid.y.length)), place.z}
             : place;
}

/// Halves the gap until the ground in it is even.
// NOLINTNEXTLINE(misc-no-recursion): its depth is the logarithm of the way's length.
bool is_firm_between(const WalkMap& map, const Barrier& one, const Barrier& other) {
  const double radius = map.body.radius;
  const double gap = length(horizontal(other.point - one.point));
  const double offset =
      std::max(std::abs(one.clearance(other.point)), std::abs(other.clearance(one.point)));
  if (gap <= narrowest_gap * radius ||
      (gap <= widest_gap * radius && offset <= unevenness * radius)) {
    return true;
  }
  const std::optional<Barrier> middle = firm_rest(map, (one.point + other.point) / 2);
  return middle && is_firm_between(map, one, *middle) && is_firm_between(map, *middle, other);
}

bool passes_a_prop(const WalkMap& map, const Vector& from, const Vector& to) {
  bool is_near = false;
  if (const PropStore* const props = map.props()) {
    const double clearance = map.lattice.clearance;
    props->for_each_in(column_around(from, to, clearance * cut_corner_reach), [&](PropIndex index) {
      is_near = is_near || Outline(*props, index).crossing(from, to, clearance);
    });
  }
  return is_near;
}

}  // namespace

bool is_firm(const WalkMap& map, const Spot& spot) {
  return firm_rest(map, map.lattice.place_of(spot)).has_value();
}

bool is_firm_way(const WalkMap& map, const Spot& from, const Spot& to) {
  const Vector start = horizontal(map.lattice.place_of(from));
  const Vector end = horizontal(map.lattice.place_of(to));
  const Vector onwards = unit(end - start) * (half_width * map.body.radius);
  const auto is_firm_beside = [&](double side) {
    const Vector aside = cross(upwards, onwards) * side;
    const std::optional<Barrier> first =
        firm_rest(map, within_borders(map, start - onwards + aside));
    const std::optional<Barrier> last =
        first ? firm_rest(map, within_borders(map, end + onwards + aside)) : first;
    return last && is_firm_between(map, *first, *last);
  };
  return is_firm_beside(1) && is_firm_beside(-1) && !passes_a_prop(map, start, end);
}

bool is_along_border(const WalkMap& map, const Spot& from, const Spot& to) {
  const Lattice& lattice = map.lattice;
  const double scale = std::ldexp(1.0, lattice.halvings - lattice.doublings);
  const auto runs_along = [](double start, double end, double size) {
    return start == end && (start == 0 || start == size);
  };
  const double width = map.grid().x.cells * scale;
  const double depth = map.grid().y.cells * scale;
  return map.settings.border_is_wall && std::min({from.x, from.y, to.x, to.y}) >= 0 &&
         std::max(from.x, to.x) <= width && std::max(from.y, to.y) <= depth &&
         (runs_along(from.x, to.x, width) || runs_along(from.y, to.y, depth));
}

bool can_edge_along(const WalkMap& map, const Spot& from, const Spot& to) {
  if (is_firm_way(map, from, to)) {
    return true;
  }
  const Vector start = horizontal(map.lattice.place_of(from));
  const Vector end = horizontal(map.lattice.place_of(to));
  const Vector aside = cross(upwards, unit(end - start)) * (half_width * map.body.radius);
  // A follower may set out a little beside the way. One of the two sides is the border itself.
  const auto leads_by = [&](double side) {
    const Spot first = map.lattice.spot_of(within_borders(map, start + aside * side));
    const Spot last = map.lattice.spot_of(within_borders(map, end + aside * side));
    return can_get(map, first, to, Assurance::many_paces) &&
           can_get(map, last, from, Assurance::many_paces);
  };
  return !passes_a_prop(map, start, end) && leads_by(1) && leads_by(-1);
}

bool is_gentle_crest(const WalkMap& map, const Spot& from, const Spot& to) {
  const auto height = [&](const Vector& place) -> double {
    return height_at(map.terrain, place.x, place.y).value_or_nan();
  };
  const Vector start = horizontal(map.lattice.place_of(from));
  const Vector way = horizontal(map.lattice.place_of(to)) - start;
  const Vector middle = start + way / 2;
  const Vector aside = cross(upwards, way) / 16;
  const double top = height(middle);
  if (!(height(middle + aside) < top && height(middle - aside) < top)) {
    return false;
  }
  const double run = length(way);
  return run >= map.body.least_normal_z * length(way + upwards * (2 * (top - height(start))));
}

std::optional<Spot> firm_way_into_cell(const WalkMap& map, const Vertex& vertex, int corner) {
  const Vertex cell = vertex.cell_with_corner(corner);
  const std::optional<Spot> open = nearest_clear_spot(map, cell.column, cell.row, vertex.spot());
  return open && is_firm_way(map, vertex.spot(), *open) ? open : std::nullopt;
}

}  // namespace terrain::detail::navigation
