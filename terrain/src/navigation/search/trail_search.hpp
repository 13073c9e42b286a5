// Finds trails, breadth first among the vertices of a small window of the lattice.
//
// A full test of a step takes a dozen samples of the ground. So the search takes one, in its
// middle, and tests only the trail that it finds. If a step of that fails, it starts again without.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// A bit for each cell or vertex in a window.
struct WindowSet {
  static constexpr int most_rows = 64;

  bool has(int column, int row) const { return ((rows[row] >> column) & 1U) != 0; }
  void add(int column, int row) { rows[row] |= std::uint64_t{1} << column; }
  void remove(int column, int row) { rows[row] &= ~(std::uint64_t{1} << column); }

  std::array<std::uint64_t, most_rows> rows = {};
};

/// A square of under 64×64 cells, which lie in one patch or in those around it.
struct Window {
  /// The bits that `of_row(patch, row in it)` gives, and none outside the window.
  template <class OfRow>
  WindowSet gather(const WalkMap& map, OfRow of_row) const {
    WindowSet set;
    for (std::int32_t left = first.column & ~patch_mask; left < first.column + cells;
         left += patch_cells) {
      const int offset = left - first.column;
      for (int row = 0; row < cells; ++row) {
        const std::uint64_t bits =
            of_row(map.patch_of_cell(left, first.row + row), (first.row + row) & patch_mask);
        set.rows[row] |= (offset < 0 ? bits >> -offset : bits << offset) & ~(~0ULL << cells);
      }
    }
    return set;
  }
  WindowSet free_cells(const WalkMap& map) const {
    return gather(
        map, [](const Patch& patch, int row) { return patch.free[0][row] | patch.free[1][row]; });
  }
  WindowSet corners_of(const WindowSet& set) const;

  Vertex first;
  int cells = 0;
};

class TrailSearch {
 public:
  /// Decides whether a trail may start or end at a vertex. The last that it allows are the trail's.
  class Ends {
   public:
    virtual bool can_start(const Vertex& vertex) = 0;
    virtual bool can_end(const Vertex& vertex) = 0;

   protected:
    ~Ends() = default;
  };

  enum class Steps : std::uint8_t {
    firm,
    /// Where cells are wider than the character, only the crests of ridges lead away from a margin.
    along_crests,
    /// A character can also edge along the map's border, but from half-way it finds no such trail.
    firm_or_along_borders
  };

  TrailSearch(const WalkMap& map, const Window& window, Steps steps)
      : map_(map), window_(window), steps_(steps) {}

  /// The trail with the fewest steps. Vertices that cannot be its ends are taken out of the sets.
  std::optional<Trail> find(WindowSet& starts, WindowSet& ends, Ends& judge);

 private:
  /// A vertex of the window, counted along rows of 64.
  using Node = std::uint16_t;
  static constexpr std::size_t node_count = std::size_t{WindowSet::most_rows} * 64;

  Vertex vertex_of(Node node) const;
  Node node_of(const Vertex& vertex) const;
  bool is_firm_at(const Vertex& vertex);
  bool is_edging(const Vertex& from, const Vertex& to) const;
  bool is_promising(const Vertex& from, unsigned direction);
  bool may_step(Node from, unsigned direction);
  std::optional<Trail> spread(const WindowSet& starts, WindowSet& ends, Ends& judge);
  bool holds(const Trail& trail);

  const WalkMap& map_;
  Window window_;
  Steps steps_;
  WindowSet sampled_;
  WindowSet firm_;
  // For each node, a bit for each direction of a step from it.
  std::array<std::uint8_t, node_count> promising_ = {};
  std::array<std::uint8_t, node_count> proved_ = {};
  std::array<std::uint8_t, node_count> barred_ = {};
};

}  // namespace terrain::detail::navigation
