// What the readers' tests share: loading a file from memory, and judging the outcome.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "io/map_files.hpp"
#include "terrain/load.hpp"
#include "terrain/surface.hpp"

namespace terrain::test {

using Heights = std::vector<double>;

/// Stands for a void in `Heights`. Unlike NaN, it equals itself.
inline constexpr double none = std::numeric_limits<double>::infinity();

inline std::span<const std::byte> bytes_in(const File& file) {
  return std::as_bytes(std::span(file));
}

inline Result<LoadedMap> try_load(const File& file, const LoadOptions& options = {},
                                  std::string_view name = "map") {
  return load_map(bytes_in(file), options, name);
}

/// Fails the test if the file is refused.
inline LoadedMap loaded(const File& file, const LoadOptions& options = {},
                        std::string_view name = "map") {
  Result<LoadedMap> map = try_load(file, options, name);
  if (!map) {
    throw std::runtime_error(map.error().message);
  }
  return std::move(*map);
}

/// Row 0 first.
inline Heights heights_of(const LoadedMap& map) {
  Heights heights;
  for (int row = 0; row < map.terrain.layout().rows; ++row) {
    for (int column = 0; column < map.terrain.layout().columns; ++column) {
      const Answer<float> height = map.terrain.sample_height(column, row);
      heights.push_back(height ? *height : none);
    }
  }
  return heights;
}

inline Heights heights_of(const File& file, const LoadOptions& options = {},
                          std::string_view name = "map") {
  return heights_of(loaded(file, options, name));
}

inline double height(const LoadedMap& map, double x, double y) {
  const Answer<float> answer = height_at(map.terrain, x, y);
  return answer ? *answer : none;
}

template <class T>
testing::AssertionResult refused(const Result<T>& result, std::string_view words,
                                 ErrorCode code = ErrorCode::bad_data) {
  if (result) {
    return testing::AssertionFailure() << "it was accepted";
  }
  if (result.error().message.find(words) == std::string::npos || result.error().code != code) {
    return testing::AssertionFailure()
           << "code " << static_cast<int>(result.error().code) << ", " << result.error().message;
  }
  return testing::AssertionSuccess();
}

/// Values up to 255, with runs, and no symmetry that could hide a flip or a transposition.
inline Picture lopsided(int columns, int rows) {
  Picture picture{columns, rows, {}};
  for (int i = 0; i < columns * rows; ++i) {
    picture.values.push_back((i % columns / 2 * 3 + i / columns * 7) % 256);
  }
  return picture;
}

}  // namespace terrain::test
