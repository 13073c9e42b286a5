// Walks one ray down the bounds tree, front to back, and gives the cells that remain to the exact
// test.
#include "collision/ray/ray.hpp"

#include <bit>

#include "base/dispatch.hpp"
#include "collision/ray/ray_cell.hpp"
#include "collision/search/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/ray/ray.cpp"
#include <hwy/foreach_target.h>

#include "collision/ray/squares_met-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

/// Places are given by their first cell. Each function that returns a `bool` says whether the walk
/// is over.
class Walk {
 public:
  HWY_INLINE Walk(const Grid& grid, const Ray& ray, const Stretch& near, RayHit& hit)
      : grid_(grid), hit_(hit), path_(path_of(grid, ray, near)), exact_(ray) {}

  HWY_INLINE Status run() {
    const FirstNodes first(path_.box);
    walk_nodes(first.level, first.column, first.row, first.squares);
    return status_;
  }

 private:
  /// Calls `visit(column, row)` for the squares that are met and on the map, until it returns true.
  template <class Visit>
  HWY_INLINE bool any_of(std::uint32_t met, std::int32_t column, std::int32_t row, int shift,
                         Visit visit) const {
    for (; met != 0; met &= met - 1) {
      const int square = std::countr_zero(met) ^ path_.box.flips;
      const std::int32_t its_column = column + ((square & 3) << shift);
      const std::int32_t its_row = row + ((square >> 2) << shift);
      if (its_column < grid_.x.cells && its_row < grid_.y.cells && visit(its_column, its_row)) {
        return true;
      }
    }
    return false;
  }

  HWY_INLINE void prefetch_children(int level, std::int32_t column, std::int32_t row,
                                    std::uint32_t met) const {
    for (; met != 0; met &= met - 1) {
      const int square = std::countr_zero(met) ^ path_.box.flips;
      prefetch_child(grid_, level, column + ((square & 3) << child_shift(level)),
                     row + ((square >> 2) << child_shift(level)));
    }
  }

  HWY_INLINE const BoundsNode& node_at(int level, std::int32_t column, std::int32_t row) {
    return grid_.node(level, column >> node_shift(level), row >> node_shift(level), spare_);
  }

  HWY_INLINE bool walk_nodes(int level, std::int32_t column, std::int32_t row, std::uint32_t met) {
    return any_of(met, column, row, node_shift(level),
                  [&](std::int32_t x, std::int32_t y)
                      HWY_ATTR { return level == 0 ? walk_leaves(x, y) : descend(level, x, y); });
  }

  HWY_NOINLINE bool descend(int level, std::int32_t column, std::int32_t row) {
    const std::uint32_t met =
        squares_met(path_, node_at(level, column, row), column, row, child_shift(level));
    if (grid_.outgrows_caches() && level == 1) {
      prefetch_children(1, column, row, met);
    }
    return walk_nodes(level - 1, column, row, met);
  }

  HWY_NOINLINE bool walk_leaves(std::int32_t column, std::int32_t row) {
    const std::uint32_t met =
        squares_met(path_, NodeOfLeaves{node_at(0, column, row)}, column, row, child_shift(0));
    if (grid_.outgrows_caches()) {
      prefetch_children(0, column, row, met);
    }
    return any_of(met, column, row, child_shift(0),
                  [&](std::int32_t x, std::int32_t y) HWY_ATTR { return walk_cells(x, y); });
  }

  HWY_INLINE bool walk_cells(std::int32_t column, std::int32_t row) {
    Window window;
    if (!load_leaf(grid_, column, row, window)) {
      status_ = status_ == Status::ok ? status_ : Status::not_loaded;
      return true;
    }
    for (std::uint32_t met = squares_met(path_, window, column, row, 0); met != 0; met &= met - 1) {
      const int square = std::countr_zero(met) ^ path_.box.flips;
      const auto& heights = window.heights;
      const RayHit hit = exact_.hit_in(
          {column + (square & 3), row + (square >> 2),
           static_cast<std::int32_t>((window.anti >> square) & 1U),
           static_cast<int>(!window.has(square, 0)) + 2 * static_cast<int>(!window.has(square, 1))},
          {heights[0][square], heights[1][square], heights[2][square], heights[3][square]});
      if (hit.fraction < hit_.fraction) {
        hit_ = hit;
        status_ = Status::ok;
        // On a grid line, the cells on its other side may come later and have an earlier hit.
        if (!exact_.is_on_grid_line()) {
          return true;
        }
      }
    }
    return false;
  }

  BoundsNode spare_;
  const Grid& grid_;
  RayHit& hit_;
  RayPath path_;
  RayCellTest exact_;
  Status status_ = Status::clear;
};

}  // namespace
}  // namespace shapes

Status walk_ray(const Grid& grid, const Ray& ray, RayHit& hit) {
  const Stretch near = stretch_near_map(grid, ray);
  return near.empty() ? Status::clear : shapes::Walk(grid, ray, near, hit).run();
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(ray_walks, walk_ray);

Status trace(const Grid& grid, const Ray& ray, RayHit& hit) {
  return TERRAIN_DISPATCH(ray_walks)(grid, ray, hit);
}

}  // namespace terrain::detail
#endif
