// How the Jolt shape is made, told of changes, saved and asked about a triangle.
#include "terrain/jolt.hpp"
// That includes Jolt.h, which must come first.
#include <Jolt/Core/StreamIn.h>
#include <Jolt/Core/StreamOut.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/DecoratedShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <limits>

#include "vectors.hpp"

namespace terrain::jolt {
namespace {

constexpr HeightRange no_heights = {std::numeric_limits<float>::infinity(),
                                    -std::numeric_limits<float>::infinity()};

/// What is expected of tiles whose heights nothing tells: the Earth's, in metres.
constexpr HeightRange any_heights = {-11000, 9000};

/// A static compound holds its parts' bounds in half floats, which end at 65,504. It cannot find a
/// part whose bounds are beyond them.
constexpr float most_headroom = 50000;

/// A decorator asks its inner shape for its bounds each time, where a compound keeps them.
bool is_compound(const JPH::Shape* shape) {
  while (shape->GetType() == JPH::EShapeType::Decorated) {
    shape = static_cast<const JPH::DecoratedShape*>(shape)->GetInnerShape();
  }
  return shape->GetType() == JPH::EShapeType::Compound;
}

}  // namespace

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
  if (!(options.headroom >= 0 && options.headroom <= most_headroom)) {
    return Error{ErrorCode::invalid_argument, "ShapeOptions::headroom must be from 0 to 50000"};
  }
  const Result<detail::GroundPart> part = detail::GroundPart::of(terrain, options.cells);
  if (!part) {
    return part.error();
  }
  JPH::Ref<TerrainShape> shape = new TerrainShape;
  shape->part_ = *part;
  shape->materials_ = options.materials;
  shape->active_edge_cosine_ = options.active_edge_cosine;
  shape->headroom_ = options.headroom;
  const HeightRange ground = part->heights_over(part->cells, any_heights);
  shape->heights_ = no_heights;
  shape->make_room_for(ground.lowest <= ground.highest ? ground : any_heights);
  return shape;
}

Result<void> TerrainShape::bind(const Terrain& terrain) {
  const Result<detail::GroundPart> part = detail::GroundPart::of(terrain, part_.cells);
  if (!part) {
    return part.error();
  }
  part_.terrain = &terrain;
  make_room_for(part_.heights_over(part_.cells, no_heights));
  return {};
}

bool TerrainShape::make_room_for(const HeightRange& ground) {
  if (ground.lowest >= heights_.lowest && ground.highest <= heights_.highest) {
    return false;
  }
  heights_ = {std::min(heights_.lowest, ground.lowest - headroom_),
              std::max(heights_.highest, ground.highest + headroom_)};
  return true;
}

JPH::Array<JPH::TransformedShape> TerrainShape::places_in(const JPH::BodyInterface& bodies,
                                                          JPH::BodyID body) const {
  const JPH::TransformedShape whole = bodies.GetTransformedShape(body);
  JPH::AllHitCollisionCollector<JPH::TransformedShapeCollector> leaves;
  if (whole.mShape != nullptr) {
    whole.CollectTransformedShapes(whole.GetWorldSpaceBounds(), leaves);
  }
  JPH::Array<JPH::TransformedShape> places;
  std::ranges::copy_if(leaves.mHits, std::back_inserter(places),
                       [&](const JPH::TransformedShape& leaf) { return leaf.mShape == this; });
  return places;
}

Result<void> TerrainShape::cells_changed(JPH::BodyInterface& bodies, JPH::BodyID body,
                                         const GridRect& cells) {
  const JPH::Array<JPH::TransformedShape> places = places_in(bodies, body);
  if (places.empty()) {
    return Error{ErrorCode::invalid_argument,
                 "a change of the ground needs the id of a body that has this shape"};
  }
  if (cells.columns <= 0 || cells.rows <= 0) {
    return {};
  }
  const bool has_grown = make_room_for(part_.heights_over(cells, no_heights));
  // Always, since the bounds may have grown in the call for another body with this shape. It also
  // drops the remembered contacts.
  const JPH::RefConst<Shape> whole = bodies.GetShape(body);
  bodies.NotifyShapeChanged(body, whole->GetCenterOfMass(), false, JPH::EActivation::DontActivate);

  // With a ring of cells around them, since a body may only lean on their edge.
  const JPH::AABox column = detail::to_jolt(part_.box_over(
      {cells.column - 1, cells.row - 1, cells.columns + 2, cells.rows + 2}, heights_));
  for (const JPH::TransformedShape& place : places) {
    bodies.ActivateBodiesInAABox(
        column.Scaled(place.GetShapeScale()).Transformed(place.GetCenterOfMassTransform()), {}, {});
  }
  if (has_grown && is_compound(whole)) {
    return Error{
        ErrorCode::too_large,
        "the ground has outgrown the bounds that the compound around its shape keeps; make "
        "that compound again, or give the shape more ShapeOptions::headroom"};
  }
  return {};
}

Result<void> TerrainShape::ground_changed(JPH::BodyInterface& bodies, JPH::BodyID body,
                                          const DirtyRegion& edit) {
  return cells_changed(bodies, body, edit.cells);
}

Result<void> TerrainShape::ground_changed(JPH::BodyInterface& bodies, JPH::BodyID body,
                                          std::span<const TileIndex> tiles) {
  Result<void> outcome;
  for (const TileIndex tile : tiles) {
    const auto [column, row, columns, rows] = part_.terrain->tile_samples(tile);
    if (Result<void> told = cells_changed(bodies, body, {column, row, columns - 1, rows - 1});
        !told) {
      outcome = std::move(told);
    }
  }
  return outcome;
}

JPH::Vec3 TerrainShape::GetCenterOfMass() const { return detail::to_jolt(part_.origin); }

JPH::AABox TerrainShape::GetLocalBounds() const {
  return detail::to_jolt(part_.box_over(part_.cells, heights_));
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
  stream.Write(headroom_);
  stream.Write(heights_);
}

void TerrainShape::RestoreBinaryState(JPH::StreamIn& stream) {
  Shape::RestoreBinaryState(stream);
  stream.Read(part_.cells);
  stream.Read(part_.origin);
  stream.Read(active_edge_cosine_);
  stream.Read(headroom_);
  stream.Read(heights_);
}

void TerrainShape::SaveMaterialState(JPH::PhysicsMaterialList& materials) const {
  materials = materials_;
}

void TerrainShape::RestoreMaterialState(const JPH::PhysicsMaterialRefC* materials,
                                        JPH::uint count) {
  materials_.assign(materials, materials + count);
}

}  // namespace terrain::jolt
