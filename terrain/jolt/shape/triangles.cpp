// How the Jolt shape lists and draws its triangles.
#include "terrain/jolt.hpp"
// That includes Jolt.h, which must come first.
#ifdef JPH_DEBUG_RENDERER
#include <Jolt/Renderer/DebugRenderer.h>
#endif

#include <new>

#include "vectors.hpp"

namespace terrain::jolt {
namespace {

/// A listing that can be resumed. A rectangle that has triangles in the box is halved until they
/// must fit into the caller's room.
struct TriangleListing {
  /// Each side of a rectangle is halved at most 31 times.
  using Stack = JPH::StaticArray<GridRect, 64>;

  JPH::Mat44 to_world;
  JPH::Vec3 scale;
  detail::PartBox box;
  Stack waiting;

  void push_halves_of(const GridRect& cells) {
    const auto [column, row, columns, rows] = cells;
    if (columns > rows) {
      waiting.push_back({column + columns / 2, row, columns - columns / 2, rows});
      waiting.push_back({column, row, columns / 2, rows});
    } else {
      waiting.push_back({column, row + rows / 2, columns, rows - rows / 2});
      waiting.push_back({column, row, columns, rows / 2});
    }
  }
};

}  // namespace

void TerrainShape::GetTrianglesStart(GetTrianglesContext& context, const JPH::AABox& box,
                                     JPH::Vec3Arg position, JPH::QuatArg rotation,
                                     JPH::Vec3Arg scale) const {
  static_assert(sizeof(TriangleListing) <= sizeof context);
  const JPH::Mat44 to_world = JPH::Mat44::sRotationTranslation(rotation, position);
  const JPH::AABox own = box.Transformed(to_world.InversedRotationTranslation());
  new (&context) TriangleListing{to_world, scale, detail::unscaled(own, scale),
                                 TriangleListing::Stack{part_.cells}};
}

int TerrainShape::GetTrianglesNext(GetTrianglesContext& context, int room, JPH::Float3* corners,
                                   const JPH::PhysicsMaterial** materials) const {
  JPH_ASSERT(room >= cGetTrianglesMinTrianglesRequested);
  auto& listing = *std::launder(reinterpret_cast<TriangleListing*>(&context));
  int count = 0;
  const auto write = [&](const detail::PartTriangle& triangle) {
    for (const JPH::Vec3& corner : detail::scaled_corners(triangle, listing.scale)) {
      (listing.to_world * corner).StoreFloat3(corners++);
    }
    if (materials != nullptr) {
      materials[count] = physics_material(part_.material_of(triangle));
    }
    ++count;
    return 1.0F;
  };
  while (!listing.waiting.empty() && room - count >= cGetTrianglesMinTrianglesRequested) {
    const GridRect cells = listing.waiting.back();
    listing.waiting.pop_back();
    if (std::int64_t{2} * cells.columns * cells.rows <= room - count) {
      part_.sweep(listing.box, {}, cells, write);
    } else {
      part_.sweep(listing.box, {}, cells, [&](const detail::PartTriangle& /*the first*/) {
        listing.push_halves_of(cells);
        return detail::GroundPart::stop;
      });
    }
  }
  return count;
}

#ifdef JPH_DEBUG_RENDERER
void TerrainShape::Draw(JPH::DebugRenderer* renderer, JPH::RMat44Arg transform, JPH::Vec3Arg scale,
                        JPH::ColorArg colour, bool use_material_colours, bool as_wireframe) const {
  const auto draw = [&](const detail::PartTriangle& triangle) {
    const auto [a, b, c] = detail::scaled_corners(triangle, scale);
    const JPH::Color own = use_material_colours
                               ? physics_material(part_.material_of(triangle))->GetDebugColor()
                               : colour;
    if (as_wireframe) {
      renderer->DrawWireTriangle(transform * a, transform * b, transform * c, own);
    } else {
      renderer->DrawTriangle(transform * a, transform * b, transform * c, own);
    }
    return 1.0F;
  };
  part_.sweep(part_.box_over(part_.cells, heights_), {}, part_.cells, draw);
}
#endif

}  // namespace terrain::jolt
