// The passes that a route takes from one area to another. They are chosen by A* over the areas,
// which takes the way across an area to be straight.
#pragma once

#include "navigation/routes/place.hpp"
#include "navigation/search/open_list.hpp"

namespace terrain::detail::navigation {

class Itinerary {
 public:
  explicit Itinerary(const WalkMap& map) : map_(map) {}
  /// Takes in the passes of a map whose last repair has numbered them, and the room for any plan.
  void fit();

  /// For places of which the first leads to the second. Returns the work, in a budget's steps.
  std::size_t plan(const Place& start, const Place& goal);

  /// Whether no pass is left.
  bool empty() const { return entrances_.empty(); }
  Course next_pass() const;
  void pop() { entrances_.pop_back(); }

 private:
  using Area = Passes::Area;
  /// Twice the index of a pass, plus the end at which it is entered.
  using Entrance = std::uint32_t;
  static constexpr Entrance none = 0xFFFFFFFF;

  struct Arrival {
    float estimate = infinity;  ///< Of the whole length.
    float length = 0;           ///< So far.
    Entrance by = none;
    Area from = 0;
    bool is_settled = false;
  };

  void list_entrances();
  bool leads_without_a_pass(Area from, Area to) const;
  Spot spot_of(Entrance entrance) const;
  std::size_t leave(Area area, const Spot& start, const Spot& goal);

  const WalkMap& map_;
  // A linked list of the entrances in each area.
  std::vector<Entrance> first_in_area_;
  std::vector<Entrance> next_in_area_;
  std::vector<Area> area_of_;

  std::vector<Arrival> arrivals_;  ///< For each area.
  OpenList open_;
  std::vector<Entrance> entrances_;  ///< The next one is last.
};

}  // namespace terrain::detail::navigation
