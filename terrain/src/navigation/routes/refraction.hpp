// Bends a route over mixed costs at the corners of materials and obstacles.
//
// A search over cells leads from middle to middle, but the cheapest way skirts dear ground, and
// cuts into cheap ground, at their vertices:
//
//          +---+---+---+
//          |###|###|   |        So the vertices near the route are lined up with its own points,
//      ----o---+---o   +        in the order in which it passes them. Each is then joined to
//          |   |   | \ |        whichever of the few before it gives the cheapest way.
//          +---+---+---o
#pragma once

#include "navigation/routes/smoother.hpp"

namespace terrain::detail::navigation {

class Refraction {
 public:
  /// Takes all the memory that it will need, which is none if all materials cost the same.
  explicit Refraction(const WalkMap& map);

  /// The route must last until it is done.
  void start(std::span<const Smoother::Corner> route);
  /// Goes a few cells farther, and adds to `work`. False if it is done.
  bool advance(std::size_t& work);
  /// Puts the cheapest way in a path. False if the route has too many points for that.
  bool trace(Path& path) const;

 private:
  static constexpr std::size_t most_points = 4096;

  struct Point {
    PathPoint point;
    double cost = 0;  ///< From the start.
    std::size_t parent = 0;
  };

  void add(Point next, std::size_t& work);

  const WalkMap& map_;
  std::span<const Smoother::Corner> rest_;  ///< From the corner that it has passed last.
  int pieces_done_ = 0;                     ///< Of the leg from there.
  std::size_t last_on_route_ = 0;           ///< Among the points.
  std::vector<Point> points_;
};

}  // namespace terrain::detail::navigation
