// From heights to the sample values that stand for them.
//
// What comes out depends on how the terrain was made, never on how it is stored now. So two copies
// stay alike although only one has had to turn to floats, as after an edit that was undone. A
// saved file records how it was made, so the same holds for a copy that was loaded from one.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "base/guarded.hpp"
#include "grid/edits/ledger.hpp"

namespace terrain::detail {

class Quantiser {
 public:
  explicit Quantiser(const Grid& grid)
      : coding_(grid.coding()),
        per_step_(coding_.scale == 0 ? 0 : 1 / static_cast<double>(coding_.scale)),
        prefers_steps_(grid.ledger().prefers_steps),
        rounds_(prefers_steps_ && per_step_ != 0 &&
                std::abs(coding_.scale) * least_steps <=
                    std::min({1.0, grid.x.spacing, grid.y.spacing})) {}

  /// Whether heights go to the nearest 16-bit step, because those are fine.
  bool rounds() const { return rounds_; }

  /// Whether a sample is its height as given, down to the sign of a zero.
  bool stores_heights() const {
    return !prefers_steps_ && coding_.scale == 1 && coding_.offset == 0;
  }

  /// Its floor is the nearest step. The bias makes any that 16 bits hold positive.
  double biased_steps(float height) const {
    return (height - static_cast<double>(coding_.offset)) * per_step_ + (0.5 + step_bias);
  }

  /// The value for a height. A sample that has that height already keeps its value.
  float value_for(float height, const std::uint32_t* before) const {
    if (stores_heights()) {
      return beside_nodata(height);
    }
    if (before != nullptr && coding_.height_of(float_of(*before)) == height) {
      return float_of(*before);
    }
    if (rounds_) {
      return beside_nodata(nearest_step(height));
    }
    return prefers_steps_ ? exact_value_for(height) : unrounded(height);
  }

  /// Never rounds, and so depends on the layout alone. A whole step serves if it has that height.
  float exact_value_for(float height) const {
    const float step = nearest_step(height);
    return coding_.height_of(step) == height ? beside_nodata(step) : unrounded(height);
  }

  /// A value after a share of a rise. Only a rise of many steps is rounded to whole ones.
  float raised(float value, float rise, double share) const {
    const double steps = rise * per_step_;
    const bool is_rounded = rounds_ && std::abs(steps) >= least_steps;
    return beside_nodata(
        static_cast<float>(value + (is_rounded ? std::floor(steps * share + 0.5) : steps * share)));
  }

  /// Whether a sample may have a value that is meant for this height. A void may.
  bool allows(float value, float height) const {
    return is_nan(height) || (std::abs(coding_.height_of(value)) <= greatest_length &&
                              (coding_.scale != 0 || height == coding_.offset));
  }

  Error refusal(std::int64_t column, std::int64_t row, float height) const {
    return invalid_argument("sample " + text_of(column, row) + " cannot have the height " +
                            text_of(height) +
                            (coding_.scale == 0 ? ": the terrain's height scale is 0"
                                                : ": heights must lie within 1e9 of zero"));
  }

  static constexpr std::int32_t step_bias = 65536;

 private:
  /// Steps are fine beside a length that spans this many: rounding then costs 0.4% of it at most.
  static constexpr double least_steps = 128;

  float nearest_step(float height) const {
    return static_cast<float>(std::floor(biased_steps(height)) - step_bias);
  }

  float unrounded(float height) const {
    const double rise = height - static_cast<double>(coding_.offset);
    return beside_nodata(static_cast<float>(coding_.scale == 0 ? rise : rise / coding_.scale));
  }

  /// Ground that lands on the nodata value must not turn into a void, so it moves by a float's
  /// step.
  float beside_nodata(float value) const {
    return value == coding_.void_value
               ? value + std::max(std::abs(value), 1.0F) * std::numeric_limits<float>::epsilon()
               : value;
  }

  SampleCoding coding_;
  double per_step_;
  bool prefers_steps_;
  bool rounds_;
};

}  // namespace terrain::detail
