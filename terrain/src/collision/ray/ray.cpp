// Walks one ray down the bounds tree, front to back, and gives the cells that remain to the exact
// test.
#include "collision/ray/ray.hpp"

#include <bit>
#include <span>

#include "base/dispatch.hpp"
#include "collision/ray/bent_ray.hpp"
#include "collision/ray/two_sided_ray.hpp"
#include "collision/search/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/ray/ray.cpp"
#include <hwy/foreach_target.h>

#include "collision/ray/bent_ray-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

/// The exact test for a ray that hits triangles from either side.
template <class L>
class TwoSidedCellTest {
 public:
  using Test = RayCellTest<L>;
  using Real = typename L::Real;

  HWY_INLINE explicit TwoSidedCellTest(const Ray& ray) : test_(ray), skin_(L::all(ray.skin)) {}

  HWY_INLINE typename Test::Hits hits_in(const typename Test::Cells& cell) const {
    return test_.hits_in(cell, *this);
  }

  HWY_INLINE typename Test::Leg leg_of(Real gap, Real gain, const typename Test::Span& over) const {
    // Mirrored in the triangle's plane if need be, the ray rises through it.
    const Real start = gap * L::copysign(L::all(1), gain);
    const Real rise = L::abs(gain);
    const auto crosses =
        L::both(start + over.first * rise <= skin_, start + over.last * rise >= L::all(0));
    return {L::min(L::max(L::negated(start) / rise, over.first), over.last),
            L::both(L::both(over.first <= over.last, rise > L::all(0)), crosses)};
  }

 private:
  Test test_;
  Real skin_;
};

/// Some of the 4×4 squares from a cell on.
struct SquareSet {
  std::int32_t column;
  std::int32_t row;
  std::uint32_t met;  ///< In ray order.
};

/// Squares are given by their first cell. The `walk_` functions return whether the walk is over.
template <class Path, template <class> class CellTest>
class Walk {
 public:
  template <class AnyRay>
  HWY_INLINE Walk(const Grid& grid, const AnyRay& ray, const Stretch& near, RayHit& hit)
      : grid_(grid), ray_(ray), hit_(hit), path_(path_of(grid, ray, near)), exact_(ray) {}

  HWY_INLINE Status run() {
    const PathRoot& root = path_.root;
    walk_nodes(root.level, root.column, root.row, root.nodes);
    return status_;
  }

 private:
  using One = DoubleLanes<1>;

  /// Calls `visit(column, row)` for those of the squares that are on the map, which are `1 <<
  /// shift` cells wide, until it returns true.
  template <class Visit>
  HWY_INLINE bool any_of(const SquareSet& set, int shift, Visit visit) const {
    for (std::uint32_t rest = set.met; rest != 0; rest &= rest - 1) {
      const int square = std::countr_zero(rest) ^ path_.root.flips;
      const std::int32_t column = set.column + ((square & 3) << shift);
      const std::int32_t row = set.row + ((square >> 2) << shift);
      if (column < grid_.x.cells && row < grid_.y.cells && visit(column, row)) {
        return true;
      }
    }
    return false;
  }

  HWY_INLINE Crossings crossings(std::int32_t column, std::int32_t row, int shift) const {
    const PathLine& line = path_.line;
    const Floats width = all(static_cast<float>(1 << shift));
    return {crossing_of(hn::Set(ints, column - path_.root.column), width, all(line.start_x),
                        all(line.per_x), all(line.margin)),
            crossing_of(hn::Set(ints, row - path_.root.row), width, all(line.start_y),
                        all(line.per_y), all(line.margin))};
  }

  /// Looks into all of these nodes, and lists the children met in those that have any. That is
  /// faster than to go down into each at once: the steps overlap, and none ends in a branch.
  template <bool is_level_0>
  HWY_INLINE std::span<const SquareSet> look_into(int level, const SquareSet& nodes,
                                                  SquareSet* list) {
    std::size_t count = 0;
    any_of(nodes, node_shift(level),
           [&](std::int32_t column, std::int32_t row) TERRAIN_INLINE_LAMBDA {
             const BoundsNode& node =
                 grid_.node(level, column >> node_shift(level), row >> node_shift(level), spare_);
             const std::uint32_t met = children_met<is_level_0>(
                 path_.line, crossings(column, row, child_shift(level)), node);
             list[count] = {column, row, in_ray_order(met, path_.root.flips)};
             count += static_cast<std::size_t>(met != 0);
             return false;
           });
    return {list, count};
  }

  HWY_NOINLINE bool walk_nodes(int level, std::int32_t column, std::int32_t row,
                               std::uint32_t met) {
    SquareSet list[squares];
    if (level == 0) {
      for (const SquareSet& leaves : look_into<true>(0, {column, row, met}, list)) {
        if (walk_leaves(leaves)) {
          return true;
        }
      }
      return false;
    }
    for (const SquareSet& children : look_into<false>(level, {column, row, met}, list)) {
      if (walk_nodes(level - 1, children.column, children.row, children.met)) {
        return true;
      }
    }
    return false;
  }

  HWY_INLINE bool walk_leaves(const SquareSet& leaves) {
    if (grid_.outgrows_caches()) {
      any_of(leaves, child_shift(0),
             [&](std::int32_t column, std::int32_t row) TERRAIN_INLINE_LAMBDA {
               prefetch_window(grid_, column, row, 0);
               return false;
             });
    }
    return any_of(leaves, child_shift(0),
                  [&](std::int32_t column, std::int32_t row)
                      TERRAIN_INLINE_LAMBDA { return walk_cells(column, row); });
  }

  HWY_INLINE bool walk_cells(std::int32_t column, std::int32_t row) {
    Window window;
    if (!load_leaf(grid_, column, row, window)) {
      status_ = status_ == Status::ok ? status_ : Status::not_loaded;
      return true;
    }
    const std::uint32_t cells = cells_met(path_.line, crossings(column, row, 0), window);
    for (std::uint32_t met = in_ray_order(cells, path_.root.flips); met != 0; met &= met - 1) {
      // On a grid line, a cell on its other side may come later and have an earlier hit.
      if (hits(window, std::countr_zero(met) ^ path_.root.flips) && !is_on_grid_line(ray_)) {
        return true;
      }
    }
    return false;
  }

  /// Records the ray's hit in a square of a window, unless it has an earlier one.
  HWY_INLINE bool hits(const Window& window, int square) {
    const std::int32_t column = window.cells.column + (square & 3);
    const std::int32_t row = window.cells.row + (square >> 2);
    const int cut =
        static_cast<int>(!window.has(square, 0)) + 2 * static_cast<int>(!window.has(square, 1));
    const auto& heights = window.heights;
    const auto hit =
        exact_.hits_in({One::all(column), One::all(row), One::all((window.anti >> square) & 1U),
                        One::all(cut), One::all(heights[0][square]), One::all(heights[1][square]),
                        One::all(heights[2][square]), One::all(heights[3][square])});
    const double fraction = One::first(hit.fraction);
    if (One::bits(hit.found) == 0 || fraction >= hit_.fraction) {
      return false;
    }
    hit_ = {fraction,
            location_on(ray_, {column, row, static_cast<int>(One::bits(hit.in_half_1))}, fraction)};
    status_ = Status::ok;
    return true;
  }

  BoundsNode spare_;
  const Grid& grid_;
  const Ray& ray_;
  RayHit& hit_;
  Path path_;
  CellTest<One> exact_;
  Status status_ = Status::clear;
};

}  // namespace
}  // namespace shapes

template <template <class> class CellTest>
HWY_INLINE Status walk_straight_ray(const Grid& grid, const Ray& ray, RayHit& hit) {
  if (HWY_LIKELY(needs_no_clipping(grid, ray) != 0)) {
    return shapes::Walk<RayPath, CellTest>(grid, ray, {}, hit).run();
  }
  const Stretch near = stretch_near_map(grid, ray);
  return near.empty() ? Status::clear : shapes::Walk<RayPath, CellTest>(grid, ray, near, hit).run();
}

Status walk_ray(const Grid& grid, const Ray& ray, RayHit& hit) {
  return walk_straight_ray<RayCellTest>(grid, ray, hit);
}

Status walk_two_sided_ray(const Grid& grid, const Ray& ray, RayHit& hit) {
  return walk_straight_ray<shapes::TwoSidedCellTest>(grid, ray, hit);
}

Status walk_bent_ray(const Grid& grid, const BentRay& ray, RayHit& hit) {
  // Its straight line's heights say nothing of where it can hit.
  const Stretch near = stretch_near_map(grid, {ray.start, {ray.travel.x, ray.travel.y, 0}});
  return near.empty()
             ? Status::clear
             : shapes::Walk<shapes::BentPath, shapes::BentCellTest>(grid, ray, near, hit).run();
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(ray_walks, walk_ray);
TERRAIN_KERNELS(two_sided_ray_walks, walk_two_sided_ray);
TERRAIN_KERNELS(bent_ray_walks, walk_bent_ray);

Status trace(const Grid& grid, const Ray& ray, RayHit& hit) {
  return TERRAIN_DISPATCH(ray_walks)(grid, ray, hit);
}

Status trace_both_sides(const Grid& grid, const Ray& ray, RayHit& hit) {
  return TERRAIN_DISPATCH(two_sided_ray_walks)(grid, ray, hit);
}

Status trace(const Grid& grid, const BentRay& ray, RayHit& hit) {
  return TERRAIN_DISPATCH(bent_ray_walks)(grid, ray, hit);
}

}  // namespace terrain::detail
#endif
