// Bodies, vehicles and Jolt's characters on our shape.
#include "jolt/shapes.hpp"
// That includes Jolt.h, which must come first.
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include "terrain/brushes.hpp"
#include "terrain/changes.hpp"
#include "terrain/streaming.hpp"
#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

using JoltSimulation = WithJolt;
using bench::JoltWorld;

/// Jolt lets a body at rest sink by its penetration slop of 2 cm.
constexpr double sinking = 0.025;

TestMap level_map(UpAxis up = UpAxis::y) {
  return map_of({.columns = 65, .rows = 65, .up = up}, [](int, int) { return 3; });
}

/// Rises by a tenth along z.
TestMap ramp() {
  return map_of({.columns = 65, .rows = 65, .up = UpAxis::y},
                [](int, int row) { return row / 10.0; });
}

JPH::BodyCreationSettings box_at(JPH::RVec3Arg position) {
  return JoltWorld::moving(new JPH::BoxShape(JPH::Vec3::sReplicate(0.5F)), position);
}

double height_of(JoltWorld& world, JPH::BodyID body) {
  return world.bodies().GetPosition(body).GetY();
}

JPH::Ref<JPH::Shape> in_a_compound(const JPH::Shape* ground) {
  JPH::StaticCompoundShapeSettings parts;
  parts.AddShape({50, 9, 50}, JPH::Quat::sIdentity(), new JPH::BoxShape(JPH::Vec3::sOne()));
  parts.AddShape({0, 0, 0}, JPH::Quat::sIdentity(), ground);
  return parts.Create().Get();
}

/// The greatest speed upwards or downwards of a box that slides for 50 m or 6 s.
float bumpiest_moment(JoltWorld& world, const TestMap& map, const Vec3d& velocity,
                      JPH::EMotionQuality quality = JPH::EMotionQuality::Discrete) {
  const JPH::Vec3 up = to_jolt(map.swap_up(Vec3d(0, 0, 1)));
  JPH::BodyCreationSettings body = box_at(to_jolt(map.swap_up(Vec3d(5, 6, 3.5))));
  body.mMotionQuality = quality;
  body.mFriction = 0;
  body.mLinearDamping = 0;
  body.mLinearVelocity = to_jolt(map.swap_up(velocity));
  const JPH::BodyID box = world.add(body);
  float greatest = 0;
  for (int tick = 0; tick < std::min(50 / velocity.norm(), 6.0) / JoltWorld::dt; ++tick) {
    world.step();
    greatest = std::max(greatest, std::abs(world.bodies().GetLinearVelocity(box).Dot(up)));
  }
  EXPECT_TRUE(world.bodies().GetLinearVelocity(box).IsClose(body.mLinearVelocity, 1e-4F));
  world.bodies().RemoveBody(box);
  return greatest;
}

TEST_F(JoltSimulation, ABoxSlidesOverLevelGroundAndItsSeamsWithNoVerticalSpeed) {
  for (const TestMap& map : relatives_of(level_map())) {
    SCOPED_TRACE(map.name);
    const Terrain terrain = map.build_tiled(16);
    JoltWorld world(shape_of(terrain), to_jolt(map.swap_up(Vec3d(0, 0, 1))));
    for (const Vec3d& velocity : {Vec3d(20, 0, 0), Vec3d(0, 9, 0), Vec3d(7, 7, 0), Vec3d(30, 11, 0),
                                  Vec3d(0.7, 0.4, 0), Vec3d(0.2, 0.1, 0)}) {
      EXPECT_LT(bumpiest_moment(world, map, velocity), 1e-3);
    }
    // Jolt casts a box only if it moves by most of its inner radius in a step.
    for (const Vec3d& velocity : {Vec3d(40, 0, 0), Vec3d(30, 11, 0), Vec3d(70, 70, 0)}) {
      EXPECT_LT(bumpiest_moment(world, map, velocity, JPH::EMotionQuality::LinearCast), 1e-3);
    }
  }
}

TEST_F(JoltSimulation, ABoxSlidesFromOneShapesPartToTheNext) {
  const TestMap map = level_map();
  const Terrain terrain = map.build();
  JoltWorld world(shape_of(terrain, {.cells = GridRect{0, 0, 30, 64}}));
  world.bodies().CreateAndAddBody(
      {shape_of(terrain, {.cells = GridRect{30, 0, 34, 64}}), JPH::RVec3::sZero(),
       JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
      JPH::EActivation::DontActivate);
  EXPECT_LT(bumpiest_moment(world, map, {20, 3, 0}), 1e-3);
}

TEST_F(JoltSimulation, ASleepingBoxFallsIntoACraterAndThroughAHoleWhileAFarOneSleepsOn) {
  Terrain terrain = level_map().build();
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JoltWorld world(new JPH::ScaledShape(shape, {2, 1, 2}));
  const JPH::BodyID box = world.add(box_at({40, 4, 40}));
  const JPH::BodyID far_box = world.add(box_at({20, 4, 20}));
  world.step(120);
  ASSERT_FALSE(world.bodies().IsActive(box));
  EXPECT_NEAR(height_of(world, box), 3.5, sinking);

  const Brush pit = {.x = 20, .y = 20, .half_length = 2, .half_width = 2};
  ASSERT_TRUE(
      shape->ground_changed(world.bodies(), world.ground, *flatten_ground(terrain, pit, -1)));
  EXPECT_FALSE(world.bodies().IsActive(far_box));
  world.step(240);
  EXPECT_NEAR(height_of(world, box), -0.5, sinking);

  ASSERT_TRUE(shape->ground_changed(world.bodies(), world.ground,
                                    *set_holes(terrain, {18, 18, 4, 4}, Hole::both)));
  world.step(120);
  EXPECT_LT(height_of(world, box), -15);
}

TEST_F(JoltSimulation, RisingGroundLiftsAStackButNoBoxInACaveOrHighInTheAir) {
  Terrain terrain = level_map().build();
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JoltWorld world(new JPH::ScaledShape(shape, {2, 2, 2}));
  const auto hovering_at = [&](float height) {
    JPH::BodyCreationSettings body = box_at({43, height, 40});
    body.mGravityFactor = 0;
    return world.add(body);
  };
  const JPH::BodyID in_cave = hovering_at(2);
  const JPH::BodyID low = hovering_at(7.5F);
  const JPH::BodyID high = hovering_at(30);
  const std::array stack = {world.add(box_at({40, 6.5F, 40})), world.add(box_at({40, 7.5F, 40})),
                            world.add(box_at({40, 8.5F, 40})), world.add(box_at({40, 9.5F, 40}))};
  world.step(120);
  const auto expect_stack_on = [&](double ground) {
    world.step(60);
    for (int level = 0; level < std::ssize(stack); ++level) {
      EXPECT_NEAR(height_of(world, stack[level]), ground + level + 0.5, (level + 1) * sinking);
    }
  };

  const Brush pad = {.x = 20, .y = 20, .half_length = 3, .half_width = 3};
  const auto flatten_to = [&](float height) {
    return shape->change_ground(world.physics, world.ground,
                                [&] { return flatten_ground(terrain, pad, height); });
  };
  ASSERT_TRUE(flatten_to(4.25F));
  expect_stack_on(8.5);
  EXPECT_EQ(height_of(world, in_cave), 2);
  EXPECT_NEAR(height_of(world, low), 9, sinking);
  EXPECT_EQ(height_of(world, high), 30);

  const Mark raised = *mark(terrain);
  ASSERT_TRUE(flatten_to(3.75F));
  expect_stack_on(7.5);
  ASSERT_TRUE(
      shape->change_ground(world.physics, world.ground, [&] { return undo_to(terrain, raised); }));
  expect_stack_on(8.5);
  EXPECT_FALSE(flatten_to(std::numeric_limits<float>::infinity()));
}

TEST_F(JoltSimulation, ARisingCrateLiftsAPlankWhoseCentreIsBeyondTheRaisedGround) {
  Terrain terrain = level_map().build();
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JoltWorld world(shape.GetPtr());
  const JPH::BodyID crate = world.add(box_at({20, 3.5F, 20}));
  const JPH::BodyID plank =
      world.add(JoltWorld::moving(new JPH::BoxShape({6, 0.1F, 0.3F}), {25.5F, 4.1F, 20}));
  const JPH::BodyID wall_beside_it =
      world.add(JoltWorld::moving(new JPH::BoxShape({6, 2, 0.1F}), {25.5F, 5, 20.59F}));
  const auto raise = [&] {
    return flatten_ground(terrain, {.x = 20, .y = 20, .half_length = 2, .half_width = 2}, 4);
  };
  EXPECT_FALSE(shape->change_ground(world.physics, crate, raise));
  EXPECT_EQ(height_at(terrain, 20, 20).value_or(0), 3);
  ASSERT_TRUE(shape->change_ground(world.physics, world.ground, raise));
  EXPECT_NEAR(height_of(world, crate), 4.5, 1e-3);
  EXPECT_NEAR(height_of(world, plank), 5.1, 1e-3);
  EXPECT_EQ(height_of(world, wall_beside_it), 5);
}

TEST_F(JoltSimulation, ABoxThatIsAwakeLosesItsRememberedContactsToAHole) {
  Terrain terrain = level_map().build();
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JoltWorld world(shape);
  JPH::BodyCreationSettings body = box_at({20, 3.5F, 20});
  body.mAllowSleeping = false;
  const JPH::BodyID box = world.add(body);
  world.step(30);
  ASSERT_TRUE(shape->ground_changed(world.bodies(), world.ground,
                                    *set_holes(terrain, {18, 18, 4, 4}, Hole::both)));
  world.step(60);
  EXPECT_LT(height_of(world, box), 0);
}

TEST_F(JoltSimulation, GroundThatIsRaisedWithinTheHeadroomIsHitWithNoNotice) {
  Terrain terrain = level_map().build();
  JoltWorld world(shape_of(terrain));
  ASSERT_TRUE(flatten_ground(terrain, {.x = 20, .y = 20, .half_length = 3, .half_width = 3}, 900));
  JPH::BodyCreationSettings bullet = box_at({20, 950, 20});
  bullet.mMotionQuality = JPH::EMotionQuality::LinearCast;
  bullet.mLinearVelocity = {0, -400, 0};
  const JPH::BodyID box = world.add(bullet);
  world.step(240);
  EXPECT_NEAR(height_of(world, box), 900.5, sinking);
}

TEST_F(JoltSimulation, TheBoundsFollowGroundThatOutgrowsThem) {
  for (const float height : {-3000.0F, 3000.0F}) {
    Terrain terrain = level_map().build_tiled(16);
    const JPH::Ref<TerrainShape> shape = shape_of(terrain);
    JoltWorld world(new JPH::ScaledShape(shape, {2, 1, 2}));
    const Brush pad = {.x = 16, .y = 16, .half_length = 3, .half_width = 3};
    ASSERT_TRUE(
        shape->ground_changed(world.bodies(), world.ground, *flatten_ground(terrain, pad, height)));
    const JPH::BodyID box = world.add(box_at({32, height + 1, 32}));
    world.step(90);
    EXPECT_NEAR(height_of(world, box), height + 0.5, sinking);
  }
}

TEST_F(JoltSimulation, InACompoundABoxIsWokenAndGroundPastTheBoundsIsAnError) {
  Terrain terrain = level_map().build();
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JoltWorld world(in_a_compound(shape));
  const JPH::BodyID box = world.add(box_at({20, 4, 20}));
  world.step(120);
  ASSERT_FALSE(world.bodies().IsActive(box));
  const Brush pit = {.x = 20, .y = 20, .half_length = 2, .half_width = 2};
  const auto dig_to = [&](float height) {
    return shape->ground_changed(world.bodies(), world.ground,
                                 *flatten_ground(terrain, pit, height));
  };
  ASSERT_TRUE(dig_to(-1));
  world.step(240);
  EXPECT_NEAR(height_of(world, box), -0.5, sinking);

  const Result<void> too_deep = dig_to(-2000);
  ASSERT_FALSE(too_deep);
  EXPECT_NE(too_deep.error().message.find("headroom"), std::string::npos);
  EXPECT_FALSE(shape->ground_changed(world.bodies(), {}, DirtyRegion{}));
  EXPECT_FALSE(shape->ground_changed(world.bodies(), box, DirtyRegion{}));
}

TEST_F(JoltSimulation, StreamedTilesHoldABoxUntilTheyLeave) {
  const TestMap map = level_map();
  Terrain terrain = *Terrain::tiled(map.layout, map.type, 16);
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JoltWorld world(shape);
  TileStreamer streamer = *TileStreamer::start(
      [&](TileIndex tile) -> Result<Terrain> { return map.build_tile(terrain, tile); },
      {.radius = 4});
  ASSERT_TRUE(streamer.wait(terrain, std::array{Vec3d(16, 0, 16)}));
  const JPH::BodyID box = world.add(box_at({16, 5, 16}));
  world.step(120);
  EXPECT_NEAR(height_of(world, box), 3.5, sinking);

  const std::array<TileIndex, 4> tiles = {{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
  for (const TileIndex tile : tiles) {
    ASSERT_TRUE(terrain.detach(tile));
  }
  ASSERT_TRUE(shape->ground_changed(world.bodies(), world.ground, tiles));
  world.step(60);
  EXPECT_LT(height_of(world, box), 0);
}

TEST_F(JoltSimulation, ACarDrivesUpARampOnEachKindOfWheelTest) {
  const Terrain terrain = ramp().build_tiled(16);
  const std::array<JPH::Ref<JPH::VehicleCollisionTester>, 3> testers = {
      new JPH::VehicleCollisionTesterRay(0), new JPH::VehicleCollisionTesterCastSphere(0, 0.1F),
      new JPH::VehicleCollisionTesterCastCylinder(0)};
  for (const auto& tester : testers) {
    JoltWorld world(shape_of(terrain));
    JPH::Body& body = *world.bodies().CreateBody(
        JoltWorld::moving(new JPH::BoxShape({0.9F, 0.1F, 2}), {32, 1.4F, 6}));
    world.bodies().AddBody(body.GetID(), JPH::EActivation::Activate);
    JPH::VehicleConstraintSettings settings;
    for (const JPH::Vec3& place : {JPH::Vec3(0.9F, -0.1F, 1.4F), JPH::Vec3(-0.9F, -0.1F, 1.4F),
                                   JPH::Vec3(0.9F, -0.1F, -1.4F), JPH::Vec3(-0.9F, -0.1F, -1.4F)}) {
      settings.mWheels.emplace_back(new JPH::WheelSettingsWV)->mPosition = place;
    }
    auto* const engine = new JPH::WheeledVehicleControllerSettings;
    settings.mController = engine;
    engine->mDifferentials.resize(1);
    engine->mDifferentials[0].mLeftWheel = 0;
    engine->mDifferentials[0].mRightWheel = 1;
    const JPH::Ref<JPH::VehicleConstraint> car = new JPH::VehicleConstraint(body, settings);
    car->SetVehicleCollisionTester(tester);
    world.physics.AddConstraint(car);
    world.physics.AddStepListener(car);
    static_cast<JPH::WheeledVehicleController*>(car->GetController())->SetForwardInput(1);

    world.step(30);
    for (int tick = 0; tick < 600 && body.GetPosition().GetZ() < 40; ++tick) {
      world.step();
      for (const JPH::Wheel* wheel : car->GetWheels()) {
        ASSERT_TRUE(wheel->HasContact());
        ASSERT_NEAR(wheel->GetContactPosition().GetY(), wheel->GetContactPosition().GetZ() / 10,
                    2e-3);
      }
    }
    EXPECT_GE(body.GetPosition().GetZ(), 40);
  }
}

TEST_F(JoltSimulation, JoltsCharacterWalksUpARampAndFeelsItsMaterials) {
  Terrain terrain = ramp().build_tiled(16);
  ASSERT_TRUE(set_materials(terrain, {0, 20, 64, 44}, 4));
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JoltWorld world(shape);
  JPH::CharacterVirtualSettings settings;
  settings.mShape = new JPH::CapsuleShape(0.6F, 0.3F);
  JPH::CharacterVirtual walker(&settings, {30, 1.9F, 10}, JPH::Quat::sIdentity(), &world.physics);
  for (int tick = 0; tick < 300; ++tick) {
    walker.SetLinearVelocity({1, 0, 4});
    walker.ExtendedUpdate(JoltWorld::dt, world.physics.GetGravity(), {}, {}, {}, {}, {},
                          world.scratch);
    ASSERT_EQ(walker.GetGroundState(), JPH::CharacterBase::EGroundState::OnGround);
    const float z = walker.GetGroundPosition().GetZ();
    ASSERT_NEAR(walker.GetGroundPosition().GetY(), z / 10, 2e-3);
    if (std::abs(z - 20) > 0.5) {
      ASSERT_EQ(shape->material_of(walker.GetGroundSubShapeID()), z < 20 ? 0 : 4);
    }
  }
  EXPECT_NEAR(walker.GetPosition().GetZ(), 30, 0.5);
}

TEST_F(JoltSimulation, ASoftCubeComesToRestOnTheGroundAloneAndInACompound) {
  const Terrain terrain = level_map().build_tiled(16);
  const JPH::Ref<JPH::Shape> alone = shape_of(terrain).GetPtr();
  for (const JPH::Ref<JPH::Shape>& ground : {alone, in_a_compound(alone)}) {
    JoltWorld world(ground);
    const JPH::BodyID cube = world.bodies().CreateAndAddSoftBody(
        {JPH::SoftBodySharedSettings::sCreateCube(3, 0.5F), {16, 5, 16}, JPH::Quat::sIdentity(), 0},
        JPH::EActivation::Activate);
    world.step(180);
    EXPECT_NEAR(world.bodies().GetTransformedShape(cube).GetWorldSpaceBounds().mMin.GetY(), 3,
                sinking);
  }
}

}  // namespace
}  // namespace terrain::test
