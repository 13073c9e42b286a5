// Setting heights and samples, and reading them back.
#include <cmath>
#include <limits>
#include <type_traits>

#include "grid/edits/quantiser.hpp"
#include "grid/edits/revision.hpp"
#include "grid/edits/transaction.hpp"
#include "grid/guarded.hpp"
#include "terrain/edits.hpp"

namespace terrain {
namespace detail {
namespace {

/// Asks about every index with no branch, so that the loop vectorises.
template <class Accepts>
bool accepts_all(std::size_t count, Accepts accepts) {
  std::uint32_t rejected = 0;
  for (std::size_t index = 0; index < count; ++index) {
    rejected |= accepts(index) ? 0U : 1U;
  }
  return rejected == 0;
}

/// Whether every sample can be told from its height, despite that height's rounding.
bool is_reversible(const SampleCoding& coding) {
  constexpr float few_roundings = 0x1p-21F;
  const float step = std::abs(coding.scale);
  return coding.is_float() ? coding.scale == 1 && coding.offset == 0
                           : step > few_roundings * (std::abs(coding.offset) + 65536 * step);
}

template <class Sample>
DirtyRegion write_in_place(Grid& grid, const GridRect& samples, std::span<const Sample> values,
                           std::uint64_t revision) {
  return edit_in_place(grid, {samples, Places::samples}, revision,
                       [&](Tile& tile) { tile.rewrite(samples, rows_of(values.data(), samples)); });
}

/// The usual edit, of an untiled terrain whose storage holds every height, needs no pages.
template <class Sample>
std::optional<DirtyRegion> try_in_place(Grid& grid, const GridRect& samples,
                                        std::span<const float> heights, std::uint64_t revision) {
  if constexpr (std::is_same_v<Sample, float>) {
    const auto is_plain = [from = heights.data(),
                           nodata = grid.coding.void_value](std::size_t index) {
      return !(std::abs(from[index]) > static_cast<float>(greatest_length)) &
             (from[index] != nodata);
    };
    if (grid.ledger().prefers_steps || !accepts_all(heights.size(), is_plain)) {
      return std::nullopt;
    }
    return write_in_place(grid, samples, heights, revision);
  } else {
    constexpr std::int32_t least = std::numeric_limits<Sample>::min();
    constexpr std::int32_t first = Quantiser::step_bias + least;
    const Quantiser quantiser(grid);
    Buffer<Sample> values(heights.size());
    const auto convert = [quantiser, from = heights.data(), to = values.data(),
                          void_code = grid.coding.void_code](std::size_t index) {
      // Whatever is out of range, NaN included, ends just outside it.
      const double steps = quantiser.biased_steps(from[index]);
      const double above = steps > first - 1 ? steps : first - 1;
      const auto code =
          static_cast<std::int32_t>(above < first + 65536 ? above : first + 65536) - first;
      to[index] = static_cast<Sample>(code + least);
      return (static_cast<std::uint32_t>(code) <= 65535) & (code != void_code);
    };
    if (!quantiser.rounds() || !accepts_all(heights.size(), convert)) {
      return std::nullopt;
    }
    return write_in_place<Sample>(grid, samples, values, revision);
  }
}

Result<DirtyRegion> write_heights(Grid& grid, const GridRect& samples,
                                  std::span<const float> heights) {
  const std::uint64_t revision = NextRevision(grid.ledger().revision, Operation::set_heights)
                                     .with(samples)
                                     .with_all(heights)
                                     .value();
  if (is_reversible(grid.coding) && !grid.ledger().is_recording()) {
    if (const auto dirty = with_sample_type(grid.coding.type, [&]<class Sample>(Sample) {
          return try_in_place<Sample>(grid, samples, heights, revision);
        })) {
      return *dirty;
    }
  }
  const Quantiser quantiser(grid);
  const Rows<const float> rows = rows_of(heights.data(), samples);
  Transaction transaction(grid);
  transaction.edit(samples, Content::heights, Content::heights,
                   is_reversible(grid.coding) ? Need::none : Need::if_possible,
                   [&](Content, int column, int row, const std::uint32_t* before) {
                     const float height = rows[row - samples.row][column - samples.column];
                     const float value = quantiser.value_for(height, before);
                     if (!quantiser.allows(value, height) && !transaction.has_failed()) {
                       transaction.fail(quantiser.refusal(column, row, height));
                     }
                     return bits_of(value);
                   });
  return transaction.commit(revision, {samples, Places::samples});
}

template <class Sample>
Result<DirtyRegion> write_samples(Grid& grid, const GridRect& samples,
                                  std::span<const Sample> values) {
  const SampleCoding coding = grid.coding;
  const auto value_at = [&](std::size_t index) {
    const auto value = static_cast<float>(values[index]);
    return value == coding.void_value ? no_height : value;
  };
  const auto is_allowed = [&](std::size_t index) {
    return !(std::abs(coding.height_of(value_at(index))) > static_cast<float>(greatest_length));
  };
  const auto columns = static_cast<std::size_t>(samples.columns);
  if (!accepts_all(values.size(), is_allowed)) {
    std::size_t bad = 0;
    while (is_allowed(bad)) {
      ++bad;
    }
    return Quantiser(grid).refusal(samples.column + static_cast<std::int64_t>(bad % columns),
                                   samples.row + static_cast<std::int64_t>(bad / columns),
                                   coding.height_of(value_at(bad)));
  }
  const std::uint64_t revision = NextRevision(grid.ledger().revision, Operation::set_samples)
                                     .with(samples)
                                     .with_all(values)
                                     .value();
  if (coding.type == sample_type_of<Sample> && !grid.ledger().is_recording()) {
    return write_in_place(grid, samples, values, revision);
  }
  Transaction transaction(grid);
  transaction.edit(
      samples, Content::heights, Content::heights, Need::none,
      [&](Content, int column, int row, const std::uint32_t*) {
        return bits_of(value_at((row - samples.row) * columns + (column - samples.column)));
      });
  return transaction.commit(revision, {samples, Places::samples});
}

template <class Sample>
Result<DirtyRegion> set_typed(Grid& grid, const GridRect& samples,
                              std::span<const Sample> values) noexcept {
  return guarded([&]() -> Result<DirtyRegion> {
    if (auto checked = check_edit(grid, {samples, Places::samples}, values.size()); !checked) {
      return checked.error();
    }
    constexpr SampleType type = sample_type_of<Sample>;
    if (type != grid.coding.type && type != grid.ledger().source_type) {
      return invalid_argument("the values are not of the terrain's sample type");
    }
    return write_samples(grid, samples, values);
  });
}

template <class Sample>
Result<void> read_typed(const Grid& grid, const GridRect& samples,
                        std::span<Sample> values) noexcept {
  return guarded([&]() -> Result<void> {
    if (grid.coding.type != sample_type_of<Sample>) {
      const bool was_widened = grid.has_cell(0, 0) && grid.ledger().source_type != grid.coding.type;
      return invalid_argument(std::string("the values are not of the terrain's sample type") +
                              (was_widened ? ", which has become floats" : ""));
    }
    auto in_void = static_cast<Sample>(grid.coding.void_code - grid.coding.bias);
    if constexpr (std::is_same_v<Sample, float>) {
      in_void = no_height;
    }
    return read_parts(
        grid, {samples, Places::samples}, values, 1, in_void,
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
    return detail::write_heights(grid, samples, heights);
  });
}

Result<void> store_floats(Terrain& terrain) noexcept {
  return detail::guarded([&] {
    Result<void> checked = detail::check_ground(terrain.grid());
    if (checked) {
      terrain.grid().widen();
      terrain.grid().ledger().prefers_steps = false;
    }
    return checked;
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
                      detail::no_height,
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
