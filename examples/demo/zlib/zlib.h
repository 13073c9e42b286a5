// All that the readers need of zlib, whose Emscripten port would be downloaded during the build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

using Bytef = unsigned char;

inline std::uint32_t crc32(std::uint32_t checksum, const Bytef* bytes, std::size_t count) {
  constexpr std::uint32_t polynomial = 0xEDB88320;
  checksum = ~checksum;
  for (const Bytef byte : std::span(bytes, count)) {
    checksum ^= byte;
    for (int bit = 0; bit < 8; ++bit) {
      checksum = (checksum >> 1) ^ ((checksum & 1) * polynomial);
    }
  }
  return ~checksum;
}
