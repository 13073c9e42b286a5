// The handles of navigation.
#pragma once

#include "terrain/navigation.hpp"
#include "terrain/terrain.h"

struct TerrainWalkableGround {
  terrain::WalkableGround ground;
};

struct TerrainRouteSearch {
  terrain::RouteSearch search;
};

struct TerrainFlowField {
  terrain::FlowField field;
};
