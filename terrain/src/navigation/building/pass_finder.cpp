#include "navigation/building/pass_finder.hpp"

#include "navigation/search/trail_search.hpp"
#include "navigation/walking/firm_ground.hpp"

namespace terrain::detail::navigation {
namespace {

using Row = std::uint64_t;

/// In cells. A stretch that is joined to the largest leaves it to smaller ones to find their own
/// way. A larger one may be the largest of its own patch, which does not look for any.
constexpr int least_large_stretch = 64;

/// Where cells are wider than the character, smaller stretches are many, and seldom lead anywhere.
constexpr int least_stretch_of_wide_cells = 8;
/// A small one that the window cuts off is a tip of one that another patch sees more of.
constexpr int least_cut_stretch_of_wide_cells = 48;

/// Cells of a window that can be walked between within it.
struct Stretch {
  WindowSet cells;
  int size = 0;
};

/// Grows bits along a row, as far as the sides to the east of them are open.
Row fill_row(Row cells, Row eastwards) {
  Row ahead = eastwards << 1;
  Row behind = eastwards;
  for (int shift = 1; shift < 64; shift *= 2) {
    cells |= (cells << shift & ahead) | (cells >> shift & behind);
    ahead &= ahead << shift;
    behind &= behind >> shift;
  }
  return cells;
}

bool is_worth_a_pass(const Lattice& lattice, const Window& window, const Stretch& stretch) {
  const auto& rows = stretch.cells.rows;
  const Row sides = Row{1} | Row{1} << (window.cells - 1);
  const bool is_cut = (rows[0] | rows[window.cells - 1]) != 0 ||
                      std::ranges::any_of(rows, [&](Row row) { return (row & sides) != 0; });
  return lattice.halo > 0 ||
         stretch.size >= (is_cut ? least_cut_stretch_of_wide_cells : least_stretch_of_wide_cells);
}

std::vector<Stretch> stretches_in(const WalkMap& map, const Window& window) {
  const auto reaching = [&](Side side) {
    return window.gather(map, [&](const Patch& patch, int row) {
      return side == north || side == south
                 ? patch.free[int{side == north}][row]
                 : patch.side_bits(side, row, map.lattice.anti_bits(patch.row * patch_cells + row));
    });
  };
  WindowSet eastwards = reaching(east);
  WindowSet northwards = reaching(north);
  const WindowSet westwards = reaching(west);
  const WindowSet southwards = reaching(south);
  WindowSet left;
  for (int row = 0; row < window.cells; ++row) {
    left.rows[row] = northwards.rows[row] | southwards.rows[row];
    eastwards.rows[row] &= westwards.rows[row] >> 1;
    northwards.rows[row] &= southwards.rows[row + 1];
  }
  std::vector<Stretch> stretches;
  for (int first_row = 0; first_row < window.cells; ++first_row) {
    while (left.rows[first_row] != 0) {
      Stretch& stretch = stretches.emplace_back();
      Row rows_to_spread = 0;
      const auto reach = [&](int row, Row cells) {
        if ((cells & left.rows[row]) != 0) {
          const Row filled = fill_row(cells & left.rows[row], eastwards.rows[row]);
          stretch.cells.rows[row] |= filled;
          stretch.size += std::popcount(filled);
          left.rows[row] &= ~filled;
          rows_to_spread |= Row{1} << row;
        }
      };
      reach(first_row, Row{1} << std::countr_zero(left.rows[first_row]));
      while (rows_to_spread != 0) {
        const int row = std::countr_zero(rows_to_spread);
        rows_to_spread &= rows_to_spread - 1;
        reach(row + 1, stretch.cells.rows[row] & northwards.rows[row]);
        if (row > 0) {
          reach(row - 1, stretch.cells.rows[row] & northwards.rows[row - 1]);
        }
      }
      if (!is_worth_a_pass(map.lattice, window, stretch)) {
        stretches.pop_back();
      }
    }
  }
  return stretches;
}

Course::Stops stops_on(const WalkMap& map, const Trail& trail) {
  Vertex vertex = trail.start;
  for (int step = 0; step < trail.step_count(); ++step) {
    const Vertex next = vertex.neighbour(trail.direction(step));
    if (is_along_border(map, std::exchange(vertex, next).spot(), next.spot())) {
      return Course::Stops::at_every_vertex;
    }
  }
  return Course::Stops::at_bends;
}

class PassFinder final : TrailSearch::Ends {
 public:
  PassFinder(const WalkMap& map, const Window& window, int margin, std::vector<Stretch> stretches)
      : map_(map),
        window_(window),
        margin_(margin),
        stretches_(std::move(stretches)),
        joined_(stretches_.size()),
        whole_(window.gather(map, [](const Patch& patch,
                                     int row) { return patch.free[0][row] & patch.free[1][row]; })),
        search_(map, window,
                map.lattice.halo > 0 ? TrailSearch::Steps::firm_or_along_borders
                                     : TrailSearch::Steps::along_crests) {}

  /// The largest stretch would take the longest to search from, and the others find it.
  void find_all(std::vector<Pass>& passes) {
    const auto largest = static_cast<std::uint32_t>(
        std::ranges::max_element(stretches_, {}, &Stretch::size) - stretches_.begin());
    for (std::uint32_t index = 0; index < stretches_.size(); ++index) {
      if (index != largest) {
        join_to_others(index, largest, passes);
      }
    }
  }

 private:
  void join_to_others(std::uint32_t from, std::uint32_t largest, std::vector<Pass>& passes) {
    own_ = {};
    Row any = 0;
    for (int row = margin_; row < margin_ + patch_cells; ++row) {
      any |= own_.rows[row] = stretches_[from].cells.rows[row] & Row{~Bits{0}} << margin_;
    }
    if (any == 0) {
      return;
    }
    // A vertex with the stretch all around it leads nowhere that its neighbours do not.
    WindowSet starts = window_.corners_of(own_);
    for (int row = 1; row < window_.cells; ++row) {
      const Row both =
          own_.rows[row] & own_.rows[row - 1] & whole_.rows[row] & whole_.rows[row - 1];
      starts.rows[row] &= ~(both & both << 1);
    }
    for (;;) {
      const int least_size = joined_.find(from) == joined_.find(largest) ? least_large_stretch : 0;
      others_ = {};
      for (std::uint32_t index = 0; index < stretches_.size(); ++index) {
        const bool is_left_out =
            joined_.find(index) == joined_.find(from) || stretches_[index].size < least_size;
        for (int row = 0; !is_left_out && row < window_.cells; ++row) {
          others_.rows[row] |= stretches_[index].cells.rows[row];
        }
      }
      WindowSet ends = window_.corners_of(others_);
      const std::optional<Trail> trail =
          others_.rows == WindowSet{}.rows ? std::nullopt : search_.find(starts, ends, *this);
      if (!trail) {
        return;
      }
      const Vertex cell =
          passes.emplace_back(Pass{*trail, corners_, stops_on(map_, *trail)}).cell(1);
      const auto reached = std::ranges::find_if(
          stretches_, [&](const Stretch& stretch) { return is_in(stretch.cells, cell); });
      joined_.join(from, static_cast<std::uint32_t>(reached - stretches_.begin()));
    }
  }

  bool can_start(const Vertex& vertex) override { return leads_into(own_, vertex, corners_[0]); }
  bool can_end(const Vertex& vertex) override { return leads_into(others_, vertex, corners_[1]); }

  bool is_in(const WindowSet& cells, const Vertex& cell) const {
    const int column = cell.column - window_.first.column;
    const int row = cell.row - window_.first.row;
    return std::min(column, row) >= 0 && cells.has(column, row);
  }

  /// Whether firm ground leads from a vertex to open ground in one of these cells beside it.
  bool leads_into(const WindowSet& cells, const Vertex& vertex, std::uint8_t& corner) const {
    for (corner = 0; corner < 4; ++corner) {
      if (is_in(cells, vertex.cell_with_corner(corner)) &&
          firm_way_into_cell(map_, vertex, corner)) {
        return true;
      }
    }
    return false;
  }

  const WalkMap& map_;
  Window window_;
  int margin_;
  std::vector<Stretch> stretches_;
  DisjointSets joined_;
  WindowSet whole_;  ///< The cells with both halves free.
  TrailSearch search_;

  // The search in hand.
  WindowSet own_;     ///< The cells of its stretch that are in the patch.
  WindowSet others_;  ///< Those of the stretches that it is not joined to yet.
  std::array<std::uint8_t, 2> corners_ = {};
};

}  // namespace

// Between cells that are wider than the character, firm ground is only the crests of short ridges.
int margin_of_passes(const Lattice& lattice) { return lattice.halo > 0 ? 15 : 2; }

void find_passes(const WalkMap& map, const Patch& patch, std::vector<Pass>& passes) {
  if (patch.is_near_missing_tile) {
    return;  // The controller may have to wait there, and no goal is called unreachable.
  }
  const int margin = margin_of_passes(map.lattice);
  const Window window = {{patch.column * patch_cells - margin, patch.row * patch_cells - margin},
                         patch_cells + 2 * margin};
  if (std::vector<Stretch> stretches = stretches_in(map, window); stretches.size() > 1) {
    PassFinder(map, window, margin, std::move(stretches)).find_all(passes);
  }
}

}  // namespace terrain::detail::navigation
