// The whole C++ interface.
#pragma once

#include "terrain/casts.hpp"
#include "terrain/grid.hpp"
#include "terrain/grounding.hpp"
#include "terrain/proximity.hpp"
#include "terrain/simd.hpp"
#include "terrain/surface.hpp"
