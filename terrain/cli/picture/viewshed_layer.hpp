// A viewshed over a picture of the ground.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "picture/legend.hpp"

namespace terrain::cli {

/// Gives the next rows of a picture with a pixel for each sample. 0 is hidden.
using MaskRows = std::function<std::span<const std::uint8_t>()>;

/// Whether a pixel of that picture was not looked at.
using IsBeyondRadius = std::function<bool(std::int32_t column, std::int32_t row)>;

/// Lights what is visible, darkens what is hidden, greys what is beyond the radius, and returns the
/// entries for those. Each pixel shows the share of its samples that are visible, or else its
/// nearest sample.
std::vector<LegendEntry> draw_viewshed(const Layout& layout, const MaskRows& next_rows,
                                       Picture& picture, const IsBeyondRadius& is_beyond = {});

}  // namespace terrain::cli
