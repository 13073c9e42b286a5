#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace terrain::cli {

/// From 10⁰ to 10¹⁹. All are exact as doubles too.
inline constexpr std::array<std::uint64_t, 20> powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t power = 1; power < powers.size(); ++power) {
    powers[power] = 10 * powers[power - 1];
  }
  return powers;
}();

}  // namespace terrain::cli
