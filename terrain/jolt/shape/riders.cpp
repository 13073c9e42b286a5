// Lifts Jolt's bodies with ground that an edit raises. To Jolt the ground is a sheet, so only the
// heights from before the edit tell a body that it has buried from one in a cave.
#include "terrain/jolt.hpp"
// That includes Jolt.h, which must come first.
#include <Jolt/Physics/PhysicsSystem.h>

#include <algorithm>

#include "vectors.hpp"

namespace terrain::jolt {

Result<void> TerrainShape::check_body(JPH::PhysicsSystem& physics, JPH::BodyID body) {
  return cells_changed(physics.GetBodyInterface(), body, {});
}

TerrainShape::Riders TerrainShape::riders_of(JPH::PhysicsSystem& physics, JPH::BodyID body) const {
  JPH::BodyIDVector ids;
  physics.GetBodies(ids);
  Riders riders;
  for (const JPH::TransformedShape& place : places_in(physics.GetBodyInterface(), body)) {
    const JPH::RMat44 to_world = place.GetCenterOfMassTransform().PreScaled(place.GetShapeScale());
    const JPH::RMat44 to_part = to_world.Inversed();
    for (const JPH::BodyID id : ids) {
      const JPH::BodyLockRead lock(physics.GetBodyLockInterface(), id);
      if (!lock.Succeeded() || !lock.GetBody().IsDynamic() || !lock.GetBody().IsInBroadPhase()) {
        continue;
      }
      const JPH::Body& rider = lock.GetBody();
      const JPH::Vec3 centre(to_part * rider.GetCenterOfMassPosition());
      const std::optional<float> ground = part_.height_under(detail::from_jolt(centre));
      if (ground && centre.Dot(detail::up_of(part_)) >= *ground) {
        riders.push_back({id, detail::from_jolt(centre), *ground,
                          rider.GetShape()->GetLocalBounds().Transformed(
                              (to_part * rider.GetCenterOfMassTransform()).ToMat44()),
                          to_world.Multiply3x3(detail::up_of(part_))});
      }
    }
  }
  return riders;
}

void TerrainShape::lift(JPH::BodyInterface& bodies, Riders riders) const {
  const JPH::Vec3 up = detail::up_of(part_);
  const auto bottom_of = [&](const Rider& rider) { return rider.bounds.mMin.Dot(up); };
  // From the lowest up, so that a stack rises as one.
  std::ranges::stable_sort(riders, {}, bottom_of);
  struct Lifted {
    JPH::AABox way;
    float height;
  };
  std::vector<Lifted> lifted;
  for (const Rider& rider : riders) {
    const float rise =
        std::max(part_.height_under(rider.centre).value_or(rider.ground) - rider.ground, 0.0F);
    const JPH::AABox way(rider.bounds.mMin, rider.bounds.mMax + up * rise);
    // One that was in the air or on a bridge rises only as far as it is pushed.
    float height = std::min(rider.ground + rise - bottom_of(rider), rise);
    for (const Lifted& below : lifted) {
      if (below.way.Overlaps(way)) {
        const float top = below.way.mMax.Dot(up);
        const float old_middle = below.way.GetCenter().Dot(up) - below.height / 2;
        const bool was_over_it = bottom_of(rider) > old_middle;
        height = std::max(height, std::min(top - bottom_of(rider),
                                           was_over_it ? std::max(below.height, rise) : rise));
      }
    }
    if (height > 0) {
      bodies.SetPosition(rider.id, bodies.GetPosition(rider.id) + rider.up * height,
                         JPH::EActivation::Activate);
      lifted.push_back({{rider.bounds.mMin, rider.bounds.mMax + up * height}, height});
    }
  }
}

Result<void> TerrainShape::finish_change(JPH::PhysicsSystem& physics, JPH::BodyID body,
                                         Riders riders, std::span<const DirtyRegion> edits) {
  JPH::BodyInterface& bodies = physics.GetBodyInterface();
  lift(bodies, std::move(riders));
  Result<void> outcome;
  for (const DirtyRegion& edit : edits) {
    if (Result<void> told = ground_changed(bodies, body, edit); !told) {
      outcome = std::move(told);
    }
  }
  return outcome;
}

}  // namespace terrain::jolt
