#include "collision/sweep/sweep.hpp"

#include "collision/nearest/closest_point.hpp"
#include "collision/search/tolerance.hpp"

namespace terrain::detail {
namespace {

/// Whether a path is no longer than about a hundred cells.
bool is_short(const Grid& grid, const Sweep& sweep) {
  const double longest = 64 * (grid.x.spacing + grid.y.spacing);
  return dot(sweep.travel, sweep.travel) <= longest * longest;
}

/// Takes the contact that the shape has at an earlier time, if it is touching then and heading in.
Status move_contact_to(const Grid& grid, const Sweep& sweep, double time, double depth,
                       Candidate& best) {
  const Shape& shape = sweep.shape;
  const Answer<Candidate> nearest =
      nearest_within(grid, {shape.centre + sweep.travel * time, shape.axis, shape.radius + depth});
  if (!nearest) {
    return nearest.status();
  }
  if (!(nearest->offset.z > 0 && dot(convert<double>(nearest->offset), sweep.travel) < 0)) {
    return Status::clear;
  }
  best = {best.key, nearest->triangle, nearest->at, nearest->on_face, nearest->offset, time};
  return Status::ok;
}

/// A search gives the time when the shape had sunk into the ground, which this takes back to the
/// first touch.
Status back_out(const Grid& grid, const Sweep& sweep, Candidate& best) {
  const Sunk sunk(sweep, best.offset, best.measure);
  if (sunk.is_near_first_touch()) {
    best.measure = sunk.first_touch();
    return Status::ok;
  }
  if (sunk.speed_squared == 0) {
    best.measure = 0;
    return Status::ok;
  }

  // Along a graze, the tangent may lead back past the end of the ground that was hit. The shape
  // surely still touches that as far back as it would touch the contact point alone.
  const double along_tangent =
      sunk.closing > 0 ? sunk.along_tangent : std::numeric_limits<double>::infinity();
  const double beside_contact =
      std::min(std::sqrt(sunk.excess / sunk.speed_squared), along_tangent);
  best.measure = sunk.earlier_by(beside_contact);
  if (is_unsettled(best) || !(best.offset.z > 0)) {
    return Status::ok;
  }
  for (const double time : {along_tangent, beside_contact}) {
    const Status status = move_contact_to(grid, sweep, sunk.earlier_by(time),
                                          sunk.excess / (2 * sweep.shape.radius), best);
    if (status == Status::ok || status == Status::not_loaded) {
      return status;
    }
  }
  return Status::ok;
}

Status search(const Grid& grid, const Sweep& sweep, Candidate& best) {
  best.key = std::numeric_limits<double>::infinity();
  const bool has_closed_form = sweep.shape.is_sphere();
  if (has_closed_form && !sweep_sphere(grid, sweep, best)) {
    return Status::not_loaded;
  }
  if (!has_closed_form ||
      (best.found() && !is_unsettled(best) && grazes(grid, sweep, best.offset) && !best.on_face)) {
    best.key = std::numeric_limits<double>::infinity();
    if (!sweep_capsule(grid, sweep, best)) {
      return Status::not_loaded;
    }
    // Newton's method has run out of steps or of digits if it stops with a gap.
    const double radius = sweep.shape.radius;
    const double farthest = radius + skins_of_error * skin_at(grid, sweep.shape.centre.z, radius);
    if (best.found() && dot(best.offset, best.offset) > farthest * farthest) {
      best.key = unsettled;
    }
  }
  if (!best.found()) {
    return Status::clear;
  }
  return back_out(grid, sweep, best);
}

}  // namespace

Stretch stretch_near_map(const Grid& grid, const Sweep& sweep) {
  Stretch near;
  if (is_short(grid, sweep)) {
    return near;
  }
  const Point<double>& centre = sweep.shape.centre;
  const double reach =
      sweep.shape.radius + length(sweep.shape.axis) + (grid.x.spacing + grid.y.spacing);
  near.keep_within(centre.x, sweep.travel.x, grid.x.origin - reach,
                   grid.x.to_world(grid.x.length) + reach);
  near.keep_within(centre.y, sweep.travel.y, grid.y.origin - reach,
                   grid.y.to_world(grid.y.length) + reach);
  near.keep_within(centre.z, sweep.travel.z, -greatest_length - reach, greatest_length + reach);
  return near;
}

Status first_touch(const Grid& grid, const Sweep& sweep, Candidate& best) {
  if (is_short(grid, sweep)) {
    return search(grid, sweep, best);
  }
  const Stretch near = stretch_near_map(grid, sweep);
  if (near.empty()) {
    return Status::clear;
  }
  const Status status = search(grid, sweep.part(near), best);
  best.measure = near.at(best.measure);
  return status;
}

}  // namespace terrain::detail
