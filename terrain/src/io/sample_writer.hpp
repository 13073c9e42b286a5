// Turns the pixels of any format into samples, a row at a time, while they are in the cache.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/buffer.hpp"
#include "io/map_plan.hpp"
#include "io/raster.hpp"
#include "terrain/map_file.hpp"

namespace terrain::detail {

/// Pixels side by side in one row. Rows are counted in the order in which the file stores them.
struct Run {
  std::int32_t row = 0;
  std::int32_t column = 0;
  std::int32_t count = 0;
};

class SampleWriter {
 public:
  /// Keeps a rectangle of the pixels, with rows counted as they are stored.
  SampleWriter(const Raster& raster, const SampleRule& rule, const GridRect& window);

  const GridRect& window() const { return window_; }
  std::int32_t first_row() const { return window_.row; }
  std::int32_t end_row() const { return window_.row + window_.rows; }

  /// `pixels` are in the raster's `PixelFormat`. Rows that are not wanted are dropped.
  void write(Run run, const void* pixels);
  void write_row(std::int32_t row, const void* pixels) { write({row, 0, raster_.columns}, pixels); }
  void write_voids(Run run);

  /// The samples, without their layout.
  MapSamples finish() &&;

 private:
  const std::byte* unpack(Run run, const std::byte* pixels);
  const std::byte* look_up(Run run, const std::byte* indices);
  const std::byte* keep_high_bytes(Run run, const std::byte* pixels);
  template <class Value>
  void reduce(Run run, const std::byte* pixels);
  template <class Value, class Reduce>
  void store_each(Run run, const std::byte* pixels, Reduce reduce_pixel);
  template <class Value>
  void store(Run run, const std::byte* values);
  template <class Sample>
  Sample* destination(Run run);

  const Raster& raster_;
  SampleRule rule_;
  PixelFormat expanded_;  ///< What `reduce` gets: whole values, and no palette.
  GridRect window_;
  MapSamples samples_;
  Buffer<std::byte> unpacked_;
  Buffer<std::byte> expanded_pixels_;
  Buffer<std::byte> values_;
};

}  // namespace terrain::detail
