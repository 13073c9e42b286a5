#include "peers/jolt_ground.hpp"

#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include <cmath>

#include "peers/jolt_world.hpp"
#include "work/runners.hpp"

namespace terrain::bench {
namespace {

JPH::Vec3 y_up(const Vec3& v) { return {v.x(), v.z(), v.y()}; }

float jolt_ray(const JPH::HeightFieldShape& ground, const Probe<float>& probe) {
  JPH::RayCastResult hit;
  const bool hits = ground.CastRay({y_up(probe.from), y_up(probe.delta)}, {}, hit);
  return hits ? hit.mFraction * probe.length : no_answer;
}

float jolt_sweep(const JPH::HeightFieldShape& ground, const JPH::Shape& shape, JPH::Mat44Arg start,
                 const Probe<float>& probe) {
  // The fastest settings that give the first contact.
  JPH::ShapeCastSettings settings;
  settings.mUseShrunkenShapeAndConvexRadius = true;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
  JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(
      {&shape, JPH::Vec3::sOne(), start, y_up(probe.delta)}, settings, &ground, JPH::Vec3::sOne(),
      {}, JPH::Mat44::sIdentity(), {}, {}, first);
  return first.HadHit() ? first.mHit.mFraction * probe.length : no_answer;
}

JPH::Mat44 capsule_pose(const Probe<float>& probe, bool tilted) {
  const JPH::Vec3 a = y_up(probe.from);
  const JPH::Vec3 b = y_up(probe.other_end);
  const JPH::Vec3 middle = 0.5F * (a + b);
  return tilted ? JPH::Mat44::sRotationTranslation(JPH::Quat::sFromTo(JPH::Vec3::sAxisY(), b - a),
                                                   middle)
                : JPH::Mat44::sTranslation(middle);
}

/// Jolt has no query for it, but the deepest contact of a sphere that reaches the ground tells.
float jolt_distance(const JPH::HeightFieldShape& ground, const JPH::SphereShape& sphere,
                    const Probe<float>& probe) {
  JPH::CollideShapeSettings settings;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
  JPH::CollisionDispatch::sCollideShapeVsShape(&sphere, &ground, JPH::Vec3::sOne(),
                                               JPH::Vec3::sOne(),
                                               JPH::Mat44::sTranslation(y_up(probe.from)),
                                               JPH::Mat44::sIdentity(), {}, {}, settings, deepest);
  return deepest.HadHit() ? sphere.GetRadius() - deepest.mHit.mPenetrationDepth : no_answer;
}

}  // namespace

JoltGround::JoltGround(const SquareMap& map) : size_(map.size) {
  start_jolt();
  JPH::HeightFieldShapeSettings settings(map.heights.data(), JPH::Vec3::sZero(),
                                         {map.cell, 1, map.cell}, map.size);
  for (float& height : settings.mHeightSamples) {
    height = std::isnan(height) ? JPH::HeightFieldShapeConstants::cNoCollisionValue : height;
  }
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) {
    throw std::runtime_error(result.GetError().c_str());
  }
  const JPH::Ref<JPH::Shape>& owner = result.Get();
  shape_ = {std::make_shared<JPH::Ref<JPH::Shape>>(owner),
            static_cast<JPH::HeightFieldShape*>(owner.GetPtr())};
}

Runner JoltGround::edit_runner(const std::vector<Patch>& patches) const {
  const auto scratch = std::make_shared<JPH::TempAllocatorImpl>(1 << 20);
  const auto apply = [ground = shape_, scratch, &patches](std::size_t index) {
    const auto [column, row, columns, rows] = patches[index].samples;
    ground->SetHeights(column, row, columns, rows, patches[index].heights.data(), columns,
                       *scratch);
  };
  const auto last = std::make_shared<GridRect>();
  return {.pool = patches.size(),
          .run =
              [apply, last, &patches](std::size_t index) {
                apply(index);
                *last = patches[index].samples;
              },
          .outcome =
              [ground = shape_, last](std::size_t) {
                return Outcome{ground->GetPosition(last->column + 9, last->row + 9).GetY()};
              }};
}

Runner JoltGround::surface_runner(const Points<float>& points) const {
  return query_runner(points.xs.size(), points_per_chunk, [&ground = *shape_, &points](size_t i) {
    JPH::Vec3 point = JPH::Vec3::sZero();
    JPH::SubShapeID triangle;
    if (!ground.ProjectOntoSurface({points.xs[i], 0, points.ys[i]}, point, triangle)) {
      return Outcome{};
    }
    const JPH::Vec3 normal = ground.GetSurfaceNormal(triangle, point);
    return Outcome{point.GetY(), {normal.GetX(), normal.GetZ(), normal.GetY()}};
  });
}

Runner JoltGround::probe_runner(const Probing& probing,
                                const std::vector<Probe<float>>& probes) const {
  const auto each = [&](auto answer) {
    return query_runner(probes.size(), probes_per_chunk,
                        [=, &probes](std::size_t i) { return answer(probes[i]); });
  };
  const JPH::HeightFieldShape& ground = *shape_;
  switch (probing.query) {
    case Query::ray:
      return each([&ground](const Probe<float>& probe) { return jolt_ray(ground, probe); });
    case Query::sphere: {
      const JPH::Ref<JPH::Shape> sphere = new JPH::SphereShape(probing.radius);
      return each([&ground, sphere](const Probe<float>& probe) {
        return jolt_sweep(ground, *sphere, JPH::Mat44::sTranslation(y_up(probe.from)), probe);
      });
    }
    case Query::capsule: {
      const JPH::Ref<JPH::Shape> capsule =
          new JPH::CapsuleShape(static_cast<float>(capsule_axis_length / 2), probing.radius);
      return each([&ground, capsule, tilted = probing.tilted](const Probe<float>& probe) {
        return jolt_sweep(ground, *capsule, capsule_pose(probe, tilted), probe);
      });
    }
    case Query::closest_point:
      break;
  }
  const JPH::Ref<JPH::SphereShape> sphere = new JPH::SphereShape(search_radius(probing));
  return each([&ground, sphere](const Probe<float>& probe) {
    return jolt_distance(ground, *sphere, probe);
  });
}

std::size_t JoltGround::memory_bytes() const { return shape_->GetStats().mSizeBytes; }

SquareMap JoltGround::stored_map() const {
  SquareMap map{size_, {}};
  for (std::int32_t row = 0; row < size_; ++row) {
    for (std::int32_t column = 0; column < size_; ++column) {
      map.heights.push_back(
          shape_->IsNoCollision(column, row) ? no_answer : shape_->GetPosition(column, row).GetY());
    }
  }
  return map;
}

}  // namespace terrain::bench
