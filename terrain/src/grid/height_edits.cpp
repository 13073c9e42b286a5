// Setting heights and samples, and reading them back.
#include <cmath>
#include <string>
#include <type_traits>

#include "geometry/vector3.hpp"
#include "grid/guarded.hpp"
#include "grid/tile_parts.hpp"
#include "terrain/edits.hpp"

namespace terrain {
namespace detail {
namespace {

/// Turns heights into the samples that come nearest to them.
template <class Sample>
class Quantiser {
 public:
  explicit Quantiser(const SampleCoding& coding)
      : offset_(coding.offset),
        scale_(coding.scale),
        per_step_(coding.scale == 0 ? 0 : 1 / scale_),
        void_value_(coding.void_value),
        void_code_(coding.void_code) {
    if constexpr (!is_float) {
      const float first = coding.height_of(static_cast<float>(least));
      const float last = coding.height_of(static_cast<float>(least + 65535));
      lowest_ = std::max(lowest_, std::min(first, last) - std::abs(coding.scale) / 2);
      highest_ = std::min(highest_, std::max(first, last) + std::abs(coding.scale) / 2);
    } else if (coding.scale == 0) {
      lowest_ = highest_ = coding.offset;
    }
  }

  /// Writes the sample and tells whether it stands for the height. There is no branch, so that
  /// loops over it vectorise.
  bool convert(float height, Sample& sample) const {
    const bool is_void = is_nan(height);
    const bool in_range = (height >= lowest_) & (height <= highest_);
    if constexpr (is_float) {
      sample = static_cast<float>((height - offset_) / (scale_ == 0 ? 1 : scale_));
      return is_void | (in_range & (sample != void_value_));
    } else {
      const double steps = (height - offset_) * per_step_ + (0.5 - least);
      const double above_least = steps > 0 ? steps : 0;
      const auto code = static_cast<std::int32_t>(above_least < 65535 ? above_least : 65535);
      sample = static_cast<Sample>((is_void ? void_code_ : code) + least);
      return (is_void & (void_code_ >= 0)) | (in_range & (code != void_code_));
    }
  }

  std::string objection_to(float height) const {
    if (is_nan(height)) {
      return "16-bit storage can hold a void only if the layout has a nodata value";
    }
    if (height >= lowest_ && height <= highest_) {
      return "it would be stored as the nodata value, which marks a void";
    }
    return "this terrain's storage holds heights from " + text_of(lowest_) + " to " +
           text_of(highest_);
  }

 private:
  static constexpr bool is_float = std::is_same_v<Sample, float>;
  static constexpr std::int32_t least = std::is_same_v<Sample, std::int16_t> ? -32768 : 0;

  double offset_;
  double scale_;
  double per_step_;
  float void_value_;
  std::int32_t void_code_;
  float lowest_ = -static_cast<float>(greatest_length);
  float highest_ = static_cast<float>(greatest_length);
};

/// The first of `count` indices that `accepts` rejects, or `count`. Nearly always there is none,
/// so the first pass does not look for it.
template <class Accepts>
std::size_t first_rejected(std::size_t count, Accepts accepts) {
  std::uint32_t rejected = 0;
  for (std::size_t index = 0; index < count; ++index) {
    rejected |= accepts(index) ? 0U : 1U;
  }
  std::size_t index = rejected == 0 ? count : 0;
  while (index < count && accepts(index)) {
    ++index;
  }
  return index;
}

Error refusal_at(const GridRect& samples, std::size_t index, float height,
                 const std::string& objection) {
  const auto columns = static_cast<std::size_t>(samples.columns);
  return invalid_argument("sample " +
                          text_of(samples.column + static_cast<std::int64_t>(index % columns),
                                  samples.row + static_cast<std::int64_t>(index / columns)) +
                          " cannot have the height " + text_of(height) + ": " + objection);
}

template <class Sample>
Result<void> check_sample_type(const Grid& grid) {
  if (grid.coding.type != sample_type_of<Sample>) {
    return invalid_argument("the values are not of the terrain's sample type");
  }
  return {};
}

/// Ends an edit whose rectangle has been checked.
template <class Sample>
Result<DirtyRegion> write_samples(Grid& grid, const GridRect& samples,
                                  std::span<const Sample> values) {
  const SampleCoding coding = grid.coding;
  const auto height_of = [&](std::size_t index) {
    return coding.height_of(static_cast<float>(values[index]));
  };
  const auto is_allowed = [](float height) {
    return !(std::abs(height) > static_cast<float>(greatest_length));
  };
  // At any usual scale, every 16-bit value is.
  if (coding.is_float() || !is_allowed(std::abs(coding.offset) + 65536 * std::abs(coding.scale))) {
    const std::size_t bad = first_rejected(values.size(), [&](std::size_t index) {
      const bool is_void = static_cast<float>(values[index]) == coding.void_value;
      const bool allowed = is_allowed(height_of(index));
      return is_void | allowed;
    });
    if (bad < values.size()) {
      return refusal_at(samples, bad, height_of(bad), "heights must lie within 1e9 of zero");
    }
  }
  return apply_edit(
      grid, {samples, Places::samples}, [](Tile&, const TilePart&) {},
      [&](Tile& tile, const TilePart& part) {
        tile.rewrite(part.in_tile, rows_of(values.data(), samples).from(part.in_rect));
      });
}

/// Whether every sample can be told from its height, despite that height's rounding.
bool is_reversible(const SampleCoding& coding) {
  constexpr float few_roundings = 0x1p-21F;
  const float step = std::abs(coding.scale);
  return coding.is_float() ? coding.scale == 1 && coding.offset == 0
                           : step > few_roundings * (std::abs(coding.offset) + 65536 * step);
}

/// Puts back the samples that have the wanted heights already, so that reading a rectangle and
/// writing it again changes only what the caller changed.
template <class Sample>
void keep_unchanged(const Grid& grid, const GridRect& samples, Rows<const float> heights,
                    Rows<Sample> values) {
  for_each_part(grid, {samples, Places::samples}, [&](const Tile* tile, const TilePart& part) {
    for_each_in(relative_to(part.in_rect, part.in_rect), [&](int column, int row) {
      const float value = tile->value_at(part.in_tile.column + column, part.in_tile.row + row);
      if (grid.coding.height_of(value) == heights.from(part.in_rect)[row][column]) {
        values.from(part.in_rect)[row][column] = static_cast<Sample>(value);
      }
    });
  });
}

template <class Sample>
Result<DirtyRegion> write_heights(Grid& grid, const GridRect& samples,
                                  std::span<const float> heights) {
  const Quantiser<Sample> quantiser(grid.coding);
  Buffer<Sample> values(heights.size());
  const std::size_t bad = first_rejected(
      heights.size(), [quantiser, from = heights.data(), to = values.data()](std::size_t index) {
        return quantiser.convert(from[index], to[index]);
      });
  if (bad < heights.size()) {
    return refusal_at(samples, bad, heights[bad], quantiser.objection_to(heights[bad]));
  }
  if (!is_reversible(grid.coding)) {
    keep_unchanged(grid, samples, rows_of(heights.data(), samples),
                   rows_of(values.data(), samples));
  }
  return write_samples<Sample>(grid, samples, values);
}

template <class Sample>
Result<DirtyRegion> set_typed(Grid& grid, const GridRect& samples,
                              std::span<const Sample> values) noexcept {
  return guarded([&]() -> Result<DirtyRegion> {
    Result<void> checked = check_sample_type<Sample>(grid);
    if (checked) {
      checked = check_edit(grid, {samples, Places::samples}, values.size());
    }
    return checked ? write_samples(grid, samples, values) : checked.error();
  });
}

template <class Sample>
Result<void> read_typed(const Grid& grid, const GridRect& samples,
                        std::span<Sample> values) noexcept {
  return guarded([&]() -> Result<void> {
    if (auto checked = check_sample_type<Sample>(grid); !checked) {
      return checked;
    }
    return read_parts(
        grid, {samples, Places::samples}, values, 1,
        [](const Tile& tile, const GridRect& part, Rows<Sample> rows) { tile.read(part, rows); });
  });
}

}  // namespace
}  // namespace detail

Result<DirtyRegion> set_heights(Terrain& terrain, const GridRect& samples,
                                std::span<const float> heights) noexcept {
  return detail::guarded([&]() -> Result<DirtyRegion> {
    detail::Grid& grid = terrain.grid();
    if (auto checked = check_edit(grid, {samples, detail::Places::samples}, heights.size());
        !checked) {
      return checked.error();
    }
    return detail::with_sample_type(grid.coding.type, [&]<class Sample>(Sample) {
      return detail::write_heights<Sample>(grid, samples, heights);
    });
  });
}

Result<DirtyRegion> set_samples(Terrain& terrain, const GridRect& samples,
                                std::span<const std::uint16_t> values) noexcept {
  return detail::set_typed(terrain.grid(), samples, values);
}

Result<DirtyRegion> set_samples(Terrain& terrain, const GridRect& samples,
                                std::span<const std::int16_t> values) noexcept {
  return detail::set_typed(terrain.grid(), samples, values);
}

Result<DirtyRegion> set_samples(Terrain& terrain, const GridRect& samples,
                                std::span<const float> values) noexcept {
  return detail::set_typed(terrain.grid(), samples, values);
}

Result<void> read_heights(const Terrain& terrain, const GridRect& samples,
                          std::span<float> heights) noexcept {
  return detail::guarded([&] {
    return read_parts(terrain.grid(), {samples, detail::Places::samples}, heights, 1,
                      [](const detail::Tile& tile, const GridRect& part, detail::Rows<float> rows) {
                        tile.read_heights(part, rows);
                      });
  });
}

Result<void> read_samples(const Terrain& terrain, const GridRect& samples,
                          std::span<std::uint16_t> values) noexcept {
  return detail::read_typed(terrain.grid(), samples, values);
}

Result<void> read_samples(const Terrain& terrain, const GridRect& samples,
                          std::span<std::int16_t> values) noexcept {
  return detail::read_typed(terrain.grid(), samples, values);
}

Result<void> read_samples(const Terrain& terrain, const GridRect& samples,
                          std::span<float> values) noexcept {
  return detail::read_typed(terrain.grid(), samples, values);
}

}  // namespace terrain
