// Branch and bound over the bounds tree: finds the triangle with the least key, where a query
// defines the key as a distance, a time or a depth. Compiled once per SIMD target.
//
// A query has:
//   origin            the point that its lanes are relative to;
//   limit()           the key beyond which it has no more interest;
//   keys(boxes)       a lower bound on the key in each box, or infinity;
//   tightened(window, key)  a lower bound for a window, given that of its box;
//   depends_on_window()  whether its rounding does;
//   sieve(cells, kept)  which picks the cells that matter without the tree, or returns false;
//   search(window, outline)  which offers the best of a window to its candidate.
#if defined(TERRAIN_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_SEARCH_INL
#undef TERRAIN_SEARCH_INL
#else
#define TERRAIN_SEARCH_INL
#endif

#include <bit>

#include "collision/search/contact.hpp"
#include "collision/search/patch-inl.hpp"
#include "collision/search/prefetch.hpp"
#include "collision/search/tolerance.hpp"
#include "collision/search/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// A box in each lane, relative to a query's origin.
struct Boxes {
  /// From the nearest point of each box to a point.
  HWY_INLINE Vectors offset_to(const Vectors& point) const {
    return {point.x - clamp(point.x, min.x, max.x), point.y - clamp(point.y, min.y, max.y),
            point.z - clamp(point.z, min.z, max.z)};
  }

  /// The boxes that a segment's start is in when some point of the segment is in these.
  HWY_INLINE Boxes widened_for(const Vectors& axis) const {
    return {
        min - Vectors{greater(axis.x, zero()), greater(axis.y, zero()), greater(axis.z, zero())},
        max - Vectors{lesser(axis.x, zero()), lesser(axis.y, zero()), lesser(axis.z, zero())}};
  }

  Vectors min;
  Vectors max;
};

/// Whether a window must search the edges around it.
enum class Outline : std::uint8_t {
  out_of_reach,  ///< No: it was cut to fit the query, and not by the map's border.
  shared,  ///< Only those that it owns: its neighbours are searched too, and lack no triangle.
  in_reach,
};

/// Sixteen squares, to be taken in the order of their keys.
class SquareQueue {
 public:
  /// Keys become integers of the same order, with the square's number in the lowest bits.
  HWY_INLINE void set(int first, Flags wanted, Floats keys) {
    const Ints bits = hn::BitCast(ints, keys);
    const Ints ordered = hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), hn::Set(ints, gone)));
    const Ints entry = hn::Or(hn::AndNot(hn::Set(ints, 15), ordered), hn::Iota(ints, first));
    entries_[first / lanes] = hn::IfThenElse(
        hn::RebindMask(ints, both(wanted, keys < all(infinity))), entry, hn::Set(ints, gone));
  }

  /// The entry with the least key. Once there are none left, its key is NaN.
  HWY_INLINE std::int32_t front() const {
    Ints least = entries_[0];
    for (const Ints& entries : entries_) {
      least = hn::Min(least, entries);
    }
    return hn::GetLane(hn::MinOfLanes(ints, least));
  }

  /// A guess at the squares whose keys are below this one, good enough to prefetch by.
  HWY_INLINE std::uint32_t up_to(float key) const {
    std::uint32_t set = 0;
    for (int first = 0; first < squares; first += lanes) {
      set |=
          bits_of(ints, entries_[first / lanes] < hn::Set(ints, std::bit_cast<std::int32_t>(key)))
          << first;
    }
    return set;
  }

  static HWY_INLINE int square_of(std::int32_t entry) { return entry & 15; }
  static HWY_INLINE float key_of(std::int32_t entry) {
    entry &= ~15;
    return std::bit_cast<float>(entry < 0 ? entry ^ gone : entry);
  }

  HWY_INLINE void remove(int square) {
    for (int first = 0; first < squares; first += lanes) {
      entries_[first / lanes] = hn::IfThenElse(hn::Iota(ints, first) == hn::Set(ints, square),
                                               hn::Set(ints, gone), entries_[first / lanes]);
    }
  }

 private:
  static constexpr std::int32_t gone = 0x7FFFFFFF;

  Ints entries_[squares / lanes];
};

/// Boxes are rounded outwards, and keys downwards, so that no answer is lost to rounding.
template <class Query, class Take>
HWY_INLINE void bound_squares(const Grid& grid, const Query& query, const BoundsNode& node,
                              std::int32_t column, std::int32_t row, int shift, Take take) {
  const Frame frame(query.origin, column, row);
  const auto width = static_cast<float>(1 << shift);
  const float margin =
      float{arithmetic_rounding} * (std::abs(frame.x) + std::abs(frame.y) + 4 * width);
  const Floats widened = all(width + 2 * margin);
  HWY_UNROLL(2)
  for (int first = 0; first < squares; first += lanes) {
    const Floats x = all(-frame.x - margin) + column_of_square(first) * all(width);
    const Floats y = all(-frame.y - margin) + row_of_square(first) * all(width);
    const Floats lowest = lowest_of(node, first);
    const Floats highest = highest_of(node, first);
    const Boxes boxes = {{x * all(grid.cell_shape().spacing_x),
                          y * all(grid.cell_shape().spacing_y), frame.above(lowest)},
                         {(x + widened) * all(grid.cell_shape().spacing_x),
                          (y + widened) * all(grid.cell_shape().spacing_y), frame.above(highest)}};
    take(first, lowest <= highest, query.keys(boxes));
  }
}

template <class Query>
class TreeSearch {
 public:
  HWY_INLINE TreeSearch(const Grid& grid, Query& query) : grid_(grid), query_(query) {}

  HWY_INLINE bool run(const GridRect& cells, const Candidate& best) {
    if (SievedCells kept;
        query_.sieve(cells, kept) && search_sieved(cells, kept) && best.key <= kept.bound) {
      return true;
    }
    const bool is_small = cells.columns <= 2 * leaf_cells && cells.rows <= 2 * leaf_cells;
    if (is_small && search_windows(cells)) {
      return true;
    }
    if (cells.columns <= widest_nearby && cells.rows <= widest_nearby) {
      search_nearby(cells);
    } else {
      const int level = common_level(cells);
      descend(level, cells.column >> node_shift(level), cells.row >> node_shift(level));
    }
    // A small search comes here only beside a missing tile. Its contact must not differ in the last
    // bits from the one that other windows will give it once the tile is there.
    return !(missing_key_ <= query_.limit() && missing_key_ < infinity) &&
           !(is_small && best.found() && query_.depends_on_window());
  }

 private:
  /// In cells. So few leaves are quicker to bound all at once than to find by descending, where
  /// each step waits for the last and ends in a branch that cannot be predicted.
  static constexpr int widest_nearby = 2 << node_shift(0);
  static constexpr int most_nearby_leaves = 3 * 3 * squares;

  struct Leaves {
    float keys[most_nearby_leaves];
    std::array<std::int32_t, 2> cells[most_nearby_leaves];
    int count = 0;
  };

  /// Covers the cells with windows, which is usually one. False if that would take too many.
  HWY_INLINE bool search_sieved(const GridRect& cells, SievedCells& kept) {
    constexpr int most_windows = 12;
    const Outline outline = outline_in(cells, kept.has_every_triangle);
    for (int windows = 0; kept.columns != 0; ++windows) {
      Window window;
      if (windows == most_windows || !load(grid_, kept.take_window(cells), window)) {
        return false;
      }
      search_window(window, outline);
    }
    return true;
  }

  HWY_INLINE Outline outline_in(const GridRect& cells, bool has_every_triangle) const {
    return has_every_triangle && cells.column > 0 && cells.row > 0 && !query_.depends_on_window()
               ? Outline::shared
               : Outline::in_reach;
  }

  /// Up to four windows are quicker to search than to choose among.
  HWY_INLINE bool search_windows(const GridRect& cells) {
    std::array<Window, 4> windows;
    std::size_t count = 0;
    bool has_every_triangle = true;
    for (int down = 0; down < cells.rows; down += leaf_cells) {
      for (int across = 0; across < cells.columns; across += leaf_cells, ++count) {
        if (!load_anywhere(grid_,
                           {cells.column + across, cells.row + down,
                            std::min(leaf_cells, cells.columns - across),
                            std::min(leaf_cells, cells.rows - down)},
                           windows[count])) {
          return false;
        }
        has_every_triangle &= windows[count].has_every_triangle();
      }
    }
    for (std::size_t index = 0; index < count; ++index) {
      if (query_.tightened(windows[index], -infinity) <= query_.limit()) {
        search_window(windows[index], outline_in(cells, has_every_triangle));
      }
    }
    return true;
  }

  HWY_INLINE void list_leaves(const GridRect& cells, Leaves& leaves) {
    constexpr int shift = node_shift(0);
    const Floats limit = all(std::min(query_.limit(), double{std::numeric_limits<float>::max()}));
    for (std::int32_t row = cells.row >> shift; row <= (cells.row + cells.rows - 1) >> shift;
         ++row) {
      for (std::int32_t column = cells.column >> shift;
           column <= (cells.column + cells.columns - 1) >> shift; ++column) {
        alignas(64) float keys[squares];
        std::uint32_t promising = 0;
        bound_squares(
            grid_, query_, grid_.node(0, column, row, spare_), column << shift, row << shift,
            child_shift(0), [&](int first, Flags has_ground, Floats of_boxes) HWY_ATTR {
              const Floats lowered = of_boxes - hn::Abs(of_boxes) * all(2 * arithmetic_rounding);
              hn::Store(lowered, floats, keys + first);
              promising |= bits_of(floats, both(has_ground, lowered <= limit)) << first;
            });
        for (; promising != 0; promising &= promising - 1) {
          const int square = std::countr_zero(promising);
          const std::array<std::int32_t, 2> cell = {(column << shift) + square % 4 * leaf_cells,
                                                    (row << shift) + square / 4 * leaf_cells};
          leaves.keys[leaves.count] = keys[square];
          leaves.cells[leaves.count] = cell;
          leaves.count += grid_.has_cell(cell[0], cell[1]) ? 1 : 0;
        }
      }
    }
  }

  HWY_NOINLINE void search_nearby(const GridRect& cells) {
    Leaves leaves;
    list_leaves(cells, leaves);
    for (int leaf = 0; grid_.outgrows_caches() && leaf < leaves.count; ++leaf) {
      prefetch_child(grid_, 0, leaves.cells[leaf][0], leaves.cells[leaf][1]);
    }
    Window window;
    bool has_every_triangle = true;
    int count = 0;
    for (int leaf = 0; leaf < leaves.count; ++leaf) {
      const std::array<std::int32_t, 2> cell = leaves.cells[leaf];
      if (HWY_UNLIKELY(!load_leaf(grid_, cell[0], cell[1], window))) {
        missing_key_ = std::min(missing_key_, leaves.keys[leaf]);
        has_every_triangle = false;
        continue;
      }
      has_every_triangle &= window.has_every_triangle();
      const float key = query_.tightened(window, leaves.keys[leaf]);
      leaves.keys[count] = key;
      leaves.cells[count] = cell;
      count += is_promising(key) ? 1 : 0;
    }
    while (count > 0) {
      int least = 0;
      float least_key = leaves.keys[0];
      for (int leaf = 1; leaf < count; ++leaf) {
        least = leaves.keys[leaf] < least_key ? leaf : least;
        least_key = std::min(least_key, leaves.keys[leaf]);
      }
      if (!is_promising(least_key)) {
        break;
      }
      load_leaf(grid_, leaves.cells[least][0], leaves.cells[least][1], window);
      search_window(window, outline_in(cells, has_every_triangle));
      --count;
      leaves.keys[least] = leaves.keys[count];
      leaves.cells[least] = leaves.cells[count];
    }
  }

  HWY_NOINLINE void search_window(const Window& window, Outline outline) {
    query_.search(window, outline);
  }

  HWY_INLINE bool is_promising(float key) const {
    return key <= query_.limit() && key < missing_key_;
  }

  HWY_NOINLINE void descend(int level, std::int32_t column, std::int32_t row) {
    const int shift = child_shift(level);
    SquareQueue queue;
    bound_squares(grid_, query_, grid_.node(level, column, row, spare_),
                  column << node_shift(level), row << node_shift(level), shift,
                  [&](int first, Flags has_ground, Floats keys)
                      HWY_ATTR { queue.set(first, has_ground, keys); });
    if (grid_.outgrows_caches() && level <= 1) {
      for (std::uint32_t rest = queue.up_to(static_cast<float>(query_.limit())); rest != 0;
           rest &= rest - 1) {
        const int square = std::countr_zero(rest);
        prefetch_child(grid_, level, (4 * column + square % 4) << shift,
                       (4 * row + square / 4) << shift);
      }
    }
    for (std::int32_t next = queue.front(); is_promising(SquareQueue::key_of(next));
         next = queue.front()) {
      const int square = SquareQueue::square_of(next);
      queue.remove(square);
      const std::int32_t child_column = 4 * column + square % 4;
      const std::int32_t child_row = 4 * row + square / 4;
      if (!grid_.has_cell(child_column << shift, child_row << shift)) {
        continue;
      }
      if (level > 0) {
        descend(level - 1, child_column, child_row);
      } else {
        search_leaf(child_column, child_row, SquareQueue::key_of(next));
      }
    }
  }

  HWY_INLINE void search_leaf(std::int32_t column, std::int32_t row, float key) {
    Window window;
    if (!load_leaf(grid_, column * leaf_cells, row * leaf_cells, window)) {
      missing_key_ = key;
      return;
    }
    if (query_.tightened(window, key) <= query_.limit()) {
      search_window(window, Outline::in_reach);
    }
  }

  BoundsNode spare_;
  const Grid& grid_;
  Query& query_;
  float missing_key_ = infinity;  ///< The least key of a leaf in a missing tile.
};

/// Apart from `search`, so that a query of one window prepares nothing that only the tree needs.
template <class Query, class Question>
HWY_NOINLINE bool search_tree(const Grid& grid, GridRect cells, const Question& question,
                              Candidate& best) {
  Query query(grid, question, best);
  return TreeSearch(grid, query).run(cells, best);
}

/// Searches these cells, and perhaps others. False if a missing tile might hold the answer.
template <class Query, class Question>
HWY_INLINE bool search(const Grid& grid, const GridRect& cells, const Question& question,
                       Candidate& best) {
  if (cells.columns > leaf_cells || cells.rows > leaf_cells) {
    return search_tree<Query>(grid, cells, question, best);
  }
  if (cells.columns <= 0) {
    return true;
  }
  Window window;
  if (HWY_UNLIKELY(!load(grid, cells, window))) {
    return search_tree<Query>(grid, cells, question, best);
  }
  const bool at_border = cells.column == 0 || cells.column + cells.columns == grid.x.cells ||
                         cells.row == 0 || cells.row + cells.rows == grid.y.cells;
  Query(grid, question, best).search(window, at_border ? Outline::in_reach : Outline::out_of_reach);
  return true;
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
