// Pulls a path on the lattice taut: the shortest that passes each obstacle on the same side.
//
// Wherever the path crosses from one row to the next, it is free to slide along the run of open
// sides that it crosses. The diamond rounds the ends of such a run, so each makes three portals:
//
//                 o-------------o           y = k + inset
//        ########  o-----------o ########   y = k
//        ######## o-------------o########   y = k − inset
//
// The ground between two portals in a row is convex, and the funnel algorithm (Lee and Preparata,
// 1984) finds the shortest line through them all.
#pragma once

#include "base/buffer.hpp"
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
    std::int32_t line = 0;   ///< Between this row and the one before.
    std::int32_t way = 0;    ///< 1 northwards, or −1.
    std::int32_t first = 0;  ///< The run's columns.
    std::int32_t end = 0;
  };

  /// Left and right are as the path goes.
  struct Portal {
    double y = 0;
    double left = 0;
    double right = 0;
  };

  /// The cells whose side on a line is open, with nothing blocked at its western or eastern end.
  struct Ends {
    Bits west = 0;
    Bits east = 0;
  };

  struct Point {
    double x;
    double y;
  };
  enum Hand : std::uint8_t { left, right };
  /// One side of the funnel: the shortest way from its apex to that end of the last portal.
  struct Chain {
    Buffer<Point> points;
    Point* apex = nullptr;
    Point* last = nullptr;
  };

  Ends free_ends(std::int32_t column, std::int32_t line) const;
  Crossing crossing_at(std::int32_t column, std::int32_t line, int way) const;
  void cross(std::int32_t column, std::int32_t line, int way);
  bool cross_beside(const Spot& end, int direction);
  void list_crossings(std::span<const PathPoint> path);
  int insets_at(const Crossing& crossing, Side end, int side) const;
  Portal portal_in_row(const Crossing& crossing, int side) const;
  Portal portal_of(std::size_t index) const;
  /// The first, and the one after the last.
  std::array<std::size_t, 2> portals_between(const Spot& start, const Spot& goal) const;
  static void add_corner(const Point& corner, Path& taut);
  /// Adds a point to one side, and to `taut` the corners of the other side that it is behind.
  void narrow(Hand hand, const Point& point, Path& taut);
  void pass(std::size_t index, Path& taut);
  void pull_through_portals(const Spot& start, const Spot& goal, Path& taut);

  const WalkMap& map_;
  float cost_ = 1;
  bool starts_on_a_line_ = false;
  std::vector<Crossing> crossings_;
  std::array<Chain, 2> chains_;
};

}  // namespace terrain::detail::navigation
