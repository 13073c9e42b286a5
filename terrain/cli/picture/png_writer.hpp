#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "picture/canvas.hpp"

struct z_stream_s;

namespace terrain::cli {

/// Compresses rows as they come, so that a picture of any size need never be held whole.
class PngWriter {
 public:
  /// Each is its number of bytes.
  enum class Pixel : std::uint8_t { grey = 1, rgba = 4 };

  PngWriter(int width, int height, Pixel pixel);

  /// Whole rows, from the top.
  void add_rows(std::span<const std::uint8_t> bytes);
  bool is_full() const { return rows_left_ == 0; }
  /// The file's bytes.
  std::string finish();

 private:
  void compress(std::span<std::uint8_t> bytes, int flush);

  int rows_left_;
  std::size_t pixel_bytes_;
  std::string header_;
  std::string packed_;
  std::vector<std::uint8_t> above_;
  std::vector<std::uint8_t> filtered_;
  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> stream_;
};

/// The bytes of an 8-bit RGBA PNG file.
std::string png_of(const Picture& picture);

}  // namespace terrain::cli
