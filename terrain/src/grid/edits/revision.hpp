// A terrain's revision is a chain of hashes: each edit's arguments, mixed into the revision before.
// They are hashed, and not their effect, because that needs no tile and no earlier value. An edit
// that may round also hashes whether it does, since that decides its effect too.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "terrain/layout.hpp"

namespace terrain::detail {

enum class Operation : std::uint8_t {
  set_heights = 1,
  set_samples,
  set_holes,
  set_materials,
  set_layer,
  raise_ground,
  flatten_ground,
  paint_material,
  paint_layer,
  attach_edited,
};

class NextRevision {
 public:
  NextRevision(std::uint64_t revision, Operation operation)
      : hash_(mixed(revision, static_cast<std::uint64_t>(operation))) {}

  /// For values with no padding.
  template <class Value>
  NextRevision& with(const Value& value) {
    return with_all(std::span(&value, 1));
  }

  template <class Value, std::size_t Count>
  NextRevision& with_all(std::span<Value, Count> values) {
    std::span<const std::byte> bytes = std::as_bytes(values);
    hash_ = mixed(hash_, bytes.size());
    // Independent chains, so that the multiplications overlap.
    std::array<std::uint64_t, 8> chains = {};
    if (bytes.size() >= sizeof chains) {
      for (; bytes.size() >= sizeof chains; bytes = bytes.subspan(sizeof chains)) {
        for (std::size_t chain = 0; chain < chains.size(); ++chain) {
          std::uint64_t word = 0;
          std::memcpy(&word, bytes.data() + chain * sizeof word, sizeof word);
          chains[chain] = mixed(chains[chain], word);
        }
      }
      for (const std::uint64_t chain : chains) {
        hash_ = mixed(hash_, chain);
      }
    }
    for (const std::byte rest : bytes) {
      hash_ = mixed(hash_, std::to_integer<std::uint64_t>(rest));
    }
    return *this;
  }

  std::uint64_t value() const { return hash_; }

 private:
  static std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;  // Of 2⁶⁴. Any odd, mixed bits do.
    return std::rotl((hash ^ word) * golden_ratio, 29);
  }

  std::uint64_t hash_;
};

}  // namespace terrain::detail
