#include "peers/jolt_shapes.hpp"

#include "peers/jolt_world.hpp"
// That includes Jolt.h, which must come first.
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>

#include <chrono>

#include "generator/random.hpp"
#include "terrain/jolt.hpp"
#include "terrain/proximity.hpp"
#include "work/runners.hpp"

namespace terrain::bench {
namespace {

JPH::Ref<JPH::Shape> shape_of(const Terrain& terrain) {
  start_jolt();
  jolt::TerrainShape::register_type();
  return value_or_throw(jolt::TerrainShape::make(terrain)).GetPtr();
}

double time_falling_boxes(const Terrain& terrain, const JPH::Shape* ground, bool is_y_up) {
  constexpr int count = 1000;
  constexpr int in_a_row = 32;
  constexpr int steps = 120;
  const auto in_world = [is_y_up](JPH::Vec3Arg z_up) {
    return is_y_up ? JPH::Vec3(z_up.GetX(), z_up.GetZ(), z_up.GetY()) : z_up;
  };
  JoltWorld world(ground, in_world(JPH::Vec3::sAxisZ()), count + 1);
  const JPH::Ref<JPH::Shape> box = new JPH::BoxShape(JPH::Vec3::sReplicate(0.5F));
  const double gap = terrain.extent().max_x / (in_a_row + 4);
  generator::Random random(1);
  const auto up_to = [&](double size) { return static_cast<float>(random.uniform(-size, size)); };
  for (int index = 0; index < count; ++index) {
    const int row = index / in_a_row;
    const float x = static_cast<float>((2 + index % in_a_row) * gap) + up_to(1);
    const float y = static_cast<float>((2 + row) * gap) + up_to(1);
    JPH::BodyCreationSettings body = JoltWorld::moving(
        box, JPH::RVec3(in_world({x, y, rest_at(terrain, x, y, 1).value_or_nan().height + 1})));
    body.mLinearVelocity = in_world({up_to(3), up_to(3), 0});
    body.mAllowSleeping = false;
    world.add(body);
  }
  world.physics.OptimizeBroadPhase();
  const auto start = std::chrono::steady_clock::now();
  world.step(steps);
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  return time.count() / steps;
}

}  // namespace

Runner shape_ray_runner(const Terrain& terrain, const std::vector<Probe<float>>& probes) {
  const auto cast = [ground = shape_of(terrain), &probes](std::size_t index) {
    const auto& [from, unused, delta, length] = probes[index];
    JPH::RayCastResult hit;
    const bool hits = ground->CastRay(
        {{from.x(), from.y(), from.z()}, {delta.x(), delta.y(), delta.z()}}, {}, hit);
    return hits ? hit.mFraction * length : no_answer;
  };
  return query_runner(probes.size(), probes_per_chunk, cast);
}

Runner falling_boxes_runner(const Terrain& terrain) {
  return {.figure = [&terrain] { return time_falling_boxes(terrain, shape_of(terrain), false); }};
}

Runner falling_boxes_runner(const Terrain& terrain, const JoltGround& height_field) {
  return {.figure = [&] { return time_falling_boxes(terrain, &height_field.shape(), true); }};
}

}  // namespace terrain::bench
