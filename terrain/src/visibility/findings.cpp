#include "visibility/findings.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "base/up_axis.hpp"
#include "collision/arc/track.hpp"
#include "terrain/sight.hpp"

namespace terrain::detail {
namespace {

/// Until a call ends, this tells its own unknown samples from those that a merged mask came with.
constexpr std::uint8_t newly_unknown = 2;

/// Each step swaps the two squares beside the diagonal, in every square of twice their size.
BlockBits transposed(const BlockBits& rows) {
  auto words = std::bit_cast<std::array<std::uint64_t, 4>>(rows);
  const auto swap = [](std::uint64_t& high, std::uint64_t& low, unsigned shift,
                       std::uint64_t mask) {
    const std::uint64_t differing = ((high >> shift) ^ low) & mask;
    high ^= differing << shift;
    low ^= differing;
  };
  swap(words[0], words[2], 8, 0x00FF00FF00FF00FF);
  swap(words[1], words[3], 8, 0x00FF00FF00FF00FF);
  swap(words[0], words[1], 4, 0x0F0F0F0F0F0F0F0F);
  swap(words[2], words[3], 4, 0x0F0F0F0F0F0F0F0F);
  for (std::uint64_t& word : words) {
    swap(word, word, 30, 0x00000000CCCCCCCC);
    swap(word, word, 15, 0x0000AAAA0000AAAA);
  }
  return std::bit_cast<BlockBits>(words);
}

/// The mask's bytes for eight bits: in their order, and reversed.
constexpr auto bytes_of_bits = [] {
  std::array<std::array<std::uint64_t, 256>, 2> bytes{};
  for (unsigned bits = 0; bits < 256; ++bits) {
    for (unsigned bit = 0; bit < 8; ++bit) {
      const std::uint64_t value = ((bits >> bit) & 1U) * visibility::visible;
      bytes[0][bits] |= value << (8 * bit);
      bytes[1][bits] |= value << (56 - 8 * bit);
    }
  }
  return bytes;
}();

}  // namespace

void Findings::mark_visible(const Octant& octant, std::int32_t i, std::int32_t j, BlockBits seen) {
  if (seen == BlockBits{}) {
    return;
  }
  const BlockBits lines = octant.rows_are_columns ? transposed(seen) : seen;
  const auto [first_column, first_row] = octant.sample_at(i, j);
  const int step_x = octant.rows_are_columns ? octant.sign_i : octant.sign_j;
  const int step_y = octant.rows_are_columns ? octant.sign_j : octant.sign_i;
  const bool is_reversed = step_x < 0;
  const std::int32_t left = is_reversed ? first_column - (block_cells - 1) : first_column;
  const bool fits = left >= options_.window.column &&
                    left + block_cells <= options_.window.column + options_.window.columns;
  const std::ptrdiff_t first = index_of(first_column, first_row);
  const std::ptrdiff_t stride = std::ptrdiff_t{step_y} * options_.window.columns;
  const auto& bytes = bytes_of_bits[is_reversed ? 1 : 0];
  std::uint8_t* const mask = mask_;
  for (int line = 0; line < block_cells; ++line) {
    unsigned bits = lines[line];
    const std::ptrdiff_t start = first + line * stride;
    if (fits && bits != 0) {
      std::array<std::uint64_t, 2> halves{};
      std::uint8_t* const place = mask + (start + left - first_column);
      std::memcpy(halves.data(), place, sizeof(halves));
      halves[0] |= bytes[is_reversed ? bits >> 8U : bits & 255U];
      halves[1] |= bytes[is_reversed ? bits & 255U : bits >> 8U];
      std::memcpy(place, halves.data(), sizeof(halves));
      continue;
    }
    for (; bits != 0; bits &= bits - 1) {
      mask[start + std::ptrdiff_t{step_x} * std::countr_zero(bits)] = visibility::visible;
    }
  }
}

void Findings::trace(std::int32_t column, std::int32_t row) {
  const std::ptrdiff_t index = index_of(column, row);
  if (mask_ != nullptr && mask_[index] == visibility::visible) {
    return;
  }
  const Answer<float> ground = terrain_.sample_height(column, row);
  if (!ground) {
    if (ground.status() == Status::not_loaded) {
      note_unknown(index);
    }
    return;
  }
  const Grid& grid = terrain_.grid();
  const Point<double> target = {grid.x.to_world(column), grid.y.to_world(row),
                                *ground + options_.target_height};
  if (heights_ != nullptr) {
    if (const Answer<double> rise = rise_into_view(grid, eye_, target, options_.curvature)) {
      heights_[index] = static_cast<float>(*rise);
    } else {
      note_unknown(index);
    }
    return;
  }
  targets_[waiting_] = to_world<double>(target, grid.layout.up);
  indices_[waiting_] = index;
  if (++waiting_ == batch_size) {
    trace_waiting();
  }
}

std::size_t Findings::finish() {
  trace_waiting();
  if (heights_ != nullptr && unknown_ > 0) {
    std::replace(heights_, heights_ + area_of(options_.window), infinity, no_number);
  }
  if (first_mark_ <= last_mark_) {
    std::replace(mask_ + first_mark_, mask_ + last_mark_ + 1, newly_unknown, visibility::unknown);
  }
  return unknown_;
}

void Findings::note_unknown(std::ptrdiff_t index) {
  // A sample on the border of two sectors comes twice, so it is marked until the end.
  if (mask_ != nullptr && options_.merge) {
    unknown_ += std::exchange(mask_[index], newly_unknown) == newly_unknown ? 0 : 1;
    first_mark_ = std::min(first_mark_, index);
    last_mark_ = std::max(last_mark_, index);
  } else if (mask_ != nullptr) {
    unknown_ += std::exchange(mask_[index], visibility::unknown) == visibility::unknown ? 0 : 1;
  } else {
    unknown_ += std::exchange(heights_[index], infinity) == infinity ? 0 : 1;
  }
}

void Findings::trace_waiting() {
  const Vec3d eye = to_world<double>(eye_, terrain_.layout().up);
  std::array<Sight, batch_size> sights;
  // The view has been checked, so the batch is not refused.
  static_cast<void>(curved_lines_of_sight(terrain_, {&eye, waiting_, 0},
                                          std::span(targets_).first(waiting_), options_.curvature,
                                          std::span(sights).first(waiting_)));
  for (std::size_t line = 0; line < waiting_; ++line) {
    if (sights[line].is_clear()) {
      mask_[indices_[line]] = visibility::visible;
    } else if (sights[line].is_unknown()) {
      note_unknown(indices_[line]);
    }
  }
  waiting_ = 0;
}

}  // namespace terrain::detail
