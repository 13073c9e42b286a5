// Lossless compression of a grid of numbers, as docs/terrain-format.md sets it out.
//
//   values ──▶ ranks among the levels ──▶ slopes along the row ──▶ less a share of the slope
//              that occur, if few                                  in the row before
//          ──▶ small numbers of either sign become small bytes ──▶ a frame for each byte's place
//
// Ground has nearly the same slope in neighbouring rows, so little is left to store. Only a running
// sum depends on the value before, which lets the rest of the way back use vectors.
#pragma once

#include <cstddef>
#include <cstdint>

#include "io/baked/zstd_frames.hpp"

namespace terrain::detail {

enum class PackedType : std::uint8_t { u8, u16, i16, f32 };

/// Values that lie row by row, with the channels of one place together.
struct GridShape {
  std::size_t count() const { return row_values * rows; }

  PackedType type = PackedType::u8;
  std::size_t row_values = 0;
  std::size_t rows = 0;
  std::size_t channels = 1;
};

class Packer {
 public:
  /// Tries each predictor on some of the rows, and uses the best.
  void append(const std::byte* values, const GridShape& shape, Buffer<std::byte>& out);

 private:
  FrameWriter frames_;
  Buffer<std::byte> planes_;
  Buffer<std::byte> ranks_;
};

class Unpacker {
 public:
  /// Takes a grid off the front of `in`. False if it makes no sense.
  [[nodiscard]] bool take(Bytes& in, const GridShape& shape, std::byte* values);

 private:
  FrameReader frames_;
  Buffer<std::byte> planes_;
};

}  // namespace terrain::detail
