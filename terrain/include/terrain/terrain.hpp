// The whole C++ interface.
#pragma once

#include "terrain/alignment.hpp"
#include "terrain/casts.hpp"
#include "terrain/geometry.hpp"
#include "terrain/grid.hpp"
#include "terrain/grounding.hpp"
#include "terrain/load.hpp"
#include "terrain/map_file.hpp"
#include "terrain/mesh.hpp"
#include "terrain/presets.hpp"
#include "terrain/proximity.hpp"
#include "terrain/resampling.hpp"
#include "terrain/simd.hpp"
#include "terrain/surface.hpp"
