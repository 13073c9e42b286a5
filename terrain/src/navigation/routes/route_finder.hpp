// Finds one route, in stages that can each be left and taken up again.
//
//                ┌─► nearest ─┐   the goal cannot be reached, and the nearest point will do
//                │            ▼
//      placing ──┴───────► aiming ──────────── straight ─────────────┐
//                             │ near, among props or costs           ▼
//                             ├─────► cells ─────── found ─────► smoothing ──────────► done
//                             │         │ too long                ▲  │  ▲  │ short        ▲
//                             └─────► gates ─────► refining ──────┘  │  │  ▼              │
//                                                     ▲     in parts │  │ widening        │
//                                                     └──────────────┘  │  ▼              │
//                                                                 better└ improving ──────┘
//
// Refining turns the legs between gates into points. Over mixed costs it takes several at once, in
// the stage `corridor`, and `refracting` takes the place of widening and improving. A route that
// takes passes goes from aiming on once for each area on its way: a section.
#pragma once

#include "navigation/routes/itinerary.hpp"
#include "navigation/routes/nearest_ground.hpp"
#include "navigation/routes/refraction.hpp"
#include "navigation/routes/route_writer.hpp"
#include "navigation/routes/smoother.hpp"
#include "navigation/search/corner_search.hpp"

namespace terrain::detail::navigation {

struct RouteRequest {
  AnyPosition start;
  AnyPosition goal;
  RouteOptions options;
};

/// It takes memory when it is made and when the ground is repaired, and at no other time.
class RouteFinder {
 public:
  /// Routes are written to `waypoints`.
  RouteFinder(const WalkMap& map, std::vector<Waypoint>& waypoints);

  void start(const RouteRequest& request) noexcept;
  Route resume() noexcept;
  /// Starts again only if the repair matters to what has been done so far.
  void notice_repair(const ChangedPatches& changed);

 private:
  enum class Stage : std::uint8_t {
    placing,
    nearest,
    aiming,
    cells,
    gates,
    refining,
    corridor,
    smoothing,
    widening,
    improving,
    refracting,
    done
  };
  /// What is being smoothed.
  enum class Draft : std::uint8_t { only, part, last_part, taut_rival, bent_rival };

  void fit();
  void forget();
  bool is_affected_by(const ChangedPatches& changed);

  Stage advance();
  Stage place_ends();
  Route reach_of(const Place& goal) const;
  Stage look_for_nearest();
  Stage set_out();
  Stage start_section();
  Stage aim();
  /// How many may be searched before the gates are. None if those will do.
  std::size_t cells_worth_searching() const;
  Stage search_cells();
  Stage start_gates();
  Stage search_gates();
  Stage refine();
  Stage search_corridor();
  Stage finish_leg();
  Stage start_smoothing(Draft draft);
  Stage smooth();
  /// What a unit of length costs where the section starts.
  float unit_cost() const { return start_.anchor.patch->least_cost; }
  Stage doubt();
  Stage widen();
  Stage improve();
  Stage refract();
  Stage finish_section();
  Stage fail(Status status);
  bool has_budget() const { return work_ < std::max<std::size_t>(options_.budget, 1); }

  const WalkMap& map_;
  NodeSearch cells_;
  GateSearch gates_;
  CornerSearch tips_;
  PatchSearch local_;
  Smoother smoother_;
  Refraction refraction_;
  Itinerary itinerary_;
  RouteWriter writer_;
  std::optional<NearestGround> nearest_;

  Vector start_position_;
  Vector goal_position_;
  RouteOptions options_;

  Stage stage_ = Stage::placing;
  Draft draft_ = Draft::only;
  std::size_t work_ = 0;  ///< In this call.
  std::size_t cells_left_ = 0;
  bool has_seen_a_repair_ = false;
  bool takes_passes_ = false;
  Place first_;  ///< The ends of the route.
  Place last_;
  Place start_;  ///< Those of its section in one area.
  Place goal_;
  /// Patches of mixed costs in a row, whose cells are searched as one, and the ends of that way.
  std::vector<const Patch*> corridor_;
  Anchor leg_start_;
  Anchor leg_end_;
  bool is_last_leg_ = false;
  Path path_;
  double rows_of_path_ = 0;
  std::vector<Smoother::Corner>
      corners_;      ///< Of the parts of this section that have been smoothed.
  double cost_ = 0;  ///< Of those.
  Route route_;
};

}  // namespace terrain::detail::navigation
