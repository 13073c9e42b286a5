// Branch and bound over the bounds tree: finds the triangle with the least key, where a query
// defines the key as a distance, a time or a depth. Compiled once per SIMD target.
//
// A query has:
//   origin            the point that its lanes are relative to;
//   limit()           the key beyond which it has no more interest;
//   keys(boxes)       a lower bound on the key in each box, or infinity;
//   test(window, turn) which offers the triangles of one turn to its best candidate;
//   search(window, is_leaf)  which tests the turns of a window that could hold a better one.
#if defined(TERRAIN_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_SEARCH_INL
#undef TERRAIN_SEARCH_INL
#else
#define TERRAIN_SEARCH_INL
#endif

#include <bit>

#include "collision/contact.hpp"
#include "collision/tolerance.hpp"
#include "collision/window-inl.hpp"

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

/// The point of each lane's triangle that a shape is nearest to, or touches.
struct Touches {
  Floats alpha;
  Floats beta;
  Vectors offset;
  /// 0 on the face, 1 on an edge and 2 at a vertex. Keys add a rounding error for each step, so
  /// that a neighbour's edge never wins over the face that it only ties with.
  Floats rank;
};

HWY_INLINE Touches choose(Flags which, const Touches& yes, const Touches& no) {
  return {pick(which, yes.alpha, no.alpha), pick(which, yes.beta, no.beta),
          pick(which, yes.offset, no.offset), pick(which, yes.rank, no.rank)};
}

/// Records the lanes that beat `best`, and that `accepts(make_candidate)` agrees to. Keys and
/// measures count from `base`.
template <class Accepts>
HWY_INLINE void offer(const Grid& grid, const Window& window, const Turn& turn, Flags contenders,
                      Floats keys, Floats measures, double base, const Touches& touches,
                      Accepts accepts, Candidate& best) {
  alignas(32) float lane[8][lanes];
  hn::Store(keys, floats, lane[0]);
  hn::Store(measures, floats, lane[1]);
  hn::Store(touches.alpha, floats, lane[2]);
  hn::Store(touches.beta, floats, lane[3]);
  hn::Store(touches.rank, floats, lane[4]);
  hn::Store(touches.offset.x, floats, lane[5]);
  hn::Store(touches.offset.y, floats, lane[6]);
  hn::Store(touches.offset.z, floats, lane[7]);
  for (std::uint32_t rest = bits_of(floats, contenders); rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    const int number = turn.first + index;
    const std::int32_t column = window.cells.column + turn.column + ((number >> 1) & 1);
    const std::int32_t row = window.cells.row + turn.row + (number >> 2);
    const double key = base + lane[0][index];
    const TriangleId triangle = grid.triangle_id(column, row, number & 1);
    const auto candidate = [&]() HWY_ATTR -> Candidate {
      return {key,
              triangle,
              column,
              row,
              number & 1,
              lane[2][index],
              lane[3][index],
              lane[4][index] == 0,
              {lane[5][index], lane[6][index], lane[7][index]},
              base + lane[1][index]};
    };
    if (best.loses_to(key, triangle) && accepts(candidate)) {
      best = candidate();
    }
  }
}

struct AcceptsAll {
  bool operator()(const auto& /*make_candidate*/) const { return true; }
};

/// Offers only the lane with the least key, if it has a chance. Keys count from 0.
HWY_INLINE void offer_least(const Grid& grid, const Window& window, const Turn& turn,
                            Flags contenders, Floats keys, Floats measures, const Touches& touches,
                            Candidate& best) {
  contenders = both(contenders, keys <= all(best.key));
  if (!none(contenders)) {
    const Floats least = hn::MinOfLanes(floats, pick(contenders, keys, all(infinity)));
    offer(grid, window, turn, both(contenders, keys == least), keys, measures, 0, touches,
          AcceptsAll(), best);
  }
}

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

  static HWY_INLINE int square_of(std::int32_t entry) { return entry & 15; }
  static HWY_INLINE float key_of(std::int32_t entry) {
    entry &= ~15;
    return std::bit_cast<float>(entry < 0 ? entry ^ gone : entry);
  }

  /// Removes the squares whose numbers agree with this one in the given bits.
  HWY_INLINE void remove(int square, int bits) {
    for (int first = 0; first < 16; first += lanes) {
      const auto same =
          hn::And(hn::Iota(ints, first), hn::Set(ints, bits)) == hn::Set(ints, square & bits);
      entries_[first / lanes] = hn::IfThenElse(same, hn::Set(ints, gone), entries_[first / lanes]);
    }
  }

  /// Removes the 2×2 squares around an entry's, and returns the number of the first of them.
  HWY_INLINE int take_quarter(std::int32_t entry) {
    constexpr int quarter_bits = 0b1010;
    remove(entry, quarter_bits);
    return entry & quarter_bits;
  }

 private:
  static constexpr std::int32_t gone = 0x7FFFFFFF;

  Ints entries_[16 / lanes];
};

/// Boxes are rounded outwards, and keys downwards, so that no answer is lost to rounding.
template <class Query, class Bounds>
HWY_INLINE SquareQueue rank_squares(const Grid& grid, const Query& query, const Bounds& bounds,
                                    std::int32_t column, std::int32_t row, int shift) {
  const Frame frame(query.origin, column, row);
  const auto width = static_cast<float>(1 << shift);
  const float margin =
      float{arithmetic_rounding} * (std::abs(frame.x) + std::abs(frame.y) + 4 * width);
  const Floats widened = all(width + 2 * margin);
  SquareQueue queue;
  HWY_UNROLL(2)
  for (int first = 0; first < 16; first += lanes) {
    const Floats x =
        all(-frame.x - margin) + hn::Load(floats, column_of_square + first) * all(width);
    const Floats y = all(-frame.y - margin) + hn::Load(floats, row_of_square + first) * all(width);
    const Floats lowest = lowest_of(bounds, first);
    const Floats highest = highest_of(bounds, first);
    const Boxes boxes = {{x * all(grid.cell_shape.spacing_x), y * all(grid.cell_shape.spacing_y),
                          frame.above(lowest)},
                         {(x + widened) * all(grid.cell_shape.spacing_x),
                          (y + widened) * all(grid.cell_shape.spacing_y), frame.above(highest)}};
    queue.set(first, lowest <= highest, query.keys(boxes));
  }
  return queue;
}

template <class Query>
HWY_INLINE void test_quarter(const Window& window, int square, Query& query) {
  for (int first = 0; first < 8; first += lanes) {
    query.test(window, {square & 3, square >> 2, first});
  }
}

/// Searches a window for a query that has no better way. A small one that was cut to fit the
/// query is tested throughout, and a leaf in the order of its cells' boxes.
template <class Query>
HWY_INLINE void test_window(const Grid& grid, const Window& window, bool is_leaf, Query& query) {
  if (!is_leaf) {
    const unsigned across = window.cells.columns > 2 ? 0b101U : 1U;
    for (unsigned rest = across * (window.cells.rows > 2 ? 0x101U : 1U); rest != 0;
         rest &= rest - 1) {
      test_quarter(window, std::countr_zero(rest), query);
    }
    return;
  }
  SquareQueue queue = rank_squares(grid, query, window, window.cells.column, window.cells.row, 0);
  for (std::int32_t next = queue.front(); SquareQueue::key_of(next) <= query.limit();
       next = queue.front()) {
    test_quarter(window, queue.take_quarter(next), query);
  }
}

template <class Query>
class Search {
 public:
  HWY_INLINE Search(const Grid& grid, Query& query) : grid_(grid), query_(query) {}

  /// Searches these cells, and perhaps others. False if a missing tile might hold the answer.
  HWY_INLINE bool run(const GridRect& cells) {
    if (cells.columns <= 0) {
      return true;
    }
    if (cells.columns <= leaf_cells && cells.rows <= leaf_cells) {
      Window window;
      if (!load(grid_, cells, window)) {
        return false;
      }
      query_.search(window, false);
      return true;
    }
    const int level = common_level(cells);
    descend(level, cells.column >> node_shift(level), cells.row >> node_shift(level));
    return !(missing_key_ <= query_.limit() && missing_key_ < infinity);
  }

 private:
  HWY_INLINE bool is_promising(float key) const {
    return key <= query_.limit() && key < missing_key_;
  }

  HWY_NOINLINE void descend(int level, std::int32_t column, std::int32_t row) {
    const int shift = child_shift(level);
    SquareQueue queue = rank_squares(grid_, query_, grid_.node(level, column, row),
                                     column << node_shift(level), row << node_shift(level), shift);
    for (std::int32_t next = queue.front(); is_promising(SquareQueue::key_of(next));
         next = queue.front()) {
      const int square = SquareQueue::square_of(next);
      queue.remove(square, 15);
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
    if (!load(grid_, cells_of_leaf(grid_, column, row), window)) {
      missing_key_ = key;
      return;
    }
    query_.search(window, true);
  }

  const Grid& grid_;
  Query& query_;
  float missing_key_ = infinity;  ///< The least key of a leaf in a missing tile.
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
