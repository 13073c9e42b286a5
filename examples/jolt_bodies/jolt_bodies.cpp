// One terrain, for the library's queries and for Jolt's rigid bodies. A crate comes to rest on it,
// drops when the ground is dug away, and falls through a hole.
#include <terrain/brushes.hpp>
#include <terrain/jolt.hpp>
#include <terrain/surface.hpp>
// jolt.hpp includes Jolt.h, which must come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/PhysicsMaterialSimple.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <vector>

namespace {

int drop_a_crate(terrain::Terrain& land, JPH::PhysicsSystem& physics) {
  JPH::BodyInterface& bodies = physics.GetBodyInterface();
  constexpr JPH::ObjectLayer layer = 0;

  terrain::jolt::TerrainShape::register_type();  // Once, after JPH::RegisterTypes.
  const JPH::PhysicsMaterialList materials = {
      new JPH::PhysicsMaterialSimple("grass", JPH::Color::sGreen),  // MaterialId 0.
      new JPH::PhysicsMaterialSimple("mud", JPH::Color::sOrange)};
  const auto shape = terrain::jolt::TerrainShape::make(land, {.materials = materials});
  if (!shape) {
    std::fprintf(stderr, "%s\n", shape.error().message.c_str());
    return 1;
  }
  const JPH::BodyID ground = bodies.CreateAndAddBody(
      {*shape, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, layer},
      JPH::EActivation::DontActivate);

  const JPH::BodyID crate = bodies.CreateAndAddBody(
      {new JPH::BoxShape(JPH::Vec3::sReplicate(0.5F)), JPH::RVec3(16, 8, 16),
       JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic, layer},
      JPH::EActivation::Activate);
  JPH::TempAllocatorImpl scratch(1 << 20);
  JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
  const auto let_it_settle = [&] {
    while (bodies.IsActive(crate)) {
      physics.Update(1.0F / 60, 1, &scratch, &jobs);
    }
    std::printf("the crate rests at %.1f, on ground at %.1f\n", bodies.GetPosition(crate).GetY(),
                terrain::height_at(land, 16, 16).value_or_nan());
  };
  let_it_settle();

  const terrain::Brush pad = {.x = 16, .y = 16, .radius = 3, .half_length = 2, .half_width = 2};
  const auto edit = (*shape)->change_ground(physics, ground,
                                            [&] { return terrain::flatten_ground(land, pad, 9); });
  if (!edit) {
    std::fprintf(stderr, "%s\n", edit.error().message.c_str());
  }

  let_it_settle();

  constexpr terrain::MaterialId mud = 1;
  if (terrain::paint_material(land, {.x = 8, .y = 8, .radius = 3}, mud)) {
    const JPH::RRayCast down(JPH::RVec3(8, 20, 8), JPH::Vec3(0, -40, 0));
    if (JPH::RayCastResult hit; physics.GetNarrowPhaseQuery().CastRay(down, hit)) {
      std::printf("the ray hits %s, which is material %d\n",
                  bodies.GetMaterial(hit.mBodyID, hit.mSubShapeID2)->GetDebugName(),
                  (*shape)->material_of(hit.mSubShapeID2));
    }
  }

  const terrain::GridRect shaft = {.column = 14, .row = 14, .columns = 4, .rows = 4};
  const auto cut = terrain::set_holes(land, shaft, terrain::Hole::both);
  if (!cut || !(*shape)->ground_changed(bodies, ground, *cut)) {
    return 1;
  }

  physics.Update(1, 60, &scratch, &jobs);
  std::printf("a second later the crate is at %.0f\n", bodies.GetPosition(crate).GetY());
  return 0;
}

}  // namespace

int main() {
  constexpr int side = 33;
  auto land =
      terrain::Terrain::from_samples({.columns = side, .rows = side, .up = terrain::UpAxis::y},
                                     std::vector<float>(std::size_t{side} * side, 5));
  if (!land) {
    std::fprintf(stderr, "%s\n", land.error().message.c_str());
    return 1;
  }
  JPH::RegisterDefaultAllocator();
  static JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();

  const JPH::BroadPhaseLayerInterfaceTable layers(1, 1);
  const JPH::ObjectVsBroadPhaseLayerFilter every_layer;
  const JPH::ObjectLayerPairFilter every_pair;
  JPH::PhysicsSystem physics;
  physics.Init(16, 0, 16, 16, layers, every_layer, every_pair);
  return drop_a_crate(*land, physics);
}
