// The bytes of a .terrain file, handled by the offsets in docs/terrain-format.md and without the
// library's own code.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace terrain::test {

using FileBytes = std::vector<std::byte>;

constexpr std::size_t header_bytes = 120;
constexpr std::size_t entry_bytes = 32;

template <class T>
T peek(const FileBytes& file, std::size_t offset) {
  T value;
  std::memcpy(&value, &file[offset], sizeof value);
  return value;
}

template <class T>
void poke(FileBytes& file, std::size_t offset, T value) {
  std::memcpy(&file[offset], &value, sizeof value);
}

/// Makes the checksums match whatever the file now holds, so that a reader has to judge its
/// content. The records are taken to follow the georeference, in the order of the index.
inline void reseal(FileBytes& file) {
  if (file.size() < header_bytes + entry_bytes) {
    return;
  }
  const auto offset_at = [&](std::size_t entry) {
    return static_cast<std::size_t>(
        std::min<std::uint64_t>(peek<std::uint64_t>(file, entry), file.size()));
  };
  const auto checksum = [&](std::size_t from, std::size_t to) {
    return std::uint64_t{XXH3_64bits(file.data() + from, std::max(from, to) - from)};
  };
  const std::size_t index_end = offset_at(header_bytes);
  const auto tiles_along = [&](std::size_t samples_at) {
    return (peek<std::uint32_t>(file, samples_at) - 2) /
               std::max(peek<std::uint32_t>(file, 92), 16U) +
           1;
  };
  const std::uint64_t entries_end = std::min<std::uint64_t>(
      index_end, header_bytes + std::uint64_t{entry_bytes} * tiles_along(24) * tiles_along(28));
  for (std::size_t entry = header_bytes; entry + entry_bytes <= entries_end; entry += entry_bytes) {
    const bool is_last = entry + 2 * entry_bytes > entries_end;
    poke(file, entry + 8,
         checksum(offset_at(entry), is_last ? file.size() : offset_at(entry + entry_bytes)));
  }
  poke(file, 104, checksum(header_bytes, index_end));
  poke(file, 112, checksum(0, 112));
}

}  // namespace terrain::test
