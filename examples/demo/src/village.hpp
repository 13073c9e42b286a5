// Houses and a tower around a square, as props.
#pragma once

#include "world.hpp"

namespace demo {

/// It leaves out the buildings whose plots are wet, steep or off the map.
std::vector<terrain::Prop> plan_village(const terrain::Terrain& map, const Vec3d& square,
                                        double sea_level);

}  // namespace demo
