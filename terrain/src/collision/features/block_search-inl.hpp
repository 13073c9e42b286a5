// Searches for a block of queries, with one in each lane. Compiled once per SIMD target.
//
// All lanes go through the cells of their windows in step. A window may be larger than its query
// needs, since what is out of reach cannot win. Holes are searched as if they were ground: if the
// winner is really there, it wins without them too. A query whose winner is not, or whose window is
// too large or meets a border or a seam, is left unsettled.
#if defined(TERRAIN_BLOCK_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_BLOCK_SEARCH_INL
#undef TERRAIN_BLOCK_SEARCH_INL
#else
#define TERRAIN_BLOCK_SEARCH_INL
#endif

#include "collision/features/cell_list-inl.hpp"
#include "collision/search/block.hpp"
#include "collision/search/contact-inl.hpp"
#include "collision/search/lane_cells-inl.hpp"
#include "collision/search/lane_windows-inl.hpp"
#include "surface/batch_points-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

constexpr bool has_lanes_to_share = lanes > 1;

HWY_INLINE Floats lanes_of(const PerQuery<float>& each, int first) {
  return hn::Load(floats, each.data() + first);
}

/// A rectangle in each lane. NaN makes it empty.
struct Reach {
  Floats least_x;
  Floats greatest_x;
  Floats least_y;
  Floats greatest_y;
};

/// What a kind of query takes, in nanoseconds. Only the ratios matter, and only to speed.
struct Costs {
  int cell;          ///< For a whole vector.
  int small_single;  ///< A single query that fits a leaf.
  int large_single;
  int widest_window = widest_lane_window;  ///< In cells. A wider one is never worth a lane.
};

/// How a vector's contacts are judged and reported.
struct Verdict {
  float limit;  ///< A query whose best value is over this is missing.
  Floats side;  ///< This and the next are as in `contact_of`.
  Floats least_offset;
};

/// One vector of a block's queries.
class QueryLanes {
 public:
  /// For the queries from `first` on, whose centres must be padded.
  HWY_INLINE void locate(const Grid& grid, const PointPerQuery<double>& points, int first,
                         QuerySet queries) {
    first_ = first;
    alignas(64) float z[lanes];
    alignas(64) float z_remainder[lanes];
    HWY_UNROLL(1)  // Or it would not be vectorised.
    for (int lane = 0; lane < lanes; ++lane) {
      z[lane] = static_cast<float>(points.z[first + lane]);
      z_remainder[lane] = static_cast<float>(points.z[first + lane] - z[lane]);
    }
    const batches::Split x = batches::split_axis(grid.x, points.x.data() + first);
    const batches::Split y = batches::split_axis(grid.y, points.y.data() + first);
    centres = {x.offsets, y.offsets, hn::Load(floats, z), hn::Load(floats, z_remainder)};
    const Flags is_finite = (x.offsets + y.offsets) + centres.z * zero() >= zero();
    wanted_ = both(both(among(static_cast<std::uint32_t>(queries >> first), 0), is_finite),
                   is_on_map(grid, {x.cells, y.cells}));
    own_ = {pick(wanted_, x.cells, all(0)), pick(wanted_, y.cells, all(0))};
  }

  /// Makes each window the cell under the centre.
  HWY_NOINLINE void open_own_cells(const Grid& grid) {
    windows_.place(grid, wanted_, own_, own_, 1, 1);
    windows_.prefetch(grid);
  }

  /// Makes each window hold a reach, which is in world units from the centre.
  HWY_INLINE void open(const Grid& grid, const Reach& reach, const Costs& costs) {
    // In cells: more than a single query's boxes are rounded outwards. A missing tile that it would
    // wait for is then in the window too.
    constexpr float margin = 1.0F / 4096;
    const auto cell = [](Floats centre, Floats distance, float per_unit, float beyond) HWY_ATTR {
      return hn::Floor(centre + distance * all(per_unit) + all(beyond));
    };
    const CellShape& shape = grid.cell_shape();
    const Reach cells = {cell(centres.x, reach.least_x, shape.per_unit_x, -margin),
                         cell(centres.x, reach.greatest_x, shape.per_unit_x, margin),
                         cell(centres.y, reach.least_y, shape.per_unit_y, -margin),
                         cell(centres.y, reach.greatest_y, shape.per_unit_y, margin)};
    place_windows(grid, cells, costs);
    windows_.prefetch(grid);
  }

  /// After `open_own_cells`: the heights under the centres, or NaN where that takes more care.
  HWY_INLINE Floats read_ground(const Grid& grid) {
    return windows_.placed == 0 ? all(no_height)
                                : ground_on(grid, windows_.first_cell(grid.coding()));
  }

  /// Settles the queries from all cells of their windows. `Formula::has_few_cells` tells whether
  /// those are usually 2×2.
  template <class Formula>
  HWY_NOINLINE HWY_FLATTEN void search(const Grid& grid, const Formula& formula,
                                       const Verdict& verdict, BlockContacts& found) {
    if (windows_.placed == 0) {
      found.clear_lanes(first_, lanes);
      return;
    }
    Contacts best = Contacts::none();
    const LaneCells winners = find_winners(grid, formula, best);
    settle(grid, formula, verdict, windows_.placed, winners, best, found);
  }

  /// Likewise from the cells that `bound.may_touch`. A query that is not above the ground is left
  /// unsettled.
  template <class Bound, class Formula>
  HWY_NOINLINE HWY_FLATTEN void search_within(const Grid& grid, const Bound& bound,
                                              const Formula& formula, const Verdict& verdict,
                                              BlockContacts& found) {
    if (windows_.placed == 0) {
      found.clear_lanes(first_, lanes);
      return;
    }
    const ListedQueries queries = {centres, first_columns(), first_rows(), windows_.corner};
    const SampleCoding coding = grid.coding();
    const Flags is_placed = among(windows_.placed, 0);
    Corners own = {zero(), zero(), zero(), zero()};
    CellList list;
    windows_.for_each_cell(coding, [&](int across, int down, const Corners& values) HWY_ATTR {
      const Floats column = queries.first_column + all(static_cast<float>(across));
      const Floats row = queries.first_row + all(static_cast<float>(down));
      own = pick(both(column == zero(), row == zero()), values, own);
      list.add(both(is_placed, bound.may_touch(column, row, corner_heights(coding, values))),
               across, down, values);
    });
    const std::uint32_t above = bits_of(floats, centres.z > ground_on(grid, own));
    Contacts best = Contacts::none();
    const LaneCells winners = list.search(grid, formula, queries, best);
    settle(grid, formula, verdict, above, winners, best, found);
  }

  Centres centres;

 private:
  /// The first cells of the windows, counted from the centres'.
  HWY_INLINE Floats first_columns() const {
    return hn::ConvertTo(floats, windows_.corner.column - own_.column);
  }
  HWY_INLINE Floats first_rows() const {
    return hn::ConvertTo(floats, windows_.corner.row - own_.row);
  }

  HWY_INLINE CellLanes on_map(const LaneCells& cells) const {
    return {own_.column + hn::ConvertTo(ints, cells.column),
            own_.row + hn::ConvertTo(ints, cells.row)};
  }

  /// Records the contacts of the lanes that were `searched`.
  template <class Formula>
  HWY_INLINE void settle(const Grid& grid, const Formula& formula, const Verdict& verdict,
                         std::uint32_t searched, const LaneCells& winners, const Contacts& best,
                         BlockContacts& found) const {
    const CellLanes cells = on_map(winners);
    const Flags anti = anti_of(grid.diagonals(), cells);
    const Vectors beyond = formula.travel() * best.key - best.offset;
    const LaneTriangles triangles = {cells, anti, is_held_by_half_1(best, anti)};
    Floats x =
        offset_into_cell(centres.x, winners.column, beyond.x, all(grid.cell_shape().per_unit_x));
    Floats y =
        offset_into_cell(centres.y, winners.row, beyond.y, all(grid.cell_shape().per_unit_y));
    keep_in_triangle(floats, one_if(triangles.is_half_1), one_if(anti), x, y);
    const Floats height = triangles.height(grid.coding(), winners.values, x, y);
    const Facet<Floats> facet = triangles.facet(winners.values);
    const SlopeScale scale = grid.uniform_scale();
    const Flags on_face = either(is_part(best, Part::face_0), is_part(best, Part::face_1));
    const Normal<Floats> normal = contact_normal(
        floats, on_face,
        normal_of_slopes(facet.rise_x * all(scale.x), facet.rise_y * all(scale.y), zero(),
                         all(1.0F)),
        {best.offset.x, best.offset.y, best.offset.z}, verdict.side, verdict.least_offset);
    const Floats value = formula.value_of(best.measure);

    store_places(grid, triangles, x, y, found);
    hn::Store(height, floats, found.height.data() + first_);
    store({normal.x, normal.y, normal.z}, found.normal);
    store(best.offset, found.offset);
    hn::Store(value * verdict.side + zero(), floats, found.measure.data() + first_);
    hn::Store(pick(on_face, all(1), all(0)), ints, found.on_face.data() + first_);
    const std::uint32_t hits =
        searched & bits_of(floats, both(best.key < all(infinity), value <= all(verdict.limit)));
    found.missing |= QuerySet{searched & ~hits} << first_;
    found.touching |=
        QuerySet{triangles.without_holes(grid, hits & ~bits_of(floats, hn::IsNaN(height)))}
        << first_;
  }

  /// For whole cells, counted from the centre's.
  HWY_NOINLINE void place_windows(const Grid& grid, const Reach& cells, const Costs& costs) {
    const Floats columns = cells.greatest_x - cells.least_x + all(1.0F);
    const Floats rows = cells.greatest_y - cells.least_y + all(1.0F);
    const Floats widest = all(static_cast<float>(costs.widest_window));
    const Flags taken = worth_a_lane(both(wanted_, both(columns <= widest, rows <= widest)),
                                     greater(columns, rows), costs);
    const auto whole = [&](Floats some) HWY_ATTR {
      return hn::ConvertTo(ints, hn::IfThenElseZero(taken, some));
    };
    const auto most = [&](Floats some)
                          HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(ints, whole(some))); };
    const CellLanes from = {own_.column + whole(cells.least_x), own_.row + whole(cells.least_y)};
    const CellLanes to = {own_.column + whole(cells.greatest_x),
                          own_.row + whole(cells.greatest_y)};
    windows_.place(grid, both(taken, is_on_map(grid, from)), from, to, most(columns), most(rows));
  }

  /// All lanes pay for the widest window, so a few wide ones are quicker to ask singly.
  static HWY_INLINE Flags worth_a_lane(Flags wanted, Floats sides, const Costs& costs) {
    constexpr int cost_of_windows = 40 + 7 * lanes;
    int best_side = 0;
    int best_gain = 0;
    int saved = 0;
    std::uint32_t rest = bits_of(floats, wanted);
    // The loop always tries 3, since whether a lane needs that cannot be predicted.
    for (int side = 2; side <= 3 || rest != 0; ++side) {
      const std::uint32_t these = rest & bits_of(floats, sides <= all(static_cast<float>(side)));
      rest &= ~these;
      saved +=
          std::popcount(these) * (side <= leaf_cells ? costs.small_single : costs.large_single);
      const int gain = saved - cost_of_windows - side * side * costs.cell;
      best_side = gain > best_gain ? side : best_side;
      best_gain = std::max(gain, best_gain);
    }
    return both(wanted, sides <= all(static_cast<float>(best_side)));
  }

  /// The heights under the centres, from the values of their own cells. NaN over a hole or a void,
  /// and in a lane with no window.
  HWY_INLINE Floats ground_on(const Grid& grid, const Corners& values) const {
    const Flags anti = anti_of(grid.diagonals(), own_);
    const LaneTriangles under = {own_, anti, centres.y > diagonals_at(centres.x, one_if(anti))};
    return pick(among(under.without_holes(grid, windows_.placed), 0),
                under.height(grid.coding(), values, centres.x, centres.y), all(no_height));
  }

  /// Over a few cells it finds the `contacts` too. Over more, carrying those along would cost more
  /// than meeting the best cell again.
  template <class Formula>
  HWY_INLINE LaneCells find_winners(const Grid& grid, const Formula& formula, Contacts& contacts) {
    const DiagonalPattern pattern = grid.diagonals();
    const Floats first_column = first_columns();
    const Floats first_row = first_rows();
    const std::uint32_t first_anti = bits_of(floats, anti_of(pattern, windows_.corner));
    Floats least_key = all(infinity);
    LaneCells best = {zero(), zero(), {zero(), zero(), zero(), zero()}};
    windows_.for_each_cell(grid.coding(), [&](int across, int down,
                                              const Corners& values) HWY_ATTR {
      const LaneCells cell = {first_column + all(static_cast<float>(across)),
                              first_row + all(static_cast<float>(down)), values};
      const auto flips = static_cast<std::uint32_t>(pattern.anti_bit(across, down) ^ pattern.all);
      const CellFeatures<Formula> features =
          features_of(grid, formula, centres, cell, first_anti ^ (0 - flips));
      const bool has_right = across + 1 < windows_.columns;
      const bool has_far = down + 1 < windows_.rows;
      if constexpr (Formula::has_few_cells) {
        features.meet_own(has_right, has_far, contacts);
      }
      const Floats key =
          Formula::has_few_cells ? contacts.key : features.least_key(has_right, has_far);
      best = pick(key < least_key, cell, best);
      least_key = lesser(key, least_key);
    });
    if constexpr (!Formula::has_few_cells) {
      features_of(grid, formula, centres, best, bits_of(floats, anti_of(pattern, on_map(best))))
          .meet_own(true, true, contacts);
      contacts.key = least_key;
    }
    return best;
  }

  static HWY_INLINE Flags is_part(const Contacts& contacts, Part part) {
    return hn::RebindMask(floats, contacts.part == all(static_cast<std::int32_t>(part)));
  }

  static HWY_INLINE Flags is_held_by_half_1(const Contacts& contacts, Flags anti) {
    const std::uint32_t antis = bits_of(floats, anti);
    Flags is_held = is_part(contacts, Part::face_1);
    for (const Part part : {Part::far_right, Part::far_edge, Part::right_edge}) {
      is_held =
          either(is_held, unless(is_part(contacts, part), among(cells_holding(0, antis, part), 0)));
    }
    return is_held;
  }

  HWY_INLINE void store_places(const Grid& grid, const LaneTriangles& triangles, Floats x, Floats y,
                               BlockContacts& found) const {
    alignas(64) float xs[lanes];
    alignas(64) float ys[lanes];
    alignas(64) std::int32_t halves[lanes];
    hn::Store(x, floats, xs);
    hn::Store(y, floats, ys);
    hn::Store(pick(triangles.is_half_1, all(1), all(0)), ints, halves);
    const std::size_t first = first_;
    hn::Store(triangles.cells.column, ints, found.column.data() + first);
    hn::Store(triangles.cells.row, ints, found.row.data() + first);
    const Axis along_x = grid.x;
    const Axis along_y = grid.y;
    HWY_UNROLL(1)
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const CellHalf at = {found.column[first + lane], found.row[first + lane], halves[lane]};
      found.x[first + lane] = along_x.to_world(at.column + double{xs[lane]});
      found.y[first + lane] = along_y.to_world(at.row + double{ys[lane]});
      found.triangle[first + lane] = triangle_id(at, along_x.cells);
    }
  }

  HWY_INLINE void store(const Vectors& vectors, PointPerQuery<float>& to) const {
    hn::Store(vectors.x, floats, to.x.data() + first_);
    hn::Store(vectors.y, floats, to.y.data() + first_);
    hn::Store(vectors.z, floats, to.z.data() + first_);
  }

  CellLanes own_;  ///< The cells under the centres.
  LaneWindows windows_;
  Flags wanted_;
  int first_;
};

/// The vectors of a block.
class BlockLanes {
 public:
  HWY_INLINE BlockLanes(const Grid& grid, const PointPerQuery<double>& centres, std::size_t count)
      : end((static_cast<int>(count) + lanes - 1) / lanes * lanes) {
    run([&](QueryLanes& some, int first)
            HWY_ATTR { some.locate(grid, centres, first, first_queries(count)); });
  }

  /// Calls each `step(queries, first)` for each vector. A step runs one vector ahead of the next,
  /// so that the samples which it asks for arrive during the work on earlier vectors.
  template <class... Steps>
  HWY_INLINE void run(Steps... steps) {
    for (int leader = 0; leader < end + lanes * int{sizeof...(steps) - 1}; leader += lanes) {
      int first = leader;
      const auto take = [&](auto step) HWY_ATTR {
        if (first >= 0 && first < end) {
          step(vectors_[first / lanes], first);
        }
        first -= lanes;
      };
      (take(steps), ...);
    }
  }

  const int end;  ///< Of the last vector.

 private:
  std::array<QueryLanes, block_size / lanes> vectors_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
