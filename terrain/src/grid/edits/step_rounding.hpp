// Many heights at once to their nearest 16-bit steps.
#pragma once

#include <cstdint>
#include <span>

#include "grid/edits/quantiser.hpp"

namespace terrain::detail {

/// Writes the bits of a sample, signed or not, for each height. False if any height is NaN, past
/// the first or last step, or on the nodata value.
bool round_to_steps(const Quantiser& quantiser, const SampleCoding& coding,
                    std::span<const float> heights, std::uint16_t* samples);

}  // namespace terrain::detail
