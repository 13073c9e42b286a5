// Settles the targets of a sector against its horizon. Compiled once per SIMD target.
#if defined(TERRAIN_JUDGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_JUDGE_INL
#undef TERRAIN_JUDGE_INL
#else
#define TERRAIN_JUDGE_INL
#endif

#include "visibility/findings.hpp"
#include "visibility/strip-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

class Judge {
 public:
  Judge(const View& view, const Octant& octant, const Horizon& horizon, Findings& findings)
      : view_(view),
        octant_(octant),
        horizon_(horizon),
        findings_(findings),
        target_height_(static_cast<float>(view.target_height)),
        wants_heights_(findings.wants_heights()) {}

  /// `first_i` and `first_j` are the band's row 0 and column 0.
  void start_band(std::int32_t first_i, std::int32_t first_j, float error, const Doubt& doubt) {
    first_i_ = first_i;
    first_j_ = first_j;
    error_ = error;
    doubt_ = doubt;
  }

  /// Settles the targets of a block that their bins' bounds can, and sets the others aside.
  HWY_INLINE void sort(const Strip& strip, int block, std::uint32_t targets) {
    const int start = block * block_cells;
    const RowInView& row = strip.far;
    const int vectors = std::min(static_cast<int>(row.bins_per_cell) + 2, Horizon::bins / lanes);
    const Floats doubt = all(error_ * row.per_u);
    std::uint32_t seen = 0;
    for (int first = 0; first < block_cells; first += lanes) {
      const int cell = start + first;
      const Sightings ground = row.sightings_from(cell + 1);
      const Floats elevation = ground.elevation + all(target_height_ * row.per_u);
      const Floats over_diagonal = strip.over_diagonals(cell, target_height_);
      Flags is_open = among(targets, first);
      if (!wants_heights_) {
        const auto [lower, upper] =
            horizon_.bounds_at(ground.bearing, row.bearing_at(cell + 1), vectors);
        const Flags is_seen = both(elevation - doubt > upper, over_diagonal > all(2 * doubt_.over));
        is_open = unless(is_open, either(is_seen, elevation + doubt < lower));
        seen |= bits_of(floats, is_seen) << first;
      }
      if (none(is_open)) {
        continue;
      }
      store_chosen(counting_from(cell + 1), is_open, &columns_[open_]);
      store_chosen(elevation, is_open, &elevations_[open_]);
      store_chosen(over_diagonal, is_open, &over_diagonals_[open_]);
      open_ += static_cast<int>(hn::CountTrue(floats, is_open));
    }
    seen_[block][strip.i - first_i_ - 1] = static_cast<std::uint16_t>(seen & targets);
  }

  /// Settles those that were set aside.
  HWY_INLINE void settle(const Strip& strip) {
    for (int index = 0; index < open_; ++index) {
      const auto column = static_cast<int>(columns_[index]);
      const Target target = {strip.i,
                             first_j_ + column,
                             static_cast<float>(strip.far.u),
                             strip.far.per_u,
                             strip.far.bearing_at(column),
                             elevations_[index],
                             over_diagonals_[index]};
      if (wants_heights_) {
        measure(target);
      } else {
        seen_[(column - 1) / block_cells][strip.i - first_i_ - 1] |= static_cast<std::uint16_t>(
            static_cast<unsigned>(is_seen(target)) << ((column - 1) % block_cells));
      }
    }
    open_ = 0;
  }

  void trace(std::int32_t i, std::int32_t j) {
    const auto [column, row] = octant_.sample_at(i, j);
    findings_.trace(column, row);
  }

  /// Writes out what was seen in a set of the band's blocks.
  void finish_band(std::uint32_t blocks) {
    for_each_bit(blocks, [&](int block) {
      findings_.mark_visible(octant_, first_i_ + 1, first_j_ + block * block_cells + 1,
                             seen_[block]);
      seen_[block] = {};
    });
  }

 private:
  struct Target {
    std::int32_t i;
    std::int32_t j;
    float u;
    float per_u;
    float bearing;
    float elevation;
    float over_diagonal;
  };

  HWY_INLINE Estimate horizon_at(const Target& target, const Doubt& doubt) const {
    return horizon_.estimate_at(target.bearing, target.elevation - error_ * target.per_u, doubt);
  }

  HWY_INLINE bool is_hidden(const Target& target, const Estimate& horizon,
                            const Doubt& doubt) const {
    const float error = error_ * target.per_u;
    const float margin =
        std::max(horizon.at_least - (target.elevation + error),
                 -target.over_diagonal - 2 * (doubt.under + doubt.slope * target.u));
    return (static_cast<int>(margin > 0) &
            static_cast<int>(horizon_.is_known_at(target.bearing))) != 0;
  }

  /// False also if it is left to a line of sight.
  HWY_INLINE bool is_seen(const Target& target) {
    const Estimate horizon = horizon_at(target, doubt_);
    const int is_clear =
        static_cast<int>(target.elevation - error_ * target.per_u > horizon.at_most) &
        static_cast<int>(target.over_diagonal > 2 * doubt_.over);
    if (HWY_UNLIKELY((is_clear | static_cast<int>(is_hidden(target, horizon, doubt_))) == 0)) {
      look_closer(target);
    }
    return is_clear != 0;
  }

  /// The lift of the line to one target is far less than the most that any line may have.
  HWY_NOINLINE void look_closer(const Target& target) {
    const auto [column, row] = octant_.sample_at(target.i, target.j);
    const Lift lift = view_.lift_to(column, row);
    const Doubt doubt = {doubt_.over, static_cast<float>(error_ + lift.height),
                         static_cast<float>(lift.slope)};
    if (!is_hidden(target, horizon_at(target, doubt), doubt)) {
      findings_.trace(column, row);
    }
  }

  /// Finds a target's least visible height.
  HWY_INLINE void measure(const Target& target) {
    const Estimate horizon = horizon_at(target, {});
    const float highest = std::max(horizon.likely, target.elevation);
    const auto direction = static_cast<float>(target.j - octant_.eye_j) * target.per_u;
    const float to_clear_diagonal = -target.over_diagonal / (1 + direction - target.per_u);
    // Beside an edge that points at the eye, or behind a hole, the estimates are far apart.
    const float spread = horizon.at_most - std::max(horizon.at_least, target.elevation);
    const auto [column, row] = octant_.sample_at(target.i, target.j);
    if (spread * target.u <= view_.height_tolerance && !is_nan(to_clear_diagonal)) {
      findings_.set_height(column, row,
                           std::max((highest - target.elevation) * target.u, to_clear_diagonal));
    } else {
      findings_.trace(column, row);
    }
  }

  using Open = std::array<float, (Band::most_blocks + 1) * block_cells>;

  const View& view_;
  const Octant& octant_;
  const Horizon& horizon_;
  Findings& findings_;
  float target_height_;
  bool wants_heights_;

  std::int32_t first_i_ = 0;
  std::int32_t first_j_ = 0;
  float error_ = 0;  ///< Of a height.
  Doubt doubt_ = {};
  std::array<BlockBits, Band::most_blocks> seen_ = {};

  // The targets of the present row that are still open.
  int open_ = 0;
  Open columns_;
  Open elevations_;
  Open over_diagonals_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
