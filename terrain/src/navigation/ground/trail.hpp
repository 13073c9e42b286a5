// A short way over firm ground that is not open, from vertex to vertex of the lattice.
#pragma once

#include <bit>
#include <optional>

#include "base/short_list.hpp"
#include "navigation/ground/lattice.hpp"

namespace terrain::detail::navigation {

/// The first corner of the cell with the same column and row.
struct Vertex {
  static constexpr unsigned directions = 8;

  /// Directions go counter-clockwise from the east.
  Vertex neighbour(unsigned direction) const {
    constexpr std::array<int, directions> steps = {1, 1, 0, -1, -1, -1, 0, 1};
    return {column + steps[direction], row + steps[(direction + 6) % directions]};
  }
  /// The first corner of the cell that has this vertex for the given corner.
  Vertex cell_with_corner(int corner) const {
    return {column - column_of_corner(corner), row - row_of_corner(corner)};
  }
  Spot spot() const { return {1.0 * column, 1.0 * row}; }
  bool operator==(const Vertex&) const = default;

  std::int32_t column = 0;
  std::int32_t row = 0;
};

struct Trail {
  static constexpr int most_steps = 21;

  int step_count() const { return (63 - std::countl_zero(steps)) / 3; }
  unsigned direction(int step) const { return (steps >> (3 * step)) & 7U; }
  /// Lets it start one step sooner.
  void prepend(unsigned direction) {
    start = start.neighbour(direction ^ 4U);
    steps = steps << 3 | direction;
  }
  Vertex end() const {
    Vertex vertex = start;
    for (int step = 0; step < step_count(); ++step) {
      vertex = vertex.neighbour(direction(step));
    }
    return vertex;
  }
  bool operator==(const Trail&) const = default;

  Vertex start;
  std::uint64_t steps = 1;  ///< Their directions, the first in the lowest three bits, and then a 1.
};

/// The points of a walk from one spot to another, by the bends of a trail if there is one.
class Course {
 public:
  enum class Stops : std::uint8_t { at_bends, at_every_vertex };

  Course(const Spot& first, const std::optional<Trail>& trail, const Spot& last,
         Stops stops = Stops::at_bends) {
    points_.add(first);
    if (trail) {
      Vertex vertex = trail->start;
      for (int step = 0; step < trail->step_count(); ++step) {
        if (step == 0 || stops == Stops::at_every_vertex ||
            trail->direction(step) != trail->direction(step - 1)) {
          points_.add(vertex.spot());
        }
        vertex = vertex.neighbour(trail->direction(step));
      }
      points_.add(vertex.spot());
    }
    points_.add(last);
  }

  Course reversed() const {
    Course other = *this;
    other.is_reversed_ = !is_reversed_;
    return other;
  }

  std::size_t size() const { return points_.size(); }
  const Spot& operator[](std::size_t index) const {
    return points_[is_reversed_ ? size() - 1 - index : index];
  }
  const Spot& back() const { return (*this)[size() - 1]; }

  /// From one of its points to its end.
  double length_from(const Lattice& lattice, std::size_t index) const {
    double sum = 0;
    for (; index + 1 < size(); ++index) {
      sum += lattice.distance((*this)[index], (*this)[index + 1]);
    }
    return sum;
  }

  /// The index of the point to head for from a spot, if that is at most `near` from the course.
  std::optional<std::size_t> next_from(const Lattice& lattice, const Spot& spot,
                                       double near) const {
    for (std::size_t next = size() - 1; next > 0; --next) {
      const Spot on = lattice.nearest_on_way((*this)[next - 1], (*this)[next], spot);
      if (lattice.distance(on, spot) <= near) {
        return next;
      }
    }
    return std::nullopt;
  }

 private:
  ShortList<Spot, Trail::most_steps + 3> points_;
  bool is_reversed_ = false;
};

}  // namespace terrain::detail::navigation
