// From a part's floats into the library's frame.
#pragma once

#include "base/up_axis.hpp"
#include "grid/grid.hpp"
#include "terrain/detail/ground_part.hpp"

namespace terrain::detail {

inline Point<double> vector_in_world(const GroundPart& part, const Floats3& vector) {
  return to_z_up(Point<double>{vector[0], vector[1], vector[2]}, part.terrain->grid().layout.up);
}

inline Point<double> point_in_world(const GroundPart& part, const Floats3& point) {
  return vector_in_world(part, point) + vector_in_world(part, part.origin);
}

}  // namespace terrain::detail
