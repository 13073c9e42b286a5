// The Jolt shape's rays, overlaps and casts. The library finds the triangles, and Jolt's own
// classes make the contacts, so they are those that a mesh would give.
#include "terrain/jolt.hpp"
#include "vectors.hpp"
// Those include what must come first: Jolt.h, and the scale helpers that the soft-body tester
// needs.
#include <Jolt/Geometry/RayTriangle.h>
#include <Jolt/Physics/Collision/CastConvexVsTriangles.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CastSphereVsTriangles.h>
#include <Jolt/Physics/Collision/CollideConvexVsTriangles.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollideSoftBodyVertexIterator.h>
#include <Jolt/Physics/Collision/CollideSoftBodyVerticesVsTriangles.h>
#include <Jolt/Physics/Collision/CollideSphereVsTriangles.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include <algorithm>
#include <cmath>

namespace terrain::jolt {
namespace {

/// Whether a triangle is clear of a box around the origin, by the separating axis theorem. It
/// spares most of the triangles near a body their active edges and Jolt's far slower search.
bool is_apart(JPH::Vec3Arg extent, JPH::Vec3Arg a, JPH::Vec3Arg b, JPH::Vec3Arg c) {
  using JPH::Vec3;
  const auto next = [](JPH::Vec3Arg v) {
    return v.Swizzle<JPH::SWIZZLE_Y, JPH::SWIZZLE_Z, JPH::SWIZZLE_X>();
  };
  // Along three axes at once.
  const auto gap = [](JPH::Vec3Arg lowest, JPH::Vec3Arg highest, JPH::Vec3Arg reach) {
    return Vec3::sMax(lowest, -highest) - reach;
  };
  const auto gap_across_edge = [&](JPH::Vec3Arg start, JPH::Vec3Arg end, JPH::Vec3Arg third) {
    const Vec3 edge = end - start;
    const Vec3 on_edge = start.Cross(edge);
    const Vec3 opposite = third.Cross(edge);
    return gap(Vec3::sMin(on_edge, opposite), Vec3::sMax(on_edge, opposite),
               next(extent * next(edge.Abs()) + next(extent) * edge.Abs()));
  };
  const Vec3 normal = (b - a).Cross(c - a);
  const Vec3 beyond_faces =
      gap(Vec3::sMin(a, Vec3::sMin(b, c)), Vec3::sMax(a, Vec3::sMax(b, c)), extent);
  const Vec3 beyond_edges = Vec3::sMax(
      gap_across_edge(a, b, c), Vec3::sMax(gap_across_edge(b, c, a), gap_across_edge(c, a, b)));
  const float beyond_plane = std::abs(normal.Dot(a)) - normal.Abs().Dot(extent);
  return std::max(Vec3::sMax(beyond_faces, beyond_edges).ReduceMax(), beyond_plane) > 0;
}

/// Told the direction of movement, Jolt keeps an inactive edge's own normal if that resists it less
/// than the face's, so that a grazed wall does not stop a body. On a floor the same rule tilts the
/// contacts with the edges behind, and the body hops. So Jolt is told only for a wall: a face that
/// is steeper than 30°, and that the body meets at more than 30°.
bool is_wall(const std::array<JPH::Vec3, 3>& corners, JPH::Vec3Arg up, JPH::Vec3Arg movement) {
  constexpr float squared_sine = 0.25F;
  const JPH::Vec3 normal = (corners[1] - corners[0]).Cross(corners[2] - corners[0]);
  const float least = squared_sine * normal.LengthSq();
  return normal.Cross(up).LengthSq() > least &&
         JPH::Square(normal.Dot(movement)) > least * movement.LengthSq();
}

}  // namespace

void TerrainShape::register_type(JPH::EShapeSubType sub_type) {
  using Dispatch = JPH::CollisionDispatch;
  registered_type_ = sub_type;
  JPH::ShapeFunctions& functions = JPH::ShapeFunctions::sGet(sub_type);
  functions.mConstruct = []() -> Shape* { return new TerrainShape; };
  functions.mColor = JPH::Color::sGreen;

  // Compound and decorated shapes have entries for every sub-type already.
  for (const JPH::EShapeSubType convex : JPH::sConvexSubShapeTypes) {
    Dispatch::sRegisterCollideShape(convex, sub_type,
                                    collide<JPH::ConvexShape, JPH::CollideConvexVsTriangles>);
    Dispatch::sRegisterCastShape(convex, sub_type, cast<JPH::CastConvexVsTriangles>);
    Dispatch::sRegisterCollideShape(sub_type, convex, Dispatch::sReversedCollideShape);
    Dispatch::sRegisterCastShape(sub_type, convex, Dispatch::sReversedCastShape);
  }
  constexpr JPH::EShapeSubType sphere = JPH::EShapeSubType::Sphere;
  Dispatch::sRegisterCollideShape(sphere, sub_type,
                                  collide<JPH::SphereShape, JPH::CollideSphereVsTriangles>);
  Dispatch::sRegisterCastShape(sphere, sub_type, cast<JPH::CastSphereVsTriangles>);
}

std::uint8_t TerrainShape::active_edges(const detail::PartTriangle& triangle,
                                        const JPH::CollideSettingsBase& settings) const {
  constexpr std::uint8_t all_three = 0b111;
  return settings.mActiveEdgeMode == JPH::EActiveEdgeMode::CollideWithAll
             ? all_three
             : part_.exposed_edges(triangle, active_edge_cosine_);
}

/// Calls `report(fraction, number)` for the hits before `limit`. It returns the new limit.
template <class Report>
void TerrainShape::cast_ray(const JPH::RayCast& ray, bool hits_back_faces, float limit,
                            Report report) const {
  const detail::Floats3 from = detail::from_jolt(ray.mOrigin);
  const detail::Floats3 travel = detail::from_jolt(ray.mDirection);
  detail::PartCrossing first;
  const Status status = part_.first_crossing(from, travel, hits_back_faces, first);
  const bool has_first = status == Status::ok;
  if (status == Status::clear || (has_first && first.fraction >= limit)) {
    return;
  }
  if (has_first) {
    limit = report(first.fraction, first.number);
    if (limit <= first.fraction) {
      return;
    }
  }
  // The later hits are wanted too, or the ray has met a missing tile or another shape's part.
  part_.sweep({from, from}, travel, part_.cells, [&](const detail::PartTriangle& triangle) {
    const auto [a, b, c] = detail::corners_of(triangle);
    const bool is_reported = has_first && triangle.number == first.number;
    if (!is_reported && (hits_back_faces || (b - a).Cross(c - a).Dot(ray.mDirection) < 0)) {
      const float fraction = JPH::RayTriangle(ray.mOrigin, ray.mDirection, a, b, c);
      limit = fraction < limit ? report(fraction, triangle.number) : limit;
    }
    return limit > 0 ? limit : detail::GroundPart::stop;
  });
}

bool TerrainShape::CastRay(const JPH::RayCast& ray, const JPH::SubShapeIDCreator& ids,
                           JPH::RayCastResult& hit) const {
  const float limit = hit.mFraction;
  cast_ray(ray, true, limit, [&](float fraction, std::uint32_t number) {
    hit.mSubShapeID2 = id_of(ids, number);
    return hit.mFraction = fraction;
  });
  return hit.mFraction < limit;
}

void TerrainShape::CastRay(const JPH::RayCast& ray, const JPH::RayCastSettings& settings,
                           const JPH::SubShapeIDCreator& ids, JPH::CastRayCollector& collector,
                           const JPH::ShapeFilter& filter) const {
  if (!filter.ShouldCollide(this, ids.GetID())) {
    return;
  }
  cast_ray(ray, settings.mBackFaceModeTriangles == JPH::EBackFaceMode::CollideWithBackFaces,
           collector.GetEarlyOutFraction(), [&](float fraction, std::uint32_t number) {
             JPH::RayCastResult hit;
             hit.mBodyID = JPH::TransformedShape::sGetBodyID(collector.GetContext());
             hit.mFraction = fraction;
             hit.mSubShapeID2 = id_of(ids, number);
             collector.AddHit(hit);
             return collector.GetEarlyOutFraction();
           });
}

void TerrainShape::CollidePoint(JPH::Vec3Arg point, const JPH::SubShapeIDCreator& ids,
                                JPH::CollidePointCollector& collector,
                                const JPH::ShapeFilter& filter) const {
  if (!filter.ShouldCollide(this, ids.GetID())) {
    return;
  }
  if (const std::optional<std::uint32_t> roof = part_.roof_of(detail::from_jolt(point))) {
    collector.AddHit(
        {JPH::TransformedShape::sGetBodyID(collector.GetContext()), id_of(ids, *roof)});
  }
}

void TerrainShape::CollideSoftBodyVertices(JPH::Mat44Arg transform, JPH::Vec3Arg scale,
                                           const JPH::CollideSoftBodyVertexIterator& vertices,
                                           JPH::uint count, int shape_index) const {
  // Where the library's nearest triangle may not be the shape's, the others are searched this far:
  // in metres, what a vertex covers in a step of 1/60 s at 120 m/s.
  constexpr float farthest_search = 2;
  const bool keeps_distances = JPH::ScaleHelpers::IsUniformScale(scale.Abs());
  JPH::CollideSoftBodyVerticesVsTriangles tester(transform, scale);
  const auto test = [&](const detail::PartTriangle& triangle) {
    const auto [a, b, c] = detail::corners_of(triangle);
    tester.ProcessTriangle(a, b, c);
    return 1.0F;
  };
  JPH::CollideSoftBodyVertexIterator vertex = vertices;
  for (JPH::uint index = 0; index < count; ++index, ++vertex) {
    if (vertex.GetInvMass() <= 0) {
      continue;
    }
    tester.StartVertex(vertex);
    const auto nearest = part_.nearest_to(detail::from_jolt(tester.mLocalPosition / scale));
    if (nearest) {
      test(*nearest);
    }
    if (!nearest || !keeps_distances) {
      const float reach = std::min(std::sqrt(tester.mClosestDistanceSq), farthest_search);
      part_.sweep(detail::unscaled({tester.mLocalPosition, reach}, scale), {}, part_.cells, test);
    }
    tester.FinishVertex(vertex, shape_index);
  }
}

template <class Convex, class Tester>
void TerrainShape::collide(const Shape* convex, const Shape* ground, JPH::Vec3Arg convex_scale,
                           JPH::Vec3Arg ground_scale, JPH::Mat44Arg convex_transform,
                           JPH::Mat44Arg ground_transform, const JPH::SubShapeIDCreator& convex_ids,
                           const JPH::SubShapeIDCreator& ground_ids,
                           const JPH::CollideShapeSettings& settings,
                           JPH::CollideShapeCollector& collector,
                           const JPH::ShapeFilter& /*filter*/) {
  const auto& shape = static_cast<const TerrainShape&>(*ground);
  const JPH::Mat44 placement = ground_transform.InversedRotationTranslation() * convex_transform;
  // Relative to a coordinate, a few roundings of a float, in which Jolt's tester may differ from
  // us.
  constexpr float rounding = 0x1p-21F;
  JPH::AABox bounds = convex->GetLocalBounds().Scaled(convex_scale);
  bounds.ExpandBy(JPH::Vec3::sReplicate(settings.mMaxSeparationDistance +
                                        settings.mCollisionTolerance +
                                        rounding * placement.GetTranslation().Abs().ReduceMax()));

  const JPH::Mat44 into_box =
      placement.InversedRotationTranslation().PostTranslated(-bounds.GetCenter());
  const JPH::Vec3 up = detail::up_of(shape.part_);
  const JPH::Vec3 movement =
      ground_transform.Multiply3x3Transposed(settings.mActiveEdgeMovementDirection);
  JPH::CollideShapeSettings for_triangle = settings;  // The tester keeps a reference to it.
  Tester tester(static_cast<const Convex*>(convex), convex_scale, ground_scale, convex_transform,
                ground_transform, convex_ids.GetID(), for_triangle, collector);
  const auto test = [&](const detail::PartTriangle& triangle) {
    const std::array<JPH::Vec3, 3> corners = detail::scaled_corners(triangle, ground_scale);
    if (!is_apart(bounds.GetExtent(), into_box * corners[0], into_box * corners[1],
                  into_box * corners[2])) {
      for_triangle.mActiveEdgeMovementDirection = is_wall(corners, up, movement)
                                                      ? settings.mActiveEdgeMovementDirection
                                                      : JPH::Vec3::sZero();
      const auto [a, b, c] = detail::corners_of(triangle);
      tester.Collide(a, b, c, shape.active_edges(triangle, settings),
                     shape.id_of(ground_ids, triangle.number));
    }
    return collector.ShouldEarlyOut() ? detail::GroundPart::stop : 1;
  };
  shape.part_.sweep(detail::unscaled(bounds.Transformed(placement), ground_scale), {},
                    shape.part_.cells, test);
}

template <class Tester>
void TerrainShape::cast(const JPH::ShapeCast& convex, const JPH::ShapeCastSettings& settings,
                        const Shape* ground, JPH::Vec3Arg ground_scale,
                        const JPH::ShapeFilter& /*filter*/, JPH::Mat44Arg ground_transform,
                        const JPH::SubShapeIDCreator& convex_ids,
                        const JPH::SubShapeIDCreator& ground_ids,
                        JPH::CastShapeCollector& collector) {
  const auto& shape = static_cast<const TerrainShape&>(*ground);
  JPH::AABox bounds = convex.mShapeWorldBounds;
  bounds.ExpandBy(JPH::Vec3::sReplicate(settings.mCollisionTolerance));

  const JPH::Vec3 up = detail::up_of(shape.part_);
  const JPH::Vec3 movement =
      ground_transform.Multiply3x3Transposed(settings.mActiveEdgeMovementDirection);
  JPH::ShapeCastSettings for_triangle = settings;  // The tester keeps a reference to it.
  Tester tester(convex, for_triangle, ground_scale, ground_transform, convex_ids, collector);
  const auto test = [&](const detail::PartTriangle& triangle) {
    for_triangle.mActiveEdgeMovementDirection =
        is_wall(detail::scaled_corners(triangle, ground_scale), up, movement)
            ? settings.mActiveEdgeMovementDirection
            : JPH::Vec3::sZero();
    const auto [a, b, c] = detail::corners_of(triangle);
    tester.Cast(a, b, c, shape.active_edges(triangle, settings),
                shape.id_of(ground_ids, triangle.number));
    return collector.ShouldEarlyOut() ? detail::GroundPart::stop
                                      : collector.GetPositiveEarlyOutFraction();
  };
  shape.part_.sweep(detail::unscaled(bounds, ground_scale),
                    detail::from_jolt(convex.mDirection / ground_scale), shape.part_.cells, test);
}

}  // namespace terrain::jolt
