// Random numbers that are the same everywhere, which the standard distributions' are not.
#pragma once

#include <cstdint>

namespace terrain::generator {

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Random bits that belong to one point of an integer lattice.
constexpr std::uint64_t lattice_bits(std::uint64_t key, std::int32_t x, std::int32_t y) {
  const std::uint64_t high = static_cast<std::uint32_t>(y);
  return scramble(key + ((high << 32) | static_cast<std::uint32_t>(x)));
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15); }

  double uniform(double low, double high) {
    return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
  }

  /// From 0 to `count` − 1.
  std::int32_t below(std::int32_t count) {
    return static_cast<std::int32_t>(bits() % static_cast<std::uint64_t>(count));
  }

 private:
  std::uint64_t state_;
};

}  // namespace terrain::generator
