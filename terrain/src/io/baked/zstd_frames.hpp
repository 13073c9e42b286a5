// Runs of bytes to and from Zstandard frames. A build without Zstandard refuses both.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/buffer.hpp"
#include "io/byte_source.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace terrain::detail {

/// No frame holds more bytes for each of its own: a block of 128 KiB takes at least four.
constexpr std::uint64_t greatest_expansion = 1 << 15;

enum class Effort : std::uint8_t { quick, thorough };

class FrameWriter {
 public:
  void append(Bytes content, Effort effort, Buffer<std::byte>& out);

 private:
  std::shared_ptr<ZSTD_CCtx_s> context_;
};

class FrameReader {
 public:
  /// Takes a frame off the front of `in`. False unless it is sound and fills `content` exactly.
  [[nodiscard]] bool take(Bytes& in, std::span<std::byte> content);

 private:
  std::shared_ptr<ZSTD_DCtx_s> context_;
};

}  // namespace terrain::detail
