// Setting heights and samples, and reading them back.
#include <cmath>
#include <optional>
#include <type_traits>

#include "base/guarded.hpp"
#include "grid/edits/quantiser.hpp"
#include "grid/edits/revision.hpp"
#include "grid/edits/step_rounding.hpp"
#include "grid/edits/transaction.hpp"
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
  constexpr float few_roundings = 0x1p-21F;  // Relative: a product and a sum, there and back.
  const float step = std::abs(coding.scale);
  return coding.is_float() ? coding.scale == 1 && coding.offset == 0
                           : step > few_roundings * (std::abs(coding.offset) + 65536 * step);
}

/// The usual edit needs no transaction: no mark lives, and every tile of it has storage.
bool can_write_in_place(Grid& grid, const GridRect& samples) {
  bool is_stored = true;
  for_each_part(grid, {samples, Places::samples}, [&](const Tile* tile, const TilePart&) {
    is_stored = is_stored && tile != nullptr;
  });
  return is_stored && !grid.ledger().history.prune();
}

template <class Sample>
DirtyRegion write_in_place(Grid& grid, const GridRect& samples, std::span<const Sample> values,
                           std::uint64_t revision) {
  note_edited_samples(grid, samples);
  for_each_part(grid, {samples, Places::samples}, [&](const Tile*, const TilePart& part) {
    grid.tile(grid.slot_of(part.index))
        ->rewrite(part.in_tile, rows_of(values.data(), samples).from(part.in_rect));
    grid.refresh(part.index);
  });
  grid.ledger().advance_to(revision);
  return dirty_region(grid, {samples, Places::samples});
}

// These two give nothing, and change nothing, unless the storage holds every height.

std::optional<DirtyRegion> try_floats(Grid& grid, const GridRect& samples,
                                      std::span<const float> heights, std::uint64_t revision) {
  const auto is_plain = [from = heights.data(),
                         nodata = grid.coding().void_value](std::size_t index) {
    const bool is_too_far = std::abs(from[index]) > static_cast<float>(greatest_length);
    return !is_too_far & (from[index] != nodata);
  };
  if (Quantiser(grid).stores_heights() && accepts_all(heights.size(), is_plain)) {
    return write_in_place(grid, samples, heights, revision);
  }
  Buffer<float> values(heights.size());
  for_each_part(grid, {samples, Places::samples}, [&](const Tile* tile, const TilePart& part) {
    tile->read(part.in_tile, rows_of(values.data(), samples).from(part.in_rect));
  });
  const auto convert = [&, quantiser = Quantiser(grid)](std::size_t index) {
    const std::uint32_t before = bits_of(values[index]);
    values[index] = quantiser.value_for(heights[index], &before);
    return quantiser.allows(values[index], heights[index]);
  };
  if (!accepts_all(heights.size(), convert)) {
    return std::nullopt;
  }
  return write_in_place<float>(grid, samples, values, revision);
}

std::optional<DirtyRegion> try_steps(Grid& grid, const GridRect& samples,
                                     std::span<const float> heights, std::uint64_t revision) {
  const Quantiser quantiser(grid);
  if (!quantiser.rounds() || !is_reversible(grid.coding())) {
    return std::nullopt;
  }
  Buffer<std::uint16_t> values(heights.size());
  if (!round_to_steps(quantiser, grid.coding(), heights, values.data())) {
    return std::nullopt;
  }
  if (grid.coding().type == SampleType::i16) {
    const std::span as_signed(reinterpret_cast<const std::int16_t*>(values.data()), values.size());
    return write_in_place(grid, samples, as_signed, revision);
  }
  return write_in_place<std::uint16_t>(grid, samples, values, revision);
}

Result<DirtyRegion> write_heights(Grid& grid, const GridRect& samples,
                                  std::span<const float> heights) {
  const std::uint64_t revision = NextRevision(grid.ledger().revision, Operation::set_heights)
                                     .with(grid.ledger().prefers_steps)
                                     .with(samples)
                                     .with_all(heights)
                                     .value();
  if (can_write_in_place(grid, samples)) {
    const auto attempt = grid.coding().is_float() ? try_floats : try_steps;
    if (const std::optional<DirtyRegion> dirty = attempt(grid, samples, heights, revision)) {
      return *dirty;
    }
  }
  const Quantiser quantiser(grid);
  const Rows<const float> rows = rows_of(heights.data(), samples);
  Transaction transaction(grid);
  transaction.edit(samples, Content::heights, Content::heights,
                   is_reversible(grid.coding()) ? Need::none : Need::if_possible,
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
  const SampleCoding coding = grid.coding();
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
  if (coding.type == sample_type_of<Sample> && can_write_in_place(grid, samples)) {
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
    if (type != grid.coding().type && type != grid.ledger().source_type) {
      return invalid_argument("the values are not of the terrain's sample type");
    }
    return write_samples(grid, samples, values);
  });
}

template <class Sample>
Result<void> read_typed(const Grid& grid, const GridRect& samples,
                        std::span<Sample> values) noexcept {
  return guarded([&]() -> Result<void> {
    if (grid.coding().type != sample_type_of<Sample>) {
      const bool was_widened =
          grid.has_cell(0, 0) && grid.ledger().source_type != grid.coding().type;
      return invalid_argument(std::string("the values are not of the terrain's sample type") +
                              (was_widened ? ", which has become floats" : ""));
    }
    auto in_void = static_cast<Sample>(grid.coding().void_code - grid.coding().bias);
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
