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
  HWY_INLINE BundleWalk(const Grid& grid, RayBundle& bundle) : grid_(grid), bundle_(bundle) {}

  HWY_INLINE void run() {
    start();
    while (cursors_.is_any_awake()) {
      move_on();
      if (grid_.outgrows_caches()) {
        for (const Slot slot : arrivals_.low_nodes) {
          prefetch_child(grid_, 1, cursors_.column(slot), cursors_.row(slot));
        }
      }
      if (grid_.coding.is_float()) {
        look_around<float, true>();
      } else if (grid_.coding.void_code < 0) {
        look_around<std::uint16_t, false>();
      } else {
        look_around<std::uint16_t, true>();
      }
      // A pass of the exact test costs much the same for few rays as for all, so it waits for most.
      constexpr std::size_t cells_to_a_walker = 4;
      const std::size_t walkers =
          arrivals_.leaves.count + arrivals_.low_nodes.count + arrivals_.high_nodes.count;
      if (arrivals_.cells.count > cells_to_a_walker * walkers) {
        test_cells();
      }
    }
  }

 private:
  HWY_INLINE void move_on() { cursors_.move_on(grid_, arrivals_); }

  HWY_NOINLINE void start() {
    const Grid& grid = grid_;
    RayBundle& bundle = bundle_;
    std::int32_t is_whole[capacity];
    const std::size_t count = RayBundle::padded(bundle.count);
    TERRAIN_EACH_IN_A_LANE
    for (std::size_t slot = 0; slot < count; ++slot) {
      const Ray ray = bundle.rays[slot];
      cursors_.set_path(slot, path_of(grid, ray, {}));
      is_whole[slot] = needs_no_clipping(grid, ray);
      bundle.fractions[slot] = 0;
      bundle.halves[slot] = 0;
      bundle.cells.set(slot, {});
      heights_.set(slot, {});
    }
    std::fill_n(bundle.statuses, capacity, Status::clear);
    cursors_.reset(count);
    for (const Slot slot : bundle.traced) {
      if (HWY_LIKELY(is_whole[slot] != 0) || clip(slot)) {
        cursors_.begin(slot);
      }
    }
  }

  /// False if nothing is left of the ray.
  HWY_NOINLINE bool clip(Slot slot) {
    const Ray ray = bundle_.rays[slot];
    const Stretch near = stretch_near_map(grid_, ray);
    cursors_.set_path(slot, path_of(grid_, ray, near));
    return !near.empty();
  }

  template <bool is_level_0>
  HWY_INLINE void look_into_nodes(const RayBundle::List& slots) {
    const Grid& grid = grid_;
    for (const Slot slot : slots) {
      const int level = is_level_0 ? 0 : cursors_.level(slot);
      const BoundsNode& node = grid.node(level, cursors_.column(slot) >> node_shift(level),
                                         cursors_.row(slot) >> node_shift(level), spare_);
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
      leaves[count++] = {samples, view.columns, slot};
    }

    look_into_nodes<false>(arrivals_.high_nodes);
    look_into_nodes<true>(arrivals_.low_nodes);

    // Holes are left to the exact test.
    const SampleCoding coding = grid.coding;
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
      bundle_.statuses[slot] = Status::not_loaded;
      cursors_.set_held(slot, true);
    }
  }

  using Lanes = DoubleLanes<RayBundle::granule>;
  using Test = RayCellTest<Lanes>;

  template <std::size_t... field>
  HWY_INLINE Test::Rays rays_from(std::size_t first, std::index_sequence<field...> /*each*/) const {
    return {Lanes::load(bundle_.rays.column(field) + first)...};
  }

  template <std::size_t... field>
  HWY_INLINE Test::Cells cells_from(std::size_t first,
                                    std::index_sequence<field...> /*each*/) const {
    return {Lanes::load(bundle_.cells.column(field) + first)...,
            Lanes::load(heights_.column(field) + first)...};
  }

  /// The exact test, with one ray in each lane. The rays stay in their slots, so some lanes repeat
  /// their last test, and get the same result.
  HWY_NOINLINE void test_cells() {
    const Grid& grid = grid_;
    RayBundle& bundle = bundle_;
    RayBundle::List& slots = arrivals_.cells;
    std::array<bool, capacity / Lanes::count> has_news = {};
    for (const Slot slot : slots) {
      const std::int32_t column = cursors_.column(slot);
      const std::int32_t row = cursors_.row(slot);
      const Cell cell = grid.cell(column, row);
      bundle.cells.set(slot, {column, row, cell.anti, static_cast<std::int32_t>(cell.cut)});
      heights_.set(slot, cell.heights);
      has_news[slot / Lanes::count] = true;
    }
    for (std::size_t first = 0; first < bundle.count; first += Lanes::count) {
      if (has_news[first / Lanes::count]) {
        const Test test(
            rays_from(first, std::make_index_sequence<decltype(bundle.rays)::field_count>()));
        const Test::Hits hits = test.hits_in(cells_from(first, std::make_index_sequence<4>()));
        Lanes::store(hits.fraction, bundle.fractions + first);
        Lanes::store(hits.half, bundle.halves + first);
      }
    }
    for (const Slot slot : slots) {
      const bool hits = bundle.fractions[slot] < RayHit::never;
      bundle.statuses[slot] = hits ? Status::ok : Status::clear;
      cursors_.set_held(slot, hits);
    }
    slots.count = 0;
    cursors_.wake_all();
  }

  Cursors cursors_;
  Columns<std::array<float, 4>, float, capacity> heights_;  ///< At the corners of `bundle_.cells`.
  BoundsNode spare_;
  Arrivals arrivals_;
  const Grid& grid_;
  RayBundle& bundle_;
};

}  // namespace
}  // namespace shapes

void walk_bundle(const Grid& grid, RayBundle& bundle) { shapes::BundleWalk(grid, bundle).run(); }

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(bundle_walks, walk_bundle);

void trace(const Grid& grid, RayBundle& bundle) { TERRAIN_DISPATCH(bundle_walks)(grid, bundle); }

}  // namespace terrain::detail
#endif
