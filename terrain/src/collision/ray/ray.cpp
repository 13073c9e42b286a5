// Walks the bounds tree front to back, 16 squares at a time, down to single cells. The walk is in
// floats with wide margins, and only decides which cells get the exact test.
#include "collision/ray/ray.hpp"

#include <array>
#include <bit>

#include "base/dispatch.hpp"
#include "collision/ray/ray_cell.hpp"
#include "collision/search/prefetch.hpp"
#include "collision/search/tolerance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/ray/ray.cpp"
#include <hwy/foreach_target.h>

#include "collision/search/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

/// A ray that runs towards +x and +y meets squares in the order of their numbers. For the other
/// directions, `flips` mirrors the numbers: by 3 for −x, and by 12 for −y.
HWY_INLINE std::uint32_t in_ray_order(std::uint32_t met, int flips) {
  static constexpr auto tables = [] {
    std::array<std::array<std::uint16_t, 256>, 4> mirrored{};
    for (unsigned direction = 0; direction < 4; ++direction) {
      for (unsigned byte = 0; byte < 256; ++byte) {
        for (unsigned bit = 0; bit < 8; ++bit) {
          mirrored[direction][byte] |= static_cast<std::uint16_t>(
              ((byte >> bit) & 1U) << (bit ^ (direction % 2 * 3) ^ (direction / 2 * 4)));
        }
      }
    }
    return mirrored;
  }();
  const auto& table = tables[(flips >> 1) & 3];
  return (std::uint32_t{table[met & 255U]} << (flips & 8)) |
         (std::uint32_t{table[met >> 8U]} << (~flips & 8));
}

/// Few rays need more than their first leaves.
constexpr int most_leaves_scouted = 5;

class Walk {
 public:
  /// `near` is the part of the ray that the walk covers, and its floats count from there.
  /// With no `hit` to fill in, it only scouts: it asks for the leaves that it would load.
  HWY_INLINE Walk(const Grid& grid, const Ray& ray, const Stretch& near, RayHit* hit)
      : grid_(grid),
        hit_(hit),
        exact_(ray),
        start_(ray.start + ray.travel * near.first),
        travel_(ray.travel * (near.last - near.first)) {
    // Rounding can leave a ray from very far away well short of the map.
    first_column_ = static_cast<std::int32_t>(std::min(std::abs(start_.x), grid.x.length));
    first_row_ = static_cast<std::int32_t>(std::min(std::abs(start_.y), grid.y.length));
    offset_x_ = static_cast<float>(start_.x - first_column_);
    offset_y_ = static_cast<float>(start_.y - first_row_);
    run_ = convert<float>(travel_);
    flips_ = (travel_.x < 0 ? 3 : 0) | (travel_.y < 0 ? 12 : 0);
    per_x_ = reciprocal(travel_.x);
    per_y_ = reciprocal(travel_.y);
    // The last term covers the rounding of `start_` itself, for a ray from very far away.
    margin_ = static_cast<float>(arithmetic_rounding * (std::abs(travel_.x) + std::abs(travel_.y)) +
                                 0x1p-48 * (std::abs(ray.start.x) + std::abs(ray.start.y)));
    const double slack =
        arithmetic_rounding * (std::abs(start_.z) + std::abs(travel_.z)) + ray.skin + ray.end_reach;
    lowest_start_ = static_cast<float>(start_.z - slack);
    highest_start_ = static_cast<float>(start_.z + slack + ray.lift + ray.lift_rate * near.last);
    stops_at_first_ = !exact_.is_on_grid_line();
  }

  HWY_INLINE Status run() {
    const double reach_x = std::abs(travel_.x) / 2 + margin_ + arithmetic_rounding;
    const double reach_y = std::abs(travel_.y) / 2 + margin_ + arithmetic_rounding;
    const Point<double> middle = start_ + travel_ * 0.5;
    const GridRect cells = cells_touching(grid_, middle.x - reach_x, middle.y - reach_y,
                                          middle.x + reach_x, middle.y + reach_y);
    if (cells.columns > 0) {
      const int level = common_level(cells);
      descend(level, cells.column >> node_shift(level), cells.row >> node_shift(level));
    }
    return status_;
  }

 private:
  static HWY_INLINE float reciprocal(double travel) {
    constexpr float least = 1e-25F;
    return 1 / std::copysign(std::max(std::abs(static_cast<float>(travel)), least),
                             static_cast<float>(travel));
  }

  /// When the ray enters and leaves the square in each lane, and where its middle is.
  struct Passage {
    Floats x;
    Floats y;
    Floats entry;
    Floats exit;
  };

  /// The squares that the ray crosses and `may_hit`, in the order that it meets them.
  template <class Bounds>
  HWY_INLINE std::uint32_t squares_met(const Bounds& bounds, std::int32_t column, std::int32_t row,
                                       int shift) const {
    const Floats width = all(static_cast<float>(1 << shift));
    const Floats reach = width * all(0.5 + 8 * arithmetic_rounding) + all(margin_);
    const Floats left =
        hn::ConvertTo(floats, hn::Set(ints, column - first_column_)) - all(offset_x_);
    const Floats near = hn::ConvertTo(floats, hn::Set(ints, row - first_row_)) - all(offset_y_);
    const Floats time_x = reach * hn::Abs(all(per_x_));
    const Floats time_y = reach * hn::Abs(all(per_y_));
    std::uint32_t met = 0;
    HWY_UNROLL(2)
    for (int first = 0; first < squares; first += lanes) {
      const Floats x = left + (column_of_square(first) + all(0.5F)) * width;
      const Floats y = near + (row_of_square(first) + all(0.5F)) * width;
      const Floats at_x = x * all(per_x_);
      const Floats at_y = y * all(per_y_);
      const Passage passage = {x, y, greater(greater(at_x - time_x, zero()), at_y - time_y),
                               lesser(lesser(at_x + time_x, all(1.0F)), at_y + time_y)};
      met |= bits_of(floats, both(passage.entry <= passage.exit, may_hit(bounds, first, passage)))
             << first;
    }
    return in_ray_order(met, flips_);
  }

  /// Only a ray beneath the surface gains from the lowest bounds, and they are another cache line.
  struct NodeOfLeaves {
    const BoundsNode& node;
  };

  HWY_INLINE Flags may_hit(const NodeOfLeaves& bounds, int first, const Passage& passage) const {
    return all(lowest_start_) + lesser(passage.entry * all(run_.z), passage.exit * all(run_.z)) <=
           highest_of(bounds.node, first);
  }

  HWY_INLINE Flags may_hit(const BoundsNode& node, int first, const Passage& passage) const {
    return both(
        may_hit(NodeOfLeaves{node}, first, passage),
        all(highest_start_) + greater(passage.entry * all(run_.z), passage.exit * all(run_.z)) >=
            lowest_of(node, first));
  }

  HWY_INLINE Flags may_hit(const Window& window, int first, const Passage& passage) const {
    const Lid lid(corners_of(window, first));
    const Floats slack = lid.steepest_rise * all(4 * margin_ + 0x1p-14F);
    const Floats start_gap =
        (all(lowest_start_) - lid.middle) + (passage.x * lid.rise_x + passage.y * lid.rise_y);
    const Floats gain = all(run_.z) - (all(run_.x) * lid.rise_x + all(run_.y) * lid.rise_y);
    // A cell with a void has no lid, and passes if it has a triangle.
    return unless(among(window.present[0] | window.present[1], first),
                  start_gap + lesser(passage.entry * gain, passage.exit * gain) > slack);
  }

  HWY_INLINE void prefetch_children(int level, std::int32_t column, std::int32_t row,
                                    std::uint32_t met) const {
    for (; met != 0; met &= met - 1) {
      const int square = std::countr_zero(met) ^ flips_;
      prefetch_child(grid_, level, column + ((square & 3) << child_shift(level)),
                     row + ((square >> 2) << child_shift(level)));
    }
  }

  /// Each of these returns true once the walk is over.
  HWY_NOINLINE bool descend(int level, std::int32_t column, std::int32_t row) {
    if (level == 0) {
      return walk_leaves(column, row);
    }
    const int shift = child_shift(level);
    const std::uint32_t met =
        squares_met(grid_.node(level, column, row, spare_), column << node_shift(level),
                    row << node_shift(level), shift);
    if (grid_.outgrows_caches() && level == 1) {
      prefetch_children(1, column << node_shift(1), row << node_shift(1), met);
    }
    for (std::uint32_t rest = met; rest != 0; rest &= rest - 1) {
      const int square = std::countr_zero(rest) ^ flips_;
      const std::int32_t child_column = 4 * column + (square & 3);
      const std::int32_t child_row = 4 * row + (square >> 2);
      if (grid_.has_cell(child_column << shift, child_row << shift) &&
          (level == 1 ? walk_leaves(child_column, child_row)
                      : descend(level - 1, child_column, child_row))) {
        return true;
      }
    }
    return false;
  }

  HWY_NOINLINE bool walk_leaves(std::int32_t node_column, std::int32_t node_row) {
    const std::int32_t first_column = node_column << node_shift(0);
    const std::int32_t first_row = node_row << node_shift(0);
    const std::uint32_t met =
        squares_met(NodeOfLeaves{grid_.node(0, node_column, node_row, spare_)}, first_column,
                    first_row, child_shift(0));
    if (grid_.outgrows_caches()) {
      prefetch_children(0, first_column, first_row, met);
      if (hit_ == nullptr) {
        leaves_scouted_ += static_cast<int>(hwy::PopCount(met));
        return leaves_scouted_ >= most_leaves_scouted;
      }
    }
    for (std::uint32_t rest = met; rest != 0; rest &= rest - 1) {
      const int square = std::countr_zero(rest) ^ flips_;
      const std::int32_t column = first_column + leaf_cells * (square & 3);
      const std::int32_t row = first_row + leaf_cells * (square >> 2);
      if (column < grid_.x.cells && row < grid_.y.cells && walk_cells(column, row)) {
        return true;
      }
    }
    return false;
  }

  HWY_INLINE bool walk_cells(std::int32_t column, std::int32_t row) {
    Window window;
    if (!load_leaf(grid_, column, row, window)) {
      status_ = status_ == Status::ok ? status_ : Status::not_loaded;
      return true;
    }
    for (std::uint32_t rest = squares_met(window, column, row, 0); rest != 0; rest &= rest - 1) {
      const int square = std::countr_zero(rest) ^ flips_;
      if (exact_.hits(window, square, *hit_)) {
        status_ = Status::ok;
        if (stops_at_first_) {
          return true;
        }
      }
    }
    return false;
  }

  BoundsNode spare_;
  const Grid& grid_;
  RayHit* hit_;
  RayCellTest exact_;
  Point<double> start_;
  Point<double> travel_;
  Point<float> run_;           ///< `travel_`, as floats.
  std::int32_t first_column_;  ///< `start_`, as a cell and an offset.
  std::int32_t first_row_;
  float offset_x_;
  float offset_y_;
  int flips_;
  float per_x_;
  float per_y_;
  float margin_;  ///< In cells.
  float lowest_start_;
  float highest_start_;
  bool stops_at_first_;
  int leaves_scouted_ = 0;
  Status status_ = Status::clear;
};

}  // namespace
}  // namespace shapes

Status walk_ray(const Grid& grid, const Ray& ray, RayHit* hit) {
  Stretch near;
  near.keep_within(ray.start.x, ray.travel.x, -1, grid.x.length + 1);
  near.keep_within(ray.start.y, ray.travel.y, -1, grid.y.length + 1);
  // The margins grow with the ray's climb, so a great one is cut to the heights that there are.
  if (std::abs(ray.travel.z) > 4096 * (grid.x.spacing + grid.y.spacing)) {
    const HeightRange range = grid.node(grid.root_level(), 0, 0).range();
    const double room = 2 * (ray.skin + ray.lift + ray.end_reach) + grid.x.spacing + grid.y.spacing;
    near.keep_within(ray.start.z, ray.travel.z,
                     std::clamp<double>(range.lowest, -greatest_length, greatest_length) - room,
                     std::clamp<double>(range.highest, -greatest_length, greatest_length) + room);
  }
  return near.empty() ? Status::clear : shapes::Walk(grid, ray, near, hit).run();
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(ray_walks, walk_ray);

Status trace(const Grid& grid, const Ray& ray, RayHit& hit) {
  return TERRAIN_DISPATCH(ray_walks)(grid, ray, &hit);
}

void scout(const Grid& grid, const Ray& ray) { TERRAIN_DISPATCH(ray_walks)(grid, ray, nullptr); }

}  // namespace terrain::detail
#endif
