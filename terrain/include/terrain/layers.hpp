// The game's own values at each sample, such as colour or wetness, blended over the triangles.
// `set_layer` sets them, and they travel with their tiles and into .terrain files.
#pragma once

#include <array>
#include <cstdint>

#include "terrain/edits.hpp"

namespace terrain {

/// A layer has up to four channels. Whatever has not been set reads as 0.
using LayerValue = std::array<float, 4>;

/// The blend over the triangle that gives the height at (x, y). It misses where `height_at` does,
/// and is `invalid` for a layer past the last.
Answer<LayerValue> layer_at(const Terrain& terrain, std::int32_t layer, double x,
                            double y) noexcept;

}  // namespace terrain
