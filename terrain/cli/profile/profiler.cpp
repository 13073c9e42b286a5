#include "profile/profiler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "terrain/georeference.hpp"

namespace terrain::cli {
namespace {

constexpr double full_turn = 360;

/// In how many spans a piece is measured, so that the ground's scale is even along each.
int spans_in(const Layout& layout, const Waypoint& from, const Waypoint& to) {
  if (layout.units == Units::uniform) {
    return 1;
  }
  // Over a hundredth of a degree, or a kilometre, that scale is even to a part in ten thousand.
  const double longest = layout.units == Units::degrees ? 0.01 : 1000;
  constexpr double most_spans = full_turn / 0.01;
  const double reach = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  return static_cast<int>(std::clamp(std::ceil(reach / longest), 1.0, most_spans));
}

/// Calls `visit(start, end, length)` for each span of a piece.
void for_each_span(const Layout& layout, double unit, const Waypoint& from, const Waypoint& to,
                   auto visit) {
  const int spans = spans_in(layout, from, to);
  Waypoint start = from;
  for (int span = 1; span <= spans; ++span) {
    const Waypoint end = span == spans ? to : between(from, to, 1.0 * span / spans);
    const Waypoint middle = between(start, end, 0.5);
    visit(start, end,
          step_length(layout, middle.x, middle.y, end.x - start.x, end.y - start.y) / unit);
    start = end;
  }
}

double length_of(const Layout& layout, double unit, const Waypoint& from, const Waypoint& to) {
  double sum = 0;
  for_each_span(layout, unit, from, to,
                [&](const Waypoint&, const Waypoint&, double length) { sum += length; });
  return sum;
}

}  // namespace

Profiler::Profiler(const Map& map, double unit, std::optional<double> step, Report report)
    : map_(map), edge_(map, false), unit_(unit), step_(step), report_(std::move(report)) {}

void Profiler::go_to(const Waypoint& waypoint) {
  constexpr double farthest = 1e15;  // No map lies beyond it.
  if (!(std::abs(waypoint.x) < farthest && std::abs(waypoint.y) < farthest)) {
    end_line();
    report_({{no_number, no_number, no_number}, here_.distance, here_.climb});
    return;
  }
  west_ = waypoint.x > 180 ? 0 : (waypoint.x < 0 ? -180 : west_);
  Waypoint to = {edge_.turned(waypoint.x), waypoint.y, waypoint.z};
  if (!std::exchange(is_on_line_, true)) {
    here_ = {to, here_.distance, here_.climb, height_on(triangle_under(to), to)};
    line_start_ = here_.distance;
    steps_ = 0;
    return;
  }
  // On a map of the whole globe, the short way may lead out at one side and in at the other.
  const Extent covered = edge_.covered();
  const Waypoint from = here_.point;
  if (map_.layout().units == Units::degrees && covered.max_x - covered.min_x >= full_turn &&
      std::abs(to.x - from.x) > full_turn / 2 && std::abs(to.x - from.x) < full_turn) {
    const double turn = std::copysign(full_turn, from.x - to.x);
    const double seam = (covered.min_x + covered.max_x + turn) / 2;
    const double share = std::clamp((seam - from.x) / (to.x + turn - from.x), 0.0, 1.0);
    follow(between(from, {to.x + turn, to.y, to.z}, share));
    here_.point.x -= turn;
  }
  follow(to);
}

void Profiler::end_line() {
  if (!std::exchange(is_on_line_, false)) {
    return;
  }
  if (gap_ && here_.height) {
    report(*gap_);
  }
  gap_.reset();
  report(here_);
}

void Profiler::follow(const Waypoint& to) {
  const Waypoint from = here_.point;
  if (from.x != to.x || from.y != to.y || std::abs(to.z - from.z) > 0) {
    cut_leg(map_.layout(), edge_.covered(), from, to,
            [&](const Waypoint& end) { cross_piece(end); });
  }
  here_.point.z = to.z;
}

void Profiler::cross_piece(const Waypoint& end) {
  // A piece's ends lie on edges, where rounding could pick a neighbour. Its middle cannot.
  const Waypoint middle = between(here_.point, end, 0.5);
  const Answer<Triangle> triangle = triangle_under(middle);
  if (triangle && !here_.height) {
    here_.height = height_on(triangle, here_.point);
  }
  if (step_) {
    report_steps(end, triangle);
  } else {
    if (gap_ && here_.height) {
      report(*gap_);
    }
    report(here_);
    gap_ = here_.height && !triangle ? std::optional(station_after(here_, middle, triangle))
                                     : std::nullopt;
  }
  here_ = station_after(here_, end, triangle);
}

void Profiler::report_steps(const Waypoint& end, const Answer<Triangle>& triangle) {
  const double step = step_.value_or(0);
  // A step that rounding puts just short of a piece's end belongs to what follows, or the line's
  // end would be reported twice.
  constexpr double rounding_in_steps = 1e-9;
  const double rounding = rounding_in_steps * step;
  double distance = here_.distance;
  for_each_span(map_.layout(), unit_, here_.point, end,
                [&](const Waypoint& start, const Waypoint& stop, double length) {
                  for (;; ++steps_) {
                    const double wanted = line_start_ + static_cast<double>(steps_) * step;
                    if (!(wanted < distance + length - rounding)) {
                      break;
                    }
                    const Waypoint point = wanted > distance
                                               ? between(start, stop, (wanted - distance) / length)
                                               : start;
                    Station station = station_after(here_, point, triangle);
                    station.distance = wanted;
                    report(station);
                  }
                  distance += length;
                });
}

Answer<Triangle> Profiler::triangle_under(const Waypoint& point) const {
  const double x = edge_.onto_x(point.x);
  const double y = edge_.onto_y(point.y);
  if (Answer<Triangle> loaded = triangle_at(map_.terrain(), x, y);
      loaded.status() != Status::not_loaded) {
    return loaded;
  }
  const double reach_x = map_.layout().spacing_x / 2;
  const double reach_y = map_.layout().spacing_y / 2;
  map_.load_area({x - reach_x, y - reach_y, x + reach_x, y + reach_y}, "a point of the route");
  return triangle_at(map_.terrain(), x, y);
}

Answer<double> Profiler::height_on(const Answer<Triangle>& triangle, const Waypoint& point) const {
  if (!triangle) {
    return triangle.status();
  }
  const int north = map_.layout().up == UpAxis::z ? 1 : 2;
  const int up = 3 - north;
  // From its right angle, one side runs along each axis.
  const auto& [corner, second, third] = triangle->corners;
  const Vec3d along_x = (second.x() != corner.x() ? second : third) - corner;
  const Vec3d along_y = (second.x() != corner.x() ? third : second) - corner;
  const double x = edge_.onto_x(point.x);
  const double y = edge_.onto_y(point.y);
  return corner[up] + (x - corner.x()) / along_x.x() * along_x[up] +
         (y - corner[north]) / along_y[north] * along_y[up];
}

Station Profiler::station_after(const Station& start, const Waypoint& point,
                                const Answer<Triangle>& triangle) const {
  // The rim of a hole belongs to the ground.
  const Answer<double> height = height_on(triangle ? triangle : triangle_under(point), point);
  // Between heights as they are printed, so that level ground gathers no rounding.
  const auto printed = [](double value) -> double { return static_cast<float>(value); };
  const double rise = triangle ? std::max(printed(*height) - printed(*start.height), 0.0) : 0;
  return {point, start.distance + length_of(map_.layout(), unit_, start.point, point),
          start.climb + rise, height};
}

void Profiler::report(Station station) {
  double& x = station.point.x;
  if (map_.layout().units == Units::degrees && (x < west_ || x > west_ + full_turn)) {
    x -= full_turn * std::floor((x - west_) / full_turn);
  }
  report_(station);
}

}  // namespace terrain::cli
