// A Jolt simulation on one thread, in which everything collides with everything.
#pragma once

#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>

namespace terrain::bench {

inline void start_jolt() {
  if (JPH::Factory::sInstance == nullptr) {
    JPH::RegisterDefaultAllocator();
    static JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
  }
}

struct JoltWorld {
  static constexpr float dt = 1.0F / 60;

  explicit JoltWorld(const JPH::Shape* ground_shape, JPH::Vec3Arg up = JPH::Vec3::sAxisY(),
                     JPH::uint most_bodies = 16) {
    physics.Init(most_bodies, 0, 16 * most_bodies, 32 * most_bodies, layers, every_layer,
                 every_pair);
    physics.SetGravity(-9.81F * up);
    ground = bodies().CreateAndAddBody(
        {ground_shape, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
        JPH::EActivation::DontActivate);
  }

  static JPH::BodyCreationSettings moving(const JPH::Shape* shape, JPH::RVec3Arg position) {
    return {shape, position, JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic, 0};
  }

  JPH::BodyInterface& bodies() { return physics.GetBodyInterface(); }

  JPH::BodyID add(const JPH::BodyCreationSettings& body) {
    return bodies().CreateAndAddBody(body, JPH::EActivation::Activate);
  }

  void step(int count = 1) {
    for (int tick = 0; tick < count; ++tick) {
      if (physics.Update(dt, 1, &scratch, &jobs) != JPH::EPhysicsUpdateError::None) {
        throw std::runtime_error("Jolt ran out of room for contacts");
      }
    }
  }

  JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter every_layer;
  JPH::ObjectLayerPairFilter every_pair;
  JPH::TempAllocatorImpl scratch{64 << 20};
  JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem physics;
  JPH::BodyID ground;
};

}  // namespace terrain::bench
