// Finds one route, in stages that can each be left and taken up again.
//
//                  ┌─► nearest ─┐   the goal cannot be reached, and the nearest point will do
//                  │            ▼
//        placing ──┴───────► aiming ──────────── straight ───────────────┐
//                               │ near                                   ▼
//                               ├─────► cells ──────── found ───────► smoothing ─► done
//                               │ far     │ too long                     ▲
//                               └─────► gates ─────► refining ───────────┘
//
// A route that takes passes goes from aiming to smoothing once for each area on its way.
#pragma once

#include "navigation/routes/itinerary.hpp"
#include "navigation/routes/nearest_ground.hpp"
#include "navigation/routes/smoother.hpp"
#include "navigation/search/gate_search.hpp"

namespace terrain::detail::navigation {

class RoutePlanner {
 public:
  explicit RoutePlanner(const WalkMap& map);

  Route find(const Vector& start, const Vector& goal, const RouteOptions& options) noexcept;
  Route resume() noexcept;

  UpAxis up() const { return map_.up(); }

 private:
  enum class Stage : std::uint8_t {
    placing,
    nearest,
    aiming,
    cells,
    gates,
    refining,
    smoothing,
    done
  };

  Stage advance();
  Stage place_ends();
  Stage look_for_nearest();
  Stage set_out();
  Stage start_section();
  Stage aim();
  Stage search_cells();
  Stage start_gates();
  Stage search_gates();
  Stage refine();
  Stage start_smoothing();
  Stage finish_section();
  void add_waypoint(const Spot& spot, bool is_drop, double cost);
  void add_course(const Course& course, std::size_t first, const Spot& open);
  bool has_budget() const { return work_ < std::max<std::size_t>(options_.budget, 1); }

  const WalkMap& map_;
  NodeSearch cells_;
  GateSearch gates_;
  PatchSearch local_;
  Smoother smoother_;
  Itinerary itinerary_;
  std::optional<NearestGround> nearest_;

  Vector start_position_;
  Vector goal_position_;
  RouteOptions options_;
  bool has_request_ = false;
  std::uint64_t revision_;

  Stage stage_ = Stage::done;
  std::size_t work_ = 0;  ///< In this call.
  std::size_t cells_settled_ = 0;
  Place first_;  ///< The ends of the route.
  Place last_;
  Place start_;  ///< Those of its section in one area.
  Place goal_;
  Spot written_to_;
  std::vector<GateSearch::Entry> entries_;  ///< Those still to refine, the next one last.
  Anchor refined_to_;
  Path path_;
  std::vector<Waypoint> waypoints_;
  Route route_;
};

}  // namespace terrain::detail::navigation
