#include "io/readers/byte_order.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <vector>

namespace terrain::detail {
namespace {

/// Fewer cases than this could agree by chance.
constexpr std::size_t fewest_cases = 32;

template <class Value>
struct Readings {
  Value given;
  Value swapped;
};

/// Runs of samples from all over the file, each read both ways.
template <class Value>
std::vector<Readings<Value>> readings_of(ByteSource& source, std::endian order) {
  constexpr std::uint64_t runs = 16;
  constexpr std::uint64_t run_samples = 4096 / sizeof(Value);
  const std::uint64_t samples = source.size() / sizeof(Value);
  std::vector<Readings<Value>> readings;
  std::vector<std::array<std::byte, sizeof(Value)>> run;
  for (std::uint64_t first = 0; first < samples;
       first += std::max(run_samples, samples / runs + 1)) {
    run.resize(static_cast<std::size_t>(std::min(run_samples, samples - first)));
    source.read(first * sizeof(Value), std::as_writable_bytes(std::span(run)));
    for (auto bytes : run) {
      const auto native = std::bit_cast<Value>(bytes);
      std::ranges::reverse(bytes);
      const auto foreign = std::bit_cast<Value>(bytes);
      readings.push_back(order == std::endian::native ? Readings<Value>{native, foreign}
                                                      : Readings<Value>{foreign, native});
    }
  }
  return readings;
}

/// Where ground rises from 0x12ff to 0x1300, the wrong order shows a cliff from 0xff12 to 0x0013.
/// Only neighbours that differ in the supposed low byte can tell: without them, the file could as
/// well hold 8-bit values that were multiplied by 256.
template <class Value>
bool shorts_are_swapped(const std::vector<Readings<Value>>& readings) {
  constexpr int cliff = 4096;                // A sixteenth of the range, within one cell.
  constexpr std::size_t fewest_levels = 16;  // A few terraces have cliffs in either order.
  std::size_t cases = 0;
  std::size_t false_cliffs = 0;
  std::bitset<256> levels;
  for (std::size_t index = 1; index < readings.size(); ++index) {
    const auto [before, after] = std::pair(readings[index - 1], readings[index]);
    levels.set(static_cast<std::uint16_t>(after.given) >> 8);
    if (static_cast<std::uint8_t>(before.given) != static_cast<std::uint8_t>(after.given)) {
      const int step = std::abs(after.given - before.given);
      ++cases;
      false_cliffs += step > cliff && step > 2 * std::abs(after.swapped - before.swapped) ? 1 : 0;
    }
  }
  // Pure noise scores a third.
  return cases >= fewest_cases && levels.count() >= fewest_levels && 3 * false_cliffs > 2 * cases;
}

/// The wrong order takes a float's exponent from its last digits, which are noise or zero.
bool floats_are_swapped(const std::vector<Readings<float>>& readings) {
  const auto is_height = [](float value) {
    // In any unit. A height is seldom nearer to zero, and a terrain holds none that is larger.
    constexpr float least = 1e-12F;
    constexpr float greatest = 1e9F;
    return value == 0 || (std::abs(value) > least && std::abs(value) < greatest);
  };
  std::size_t cases = 0;
  std::size_t given = 0;
  std::size_t swapped = 0;
  for (std::size_t index = 1; index < readings.size(); ++index) {
    // A run of one value, such as a marker of voids, is one case.
    if (std::bit_cast<std::uint32_t>(readings[index].given) !=
        std::bit_cast<std::uint32_t>(readings[index - 1].given)) {
      ++cases;
      given += is_height(readings[index].given) ? 1 : 0;
      swapped += is_height(readings[index].swapped) ? 1 : 0;
    }
  }
  return cases >= fewest_cases && 10 * swapped > 9 * cases && 3 * given < 2 * cases;
}

}  // namespace

bool is_plainly_swapped(ByteSource& source, ValueType type, std::endian order) {
  if (type == ValueType::f32) {
    return floats_are_swapped(readings_of<float>(source, order));
  }
  return type == ValueType::i16 ? shorts_are_swapped(readings_of<std::int16_t>(source, order))
                                : shorts_are_swapped(readings_of<std::uint16_t>(source, order));
}

}  // namespace terrain::detail
