#include "grid/tile.hpp"

#include <algorithm>
#include <span>
#include <type_traits>

#include "grid/leaf_bounds.hpp"

namespace terrain::detail {
namespace {

template <class Sample>
using StoredAs = std::conditional_t<std::is_same_v<Sample, float>, float, std::uint16_t>;

std::size_t bytes_for_samples(std::int32_t columns, std::int32_t rows, const SampleCoding& coding) {
  const std::uint64_t bytes = area_of({0, 0, columns, rows}) * coding.sample_bytes();
  if (bytes > std::numeric_limits<std::ptrdiff_t>::max() - sample_padding) {
    throw std::bad_alloc();
  }
  return static_cast<std::size_t>(bytes) + sample_padding;
}

int last_level_for(std::int32_t columns, std::int32_t rows) {
  return std::max(largest_tile_level, root_level_for(columns - 1, rows - 1));
}

template <class Sample>
StoredAs<Sample> stored_form(Sample value, [[maybe_unused]] float void_value) {
  if constexpr (std::is_same_v<Sample, float>) {
    return value == void_value ? no_height : value;
  } else {
    return static_cast<std::uint16_t>(value - std::numeric_limits<Sample>::min());
  }
}

template <class From, class To, class Convert>
void convert_rows(const GridRect& rect, Rows<From> from, Rows<To> to, Convert convert) {
  for (std::int32_t row = 0; row < rect.rows; ++row) {
    std::transform(from[row], from[row] + rect.columns, to[row], convert);
  }
}

}  // namespace

Tile::Tile(std::int32_t columns, std::int32_t rows, const SampleCoding& coding,
           const Allocator& allocator)
    : holes(columns - 1, rows - 1, allocator),
      materials(columns - 1, rows - 1, allocator),
      columns_(columns),
      rows_(rows),
      coding_(coding),
      samples_(bytes_for_samples(columns, rows, coding), allocator),
      bounds_(columns - 1, rows - 1, 0, last_level_for(columns, rows), allocator) {
  std::fill(samples_.end() - sample_padding, samples_.end(), std::byte{0});
  for (Attribute<float>& layer : layers) {
    layer = {columns, rows, allocator};
  }
}

Tile::Tile(const Tile& narrow, const SampleCoding& floats)
    : holes(narrow.holes),
      materials(narrow.materials),
      layers(narrow.layers),
      columns_(narrow.columns_),
      rows_(narrow.rows_),
      coding_(floats),
      samples_(bytes_for_samples(columns_, rows_, floats), narrow.samples_.get_allocator()),
      bounds_(narrow.bounds_) {
  std::fill(samples_.end() - sample_padding, samples_.end(), std::byte{0});
  convert_rows(all_samples(), narrow.stored<std::uint16_t>(all_samples()),
               rows_of(reinterpret_cast<float*>(samples_.data()), all_samples()),
               [coding = narrow.coding_](std::uint16_t value) { return coding.value_of(value); });
}

std::size_t Tile::bare_bytes(std::int32_t columns, std::int32_t rows, const SampleCoding& coding) {
  std::size_t bytes = sizeof(Tile) + bytes_for_samples(columns, rows, coding);
  for (int level = 0; level <= last_level_for(columns, rows); ++level) {
    const GridRect nodes = squares_over({0, 0, columns - 1, rows - 1}, node_shift(level));
    bytes += static_cast<std::size_t>(area_of(nodes)) * sizeof(BoundsNode);
  }
  return bytes;
}

template <class Stored>
Rows<const Stored> Tile::stored(const GridRect& samples) const {
  return rows_of(reinterpret_cast<const Stored*>(samples_.data()), all_samples()).from(samples);
}

template <class Sample>
void Tile::store(const GridRect& samples, Rows<const Sample> values) {
  const auto all = rows_of(reinterpret_cast<StoredAs<Sample>*>(samples_.data()), all_samples());
  convert_rows(samples, values, all.from(samples), [void_value = coding_.void_value](Sample value) {
    return stored_form(value, void_value);
  });
}

void Tile::update_bounds(const GridRect& cells) {
  measure_leaves(*this, coding_, squares_over(cells, child_shift(0)), bounds_);
}

template <class Sample>
void Tile::fill(const GridRect& samples, Rows<const Sample> values) noexcept {
  // In bands, so that each is measured while it is still in the cache.
  constexpr std::int32_t band_cells = 1 << node_shift(0);
  for (std::int32_t row = 0; row < samples.rows - 1; row += band_cells) {
    const GridRect band = {samples.column, samples.row + row, samples.columns,
                           std::min(band_cells + 1, samples.rows - row)};
    store(band, values.from({0, row}));
    update_bounds(cells_within(band));
  }
  bounds_.propagate(cells_within(samples));
}

void Tile::fill_in_place() noexcept {
  with_sample_type(coding_.type, [this]<class Sample>(Sample) {
    const float void_value = coding_.void_value;
    for (StoredAs<Sample>& sample : std::span(reinterpret_cast<StoredAs<Sample>*>(samples_.data()),
                                              static_cast<std::size_t>(area_of(all_samples())))) {
      sample = stored_form(static_cast<Sample>(sample), void_value);
    }
  });
  std::fill(samples_.end() - sample_padding, samples_.end(), std::byte{0});
  update_bounds_around(all_samples());
}

template <class Sample>
void Tile::rewrite(const GridRect& samples, Rows<const Sample> values) noexcept {
  store(samples, values);
  update_bounds_around(samples);
}

void Tile::update_bounds_around(const GridRect& samples) noexcept {
  const GridRect cells = intersection(cells_touching(samples), cells_within(all_samples()));
  update_bounds(cells);
  bounds_.propagate(cells);
}

void Tile::fill_with_voids() noexcept {
  // The bounds start with no ground in them.
  const auto count = static_cast<std::size_t>(area_of(all_samples()));
  if (coding_.is_float()) {
    std::fill_n(reinterpret_cast<float*>(samples_.data()), count, no_height);
  } else {
    std::fill_n(reinterpret_cast<std::uint16_t*>(samples_.data()), count,
                static_cast<std::uint16_t>(coding_.void_code));
  }
}

template <class Sample>
void Tile::read(const GridRect& samples, Rows<Sample> values) const noexcept {
  convert_rows(samples, stored<StoredAs<Sample>>(samples), values, [](StoredAs<Sample> value) {
    if constexpr (std::is_same_v<Sample, float>) {
      return value;
    } else {
      return static_cast<Sample>(value + std::numeric_limits<Sample>::min());
    }
  });
}

template void Tile::fill(const GridRect&, Rows<const std::uint16_t>) noexcept;
template void Tile::fill(const GridRect&, Rows<const std::int16_t>) noexcept;
template void Tile::fill(const GridRect&, Rows<const float>) noexcept;
template void Tile::rewrite(const GridRect&, Rows<const std::uint16_t>) noexcept;
template void Tile::rewrite(const GridRect&, Rows<const std::int16_t>) noexcept;
template void Tile::rewrite(const GridRect&, Rows<const float>) noexcept;
template void Tile::read(const GridRect&, Rows<std::uint16_t>) const noexcept;
template void Tile::read(const GridRect&, Rows<std::int16_t>) const noexcept;
template void Tile::read(const GridRect&, Rows<float>) const noexcept;

void Tile::read_heights(const GridRect& samples, Rows<float> heights) const noexcept {
  const auto height_of = [coding = coding_](auto value) { return coding.height_of(value); };
  if (coding_.is_float()) {
    convert_rows(samples, stored<float>(samples), heights, height_of);
  } else {
    convert_rows(samples, stored<std::uint16_t>(samples), heights, height_of);
  }
}

float Tile::value_at(std::int32_t column, std::int32_t row) const {
  return coding_.is_float() ? *stored<float>({column, row}).first
                            : coding_.value_of(*stored<std::uint16_t>({column, row}).first);
}

void Tile::set_value(std::int32_t column, std::int32_t row, float value) noexcept {
  const std::ptrdiff_t place = std::ptrdiff_t{row} * columns_ + column;
  if (coding_.is_float()) {
    reinterpret_cast<float*>(samples_.data())[place] = value;
  } else {
    reinterpret_cast<std::uint16_t*>(samples_.data())[place] = static_cast<std::uint16_t>(
        value != value ? coding_.void_code : static_cast<std::int32_t>(value) + coding_.bias);
  }
}

bool Tile::is_blank() const {
  const HeightRange range = bounds_.level(last_level_for(columns_, rows_)).at(0, 0).range();
  return range.lowest > range.highest && holes.unused() && materials.unused() &&
         std::ranges::all_of(layers, &Attribute<float>::unused);
}

std::size_t Tile::memory_bytes() const {
  std::size_t bytes = sizeof(Tile) + bytes_of(samples_) + bounds_.memory_bytes() +
                      holes.memory_bytes() + materials.memory_bytes();
  for (const Attribute<float>& layer : layers) {
    bytes += layer.memory_bytes();
  }
  return bytes;
}

}  // namespace terrain::detail
