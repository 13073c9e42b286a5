// Follows a route over the ground, and reports it station by station.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "map_edge.hpp"
#include "profile/leg.hpp"
#include "terrain/surface.hpp"

namespace terrain::cli {

struct Station {
  Waypoint point;
  double distance = 0;  ///< Level, from the route's start.
  double climb = 0;     ///< The sum of the ground's rises so far.
  Answer<double> height = Status::outside;
};

class Profiler {
 public:
  using Report = std::function<void(const Station&)>;

  /// Without a `step`, the stations are the waypoints and the crossings of triangles' edges.
  /// Distances and the step count in `unit`, which is a length as `step_length` gives it.
  Profiler(const Map& map, double unit, std::optional<double> step, Report report);

  /// Starts a line, or goes straight on from the last waypoint. One without coordinates ends the
  /// line, and is reported as a miss.
  void go_to(const Waypoint& waypoint);
  /// The next waypoint starts a new line, and the way there adds no distance and no climb.
  void end_line();

 private:
  void follow(const Waypoint& to);
  void cross_piece(const Waypoint& end);
  /// The triangle at a point, whose tile is loaded if need be.
  Answer<Triangle> triangle_under(const Waypoint& point) const;
  Answer<double> height_on(const Answer<Triangle>& triangle, const Waypoint& point) const;
  Station station_after(const Station& start, const Waypoint& point,
                        const Answer<Triangle>& triangle) const;
  void report_steps(const Waypoint& end, const Answer<Triangle>& triangle);
  void report(Station station);

  const Map& map_;
  MapEdge edge_;
  double unit_;
  std::optional<double> step_;
  Report report_;

  bool is_on_line_ = false;
  /// Where the route has got to. It is reported once the next piece is known, which may give it a
  /// height.
  Station here_;
  /// The middle of the last piece, if that left the ground. It stands for a gap of just one piece.
  std::optional<Station> gap_;
  double line_start_ = 0;    ///< The distance from which steps are counted.
  std::uint64_t steps_ = 0;  ///< How many of them have been reported.
  double west_ = -180;       ///< Longitudes are reported in the turn that starts here.
};

}  // namespace terrain::cli
