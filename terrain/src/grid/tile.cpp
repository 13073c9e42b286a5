#include "grid/tile.hpp"

#include <algorithm>
#include <type_traits>

#include "grid/leaf_bounds.hpp"

namespace terrain::detail {

Tile::Tile(std::int32_t columns, std::int32_t rows, const SampleCoding& coding,
           const Allocator& allocator)
    : holes(columns - 1, rows - 1, allocator),
      materials(allocator),
      columns_(columns),
      rows_(rows),
      coding_(coding),
      samples_(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows) *
                       coding.sample_bytes() +
                   sample_padding,
               allocator),
      bounds_(columns - 1, rows - 1, 0,
              std::max(largest_tile_level, root_level_for(columns - 1, rows - 1)), allocator) {
  std::fill(samples_.end() - sample_padding, samples_.end(), std::byte{0});
}

template <class Sample>
void Tile::write_samples(const GridRect& samples, const Sample* values, std::size_t stride) {
  using Stored = std::conditional_t<std::is_same_v<Sample, float>, float, std::uint16_t>;
  const auto width = static_cast<std::size_t>(columns_);
  Stored* stored = reinterpret_cast<Stored*>(samples_.data()) +
                   static_cast<std::size_t>(samples.row) * width + samples.column;
  const float void_value = coding_.void_value;
  for (std::int32_t row = 0; row < samples.rows; ++row, values += stride, stored += width) {
    std::transform(values, values + samples.columns, stored, [&](Sample value) {
      if constexpr (std::is_same_v<Sample, float>) {
        return value == void_value ? no_height : value;
      } else {
        return static_cast<std::uint16_t>(value - std::numeric_limits<Sample>::min());
      }
    });
  }
}

template void Tile::write_samples(const GridRect&, const std::uint16_t*, std::size_t);
template void Tile::write_samples(const GridRect&, const std::int16_t*, std::size_t);
template void Tile::write_samples(const GridRect&, const float*, std::size_t);

void Tile::refresh_bounds(const GridRect& cells) {
  measure_leaves(*this, coding_, squares_over(cells, child_shift(0)), bounds_);
  bounds_.propagate(cells);
}

std::size_t Tile::memory_bytes() const {
  return sizeof(Tile) + bytes_of(samples_) + bounds_.memory_bytes() + holes.memory_bytes() +
         bytes_of(materials);
}

}  // namespace terrain::detail
