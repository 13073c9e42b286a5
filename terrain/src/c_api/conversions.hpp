// Values on their way between C and C++.
#pragma once

#include <bit>
#include <limits>

#include "terrain/alignment.hpp"
#include "terrain/load.hpp"
#include "terrain/surface.hpp"
#include "terrain/terrain.h"

struct TerrainMap {
  terrain::Terrain terrain;
};

namespace terrain::detail {

constexpr float c_no_value = std::numeric_limits<float>::quiet_NaN();

template <class... Pointees>
bool any_null(const Pointees*... pointers) {
  return (... || (pointers == nullptr));
}

/// Whether a caller's number stands for an enumerator, given the last one.
template <class Enum>
bool is_up_to(std::int32_t value, Enum last) {
  return value >= 0 && value <= static_cast<std::int32_t>(last);
}

template <class Enum>
constexpr bool same_number(int value, Enum enumerator) {
  return value == static_cast<int>(enumerator);
}

static_assert(same_number(TERRAIN_OK, Status::ok) &&
              same_number(TERRAIN_OUTSIDE, Status::outside) &&
              same_number(TERRAIN_HOLE, Status::hole) &&
              same_number(TERRAIN_NOT_LOADED, Status::not_loaded) &&
              same_number(TERRAIN_CLEAR, Status::clear) &&
              same_number(TERRAIN_TOO_FAR, Status::too_far) &&
              same_number(TERRAIN_IN_PROP, Status::in_prop) &&
              same_number(TERRAIN_OUTDATED, Status::outdated));

inline std::int8_t to_c(Status status) {
  return status == Status::invalid ? std::int8_t{TERRAIN_ERROR_INVALID}
                                   : static_cast<std::int8_t>(status);
}

inline Vec3 from_c(const TerrainVec3& vector) { return {vector.x, vector.y, vector.z}; }
inline Vec3d from_c(const TerrainVec3d& vector) { return {vector.x, vector.y, vector.z}; }
inline TerrainVec3 to_c(const Vec3& vector) { return {vector.x(), vector.y(), vector.z()}; }
inline TerrainVec3d to_c(const Vec3d& vector) { return {vector.x(), vector.y(), vector.z()}; }

// Copied whole: put together field by field, an argument would stall the load that passes it on.
inline Position<double> position_of(const TerrainVec3d& vector) {
  return std::bit_cast<Position<double>>(vector);
}
inline Displacement displacement_of(const TerrainVec3d& vector) {
  return std::bit_cast<Displacement>(vector);
}

template <class Scalar>
TerrainVec3d widened(const Vector3<Scalar>& vector) {
  return {vector.x(), vector.y(), vector.z()};
}

inline GridRect from_c(const TerrainRect& rect) {
  return {rect.column, rect.row, rect.columns, rect.rows};
}

inline TerrainRect to_c(const GridRect& rect) {
  return {rect.column, rect.row, rect.columns, rect.rows};
}

inline TileIndex from_c(const TerrainTileIndex& index) { return {index.column, index.row}; }
inline TerrainTileIndex to_c(const TileIndex& index) { return {index.column, index.row}; }

inline TerrainRotation to_c(const Rotation& turn) { return {turn.x, turn.y, turn.z, turn.w}; }

inline TerrainTriangle to_c(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  return {{to_c(a), to_c(b), to_c(c)}, triangle.id, triangle.material, TERRAIN_OK, {}};
}

inline Allocator from_c(const TerrainAllocator* allocator) {
  return allocator == nullptr
             ? Allocator{}
             : Allocator{allocator->allocate, allocator->release, allocator->context};
}

/// Throws a `CallError` if the layout is not initialised or has an unknown constant in it.
Layout layout_from_c(const TerrainLayout* given);
TerrainLayout to_c(const Layout& layout);
SampleType sample_type_from_c(TerrainType type);

// Each `deliver` writes an answer where the caller wants it, and returns its status.

template <class Scalar>
TerrainStatus deliver(const Answer<Scalar>& answer, Scalar& number) {
  if (answer) [[likely]] {
    number = *answer;
    return TERRAIN_OK;
  }
  number = c_no_value;
  return to_c(answer.status());
}

inline TerrainStatus deliver(const Answer<HeightRange>& answer, TerrainHeightRange& range) {
  const HeightRange& heights = answer.value_or_nan();
  range = {heights.lowest, heights.highest};
  return to_c(answer.status());
}

inline TerrainStatus deliver(const Answer<Surface>& answer, TerrainSurface& surface) {
  const Surface& found = answer.value_or_nan();
  surface = {found.height,   to_c(found.normal),    found.triangle,
             found.material, to_c(answer.status()), {}};
  return surface.status;
}

inline TerrainStatus deliver(const Answer<Triangle>& answer, TerrainTriangle& triangle) {
  triangle = to_c(answer.value_or_nan());
  return triangle.status = to_c(answer.status());
}

}  // namespace terrain::detail
