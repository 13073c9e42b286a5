// What every call that reads a file takes. Both throw a `CallError`.
#pragma once

#include "terrain/load.hpp"
#include "terrain/terrain.h"

namespace terrain::detail {

LoadOptions load_options(const TerrainLoadOptions* given);
std::filesystem::path path_from_c(const char* text);

}  // namespace terrain::detail
