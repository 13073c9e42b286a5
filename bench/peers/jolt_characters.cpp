#include "peers/jolt_characters.hpp"

#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

namespace terrain::bench {
namespace {

template <class Vector>
JPH::Vec3 y_up(const Vector& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.z()), static_cast<float>(v.y())};
}

Vec3 z_up(JPH::Vec3Arg v) { return {v.GetX(), v.GetZ(), v.GetY()}; }

class Brake final : public JPH::CharacterContactListener {
 public:
  void OnContactSolve(const JPH::CharacterVirtual* character, const JPH::BodyID& /*body*/,
                      const JPH::SubShapeID& /*triangle*/, JPH::RVec3Arg /*position*/,
                      JPH::Vec3Arg normal, JPH::Vec3Arg /*contact_velocity*/,
                      const JPH::PhysicsMaterial* /*material*/, JPH::Vec3Arg /*velocity*/,
                      JPH::Vec3& new_velocity) override {
    if (!character->IsSlopeTooSteep(normal)) {
      new_velocity = JPH::Vec3::sZero();
    }
  }
};

}  // namespace

struct JoltCharacters::World {
  CharacterSettings settings;
  JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter every_layer;
  JPH::ObjectLayerPairFilter every_pair;
  JPH::PhysicsSystem physics;
  JPH::TempAllocatorImpl scratch{1 << 20};
  JPH::CharacterVirtualSettings body;
  JPH::CharacterVirtual::ExtendedUpdateSettings update;
  Brake brake;
  std::vector<JPH::Ref<JPH::CharacterVirtual>> characters;
};

JoltCharacters::JoltCharacters(const JoltGround& ground, const CharacterSettings& settings)
    : world_(std::make_shared<World>()) {
  World& world = *world_;
  world.settings = settings;
  world.physics.Init(1, 0, 1, 1, world.layers, world.every_layer, world.every_pair);
  world.physics.GetBodyInterfaceNoLock().CreateAndAddBody(
      {&ground.shape(), JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
      JPH::EActivation::DontActivate);
  world.physics.OptimizeBroadPhase();

  world.body.mShape = new JPH::CapsuleShape(settings.height / 2 - settings.radius, settings.radius);
  world.body.mShapeOffset = {0, settings.height / 2, 0};
  world.body.mMaxSlopeAngle = JPH::DegreesToRadians(settings.max_slope);
  world.body.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -settings.radius);
  world.update.mStickToFloorStepDown = {0, -settings.snap_distance, 0};
  world.update.mWalkStairsStepUp = {0, settings.step_height, 0};
}

void JoltCharacters::add(const CharacterState& state) {
  World& world = *world_;
  JPH::CharacterVirtual& character = *world.characters.emplace_back(new JPH::CharacterVirtual(
      &world.body, y_up(state.position), JPH::Quat::sIdentity(), &world.physics));
  character.SetLinearVelocity(y_up(state.velocity));
  character.RefreshContacts({}, {}, {}, {}, world.scratch);
}

void JoltCharacters::step(std::size_t character, const CharacterInput& input, double dt) {
  World& world = *world_;
  JPH::CharacterVirtual& moving = *world.characters[character];
  const auto seconds = static_cast<float>(dt);
  const JPH::Vec3 gravity = {0, -world.settings.gravity, 0};
  const JPH::Vec3 wanted = y_up(input.velocity);

  float rising = moving.GetLinearVelocity().GetY();
  if (moving.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround && rising < 0.1F) {
    rising = input.jump ? world.settings.jump_speed : 0;
  }
  moving.SetLinearVelocity(wanted + JPH::Vec3(0, rising, 0) + gravity * seconds);
  moving.SetListener(wanted.IsNearZero() && moving.IsSupported() ? &world.brake : nullptr);
  moving.ExtendedUpdate(seconds, gravity, world.update, {}, {}, {}, {}, world.scratch);
}

CharacterState JoltCharacters::state_of(std::size_t character) const {
  using GroundState = JPH::CharacterBase::EGroundState;
  const JPH::CharacterVirtual& asked = *world_->characters[character];
  const GroundState ground = asked.GetGroundState();
  return {.position = z_up(asked.GetPosition()).cast<double>(),
          .velocity = z_up(asked.GetLinearVelocity()),
          .ground_normal = z_up(asked.GetGroundNormal()),
          .stance = ground == GroundState::OnGround        ? Stance::grounded
                    : ground == GroundState::OnSteepGround ? Stance::sliding
                                                           : Stance::airborne};
}

}  // namespace terrain::bench
