// The bytes of changes, handled as docs/change-format.md says and without the library's own code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace terrain::test {

inline std::uint64_t fnv_1a(std::span<const std::byte> bytes) {
  std::uint64_t hash = 14695981039346656037U;
  for (const std::byte byte : bytes) {
    hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 1099511628211U;
  }
  return hash;
}

inline void append(std::vector<std::byte>& bytes, std::uint64_t number, int count) {
  for (; count > 0; --count, number /= 256) {
    bytes.push_back(static_cast<std::byte>(number % 256));
  }
}

/// Makes the checksum match whatever comes before it, so that a reader has to judge that.
inline void reseal_changes(std::vector<std::byte>& bytes) {
  if (bytes.size() >= 8) {
    bytes.resize(bytes.size() - 8);
    append(bytes, fnv_1a(bytes), 8);
  }
}

}  // namespace terrain::test
