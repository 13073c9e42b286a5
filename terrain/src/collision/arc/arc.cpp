#include "collision/arc/arc.hpp"

#include "collision/ray/bent_ray.hpp"
#include "collision/ray/ray_end.hpp"
#include "collision/search/prefetch.hpp"

namespace terrain::detail {

Answer<Impact> cast_point_on_arc(const Grid& grid, const Arc& arc, Precision precision,
                                 bool underground) {
  prefetch_bounds_along(grid, arc.from, arc.travel);
  BentRay ray = {ray_from(grid, arc.from, arc.travel, precision), arc.drop};
  ray.end_reach = skin_at(grid, std::min(std::abs(arc.at(1).z), double{greatest_length}), 0);
  if (!is_free(grid, arc.from, precision)) {
    RayEnd start = examine(grid, arc.from, precision);
    if (start.clearance == Clearance::not_loaded) {
      return Status::not_loaded;
    }
    if (start.clearance == Clearance::inside && !underground) {
      start.ground.started_inside = true;
      return start.ground;
    }
    if (start.clearance == Clearance::touching) {
      // An arc soon falls through any lift, so it needs no allowance for straying along a slope.
      ray.lift = std::max(start.leeway.sinking, start.depth + ray.skin);
      ray.end_reach = 0;
    }
  }
  RayHit hit;
  if (const Status status = trace(grid, ray, hit); status != Status::ok) {
    return status;
  }
  const Point<double> reached = arc.at(hit.fraction);
  return contact_at(grid, hit.at, reached.x, reached.y, hit.fraction);
}

}  // namespace terrain::detail
