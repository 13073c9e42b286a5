// A generated map, ready for `Terrain::from_samples(map.layout, map.samples)`.
#pragma once

#include <cstdint>
#include <vector>

#include "terrain/layout.hpp"

namespace terrain::generator {

struct Heightmap {
  Layout layout;
  std::vector<std::uint16_t> samples;

  /// The same ground as float samples, which go with `float_layout()`.
  std::vector<float> heights() const {
    std::vector<float> result(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      result[i] = static_cast<float>(layout.height_offset + layout.height_scale * samples[i]);
    }
    return result;
  }

  Layout float_layout() const {
    Layout result = layout;
    result.height_scale = 1;
    result.height_offset = 0;
    return result;
  }
};

}  // namespace terrain::generator
