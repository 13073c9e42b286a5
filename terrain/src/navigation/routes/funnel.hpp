// Pulls a path on the lattice taut: the shortest that passes each obstacle on the same side.
//
// Wherever the path crosses from one row to the next, it is free to slide along the run of open
// sides that it crosses. The diamond rounds the ends of such a run, so each makes three portals:
//
//                 o-------------o           y = k + inset
//        ########  o-----------o ########   y = k
//        ######## o-------------o########   y = k − inset
//
// The ground between two portals in a row is convex. Where the path turns back from north to south,
// it must touch the ends of both runs. Between two such turns it is a string in a tube: whichever
// end of a portal lies farthest across the straight line is a corner, and splits the problem in
// two.
#pragma once

#include "navigation/ground/walk_map.hpp"
#include "navigation/search/anchor.hpp"

namespace terrain::detail::navigation {

class Funnel {
 public:
  explicit Funnel(const WalkMap& map) : map_(map) {}
  void reserve(std::size_t rows);

  /// For a path through patches that have no roadmap and all one cost, and keeps to such patches.
  /// It is not proof against rounding, and leaves out what it or `taut` has no room for, so the
  /// result must be checked. Returns the work done.
  std::size_t pull(std::span<const PathPoint> path, Path& taut);

 private:
  struct Crossing {
    bool shares_a_run_with(const Crossing& other) const {
      return line == other.line && first < other.end && other.first < end;
    }

    std::int32_t line = 0;   ///< Between this row and the one before.
    std::int32_t way = 0;    ///< 1 northwards, or −1.
    std::int32_t first = 0;  ///< The run's columns.
    std::int32_t end = 0;
  };

  /// The cells whose side on a line is open, with nothing blocked at its western or eastern end.
  struct Ends {
    std::uint64_t west = 0;
    std::uint64_t east = 0;
  };

  /// The lines of three patches side by side, from the one below their first row on. A patch that
  /// the path may not enter has nothing free.
  struct Band {
    std::int32_t column = -1;  ///< Of the middle one.
    std::int32_t row = -1;
    std::array<const Patch*, 3> patches = {};
    std::array<const Patch*, 3> below = {};
    Bits free_lines = 0;  ///< Those that nothing blocked touches.
  };

  struct Corner {
    double x = 0;
    double y = 0;
    std::int32_t portal = 0;  ///< They count three to a crossing.
  };

  void enter_band(std::int32_t column, std::int32_t row);
  Ends free_ends(std::size_t patch, std::int32_t line) const;
  Crossing crossing_at(std::int32_t column, std::int32_t line, int way);
  void cross(std::int32_t column, std::int32_t line, int way);
  bool cross_beside(const Spot& end, int direction);
  void list_crossings(std::span<const PathPoint> path);

  Corner end_of_portal(std::int32_t portal, Side end) const;
  /// An end of the path, which has the portal before the first that lies between the two, or after
  /// the last.
  Corner corner_of_end(const Spot& end, int direction) const;
  template <Side end>
  std::optional<Corner> farthest_across(const Corner& from, const Corner& to);
  void pull_to(const Corner& goal, Path& taut);

  const WalkMap& map_;
  float cost_ = 1;
  bool starts_on_a_line_ = false;
  Band band_;
  std::vector<Crossing> crossings_;
  Corner reached_;
  std::vector<Corner> ahead_;  ///< Those that are known of the rest, the next one last.
  std::size_t portals_tried_ = 0;
};

}  // namespace terrain::detail::navigation
