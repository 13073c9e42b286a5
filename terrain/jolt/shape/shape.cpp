// How the Jolt shape is made, told of changes, saved and asked about a triangle.
#include "terrain/jolt.hpp"
// That includes Jolt.h, which must come first.
#include <Jolt/Core/StreamIn.h>
#include <Jolt/Core/StreamOut.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "vectors.hpp"

namespace terrain::jolt {

TerrainShape::TerrainShape()
    : Shape(JPH::EShapeType::User1, registered_type_.value_or(JPH::EShapeSubType::User1)), part_() {
  static const Terrain no_ground;
  part_.terrain = &no_ground;
}

Result<JPH::Ref<TerrainShape>> TerrainShape::make(const Terrain& terrain,
                                                  const ShapeOptions& options) {
  if (!registered_type_) {
    return Error{ErrorCode::invalid_argument,
                 "Jolt does not know this shape yet; call TerrainShape::register_type after "
                 "JPH::RegisterTypes"};
  }
  if (!(std::abs(options.active_edge_cosine) <= 1)) {
    return Error{ErrorCode::invalid_argument,
                 "ShapeOptions::active_edge_cosine must be a cosine, from -1 to 1"};
  }
  const Result<detail::GroundPart> part = detail::GroundPart::of(terrain, options.cells);
  if (!part) {
    return part.error();
  }
  JPH::Ref<TerrainShape> shape = new TerrainShape;
  shape->part_ = *part;
  shape->materials_ = options.materials;
  shape->active_edge_cosine_ = options.active_edge_cosine;
  return shape;
}

Result<void> TerrainShape::bind(const Terrain& terrain) {
  const Result<detail::GroundPart> part = detail::GroundPart::of(terrain, part_.cells);
  if (!part) {
    return part.error();
  }
  part_.terrain = &terrain;
  return {};
}

void TerrainShape::wake(JPH::BodyInterface& bodies, JPH::BodyID body, const GridRect& cells) const {
  if (cells.columns <= 0 || cells.rows <= 0) {
    return;
  }
  bodies.InvalidateContactCache(body);
  // With a ring of cells around them, since a body may only lean on their edge.
  const JPH::AABox column = detail::to_jolt(
      part_.column_over({cells.column - 1, cells.row - 1, cells.columns + 2, cells.rows + 2}));
  const JPH::TransformedShape whole = bodies.GetTransformedShape(body);
  JPH::AllHitCollisionCollector<JPH::TransformedShapeCollector> leaves;
  whole.CollectTransformedShapes(whole.GetWorldSpaceBounds(), leaves);
  for (const JPH::TransformedShape& leaf : leaves.mHits) {
    if (leaf.mShape == this) {
      bodies.ActivateBodiesInAABox(
          column.Scaled(leaf.GetShapeScale()).Transformed(leaf.GetCenterOfMassTransform()), {}, {});
    }
  }
}

void TerrainShape::ground_changed(JPH::BodyInterface& bodies, JPH::BodyID body,
                                  const DirtyRegion& edit) const {
  wake(bodies, body, edit.cells);
}

void TerrainShape::ground_changed(JPH::BodyInterface& bodies, JPH::BodyID body,
                                  std::span<const TileIndex> tiles) const {
  for (const TileIndex tile : tiles) {
    const auto [column, row, columns, rows] = part_.terrain->tile_samples(tile);
    wake(bodies, body, {column, row, columns - 1, rows - 1});
  }
}

JPH::Vec3 TerrainShape::GetCenterOfMass() const { return detail::to_jolt(part_.origin); }

JPH::AABox TerrainShape::GetLocalBounds() const {
  return detail::to_jolt(part_.column_over(part_.cells));
}

JPH::uint TerrainShape::GetSubShapeIDBitsRecursive() const {
  return static_cast<JPH::uint>(std::bit_width(GetStats().mNumTriangles));
}

JPH::Shape::Stats TerrainShape::GetStats() const {
  return {
      sizeof *this + materials_.size() * sizeof(JPH::PhysicsMaterialRefC),
      2 * static_cast<JPH::uint>(part_.cells.columns) * static_cast<JPH::uint>(part_.cells.rows)};
}

std::uint32_t TerrainShape::number_of(const JPH::SubShapeID& id) const {
  JPH::SubShapeID rest;
  return id.PopID(GetSubShapeIDBitsRecursive(), rest);
}

JPH::SubShapeID TerrainShape::id_of(const JPH::SubShapeIDCreator& ids, std::uint32_t number) const {
  return ids.PushID(number, GetSubShapeIDBitsRecursive()).GetID();
}

MaterialId TerrainShape::material_of(const JPH::SubShapeID& id) const {
  const auto triangle = part_.triangle(number_of(id));
  return triangle ? part_.material_of(*triangle) : MaterialId{0};
}

const JPH::PhysicsMaterial* TerrainShape::physics_material(MaterialId material) const {
  const bool is_given = material < materials_.size() && materials_[material] != nullptr;
  return is_given ? materials_[material].GetPtr() : JPH::PhysicsMaterial::sDefault.GetPtr();
}

const JPH::PhysicsMaterial* TerrainShape::GetMaterial(const JPH::SubShapeID& id) const {
  return physics_material(material_of(id));
}

// An id may outlive its triangle, in a character's contacts for instance.

JPH::Vec3 TerrainShape::GetSurfaceNormal(const JPH::SubShapeID& id,
                                         JPH::Vec3Arg /*position*/) const {
  const JPH::Vec3 up = detail::up_of(part_);
  const auto triangle = part_.triangle(number_of(id));
  if (!triangle) {
    return up;
  }
  const auto [a, b, c] = detail::corners_of(*triangle);
  return (b - a).Cross(c - a).NormalizedOr(up);
}

void TerrainShape::GetSupportingFace(const JPH::SubShapeID& id, JPH::Vec3Arg /*direction*/,
                                     JPH::Vec3Arg scale, JPH::Mat44Arg transform,
                                     SupportingFace& face) const {
  face.clear();
  if (const auto triangle = part_.triangle(number_of(id))) {
    for (const JPH::Vec3& corner : detail::scaled_corners(*triangle, scale)) {
      face.push_back(transform * corner);
    }
  }
}

void TerrainShape::SaveBinaryState(JPH::StreamOut& stream) const {
  Shape::SaveBinaryState(stream);
  stream.Write(part_.cells);
  stream.Write(part_.origin);
  stream.Write(active_edge_cosine_);
}

void TerrainShape::RestoreBinaryState(JPH::StreamIn& stream) {
  Shape::RestoreBinaryState(stream);
  stream.Read(part_.cells);
  stream.Read(part_.origin);
  stream.Read(active_edge_cosine_);
}

void TerrainShape::SaveMaterialState(JPH::PhysicsMaterialList& materials) const {
  materials = materials_;
}

void TerrainShape::RestoreMaterialState(const JPH::PhysicsMaterialRefC* materials,
                                        JPH::uint count) {
  materials_.assign(materials, materials + count);
}

}  // namespace terrain::jolt
