// Optional values for each cell or sample of a tile: its materials, or one layer.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/buffer.hpp"
#include "grid/rectangles.hpp"

namespace terrain::detail {

template <class T>
bool all_zero(const GridRect& rect, Rows<const T> values, std::ptrdiff_t channels = 1) {
  for (std::int32_t row = 0; row < rect.rows; ++row) {
    if (std::any_of(values[row], values[row] + rect.columns * channels,
                    [](T value) { return value != T{}; })) {
      return false;
    }
  }
  return true;
}

/// Takes no memory, and reads as zeros, until it is reserved.
template <class T>
class Attribute {
 public:
  Attribute() = default;
  Attribute(std::int32_t columns, std::int32_t rows, const Allocator& allocator)
      : values_(allocator), whole_{0, 0, columns, rows} {}

  bool unused() const { return channels_ == 0; }
  std::int32_t channels() const { return channels_; }
  std::size_t memory_bytes() const { return bytes_of(values_); }

  /// The channels of one place, once reserved.
  const T* at(std::int32_t column, std::int32_t row) const {
    return rows().from({column, row}, channels_).first;
  }

  T* at(std::int32_t column, std::int32_t row) {
    return rows_of(values_.data(), whole_, channels_).from({column, row}, channels_).first;
  }

  bool is_zero_in(const GridRect& rect) const {
    return unused() || all_zero(rect, rows().from(rect, channels_), channels_);
  }

  /// Makes room for at least this many channels. It may throw, and changes no value.
  void reserve(std::int32_t channels) {
    if (channels <= channels_) {
      return;
    }
    const std::uint64_t count = area_of(whole_) * static_cast<std::uint64_t>(channels);
    if (count > values_.max_size()) {
      throw std::bad_alloc();
    }
    Buffer<T> wider(static_cast<std::size_t>(count), values_.get_allocator());
    read(whole_, rows_of(wider.data(), whole_, channels), channels);
    values_ = std::move(wider);
    channels_ = channels;
  }

  /// Channels that have not been reserved are dropped.
  void write(const GridRect& rect, Rows<const T> values, std::int32_t channels) noexcept {
    copy(rect, values, channels, rows_of(values_.data(), whole_, channels_).from(rect, channels_),
         channels_);
  }

  void read(const GridRect& rect, Rows<T> values, std::int32_t channels) const noexcept {
    copy(rect, rows().from(rect, channels_), channels_, values, channels);
  }

 private:
  Rows<const T> rows() const { return rows_of(values_.data(), whole_, channels_); }

  /// Channels that `from` lacks become 0.
  static void copy(const GridRect& rect, Rows<const T> from, std::ptrdiff_t from_channels,
                   Rows<T> to, std::ptrdiff_t to_channels) {
    const std::ptrdiff_t shared = std::min(from_channels, to_channels);
    for (std::int32_t row = 0; row < rect.rows; ++row) {
      if (from_channels == to_channels) {
        std::copy_n(from[row], rect.columns * shared, to[row]);
        continue;
      }
      std::fill_n(to[row], rect.columns * to_channels, T{});
      for (std::int32_t column = 0; shared > 0 && column < rect.columns; ++column) {
        std::copy_n(from[row] + column * from_channels, shared, to[row] + column * to_channels);
      }
    }
  }

  Buffer<T> values_;
  GridRect whole_;
  std::int32_t channels_ = 0;
};

}  // namespace terrain::detail
