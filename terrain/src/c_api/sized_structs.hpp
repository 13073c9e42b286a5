// Structs that start with their size, so that a caller and a library of different ages agree.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "terrain/terrain.h"

namespace terrain::detail {

/// A struct only ever ends after a whole field, and none comes near a page in size.
template <class Struct>
bool is_size_of(std::size_t size) {
  constexpr std::size_t largest = 4096;
  return size > sizeof(std::uint32_t) && size <= largest && size % alignof(Struct) == 0;
}

/// Fills the caller's struct of `size` bytes. Fields that we do not know become zero.
template <class Struct>
TerrainStatus write_sized(Struct value, Struct* out, std::size_t size) {
  if (out == nullptr) {
    return TERRAIN_ERROR_NULL;
  }
  if (!is_size_of<Struct>(size)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  value.size = static_cast<std::uint32_t>(size);
  std::memset(static_cast<void*>(out), 0, size);
  std::memcpy(out, &value, std::min(size, sizeof value));
  return TERRAIN_OK;
}

/// Copies the caller's struct, if any, over the defaults in `value`. False if it was never
/// initialised, or sets a field that we do not know.
template <class Struct>
bool read_sized(const Struct* given, Struct& value) {
  if (given == nullptr) {
    return true;
  }
  if (given->size == sizeof value) [[likely]] {
    value = *given;
    return true;
  }
  if (!is_size_of<Struct>(given->size)) {
    return false;
  }
  const std::size_t known = std::min<std::size_t>(given->size, sizeof value);
  std::memcpy(&value, given, known);
  const auto* const bytes = reinterpret_cast<const unsigned char*>(given);
  return std::all_of(bytes + known, bytes + given->size, [](auto byte) { return byte == 0; });
}

}  // namespace terrain::detail
