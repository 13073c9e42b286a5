// Each of Jolt's queries, on our shape and on a MeshShape of the same triangles.
#include "jolt/shapes.hpp"
// That includes Jolt.h, which must come first.
#include <Jolt/Core/StreamWrapper.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollideSoftBodyVertexIterator.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/PhysicsMaterialSimple.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/SoftBody/SoftBodyVertex.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

using JoltQueries = WithJolt;
using JPH::Mat44;

/// In metres. A mesh rounds its vertices to 21 bits, and Jolt's searches stop within 0.1 mm.
constexpr float tolerance = 2e-3F;

/// Ground with voids, holes, materials, seams and a missing tile, in both forms.
struct Twins {
  Twins(const TestMap& source, const std::optional<GridRect>& part)
      : map(source), terrain(map.build_tiled(16)) {
    Random random(7);
    const int columns = map.layout.columns - 1;
    const int rows = map.layout.rows - 1;
    for (int count = 0; count < 40; ++count) {
      EXPECT_TRUE(set_hole(terrain, random.below(2 * columns * rows)));
    }
    EXPECT_TRUE(set_materials(terrain, {3, 2, 20, 9}, 1));
    EXPECT_TRUE(terrain.detach({1, 1}));
    const JPH::PhysicsMaterialList materials = {
        new JPH::PhysicsMaterialSimple("grass", JPH::Color::sGreen),
        new JPH::PhysicsMaterialSimple("rock", JPH::Color::sGrey)};
    ours = shape_of(terrain, {.cells = part, .materials = materials});

    const Vec3d centre = {ours->GetCenterOfMass().GetX(), ours->GetCenterOfMass().GetY(),
                          ours->GetCenterOfMass().GetZ()};
    const GridRect cells = part.value_or(GridRect{0, 0, columns, rows});
    JPH::TriangleList triangles;
    for (int index = 0; index < 2 * cells.columns * cells.rows; ++index) {
      const int cell = (cells.row + index / 2 / cells.columns) * columns + cells.column +
                       index / 2 % cells.columns;
      if (const Answer<Triangle> found = triangle_of(terrain, 2 * cell + index % 2)) {
        const auto& [a, b, c] = found->corners;
        triangles.emplace_back(to_jolt(a - centre), to_jolt(b - centre), to_jolt(c - centre),
                               found->material, static_cast<JPH::uint32>(found->id));
      }
    }
    JPH::MeshShapeSettings settings(triangles, materials);
    settings.mPerTriangleUserData = true;
    mesh = static_cast<JPH::MeshShape*>(settings.Create().Get().GetPtr());
    origin = centre;
  }

  TriangleId triangle(const JPH::Shape* shape, const JPH::SubShapeID& id) const {
    return shape == ours ? ours->triangle_of(id) : mesh->GetTriangleUserData(id);
  }

  /// In the shapes' own space.
  JPH::Vec3 point(Random& random, double low, double high) const {
    return to_jolt(map.swap_up(map.random_point_above(random, low, high, 2)) - origin);
  }

  TestMap map;
  Terrain terrain;
  JPH::Ref<TerrainShape> ours;
  JPH::Ref<JPH::MeshShape> mesh;
  Vec3d origin;
};

/// Every diagonal and up axis, on hills near the origin and on terraces far from it.
template <class Check>
void on_every_ground(Check check, const std::optional<GridRect>& part = std::nullopt) {
  const Layout near = {.columns = 41, .rows = 37, .spacing_y = 0.75, .origin_x = -9};
  const Layout far = {.columns = 41, .rows = 37, .origin_x = 512345.67, .origin_y = -4123456.78};
  Random random(1);
  for (const MapRecipe& recipe :
       {MapRecipe{.layout = near, .voids = true},
        MapRecipe{.relief = Relief::stepped, .layout = far, .type = SampleType::u16}}) {
    for (const TestMap& map : relatives_of(random_map(recipe))) {
      SCOPED_TRACE(map.name);
      check(Twins(map, part), random);
    }
  }
}

/// Rounding decides a few answers that graze an edge. Fails if there are more, or too few answers.
class Tally {
 public:
  ~Tally() {
    EXPECT_GT(compared_, 500);
    EXPECT_LE(differing_, compared_ / 500) << "of " << compared_;
  }

  void agrees(bool is_same) {
    ++compared_;
    differing_ += is_same ? 0 : 1;
  }

 private:
  int compared_ = 0;
  int differing_ = 0;
};

/// A length and a direction for each triangle that was hit.
using Findings = std::map<TriangleId, std::pair<float, JPH::Vec3>>;

void compare(const Findings& ours, const Findings& theirs, Tally& tally) {
  for (const auto& [triangle, finding] : theirs) {
    const auto same = ours.find(triangle);
    tally.agrees(same != ours.end() && std::abs(same->second.first - finding.first) < tolerance &&
                 same->second.second.Dot(finding.second) > 0.999F);
  }
  for (const auto& [triangle, finding] : ours) {
    if (!theirs.contains(triangle)) {
      tally.agrees(false);
    }
  }
}

JPH::Vec3 random_travel(Random& random, double length) {
  Vec3d direction = random_direction(random);
  for (int axis = 0; axis < 3; ++axis) {
    direction[axis] = random.below(4) == 0 ? 0 : direction[axis];
  }
  return to_jolt(length * direction);
}

JPH::Vec3 random_scale(Random& random) {
  const std::array<JPH::Vec3, 4> scales = {{{1, 1, 1}, {2, 2, 2}, {-1, 1, 1}, {0.5F, -1.5F, -2}}};
  return scales.at(random.below(4));
}

Mat44 random_pose(Random& random, JPH::Vec3Arg position) {
  const JPH::Vec3 axis = to_jolt(random_direction(random)).Normalized();
  return Mat44::sRotationTranslation(
      JPH::Quat::sRotation(axis, static_cast<float>(random.uniform(0, 6))), position);
}

JPH::Ref<JPH::Shape> random_convex(Random& random) {
  const auto size = static_cast<float>(random_size(random, 0.2, 1.5));
  switch (random.below(3)) {
    case 0:
      return new JPH::SphereShape(size);
    case 1:
      return new JPH::CapsuleShape(size, 0.3F);
    default:
      // With rounded edges, the least change to a vertex can move a deep contact by centimetres.
      return new JPH::BoxShape({size, 0.4F, 0.7F}, 0);
  }
}

void compare_rays(const Twins& twins, Random& random, Tally& tally) {
  for (int turn = 0; turn < cases(400); ++turn) {
    const JPH::RayCast ray = {twins.point(random, -3, 4), random_travel(random, 30)};
    JPH::RayCastSettings settings;
    settings.SetBackFaceMode(turn % 2 == 0 ? JPH::EBackFaceMode::IgnoreBackFaces
                                           : JPH::EBackFaceMode::CollideWithBackFaces);
    const auto hits_of = [&](const JPH::Shape* shape, bool only_first) {
      JPH::AllHitCollisionCollector<JPH::CastRayCollector> all;
      if (JPH::RayCastResult first; !only_first) {
        shape->CastRay(ray, settings, {}, all);
      } else if (shape->CastRay(ray, {}, first)) {
        all.AddHit(first);
      }
      Findings findings;
      for (const JPH::RayCastResult& hit : all.mHits) {
        const TriangleId triangle = twins.triangle(shape, hit.mSubShapeID2);
        EXPECT_FALSE(findings.contains(triangle));
        findings[triangle] = {hit.mFraction * 30, shape->GetSurfaceNormal(hit.mSubShapeID2, {})};
        EXPECT_STREQ(shape->GetMaterial(hit.mSubShapeID2)->GetDebugName(),
                     triangle_of(twins.terrain, triangle)->material == 0 ? "grass" : "rock");
      }
      return findings;
    };
    for (const bool only_first : {true, false}) {
      compare(hits_of(twins.ours, only_first), hits_of(twins.mesh, only_first), tally);
    }
  }
}

TEST_F(JoltQueries, RaysHitWhatTheyHitOnAMeshFromAboveAndFromBelow) {
  Tally tally;
  on_every_ground([&](const Twins& twins, Random& random) { compare_rays(twins, random, tally); });
}

TEST_F(JoltQueries, RaysPassThroughTheGroundThatIsNotTheShapesPart) {
  Tally tally;
  on_every_ground([&](const Twins& twins, Random& random) { compare_rays(twins, random, tally); },
                  GridRect{5, 3, 22, 19});
}

TEST_F(JoltQueries, NoRayLeaksThroughAVertexFromEitherSide) {
  Random random(1);
  for (const TestMap& map : relatives_of(map_of(
           {.columns = 9, .rows = 9}, [](int c, int r) { return (c * c + 3 * r) % 5 / 16.0; }))) {
    const Terrain terrain = map.build();
    const JPH::Ref<TerrainShape> shape = shape_of(terrain);
    for (int turn = 0; turn < 200; ++turn) {
      const int column = 1 + random.below(7);
      const Vec3d vertex = map.vertex(column, 1 + random.below(7));
      const Vec3d way = {random.below(3) / 2.0 - 0.5, turn % 3 / 2.0 - 0.5, turn % 2 * 4.0 - 2};
      JPH::RayCastResult hit;
      EXPECT_TRUE(shape->CastRay(
          {to_jolt(map.swap_up(vertex - way)), to_jolt(map.swap_up(2 * way))}, {}, hit));
      EXPECT_NEAR(hit.mFraction, 0.5, 1e-6);
    }
  }
}

TEST_F(JoltQueries, OverlapsHaveAMeshsContactsAndActiveEdgesUnderAnyScale) {
  Tally tally;
  on_every_ground([&](const Twins& twins, Random& random) {
    for (int turn = 0; turn < cases(100); ++turn) {
      const JPH::Ref<JPH::Shape> convex = random_convex(random);
      const JPH::Vec3 scale = random_scale(random);
      const Mat44 ground = random_pose(random, {3, -2, 1});
      const Mat44 pose = random_pose(random, ground * (scale * twins.point(random, -0.3, 0.8)));
      JPH::CollideShapeSettings settings;
      settings.mMaxSeparationDistance = turn % 3 == 0 ? 0.3F : 0;
      settings.mBackFaceMode = static_cast<JPH::EBackFaceMode>(random.below(2));
      settings.mActiveEdgeMode = static_cast<JPH::EActiveEdgeMode>(random.below(4) == 0);
      const auto contacts_of = [&](const JPH::Shape* shape) {
        JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> all;
        const bool is_reversed = turn % 5 == 0;
        if (is_reversed) {
          JPH::CollisionDispatch::sCollideShapeVsShape(shape, convex, scale, JPH::Vec3::sOne(),
                                                       ground, pose, {}, {}, settings, all);
        } else {
          JPH::CollisionDispatch::sCollideShapeVsShape(convex, shape, JPH::Vec3::sOne(), scale,
                                                       pose, ground, {}, {}, settings, all);
        }
        Findings findings;
        for (const JPH::CollideShapeResult& hit : all.mHits) {
          findings[twins.triangle(shape, is_reversed ? hit.mSubShapeID1 : hit.mSubShapeID2)] = {
              hit.mPenetrationDepth, hit.mPenetrationAxis.Normalized()};
        }
        return findings;
      };
      compare(contacts_of(twins.ours), contacts_of(twins.mesh), tally);
    }
  });
}

TEST_F(JoltQueries, CastShapesStopWhereTheyDoOnAMesh) {
  Tally tally;
  on_every_ground([&](const Twins& twins, Random& random) {
    for (int turn = 0; turn < cases(150); ++turn) {
      const JPH::Ref<JPH::Shape> convex = random_convex(random);
      const JPH::Vec3 scale = random_scale(random);
      const Mat44 start = random_pose(random, scale * twins.point(random, -1, 4));
      const JPH::ShapeCast cast(convex, JPH::Vec3::sOne(), start, random_travel(random, 12));
      JPH::ShapeCastSettings settings;
      settings.mBackFaceModeTriangles = static_cast<JPH::EBackFaceMode>(turn % 2);
      settings.mReturnDeepestPoint = true;
      const auto cast_at = [&](const JPH::Shape* shape, JPH::CastShapeCollector& collector) {
        JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(cast, settings, shape, scale, {},
                                                            Mat44::sIdentity(), {}, {}, collector);
      };
      JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> ours;
      JPH::AllHitCollisionCollector<JPH::CastShapeCollector> theirs;
      cast_at(twins.ours, ours);
      cast_at(twins.mesh, theirs);
      theirs.Sort();
      const auto is_as_far = [&](const JPH::ShapeCastResult& hit) {
        return 12 * std::abs(hit.mFraction - ours.mHit.mFraction) < 5 * tolerance;
      };
      // At an edge or a vertex, any of several triangles may be the first.
      const auto is_the_same = [&](const JPH::ShapeCastResult& hit) {
        return is_as_far(hit) &&
               twins.triangle(twins.mesh, hit.mSubShapeID2) ==
                   twins.triangle(twins.ours, ours.mHit.mSubShapeID2) &&
               hit.mPenetrationAxis.Normalized().Dot(ours.mHit.mPenetrationAxis.Normalized()) >
                   0.99F;
      };
      if (ours.HadHit() || theirs.HadHit()) {
        tally.agrees(ours.HadHit() && theirs.HadHit() && is_as_far(theirs.mHits[0]) &&
                     std::ranges::any_of(theirs.mHits, is_the_same));
      }
    }
  });
}

TEST_F(JoltQueries, AShapeThatIsCastAlongLevelGroundMeetsOnlyItsNormal) {
  Random random(1);
  for (const TestMap& map :
       relatives_of(map_of({.columns = 33, .rows = 33}, [](int, int) { return 0; }))) {
    const Terrain terrain = map.build_tiled(16);
    const JPH::Ref<TerrainShape> shape = shape_of(terrain);
    const JPH::Vec3 down = to_jolt(map.swap_up(Vec3d(0, 0, -1)));
    for (int turn = 0; turn < 12; ++turn) {
      const JPH::Ref<JPH::Shape> convex = random_convex(random);
      const Mat44 start = random_pose(random, to_jolt(map.swap_up(Vec3d(12.3, 13.6, 0.15))));
      const JPH::Vec3 travel = to_jolt(map.swap_up(Vec3d(6, random.uniform(-6, 6), -0.05)));
      JPH::ShapeCastSettings settings;
      settings.mActiveEdgeMovementDirection = travel;
      JPH::AllHitCollisionCollector<JPH::CastShapeCollector> all;
      JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(
          {convex, JPH::Vec3::sOne(), start, travel}, settings, shape, JPH::Vec3::sOne(), {},
          Mat44::sIdentity(), {}, {}, all);
      ASSERT_TRUE(all.HadHit());
      for (const JPH::ShapeCastResult& hit : all.mHits) {
        ASSERT_GT(hit.mPenetrationAxis.Normalized().Dot(down), 0.9999F);
      }
    }
  }
}

TEST_F(JoltQueries, SoftBodyVerticesGetAMeshsPlanes) {
  Tally tally;
  on_every_ground([&](const Twins& twins, Random& random) {
    for (int turn = 0; turn < cases(200); ++turn) {
      const JPH::Vec3 scale = random_scale(random);
      const Mat44 ground = random_pose(random, {3, -2, 1});
      const JPH::Vec3 position = ground * (scale * twins.point(random, 0, 0.5));
      const auto vertex_in = [&](const JPH::Shape* shape) {
        JPH::SoftBodyVertex vertex{};
        vertex.mPosition = position;
        vertex.mInvMass = 1;
        vertex.ResetCollision();
        shape->CollideSoftBodyVertices(ground, scale, JPH::CollideSoftBodyVertexIterator(&vertex),
                                       1, 7);
        return vertex;
      };
      // Beside a sharp edge, Jolt's answer depends on which of its two triangles it comes to first.
      const JPH::SoftBodyVertex ours = vertex_in(twins.ours);
      const JPH::SoftBodyVertex theirs = vertex_in(twins.mesh);
      const bool is_over_ground = [&] {
        JPH::AnyHitCollisionCollector<JPH::CollidePointCollector> inside;
        twins.ours->CollidePoint(ground.InversedRotationTranslation() * position / scale, {},
                                 inside);
        return !inside.HadHit();
      }();
      if (theirs.mLargestPenetration > -1 && is_over_ground) {
        tally.agrees(std::abs(ours.mLargestPenetration - theirs.mLargestPenetration) < tolerance &&
                     ours.mCollidingShapeIndex == theirs.mCollidingShapeIndex &&
                     ours.mCollisionPlane.GetNormal().Dot(theirs.mCollisionPlane.GetNormal()) >
                         0.99F &&
                     std::abs(ours.mCollisionPlane.SignedDistance(position) -
                              theirs.mCollisionPlane.SignedDistance(position)) < tolerance);
      }
    }
  });
}

TEST_F(JoltQueries, APointIsInsideIfARayUpwardsHitsTheMesh) {
  Tally tally;
  on_every_ground([&](const Twins& twins, Random& random) {
    for (int turn = 0; turn < 100; ++turn) {
      const JPH::Vec3 point = twins.point(random, -2, 2);
      JPH::AnyHitCollisionCollector<JPH::CollidePointCollector> inside;
      twins.ours->CollidePoint(point, {}, inside);
      JPH::RayCastResult hit;
      tally.agrees(
          inside.HadHit() ==
          twins.mesh->CastRay({point, to_jolt(twins.map.swap_up(Vec3d(0, 0, 99)))}, {}, hit));
    }
  });
}

/// The count of the triangles, those of rock, and the sum of their areas as vectors.
std::tuple<int, int, JPH::Vec3> listed(const JPH::Shape& shape, const JPH::AABox& box,
                                       JPH::Vec3Arg scale) {
  constexpr int room = JPH::Shape::cGetTrianglesMinTrianglesRequested + 5;
  JPH::Shape::GetTrianglesContext context;
  shape.GetTrianglesStart(context, box, {1, 2, 3}, JPH::Quat::sRotation(JPH::Vec3::sAxisX(), 1),
                          scale);
  std::array<JPH::Float3, std::size_t{3} * room> corners{};
  std::array<const JPH::PhysicsMaterial*, room> materials{};
  int total = 0;
  int rocks = 0;
  JPH::Vec3 area = JPH::Vec3::sZero();
  while (const int count =
             shape.GetTrianglesNext(context, room, corners.data(), materials.data())) {
    for (int index = 0; index < count; ++index) {
      const auto corner = [&](int which) { return JPH::Vec3(corners.at(3 * index + which)); };
      const JPH::Vec3 centre = (corner(0) + corner(1) + corner(2)) / 3;
      if (box.Contains(centre)) {
        ++total;
        rocks += materials.at(index)->GetDebugName() == std::string("rock") ? 1 : 0;
        area += (corner(1) - corner(0)).Cross(corner(2) - corner(0));
      }
    }
  }
  return {total, rocks, area};
}

TEST_F(JoltQueries, ListedTrianglesAreAMeshsAndFaceTheSameWay) {
  on_every_ground([&](const Twins& twins, Random& random) {
    const JPH::Vec3 scale = random_scale(random);
    for (const JPH::AABox& box : {JPH::AABox(JPH::Vec3::sZero(), 1e4F),
                                  JPH::AABox(JPH::Vec3(0.123F, 0.456F, 0.789F), 14.0F)}) {
      const auto [count, rocks, area] = listed(*twins.ours, box, scale);
      const auto [mesh_count, mesh_rocks, mesh_area] = listed(*twins.mesh, box, scale);
      EXPECT_EQ(count, mesh_count);
      EXPECT_EQ(rocks, mesh_rocks);
      EXPECT_TRUE(area.IsClose(mesh_area, 0.1F));
    }
    EXPECT_EQ(std::get<0>(listed(*twins.ours, JPH::AABox::sBiggest(), scale)),
              static_cast<int>(twins.mesh->GetStats().mNumTriangles));
  });
}

TEST_F(JoltQueries, ASupportingFaceIsTheTriangleEvenInAMirror) {
  const Terrain terrain = map_of({.columns = 2, .rows = 2}, [](int c, int) { return c; }).build();
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JPH::RayCastResult hit;
  ASSERT_TRUE(shape->CastRay({{0.9F, 0.1F, 5}, {0, 0, -9}}, {}, hit));
  JPH::Shape::SupportingFace face;
  shape->GetSupportingFace(hit.mSubShapeID2, {}, {-2, 1, 1}, Mat44::sTranslation({0, 0, 7}), face);
  EXPECT_EQ(face, (JPH::Shape::SupportingFace{{-2, 0, 8}, {0, 0, 7}, {-2, 1, 8}}));
}

TEST_F(JoltQueries, IdsNameTheLastTriangleOfTheLargestShapeAndLargerOnesAreRefused) {
  constexpr int cells = 65536;
  Terrain world = *Terrain::tiled({.columns = cells + 1, .rows = cells + 1}, SampleType::f32, 256);
  const TileIndex last = {255, 255};
  ASSERT_TRUE(
      world.attach(last, map_of(world.tile_layout(last), [](int, int) { return 2; }).build()));

  const auto whole = TerrainShape::make(world);
  ASSERT_FALSE(whole);
  EXPECT_EQ(whole.error().code, ErrorCode::too_large);
  EXPECT_NE(whole.error().message.find("ShapeOptions::cells"), std::string::npos);

  constexpr int side = 46340;
  const auto shape = shape_of(world, {.cells = GridRect{cells - side, cells - side, side, side}});
  EXPECT_EQ(shape->GetSubShapeIDBitsRecursive(), 32U);
  JPH::RayCastResult hit;
  ASSERT_TRUE(shape->CastRay({{side - 0.75F, side - 0.25F, 5}, {0.125F, 0, -6}}, {}, hit));
  EXPECT_EQ(shape->triangle_of(hit.mSubShapeID2), TriangleId{2} * cells * cells - 1);
  EXPECT_EQ(shape->GetSurfaceNormal(hit.mSubShapeID2, {}), JPH::Vec3::sAxisZ());
  EXPECT_EQ(std::get<0>(listed(*shape, JPH::AABox::sBiggest(), JPH::Vec3::sOne())), 2 * 256 * 256);

  // The id outlives its tile.
  ASSERT_TRUE(world.detach(last));
  EXPECT_EQ(shape->GetMaterial(hit.mSubShapeID2), JPH::PhysicsMaterial::sDefault);
  EXPECT_EQ(shape->GetSurfaceNormal(hit.mSubShapeID2, {}), JPH::Vec3::sAxisZ());
}

TEST_F(JoltQueries, InsideACompoundItsIdsFollowTheCompounds) {
  Terrain terrain = map_of({.columns = 9, .rows = 9}, [](int, int) { return 1; }).build();
  ASSERT_TRUE(set_materials(terrain, {4, 4, 1, 1}, 9));
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JPH::StaticCompoundShapeSettings parts;
  parts.AddShape({0, 0, 20}, JPH::Quat::sIdentity(), new JPH::SphereShape(1));
  parts.AddShape({0, 0, 0}, JPH::Quat::sIdentity(), shape);
  const JPH::Ref<JPH::Shape> compound = parts.Create().Get();
  JPH::RayCastResult hit;
  ASSERT_TRUE(compound->CastRay(
      {JPH::Vec3(4.7F, 4.2F, 3) - compound->GetCenterOfMass(), {0.1F, 0, -4}}, {}, hit));
  JPH::SubShapeID own;
  EXPECT_EQ(compound->GetLeafShape(hit.mSubShapeID2, own), shape);
  EXPECT_EQ(shape->triangle_of(own), 2U * (4 * 8 + 4));
  EXPECT_EQ(shape->material_of(own), 9);
}

TEST_F(JoltQueries, BadOptionsAndMapsInDegreesAreRefused) {
  const Terrain terrain = random_map({}).build();
  const Terrain in_degrees =
      random_map({.layout = {.columns = 3, .rows = 3, .units = Units::degrees}}).build();
  const Terrain none;
  EXPECT_FALSE(TerrainShape::make(in_degrees));
  EXPECT_FALSE(TerrainShape::make(none));
  EXPECT_FALSE(TerrainShape::make(terrain, {.cells = GridRect{20, 0, 2, 2}}));
  EXPECT_FALSE(TerrainShape::make(terrain, {.active_edge_cosine = 5}));
  for (const float headroom : {-1.0F, 1e9F, no_number}) {
    EXPECT_FALSE(TerrainShape::make(terrain, {.headroom = headroom}));
  }
}

TEST_F(JoltQueries, RaysThatAreNotFiniteHitNothing) {
  const Terrain terrain = random_map({}).build();
  const JPH::Ref<TerrainShape> shape = shape_of(terrain);
  JPH::RayCastResult hit;
  for (const float odd : {no_number, std::numeric_limits<float>::infinity()}) {
    EXPECT_FALSE(shape->CastRay({{odd, 3, 50}, {1, 1, -99}}, {}, hit));
    EXPECT_FALSE(shape->CastRay({{3, 3, odd}, {1, 1, -99}}, {}, hit));
    EXPECT_FALSE(shape->CastRay({{3, 3, 50}, {odd, 1, -99}}, {}, hit));
  }
}

TEST_F(JoltQueries, ARestoredShapeHasItsOptionsAndHasGroundOnceItIsBound) {
  const Twins twins(random_map({.layout = {.columns = 41, .rows = 37}}), GridRect{2, 1, 9, 9});
  std::stringstream bytes;
  JPH::StreamOutWrapper out(bytes);
  JPH::Shape::ShapeToIDMap shape_ids;
  JPH::Shape::MaterialToIDMap material_ids;
  twins.ours->SaveWithChildren(out, shape_ids, material_ids);
  JPH::StreamInWrapper in(bytes);
  JPH::Shape::IDToShapeMap shapes;
  JPH::Shape::IDToMaterialMap materials;
  const JPH::Ref<JPH::Shape> restored =
      JPH::Shape::sRestoreWithChildren(in, shapes, materials).Get();

  const JPH::AABox all = JPH::AABox::sBiggest();
  EXPECT_EQ(std::get<0>(listed(*restored, all, JPH::Vec3::sOne())), 0);
  const Terrain smaller = random_map({.layout = {.columns = 5, .rows = 5}}).build();
  EXPECT_FALSE(static_cast<TerrainShape&>(*restored).bind(smaller));
  ASSERT_TRUE(static_cast<TerrainShape&>(*restored).bind(twins.terrain));
  EXPECT_EQ(restored->GetLocalBounds(), twins.ours->GetLocalBounds());
  EXPECT_EQ(listed(*restored, all, JPH::Vec3::sOne()), listed(*twins.ours, all, JPH::Vec3::sOne()));
}

}  // namespace
}  // namespace terrain::test
