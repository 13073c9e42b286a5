// One ray's walk is a chain of steps, each of which waits for the last and ends in a branch that
// cannot be predicted. Here all the rays of a bundle take a step in each round:
//
//   ┌─► move on to the next square that waits     a ray in each lane
//   │      │ nodes    │ leaves    │ cells
//   │      ▼          ▼           │
//   ├── which of its 4×4 squares  │               a square in each lane, ray after ray
//   │   may the ray hit?          ▼
//   └── a miss ◄──────────── the exact test       a ray in each lane
//
// The steps of a round are independent and have no branches, so they overlap, and so do their cache
// misses. Each ray still sees the squares that it would see alone, in the same order.
#include "collision/ray/ray_bundle.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "base/dispatch.hpp"
#include "collision/search/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/ray/ray_bundle.cpp"
#include <hwy/foreach_target.h>

#include "collision/ray/cursors-inl.hpp"
#include "collision/ray/ray_cell-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

constexpr std::size_t capacity = RayBundle::capacity;

class BundleWalk {
 public:
  HWY_INLINE BundleWalk(const Grid& grid, RayBundle& bundle, RayBundle::List& left)
      : grid_(grid), bundle_(bundle), left_(left) {}

  template <class Stored, bool may_have_voids>
  HWY_INLINE void run() {
    start();
    for (int thin_rounds = 0; cursors_.is_any_awake();) {
      cursors_.move_on(grid_, arrivals_);
      look_around<Stored, may_have_voids>();
      const std::size_t walkers =
          arrivals_.leaves.count + arrivals_.low_nodes.count + arrivals_.high_nodes.count;
      const bool tests_cells = arrivals_.cells.count > cells_to_a_walker * walkers;
      const std::size_t steps = walkers + (tests_cells ? arrivals_.cells.count : 0);
      if (tests_cells) {
        test_cells<Stored, may_have_voids>();
      }
      thin_rounds += static_cast<int>(steps < fewest_in_a_round);
      if (HWY_UNLIKELY(thin_rounds > most_thin_rounds)) {
        test_cells<Stored, may_have_voids>();
        return leave_the_unfinished();
      }
    }
  }

 private:
  /// A pass of the exact test costs much the same for few rays as for all, so it waits until the
  /// rays at cells outnumber those that still walk by this much.
  static constexpr std::size_t cells_to_a_walker = 4;
  /// A round with fewer rays is slower than their steps would be alone. After many such rounds, the
  /// rays that remain are far longer than the others, and start again alone.
  static constexpr std::size_t fewest_in_a_round = 5;
  static constexpr int most_thin_rounds = 40;

  HWY_NOINLINE void leave_the_unfinished() {
    for (std::size_t slot = 0; slot < bundle_.count; ++slot) {
      left_.add_if(!bundle_.is_hit(slot) && cursors_.has_squares_waiting(slot), slot);
    }
  }

  HWY_NOINLINE void start() {
    const Grid& grid = grid_;
    RayBundle& bundle = bundle_;
    std::int32_t is_plain[capacity];
    const std::size_t count = RayBundle::padded(bundle.count);
    TERRAIN_EACH_IN_A_LANE
    for (std::size_t slot = 0; slot < count; ++slot) {
      const Ray ray = bundle.rays[slot];
      cursors_.set_path(slot, path_of(grid, ray, {}));
      stored_.set(slot, {});
      is_plain[slot] =
          bundle.is_traced[slot] & needs_no_clipping(grid, ray) & static_cast<int>(is_oblique(ray));
    }
    for (std::size_t slot = 0; slot < count; ++slot) {
      if (HWY_UNLIKELY(is_plain[slot] == 0) && !start_with_care(slot)) {
        cursors_.drop(slot);
      }
    }
    cursors_.begin(count);
  }

  /// False if the ray does not walk with the others.
  HWY_NOINLINE bool start_with_care(std::size_t slot) {
    if (bundle_.is_traced[slot] == 0) {
      return false;
    }
    const Ray ray = bundle_.rays[slot];
    // Such a ray cannot stop at its first hit.
    if (is_on_grid_line(ray)) {
      left_.add_if(true, slot);
      return false;
    }
    const Stretch near = stretch_near_map(grid_, ray);
    cursors_.set_path(slot, path_of(grid_, ray, near));
    return !near.empty();
  }

  HWY_INLINE const BoundsNode& node_at(const Grid& grid, Slot slot, int level) {
    return grid.node(level, cursors_.column(slot) >> node_shift(level),
                     cursors_.row(slot) >> node_shift(level), spare_);
  }

  template <bool is_level_0>
  HWY_INLINE void look_into_nodes(const RayBundle::List& slots) {
    const Grid& grid = grid_;
    for (const Slot slot : slots) {
      const int level = is_level_0 ? 0 : cursors_.level(slot);
      const BoundsNode& node = node_at(grid, slot, level);
      cursors_.note(slot, rank_of_level(level) - 1,
                    children_met<is_level_0>(cursors_.line(slot), cursors_.crossings(slot), node));
    }
  }

  /// A leaf of 4×4 cells in a tile that is there.
  template <class Stored>
  struct WholeLeaf {
    const Stored* samples;
    std::int32_t stride;
    Slot slot;
  };

  /// Every ray that has come to a node or a leaf looks into it. The leaves' samples are asked for
  /// first, and arrive while the nodes are tested.
  template <class Stored, bool may_have_voids>
  HWY_INLINE void look_around() {
    const Grid& grid = grid_;
    const bool is_large = grid.outgrows_caches();
    if (is_large) {
      for (const Slot slot : arrivals_.low_nodes) {
        prefetch_child(grid, 1, cursors_.column(slot), cursors_.row(slot));
      }
    }
    WholeLeaf<Stored> leaves[capacity];
    std::size_t count = 0;
    for (const Slot slot : arrivals_.leaves) {
      const std::int32_t column = cursors_.column(slot);
      const std::int32_t row = cursors_.row(slot);
      const TileView& view = grid.view_at(column, row);
      if (HWY_UNLIKELY(view.samples == nullptr || column + leaf_cells > grid.x.cells ||
                       row + leaf_cells > grid.y.cells)) {
        look_into_any_leaf(slot);
        continue;
      }
      const Stored* const samples = view.at<Stored>(grid.in_tile(column), grid.in_tile(row));
      for (std::ptrdiff_t down = 0; down <= leaf_cells; ++down) {
        hwy::Prefetch(samples + down * view.columns);
      }
      // A row's load may run into the next cache line.
      constexpr std::ptrdiff_t last_loaded = std::is_same_v<Stored, float> ? leaf_cells : 7;
      for (std::ptrdiff_t down = 0; is_large && down <= leaf_cells; ++down) {
        hwy::Prefetch(samples + down * view.columns + last_loaded);
      }
      leaves[count++] = {samples, view.columns, slot};
    }

    if (is_large) {
      for (const Slot slot : arrivals_.high_nodes) {
        const BoundsNode& node = node_at(grid, slot, cursors_.level(slot));
        hwy::Prefetch(&node.highest);
        hwy::Prefetch(&node.lowest);
      }
    }
    look_into_nodes<false>(arrivals_.high_nodes);
    look_into_nodes<true>(arrivals_.low_nodes);

    // Holes are left to the exact test.
    const SampleCoding coding = grid.coding();
    for (const WholeLeaf<Stored>& leaf : std::span(leaves, count)) {
      const std::ptrdiff_t stride = leaf.stride;
      const Stored* const rows[] = {leaf.samples, leaf.samples + stride, leaf.samples + 2 * stride,
                                    leaf.samples + 3 * stride, leaf.samples + 4 * stride};
      const auto corners_from = [&](int first) TERRAIN_INLINE_LAMBDA {
        return Corners{load_corner<may_have_voids, 0>(coding, rows, first),
                       load_corner<may_have_voids, 1>(coding, rows, first),
                       load_corner<may_have_voids, 2>(coding, rows, first),
                       load_corner<may_have_voids, 3>(coding, rows, first)};
      };
      cursors_.note(leaf.slot, cell_rank,
                    planes_met<may_have_voids>(cursors_.line(leaf.slot),
                                               cursors_.crossings(leaf.slot), corners_from));
    }
  }

  HWY_NOINLINE void look_into_any_leaf(Slot slot) {
    Window window;
    if (load_leaf(grid_, cursors_.column(slot), cursors_.row(slot), window)) {
      cursors_.note(slot, cell_rank,
                    cells_met(cursors_.line(slot), cursors_.crossings(slot), window));
    } else {
      bundle_.reached_missing_tile[slot] = true;
      cursors_.stop(slot);
    }
  }

  using Lanes = DoubleLanes<RayBundle::granule>;
  using Test = RayCellTest<Lanes>;
  using Heights = float[4][lanes];  ///< By corner, for a vector of floats, which has more lanes.

  template <std::size_t... field>
  HWY_INLINE Test::Rays rays_from(std::size_t first, std::index_sequence<field...> /*each*/) const {
    return {Lanes::load(bundle_.rays.column(field) + first)...};
  }

  template <std::size_t... field>
  HWY_INLINE Test::Cells cells_from(std::size_t first, const Heights& heights,
                                    std::index_sequence<field...> /*each*/) const {
    return {Lanes::load(bundle_.cells.column(field) + first)...,
            Lanes::load(heights[field] + first % lanes)...};
  }

  /// The exact test, with one ray in each lane. The rays stay in their slots, so some lanes repeat
  /// their last test, and get the same result.
  template <class Stored, bool may_have_voids>
  HWY_NOINLINE void test_cells() {
    const Grid& grid = grid_;
    RayBundle& bundle = bundle_;
    const SampleCoding coding = grid.coding();
    std::array<bool, capacity / Lanes::count> has_news = {};
    for (const Slot slot : arrivals_.cells) {
      const std::int32_t column = cursors_.column(slot);
      const std::int32_t row = cursors_.row(slot);
      const TileView& view = grid.view_at(column, row);
      const Stored* const near = view.at<Stored>(grid.in_tile(column), grid.in_tile(row));
      const Stored* const far = near + view.columns;
      const unsigned cut = view.has_holes ? grid.cut_halves(column, row) : 0;
      stored_.set(slot, {as_word(near[0]), as_word(near[1]), as_word(far[0]), as_word(far[1])});
      bundle.cells.set(slot, {column, row, grid.diagonals().anti_bit(column, row),
                              static_cast<std::int32_t>(cut)});
      has_news[static_cast<std::size_t>(slot) / Lanes::count] = true;
    }
    arrivals_.cells.count = 0;

    for (std::size_t first = 0; first < bundle.count; first += Lanes::count) {
      if (!has_news[first / Lanes::count]) {
        continue;
      }
      alignas(64) Heights heights;
      for (std::size_t corner = 0; corner < 4; ++corner) {
        const Ints words = hn::Load(ints, stored_.column(corner) + first / lanes * lanes);
        const Floats values = std::is_same_v<Stored, float>
                                  ? hn::BitCast(floats, words)
                                  : values_of<may_have_voids>(floats, coding, words);
        hn::Store(heights_of(floats, coding, values), floats, heights[corner]);
      }
      const Test test(
          rays_from(first, std::make_index_sequence<decltype(bundle.rays)::field_count>()));
      const Test::Hits hits =
          test.hits_in(cells_from(first, heights, std::make_index_sequence<4>()));
      Lanes::store(Lanes::pick(hits.found, hits.fraction, Lanes::all(RayHit::never)),
                   bundle.fractions + first);
      Lanes::store(Lanes::pick(hits.in_half_1, Lanes::all(1), Lanes::all(0)),
                   bundle.halves + first);
    }
    cursors_.release(bundle.fractions);
  }

  static HWY_INLINE std::int32_t as_word(float stored) {
    return std::bit_cast<std::int32_t>(stored);
  }
  static HWY_INLINE std::int32_t as_word(std::uint16_t stored) { return stored; }

  Cursors cursors_;
  /// The samples at the corners of `bundle_.cells`.
  Columns<std::array<std::int32_t, 4>, std::int32_t, capacity> stored_;
  BoundsNode spare_;
  Arrivals arrivals_;
  const Grid& grid_;
  RayBundle& bundle_;
  RayBundle::List& left_;  ///< To be traced alone.
};

template <class Stored, bool may_have_voids>
HWY_NOINLINE void walk(const Grid& grid, RayBundle& bundle, RayBundle::List& left) {
  BundleWalk(grid, bundle, left).run<Stored, may_have_voids>();
}

void trace_alone(const Grid& grid, RayBundle& bundle, Slot slot) {
  RayHit hit;
  bundle.reached_missing_tile[slot] = trace(grid, bundle.rays[slot], hit) == Status::not_loaded;
  bundle.fractions[slot] = hit.fraction;
  bundle.halves[slot] = hit.at.half;
  bundle.cells.set(slot, {hit.at.column, hit.at.row});
}

}  // namespace
}  // namespace shapes

void walk_bundle(const Grid& grid, RayBundle& bundle) {
  const std::size_t count = RayBundle::padded(bundle.count);
  std::fill_n(bundle.reached_missing_tile, RayBundle::capacity, false);
  std::int32_t traced = 0;
  for (std::size_t slot = 0; slot < count; ++slot) {
    // Until a ray comes to a cell, its lane tests one that is all hole.
    bundle.cells.set(slot, {.cut = 3});
    bundle.fractions[slot] = RayHit::never;
    bundle.halves[slot] = 0;
    traced += bundle.is_traced[slot];
  }

  RayBundle::List left;
  if (shapes::lanes == 1 || static_cast<std::size_t>(traced) < RayBundle::fewest_together) {
    for (std::size_t slot = 0; slot < count; ++slot) {
      left.add_if(bundle.is_traced[slot] != 0, slot);
    }
  } else if (grid.coding().is_float()) {
    shapes::walk<float, true>(grid, bundle, left);
  } else if (grid.coding().void_code < 0) {
    shapes::walk<std::uint16_t, false>(grid, bundle, left);
  } else {
    shapes::walk<std::uint16_t, true>(grid, bundle, left);
  }
  for (const Slot slot : left) {
    shapes::trace_alone(grid, bundle, slot);
  }
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(bundle_walks, walk_bundle);

void trace(const Grid& grid, RayBundle& bundle) { TERRAIN_DISPATCH(bundle_walks)(grid, bundle); }

}  // namespace terrain::detail
#endif
