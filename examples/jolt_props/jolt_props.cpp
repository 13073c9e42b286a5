// The ground comes from terrain, and a bridge and a crate come from Jolt Physics, as contact
// planes. A character crosses a ravine, and jumps when the crate is in its way. Both libraries have
// y up.
#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <array>
#include <cstdio>
#include <terrain/character.hpp>
#include <vector>

namespace {

using terrain::Vec3;

constexpr float dt = 1.0F / 60;
constexpr float speed = 3;
constexpr terrain::CharacterSettings settings;

enum Material : terrain::MaterialId { grass, bridge, crate };
constexpr std::array material_names = {"grass", "bridge", "crate"};

/// Level ground, with a ravine between x = 7 and x = 13.
terrain::Result<terrain::Terrain> make_ravine() {
  constexpr int columns = 33;
  constexpr int rows = 9;
  std::vector<float> heights(std::size_t{columns} * rows);
  for (std::size_t index = 0; index < heights.size(); ++index) {
    heights[index] = index % columns > 7 && index % columns < 13 ? -8 : 0;
  }
  return terrain::Terrain::from_samples(
      {.columns = columns, .rows = rows, .up = terrain::UpAxis::y}, heights);
}

Vec3 from_jolt(JPH::Vec3Arg vector) { return {vector.GetX(), vector.GetY(), vector.GetZ()}; }

class Props {
 public:
  Props() {
    physics_.Init(16, 0, 16, 16, layers_, every_layer_, every_pair_);
    add_box({10, -0.2F, 4}, {4, 0.25F, 1}, bridge);
    add_box({20, 0.25F, 4}, {1, 0.25F, 1}, crate);
  }

  /// A plane for each prop that the character could reach in this tick, where it is nearest.
  std::vector<terrain::ContactPlane> planes_near(const terrain::CharacterState& state) const {
    const Vec3 sole = state.position.cast<float>();
    const JPH::RVec3 middle(sole.x(), sole.y() + settings.height / 2, sole.z());
    JPH::CollideShapeSettings search;
    search.mMaxSeparationDistance = (state.velocity.norm() + speed + settings.jump_speed) * dt;
    JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> contacts;
    physics_.GetNarrowPhaseQuery().CollideShape(capsule_, JPH::Vec3::sOne(),
                                                JPH::RMat44::sTranslation(middle), search,
                                                JPH::RVec3::sZero(), contacts);

    const JPH::BodyInterface& bodies = physics_.GetBodyInterface();
    std::vector<terrain::ContactPlane> planes;
    for (const JPH::CollideShapeResult& contact : contacts.mHits) {
      planes.push_back(
          {.point = from_jolt(contact.mContactPointOn2).cast<double>(),
           .normal = from_jolt(-contact.mPenetrationAxis),
           .velocity =
               from_jolt(bodies.GetPointVelocity(contact.mBodyID2, contact.mContactPointOn2)),
           .material = static_cast<terrain::MaterialId>(bodies.GetUserData(contact.mBodyID2))});
    }
    return planes;
  }

 private:
  void add_box(JPH::RVec3Arg centre, JPH::Vec3Arg half_size, Material material) {
    JPH::BodyCreationSettings box(new JPH::BoxShape(half_size), centre, JPH::Quat::sIdentity(),
                                  JPH::EMotionType::Static, 0);
    box.mUserData = material;
    physics_.GetBodyInterface().CreateAndAddBody(box, JPH::EActivation::DontActivate);
  }

  JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter every_layer_;
  JPH::ObjectLayerPairFilter every_pair_;
  JPH::PhysicsSystem physics_;
  JPH::Ref<JPH::Shape> capsule_ =
      new JPH::CapsuleShape(settings.height / 2 - settings.radius, settings.radius);
};

}  // namespace

int main() {
  const auto land = make_ravine();
  if (!land) {
    std::fprintf(stderr, "%s\n", land.error().message.c_str());
    return 1;
  }
  JPH::RegisterDefaultAllocator();
  static JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();
  const Props props;

  terrain::CharacterState hiker = {.position = {2, 0, 4}};
  int underfoot = -1;
  for (int tick = 0; tick < 540; ++tick) {
    const std::vector<terrain::ContactPlane> planes = props.planes_near(hiker);
    const terrain::CharacterInput input = {
        .velocity = {speed, 0, 0}, .jump = hiker.blocked, .planes = planes};
    hiker = terrain::move_character(*land, settings, hiker, input, dt);
    if (hiker.stance == terrain::Stance::grounded && hiker.material != underfoot) {
      underfoot = hiker.material;
      std::printf("%s from x = %.2f, at height %.2f\n", material_names[hiker.material],
                  hiker.position.x(), hiker.position.y());
    }
  }
  return 0;
}
