#include "visibility/sweep.hpp"

#include <utility>

#include "base/dispatch.hpp"
#include "geometry/stretch.hpp"
#include "visibility/sector.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "visibility/sweep.cpp"
#include <hwy/foreach_target.h>

#include "visibility/judge-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace shapes {
namespace {

/// The bits from `first` to `last`, of sixteen.
HWY_INLINE std::uint32_t bits_between(std::int32_t first, std::int32_t last) {
  return (0xFFFFU << std::clamp(first, 0, block_cells)) &
         (0xFFFFU >> std::clamp(block_cells - 1 - last, 0, block_cells));
}

/// Most loops here run over all of a row before the next step starts. Their lengths cannot be
/// predicted, so a few long loops take less time than many short ones.
class SectorSweep {
 public:
  SectorSweep(const View& view, const Octant& octant, const Sector& sector, Horizon& horizon,
              Band& band, Findings& findings)
      : view_(view),
        octant_(octant),
        sector_(sector),
        horizon_(horizon),
        band_(band),
        judge_(view, octant, horizon, findings),
        wants_heights_(findings.wants_heights()),
        least_drop_(sector.least_drop()) {}

  void run() {
    horizon_.reset(sector_.bins_per_direction());
    std::int32_t i = whole_part(octant_.eye_i) + 1;
    while (i <= octant_.target_i.last && !sector_.row(i).is_past_end()) {
      const std::int32_t block_i = (i - 1) >> block_shift;
      const std::int32_t last = std::min((block_i + 1) * block_cells, octant_.target_i.last);
      sweep_band(block_i, i, last);
      i = last + 1;
    }
  }

 private:
  /// Rows `first` to `last`, which lie in one row of blocks.
  HWY_NOINLINE void sweep_band(std::int32_t block_i, std::int32_t first, std::int32_t last) {
    std::array<Sector::Row, block_cells> rows;
    std::int32_t last_cell = std::numeric_limits<std::int32_t>::min();
    int count = 0;
    for (; count <= last - first; ++count) {
      rows[count] = sector_.row(first + count);
      if (rows[count].is_past_end()) {
        break;
      }
      last_cell = std::max(last_cell, rows[count].cells.last);
    }
    const std::int32_t block_j = (rows[0].cells.first - 1) >> block_shift;
    const int moved = std::clamp(block_j - (first_j_ >> block_shift), 0, Band::most_blocks);
    std::fill(std::shift_left(front_before_.begin(), front_before_.end(), moved),
              front_before_.end(), 0);
    first_j_ = block_j * block_cells;
    first_v_ = first_j_ - octant_.eye_j;

    const double far_u = first + count - 1 - octant_.eye_i;
    error_ = static_cast<float>(view_.height_error_at(octant_, far_u));
    doubt_ = {static_cast<float>(error_ + view_.bulge_error()),
              static_cast<float>(error_ + view_.greatest_lift.height),
              static_cast<float>(view_.greatest_lift.slope)};
    raised_ = static_cast<float>(view_.target_height) + error_ + doubt_.over;
    band_.start(block_i, block_j);
    choose_blocks(((last_cell - 1) >> block_shift) - block_j + 1, first - 1 - octant_.eye_i, far_u);
    judge_.start_band(block_i * block_cells, first_j_, error_, doubt_);
    const std::array crossed = {octant_.crossed_cells(view_.grid, 0),
                                octant_.crossed_cells(view_.grid, 1)};
    for (int index = 0; index < count && live_ != 0; ++index) {
      const std::int32_t i = first + index;
      const double u = i - octant_.eye_i;
      const int anchor = rows[index].cells.first - first_j_;
      const double v = first_v_ + anchor;
      const int far = i - block_i * block_cells;
      sweep_strip({i,
                   {sector_, band_.row(far - 1), u - 1, anchor, v},
                   {sector_, band_.row(far), u, anchor, v},
                   static_cast<float>(v),
                   crossed[(i - 1) & 1],
                   u >= 2},
                  rows[index]);
    }
    judge_.finish_band(live_);
  }

  /// Loads the blocks that are not wholly beneath the horizon.
  HWY_INLINE void choose_blocks(int blocks, double near_u, double far_u) {
    const bool can_skip = near_u >= 1 && !wants_heights_;
    const double per_near = 1 / near_u;
    const double per_far = 1 / far_u;
    live_ = 0;
    unknown_ = 0;
    for (int block = 0; block < blocks; ++block) {
      const auto [column, row] = band_.place_of(octant_, block);
      const double near_v = first_v_ + block * block_cells;
      const float highest = range_of_block(view_.grid, column, row).highest;
      const float floor =
          can_skip ? horizon_.floor_between(sector_.bearing_of(near_v * per_far),
                                            sector_.bearing_of((near_v + block_cells) * per_near))
                   : -infinity;
      const double top = highest - view_.eye.z - least_drop_ * near_u * near_u + raised_;
      const bool is_skipped = highest == -infinity || top < std::min(floor * near_u, floor * far_u);
      floors_[block] = floor;
      unknown_ |= static_cast<std::uint32_t>(view_.is_near_missing_tile(column, row)) << block;
      live_ |= static_cast<std::uint32_t>(!is_skipped) << block;
    }
    live_ |= unknown_;
    for_each_bit(live_, [&](int block) HWY_ATTR {
      const bool follows_another = (((live_ << 1U) >> block) & 1U) != 0;
      if (((unknown_ >> block) & 1U) != 0) {
        band_.blank(block, follows_another);
      } else {
        band_.load(view_, octant_, block, follows_another);
      }
    });
  }

  /// The lanes of a block whose targets are in a range.
  HWY_INLINE std::uint32_t lanes_of(int block, Octant::Range range) const {
    const std::int32_t first = first_j_ + block * block_cells + 1;
    return bits_between(range.first - first, range.last - first);
  }

  HWY_INLINE void sweep_strip(const Strip& strip, const Sector::Row& row) {
    std::uint32_t swept = 0;
    const auto u = static_cast<float>(strip.far.u);
    for_each_bit(live_ & bits_between((row.cells.first - 1 - first_j_) >> block_shift,
                                      (row.cells.last - 1 - first_j_) >> block_shift),
                 [&](int block) HWY_ATTR {
                   const float floor = floors_[block];
                   const float height = std::min(floor * u, floor * (u - 1)) - raised_;
                   swept |= static_cast<std::uint32_t>(!strip.is_beneath(block, height)) << block;
                 });
    const std::array front_before = std::exchange(front_before_, {});
    if (swept == 0) {
      return;
    }

    // An eye on the ground may be just under it, where no edge would turn from front to back.
    const float tilt =
        view_.eye_is_on_ground && !strip.is_far ? infinity : static_cast<float>(8 * view_.bulge);
    std::array<std::uint32_t, Band::most_blocks> sides;
    std::array<std::uint32_t, Band::most_blocks> diagonals;
    std::uint32_t front_beside = 0;
    std::uint32_t broken = 0;
    for_each_bit(swept, [&](int block) HWY_ATTR {
      const std::uint32_t cells = lanes_of(block, row.cells);
      const std::uint32_t crossed = strip.crossed;
      const Facing facing = strip.facing_of(block, tilt);
      for_each_bit(cells & facing.broken, [&](int lane) HWY_ATTR { add_gap(strip, block, lane); });
      broken |= facing.broken;
      const std::uint32_t bd_front =
          (facing.second_front & crossed) | (facing.first_front & ~crossed);
      const std::uint32_t ac_back = (facing.first_back & crossed) | (facing.second_back & ~crossed);
      queue_edges<Side::ab>(strip, block, cells & front_before[block] & facing.first_back);
      sides[block] = cells & (bd_front << 1U | front_beside) & ac_back;
      diagonals[block] = cells & facing.first_front & facing.second_back;
      front_before_[block] = facing.second_front;
      front_beside = bd_front >> (block_cells - 1);
    });

    // The strip's other edges end at its targets, so they wait until those have been settled.
    const std::uint32_t changed = horizon_.add_waiting(doubt_);
    if (strip.is_far) {
      close_cracks(strip, changed, broken != 0);
    }
    for_each_bit(swept, [&](int block) HWY_ATTR {
      const std::uint32_t targets = lanes_of(block, row.targets);
      if (HWY_LIKELY(strip.is_far)) {
        judge_.sort(strip, block, targets);
      } else {
        for_each_bit(targets, [&](int lane) {
          judge_.trace(strip.i, first_j_ + block * block_cells + lane + 1);
        });
      }
      queue_edges<Side::ac>(strip, block, sides[block]);
      queue_edges<Side::diagonal>(strip, block, diagonals[block]);
    });
    judge_.settle(strip);
  }

  enum class Side : std::uint8_t { ab, ac, diagonal };

  template <Side side>
  HWY_INLINE void queue_edges(const Strip& strip, int block, std::uint32_t chosen) {
    if (chosen == 0) {
      return;
    }
    if (HWY_UNLIKELY(!strip.is_far)) {
      for_each_bit(chosen, [&](int lane) HWY_ATTR {
        queue_near_eye(strip, side, block * block_cells + lane);
      });
      return;
    }
    for (int first = 0; first < block_cells; first += lanes) {
      const int cell = block * block_cells + first;
      Sightings one = strip.near.sightings_from(cell);
      Sightings other =
          side == Side::ab ? strip.near.sightings_from(cell + 1) : strip.far.sightings_from(cell);
      if constexpr (side == Side::diagonal) {
        const Flags is_crossed = among(strip.crossed, first);
        const Sightings b = strip.near.sightings_from(cell + 1);
        const Sightings d = strip.far.sightings_from(cell + 1);
        one = {pick(is_crossed, b.bearing, one.bearing),
               pick(is_crossed, b.elevation, one.elevation)};
        other = {pick(is_crossed, other.bearing, d.bearing),
                 pick(is_crossed, other.elevation, d.elevation)};
      }
      horizon_.queue(among(chosen, first), one, other, strip.near.per_u);
    }
  }

  /// Such an edge may reach behind the eye, so it is cut to the octant and a little around it.
  HWY_NOINLINE void queue_near_eye(const Strip& strip, Side side, int cell) {
    // In cells. Nearer ground cannot rise by as much as a line from the ground is lifted.
    constexpr double nearest = 0x1p-30;
    constexpr double around = 0x1p-8;
    const auto corner = [&](const RowInView& row, int column) {
      return Point<double>{row.u, first_v_ + column, row.heights[column]};
    };
    const int is_crossed =
        side == Side::diagonal ? static_cast<int>((strip.crossed >> (cell % block_cells)) & 1U) : 0;
    const Point<double> from = corner(strip.near, cell + is_crossed);
    const Point<double> edge = (side == Side::ab   ? corner(strip.near, cell + 1)
                                : side == Side::ac ? corner(strip.far, cell)
                                                   : corner(strip.far, cell + 1 - is_crossed)) -
                               from;
    Stretch kept;
    kept.keep_within(from.x, edge.x, nearest, infinity);
    kept.keep_within(from.y + around * from.x, edge.y + around * edge.x, 0, infinity);
    kept.keep_within((1 + around) * from.x - from.y, (1 + around) * edge.x - edge.y, 0, infinity);
    if (!kept.empty()) {
      const auto sighting = [&](const Point<double>& point) HWY_ATTR {
        return Sightings{all(sector_.bearing_of(point.y / point.x)), all(point.z / point.x)};
      };
      const Point<double> first = from + edge * kept.first;
      const Point<double> last = from + edge * kept.last;
      horizon_.queue(hn::FirstN(floats, 1), sighting(first), sighting(last),
                     static_cast<float>(1 / std::min(first.x, last.x)));
    }
  }

  HWY_NOINLINE void add_gap(const Strip& strip, int block, int lane) {
    const Grid& grid = view_.grid;
    const int cell = block * block_cells + lane;
    const auto [column, row] = octant_.cell_at(strip.i - 1, first_j_ + cell);
    float highest = ((unknown_ >> block) & 1U) != 0 ? infinity : -infinity;
    for (const float height :
         grid.cell(std::clamp(column, 0, grid.x.cells - 1), std::clamp(row, 0, grid.y.cells - 1))
             .heights) {
      highest = std::max(highest, height);  // This skips NaN.
    }
    const double near_u = std::max(strip.near.u, 0.0);
    const double top = highest - view_.eye.z - least_drop_ * near_u * near_u + doubt_.over;
    const double v = first_v_ + cell;
    // Beside the eye the elevation has no bound, but only unknown ground may have an infinite one.
    const double most = highest == infinity ? infinity : std::numeric_limits<float>::max();
    horizon_.add_gap(sector_.bearing_of(v / strip.far.u),
                     near_u > 0 ? sector_.bearing_of((v + 1) / near_u) : infinity,
                     static_cast<float>(std::min(top / (top >= 0 ? near_u : strip.far.u), most)));
  }

  /// An edge raises the lower bound only of the bins that it crosses from side to side, which
  /// leaves a crack at each vertex. The near row has no ends, so it closes them in the groups of 16
  /// bins that have `changed`.
  HWY_INLINE void close_cracks(const Strip& strip, std::uint32_t changed, bool has_gaps) {
    const RowInView& row = strip.near;
    const float margin = horizon_.bearing_rounding(row.per_u);
    const double width = row.u * sector_.direction_per_bin();
    // Interpolating in floats loses more than a sample's own height does.
    const Floats doubt = all((2 * error_ + doubt_.under) * row.per_u + doubt_.slope);
    for_each_bit(changed, [&](int group) HWY_ATTR {
      const double place =
          sector_.direction_of(double{1} * group * squares - margin) * row.u - first_v_;
      // The columns that have been loaded, from here on.
      const int block = std::max(whole_part(place), 0) >> block_shift;
      const int first_block = block + static_cast<int>(((live_ >> block) & 1U) == 0);
      const int end_block = first_block + std::countr_one(live_ >> first_block);
      const Floats first_bin = all(row.bearing_at(first_block * block_cells) + 2 * margin);
      const Floats last_bin = all(row.bearing_at(end_block * block_cells) - 2 * margin - 1);
      for (int first = 0; first < squares && end_block > first_block; first += lanes) {
        const Floats bin = counting_from(group * squares + first);
        horizon_.raise_lower(
            group * squares + first, both(bin >= first_bin, bin <= last_bin),
            strip.lowest_in_bins(place, first, static_cast<float>(width), margin, has_gaps) -
                doubt);
      }
    });
  }

  const View& view_;
  const Octant& octant_;
  const Sector& sector_;
  Horizon& horizon_;
  Band& band_;
  Judge judge_;
  bool wants_heights_;
  double least_drop_;

  // Of the present band. A set of its blocks has a bit for each.
  std::int32_t first_j_ = 0;  ///< Of its column 0.
  double first_v_ = 0;
  float error_ = 0;  ///< Of a height.
  Doubt doubt_ = {};
  float raised_ = 0;  ///< How far over the ground a target may be.
  std::uint32_t live_ = 0;
  std::uint32_t unknown_ = 0;
  std::array<float, Band::most_blocks> floors_ = {};  ///< The horizon's least lower bound.
  /// The cells of the last strip whose second triangle faced the eye.
  std::array<std::uint32_t, Band::most_blocks> front_before_ = {};
};

}  // namespace
}  // namespace shapes

void sweep_octants(const View& view, Findings& findings) {
  shapes::Horizon horizon;
  shapes::Band band;
  for (int index = 0; index < Octant::count; ++index) {
    const Octant octant(view, index);
    const double farthest = octant.target_i.last - octant.eye_i;
    // A bin is less than a cell wide, even on the last row.
    const double bins = std::max(1.01 * farthest + 1, 32.0);
    for (int sector = 0; farthest > 0 && sector < bins / shapes::Horizon::bins; ++sector) {
      const Sector directions(view, octant, bins, shapes::Horizon::bins, sector);
      if (directions.reaches_window()) {
        shapes::SectorSweep(view, octant, directions, horizon, band, findings).run();
      }
    }
  }
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(octant_sweeps, sweep_octants);

void sweep_view(const View& view, Findings& findings) {
  if (is_empty(view.targets)) {
    return;
  }
  // The sample under the eye has no direction.
  const GridRect underfoot = {whole_part(view.eye.x), whole_part(view.eye.y), 1, 1};
  if (underfoot.column == view.eye.x && underfoot.row == view.eye.y &&
      contains(view.targets, underfoot)) {
    findings.trace(underfoot.column, underfoot.row);
  }
  TERRAIN_DISPATCH(octant_sweeps)(view, findings);
}

}  // namespace terrain::detail
#endif
