// The game's own values at each sample, such as colour or wetness, blended over the triangles.
// They travel with their tiles, and into .terrain files.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "terrain/edits.hpp"

namespace terrain {

/// Layers are numbered from 0, and mean what the game likes. Each is 0 until it is set.
inline constexpr std::int32_t layer_count = 8;

/// A layer has one to four channels. The others read as 0.
using LayerValue = std::array<float, 4>;

/// An edit that sets a layer over a rectangle of samples, from `channels` finite values for each.
/// A layer keeps the number of channels that it was first given, at four bytes for each channel
/// and sample of the tiles that it touches.
Result<DirtyRegion> set_layer(Terrain& terrain, std::int32_t layer, const GridRect& samples,
                              std::span<const float> values, std::int32_t channels = 1) noexcept;

/// Reads back the first `channels` channels.
Result<void> read_layer(const Terrain& terrain, std::int32_t layer, const GridRect& samples,
                        std::span<float> values, std::int32_t channels = 1) noexcept;

/// The blend over the triangle that gives the height at (x, y). It misses where `height_at` does,
/// and is `invalid` for a layer past the last.
Answer<LayerValue> layer_at(const Terrain& terrain, std::int32_t layer, double x,
                            double y) noexcept;

}  // namespace terrain
