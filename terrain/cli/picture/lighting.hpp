// The light on a field of heights, under a low sun in the upper left.
#pragma once

#include "picture/canvas.hpp"

namespace terrain::cli {

struct Light {
  float sun = 1;  ///< 1 on level, open ground, and 0 in shadow.
  float sky = 1;  ///< Less in valleys, more on ridges.
};

/// NaN is no ground. Gentle ground is exaggerated until its shape shows.
Raster<Light> light_on(const Raster<float>& heights, const Frame& frame);

}  // namespace terrain::cli
