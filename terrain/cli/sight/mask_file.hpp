// A viewshed that has been written to a file, read back a row at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "map.hpp"

namespace terrain::cli {

class MaskFile {
 public:
  /// Refuses a file that has not a pixel for each sample of the map.
  MaskFile(const std::string& path, const Map& map);

  const std::vector<std::filesystem::path>& files() const { return mask_.files(); }

  /// The picture's next row, from its top.
  std::span<const std::uint8_t> next();

 private:
  Map mask_;
  std::int32_t top_ = 0;
  std::vector<std::uint8_t> row_;
};

}  // namespace terrain::cli
