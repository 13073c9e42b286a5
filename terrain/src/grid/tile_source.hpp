// Calling the host's source of tiles.
#pragma once

#include <exception>
#include <new>

#include "grid/rectangles.hpp"
#include "terrain/grid.hpp"

namespace terrain::detail {

/// A file's tiles as they are, so that the bounds in its index hold for them.
struct FileSource {
  Result<Terrain> operator()(TileIndex index) const { return read(index); }

  TileSource read;
  const void* file = nullptr;  ///< Only compared.
};

inline bool read_the_same_file(const TileSource& one, const TileSource& other) {
  const auto* const first = one.target<FileSource>();
  const auto* const second = other.target<FileSource>();
  return first != nullptr && second != nullptr && first->file == second->file;
}

/// Whatever the source throws comes back as an error, unless it is a lack of memory.
inline Result<Terrain> take_tile(const TileSource& source, TileIndex index) {
  try {
    return source(index);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& failure) {
    return Error{ErrorCode::io, "the source of " + text_of(index) + " threw: " + failure.what()};
  } catch (...) {
    return Error{ErrorCode::io, "the source of " + text_of(index) + " threw an exception"};
  }
}

}  // namespace terrain::detail
