// A terrain as a shape for Jolt Physics 5.5, with no copy of the ground. In CMake, call
// `terrain_use_jolt` with your own Jolt's target, and link `terrain::jolt`.
#pragma once

#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Physics/Body/BodyInterface.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/PhysicsMaterial.h>
#include <Jolt/Physics/Collision/Shape/Shape.h>
#include <Jolt/Physics/Collision/Shape/SubShapeID.h>

#include <optional>
#include <span>
#include <vector>

#include "terrain/detail/ground_part.hpp"
#include "terrain/edits.hpp"

namespace JPH {
class PhysicsSystem;
}

namespace terrain::jolt {

struct ShapeOptions {
  /// By default the whole terrain. One shape holds fewer than 2³¹ cells, which is 46,340 squared.
  std::optional<GridRect> cells = std::nullopt;
  /// By `MaterialId`. An id past the end, or with a null entry, has Jolt's default material.
  JPH::PhysicsMaterialList materials = {};
  /// A ridge whose faces differ by a smaller angle than this cosine's catches nothing that slides
  /// over it. As for Jolt's meshes, the default is 5°.
  float active_edge_cosine = 0.996195F;
  /// How far the shape's bounds reach above and below its ground. `ground_changed` widens them when
  /// the ground outgrows them, but a compound shape keeps those that it was made with.
  float headroom = 1000;
};

/// The terrain's triangles as they are now, in its own axes and coordinates: put its static body at
/// the origin. To Jolt it is a mesh, which lacks the holes, the voids and the missing tiles.
///
/// The terrain must outlive the shape and stay where it is. Change it only while Jolt is neither
/// stepping nor answering a query.
class TerrainShape final : public JPH::Shape {
 public:
  JPH_OVERRIDE_NEW_DELETE

  /// Call it once, after `JPH::RegisterTypes`, with a sub-type that no shape of your own has.
  static void register_type(JPH::EShapeSubType sub_type = JPH::EShapeSubType::User1);

  static Result<JPH::Ref<TerrainShape>> make(const Terrain& terrain,
                                             const ShapeOptions& options = {});
  static void make(const Terrain&& terrain, const ShapeOptions& options = {}) = delete;

  /// Calls `edit`, which changes the terrain and returns one `DirtyRegion` or a vector of them, as
  /// a `Result`. Then it lifts the dynamic bodies that were over ground which has risen into them,
  /// and calls `ground_changed`. It returns the edit's result, or that call's error: a wrong
  /// `body` is refused first, but after `too_large` the edit stands.
  template <class Edit>
  auto change_ground(JPH::PhysicsSystem& physics, JPH::BodyID body, Edit edit) -> decltype(edit()) {
    if (const Result<void> known = check_body(physics, body); !known) {
      return known.error();
    }
    Riders riders = riders_of(physics, body);
    auto changed = edit();
    if (!changed) {
      return changed;
    }
    if (const Result<void> told =
            finish_change(physics, body, std::move(riders), regions(*changed));
        !told) {
      return told.error();
    }
    return changed;
  }

  /// After an edit, wakes the bodies there, drops the contacts that Jolt remembers and widens the
  /// bounds if it must. `body` is the one that has this shape, itself or inside another. Any other
  /// is an error, and so is ground that has outgrown a compound's bounds: make that one again.
  /// It cannot tell which bodies an edit has buried, so raise ground with `change_ground`.
  Result<void> ground_changed(JPH::BodyInterface& bodies, JPH::BodyID body,
                              const DirtyRegion& edit);
  /// Likewise after tiles have been attached or detached.
  Result<void> ground_changed(JPH::BodyInterface& bodies, JPH::BodyID body,
                              std::span<const TileIndex> tiles);

  /// For a hit's or a contact's id, less the bits of any compound shape around this one.
  TriangleId triangle_of(const JPH::SubShapeID& id) const { return part_.id_of(number_of(id)); }
  /// 0 if the triangle has gone since.
  MaterialId material_of(const JPH::SubShapeID& id) const;

  /// Jolt's streams hold the options and not the ground. A restored shape is empty until it is
  /// given its terrain here, which must come before it is put into a body.
  Result<void> bind(const Terrain& terrain);
  void bind(const Terrain&& terrain) = delete;

  // Jolt's interface. A point is inside if it has ground straight above it.

  bool MustBeStatic() const override { return true; }
  JPH::Vec3 GetCenterOfMass() const override;
  JPH::AABox GetLocalBounds() const override;
  JPH::uint GetSubShapeIDBitsRecursive() const override;
  float GetInnerRadius() const override { return 0; }
  float GetVolume() const override { return 0; }
  JPH::MassProperties GetMassProperties() const override { return {}; }
  Stats GetStats() const override;
  void GetSubmergedVolume(JPH::Mat44Arg /*transform*/, JPH::Vec3Arg /*scale*/,
                          const JPH::Plane& /*surface*/, float& total, float& submerged,
                          JPH::Vec3& centre JPH_IF_DEBUG_RENDERER(, JPH::RVec3Arg)) const override {
    total = submerged = 0;
    centre = JPH::Vec3::sZero();
  }

  const JPH::PhysicsMaterial* GetMaterial(const JPH::SubShapeID& id) const override;
  JPH::Vec3 GetSurfaceNormal(const JPH::SubShapeID& id, JPH::Vec3Arg position) const override;
  void GetSupportingFace(const JPH::SubShapeID& id, JPH::Vec3Arg direction, JPH::Vec3Arg scale,
                         JPH::Mat44Arg transform, SupportingFace& face) const override;

  bool CastRay(const JPH::RayCast& ray, const JPH::SubShapeIDCreator& ids,
               JPH::RayCastResult& hit) const override;
  void CastRay(const JPH::RayCast& ray, const JPH::RayCastSettings& settings,
               const JPH::SubShapeIDCreator& ids, JPH::CastRayCollector& collector,
               const JPH::ShapeFilter& filter = {}) const override;
  void CollidePoint(JPH::Vec3Arg point, const JPH::SubShapeIDCreator& ids,
                    JPH::CollidePointCollector& collector,
                    const JPH::ShapeFilter& filter = {}) const override;
  void CollideSoftBodyVertices(JPH::Mat44Arg transform, JPH::Vec3Arg scale,
                               const JPH::CollideSoftBodyVertexIterator& vertices, JPH::uint count,
                               int shape_index) const override;

  void GetTrianglesStart(GetTrianglesContext& context, const JPH::AABox& box, JPH::Vec3Arg position,
                         JPH::QuatArg rotation, JPH::Vec3Arg scale) const override;
  int GetTrianglesNext(GetTrianglesContext& context, int room, JPH::Float3* corners,
                       const JPH::PhysicsMaterial** materials = nullptr) const override;
#ifdef JPH_DEBUG_RENDERER
  void Draw(JPH::DebugRenderer* renderer, JPH::RMat44Arg transform, JPH::Vec3Arg scale,
            JPH::ColorArg colour, bool use_material_colours, bool as_wireframe) const override;
#endif

  void SaveBinaryState(JPH::StreamOut& stream) const override;
  void SaveMaterialState(JPH::PhysicsMaterialList& materials) const override;
  void RestoreMaterialState(const JPH::PhysicsMaterialRefC* materials, JPH::uint count) override;

 private:
  /// A body that is over the ground before an edit, in the space of the unscaled shape.
  struct Rider {
    JPH::BodyID id;
    detail::Floats3 centre;
    float ground;  ///< The height under that.
    JPH::AABox bounds;
    JPH::Vec3 up;  ///< One unit of height, in Jolt's world.
  };
  using Riders = std::vector<Rider>;

  TerrainShape();

  void RestoreBinaryState(JPH::StreamIn& stream) override;

  std::uint32_t number_of(const JPH::SubShapeID& id) const;
  JPH::SubShapeID id_of(const JPH::SubShapeIDCreator& ids, std::uint32_t number) const;
  const JPH::PhysicsMaterial* physics_material(MaterialId material) const;
  std::uint8_t active_edges(const detail::PartTriangle& triangle,
                            const JPH::CollideSettingsBase& settings) const;
  /// Whether the bounds had to grow.
  bool make_room_for(const HeightRange& ground);
  /// Each place of this shape within a body.
  JPH::Array<JPH::TransformedShape> places_in(const JPH::BodyInterface& bodies,
                                              JPH::BodyID body) const;
  Result<void> check_body(JPH::PhysicsSystem& physics, JPH::BodyID body);
  Riders riders_of(JPH::PhysicsSystem& physics, JPH::BodyID body) const;
  void lift(JPH::BodyInterface& bodies, Riders riders) const;
  Result<void> finish_change(JPH::PhysicsSystem& physics, JPH::BodyID body, Riders riders,
                             std::span<const DirtyRegion> edits);
  static std::span<const DirtyRegion> regions(const DirtyRegion& one) { return {&one, 1}; }
  static std::span<const DirtyRegion> regions(std::span<const DirtyRegion> all) { return all; }
  Result<void> cells_changed(JPH::BodyInterface& bodies, JPH::BodyID body, const GridRect& cells);

  template <class Report>
  void cast_ray(const JPH::RayCast& ray, bool hits_back_faces, float limit, Report report) const;

  // The entries of Jolt's dispatch tables. `Tester` is its class for one shape against triangles.
  template <class Convex, class Tester>
  static void collide(const Shape* convex, const Shape* ground, JPH::Vec3Arg convex_scale,
                      JPH::Vec3Arg ground_scale, JPH::Mat44Arg convex_transform,
                      JPH::Mat44Arg ground_transform, const JPH::SubShapeIDCreator& convex_ids,
                      const JPH::SubShapeIDCreator& ground_ids,
                      const JPH::CollideShapeSettings& settings,
                      JPH::CollideShapeCollector& collector, const JPH::ShapeFilter& filter);
  template <class Tester>
  static void cast(const JPH::ShapeCast& convex, const JPH::ShapeCastSettings& settings,
                   const Shape* ground, JPH::Vec3Arg ground_scale, const JPH::ShapeFilter& filter,
                   JPH::Mat44Arg ground_transform, const JPH::SubShapeIDCreator& convex_ids,
                   const JPH::SubShapeIDCreator& ground_ids, JPH::CastShapeCollector& collector);

  static inline std::optional<JPH::EShapeSubType> registered_type_;

  detail::GroundPart part_;
  JPH::PhysicsMaterialList materials_;
  float active_edge_cosine_ = 1;
  float headroom_ = 0;
  HeightRange heights_;  ///< Of the bounds.
};

}  // namespace terrain::jolt
