// The cells that a vector of queries may touch, packed so that no lane idles. Compiled once per
// SIMD target.
//
//      query   0  1  2  3
//      cell a  x  .  .  x
//      cell b  x  .  x  x    ──►    a0 a3 b0 b2 | b3 c2
//      cell c  .  .  x  .
//
// A query has two such cells on average, but among a vector of queries some have four or more. So
// each lane of the search holds a pair of a cell and a query.
#if defined(TERRAIN_CELL_LIST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_CELL_LIST_INL
#undef TERRAIN_CELL_LIST_INL
#else
#define TERRAIN_CELL_LIST_INL
#endif

#include <bit>

#include "collision/features/cell_features-inl.hpp"
#include "collision/search/lane_cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// A cell in each lane.
struct LaneCells {
  Floats column;  ///< Counted from the cell of the lane's centre.
  Floats row;
  Corners values;
};

HWY_INLINE LaneCells pick(Flags which, const LaneCells& yes, const LaneCells& no) {
  return {pick(which, yes.column, no.column), pick(which, yes.row, no.row),
          pick(which, yes.values, no.values)};
}

/// The features of cells that are taken to have no holes.
template <class Formula>
HWY_INLINE CellFeatures<Formula> features_of(const Grid& grid, const Formula& formula,
                                             const Centres& centres, const LaneCells& cells,
                                             std::uint32_t antis) {
  return {
      grid.cell_shape(),
      formula,
      centres,
      {corner_heights(grid.coding(), cells.values), cells.column, cells.row, antis, {~0U, ~0U}}};
}

/// The queries of one vector, as far as a `CellList` needs them.
struct ListedQueries {
  Centres centres;
  Floats first_column;  ///< Of each window, counted from the centre's cell.
  Floats first_row;
  CellLanes corner;  ///< The same in the map's cells.
};

class CellList {
 public:
  /// The most cells that the windows may have a side.
  static constexpr int widest_window = 6;

  /// Adds one cell of each window, in the lanes where it `counts`. Cells must come in order.
  HWY_INLINE void add(Flags counts, int across, int down, const Corners& values) {
    const Ints codes = hn::Iota(ints, across << across_shift | down << down_shift);
    hn::StoreU(packed(codes, counts), ints, codes_ + size_);
    HWY_UNROLL(4)
    for (int corner = 0; corner < 4; ++corner) {
      hn::StoreU(packed(values.at(corner), counts), floats, values_[corner] + size_);
    }
    size_ += hn::CountTrue(floats, counts);
  }

  /// Each query's best cell, and in `best` its contact there. Keys are compared as integers, which
  /// suits times from 0 on and the one negative time, `sunk`.
  template <class Formula>
  HWY_INLINE LaneCells search(const Grid& grid, const Formula& formula,
                              const ListedQueries& queries, Contacts& best) {
    // The last vector is filled up with voids, which have no contact.
    const std::size_t size = size_;
    add(among(~0U, 0), 0, 0, {all(no_height), all(no_height), all(no_height), all(no_height)});

    Contacts contacts[capacity / lanes];
    for (std::size_t first = 0; first < size; first += lanes) {
      const Ints codes = hn::Load(ints, codes_ + first);
      const LaneOrder query(codes);
      const CellLanes cells = {query(queries.corner.column) + across_of(codes),
                               query(queries.corner.row) + down_of(codes)};
      const Centres centres = {query(queries.centres.x), query(queries.centres.y),
                               query(queries.centres.z), query(queries.centres.z_remainder)};
      const Formula own = formula.in_order(query);
      Contacts found = Contacts::none();
      features_of(
          grid, own, centres,
          {query(queries.first_column) + hn::ConvertTo(floats, across_of(codes)),
           query(queries.first_row) + hn::ConvertTo(floats, down_of(codes)), values_from(first)},
          bits_of(floats, anti_of(grid.diagonals(), cells)))
          .meet_own(true, true, found);
      contacts[first / lanes] = found;
    }

    const Ints winners = best_pairs(contacts, size);
    const LaneOrder winner(winners);
    Ints codes = all(0);
    Corners values = {zero(), zero(), zero(), zero()};
    for (std::size_t first = 0; first < size; first += lanes) {
      const Flags is_here = hn::RebindMask(
          floats, hn::And(winners, all(-lanes)) == all(static_cast<std::int32_t>(first)));
      const Contacts& found = contacts[first / lanes];
      best.take(is_here, {winner(found.key), winner(found.measure), winner(found.offset),
                          winner(found.part)});
      codes = pick(is_here, winner(hn::Load(ints, codes_ + first)), codes);
      const Corners here = values_from(first);
      values = pick(is_here,
                    Corners{winner(here.near_left), winner(here.near_right), winner(here.far_left),
                            winner(here.far_right)},
                    values);
    }
    return {queries.first_column + hn::ConvertTo(floats, across_of(codes)),
            queries.first_row + hn::ConvertTo(floats, down_of(codes)), values};
  }

 private:
  static constexpr int capacity = (widest_window * widest_window + 1) * lanes;

  // A pair's code has its query's lane in the lowest bits, and then its cell's place in the window.
  static constexpr int across_shift = 8;
  static constexpr int down_shift = 16;

  static HWY_INLINE Ints across_of(Ints codes) {
    return hn::And(hn::ShiftRight<across_shift>(codes), all(0xFF));
  }
  static HWY_INLINE Ints down_of(Ints codes) { return hn::ShiftRight<down_shift>(codes); }

  HWY_INLINE Corners values_from(std::size_t first) const {
    return {hn::Load(floats, values_[0] + first), hn::Load(floats, values_[1] + first),
            hn::Load(floats, values_[2] + first), hn::Load(floats, values_[3] + first)};
  }

  /// For each query, the first of its pairs with the least key, or −1.
  HWY_INLINE Ints best_pairs(const Contacts* contacts, std::size_t size) const {
    // Such keys have the order of their bits, so one comparison weighs the key and then the place.
    std::array<std::int64_t, lanes> least;
    least.fill(std::int64_t{std::bit_cast<std::int32_t>(infinity)} * (std::int64_t{1} << 32) - 1);
    for (std::size_t first = 0; first < size; first += lanes) {
      alignas(64) std::int32_t keys[lanes];
      hn::Store(hn::BitCast(ints, contacts[first / lanes].key + zero()), ints, keys);
      HWY_UNROLL(16)
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        std::int64_t& of_query = least[codes_[first + lane] & 0xFF];
        of_query = std::min(
            of_query, std::int64_t{keys[lane]} << 32 | static_cast<std::int64_t>(first + lane));
      }
    }
    alignas(64) std::int32_t pairs[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      pairs[lane] = static_cast<std::int32_t>(least[lane]);
    }
    return hn::Load(ints, pairs);
  }

  alignas(64) std::int32_t codes_[capacity];
  alignas(64) float values_[4][capacity];
  std::size_t size_ = 0;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
