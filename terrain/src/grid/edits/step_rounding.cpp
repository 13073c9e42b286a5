#include "grid/edits/step_rounding.hpp"

#include "base/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grid/edits/step_rounding.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {

/// The loop has no branch, so the compiler vectorises it for each target.
bool round_to_steps(const Quantiser& given, const SampleCoding& coding,
                    std::span<const float> heights, std::uint16_t* samples) {
  const Quantiser quantiser = given;
  const std::int32_t bias = coding.bias;
  const std::int32_t void_code = coding.void_code;
  const std::int32_t first = Quantiser::step_bias - bias;
  const double before_first = first - 1;
  const double after_last = first + 65536;
  std::uint32_t rejected = 0;
  for (std::size_t index = 0; index < heights.size(); ++index) {
    // Whatever is out of range, NaN included, ends just outside it.
    const double steps = quantiser.biased_steps(heights[index]);
    const double above = steps > before_first ? steps : before_first;
    const auto code = static_cast<std::int32_t>(above < after_last ? above : after_last) - first;
    samples[index] = static_cast<std::uint16_t>(code - bias);
    rejected |= (static_cast<std::uint32_t>(code) >> 16U) | (code == void_code ? 1U : 0U);
  }
  return rejected == 0;
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(rounding_kernels, round_to_steps);

bool round_to_steps(const Quantiser& quantiser, const SampleCoding& coding,
                    std::span<const float> heights, std::uint16_t* samples) {
  return TERRAIN_DISPATCH(rounding_kernels)(quantiser, coding, heights, samples);
}

}  // namespace terrain::detail
#endif
