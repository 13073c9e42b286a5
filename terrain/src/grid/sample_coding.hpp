// How samples are stored, and the heights that they stand for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "terrain/layout.hpp"

namespace terrain::detail {

constexpr float no_height = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// Keeps squared distances and squared slopes within a float's range.
constexpr double greatest_length = 1e9;

template <class Sample>
constexpr SampleType sample_type_of = std::is_same_v<Sample, float> ? SampleType::f32
                                      : std::is_signed_v<Sample>    ? SampleType::i16
                                                                    : SampleType::u16;

/// Calls `work` with a value of the C++ type that `type` names.
template <class Work>
auto with_sample_type(SampleType type, Work&& work) {
  if (type == SampleType::f32) {
    return work(float{});
  }
  return type == SampleType::i16 ? work(std::int16_t{}) : work(std::uint16_t{});
}

/// There are two stored types. A float is stored as it is, with NaN for a void. A 16-bit sample is
/// stored unsigned, which for a signed one means `bias` higher.
struct SampleCoding {
  SampleCoding() = default;
  SampleCoding(const Layout& layout, SampleType sample_type);

  bool is_float() const { return type == SampleType::f32; }
  std::size_t sample_bytes() const { return is_float() ? sizeof(float) : sizeof(std::uint16_t); }

  /// The sample's own value, or NaN for a void.
  float value_of(float stored) const { return stored; }
  float value_of(std::uint16_t stored) const {
    return stored == void_code ? no_height : static_cast<float>(stored - bias);
  }

  template <class Stored>
  float height_of(Stored stored) const {
    return offset + scale * value_of(stored);
  }

  float scale = 1;
  float offset = 0;
  std::int32_t bias = 0;
  std::int32_t void_code = -1;   ///< The stored 16-bit value of a void, or −1 if there is none.
  float void_value = no_height;  ///< The float that a caller marks voids with, besides NaN.
  SampleType type = SampleType::u16;
};

inline SampleCoding::SampleCoding(const Layout& layout, SampleType sample_type)
    : scale(static_cast<float>(layout.height_scale)),
      offset(static_cast<float>(layout.height_offset)),
      bias(sample_type == SampleType::i16 ? 32768 : 0),
      void_value(layout.nodata.value_or(no_height)),
      type(sample_type) {
  const double code = static_cast<double>(void_value) + bias;
  if (!is_float() && code >= 0 && code <= 65535 && code == static_cast<std::int32_t>(code)) {
    void_code = static_cast<std::int32_t>(code);
  }
}

}  // namespace terrain::detail
