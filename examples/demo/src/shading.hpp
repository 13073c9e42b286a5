// The ground's mesh, with the light that reaches each vertex.
#pragma once

#include <terrain/mesh.hpp>

#include "world.hpp"

namespace demo {

struct ShadedMesh {
  terrain::Mesh<float> mesh;
  /// For each vertex: the shares of sun and of sky that reach it, and how dug it is.
  std::vector<Vec3> shades;
};

/// `sun` is the direction towards it.
ShadedMesh shaded_mesh(const World& world, const terrain::GridRect& cells, const Vec3d& sun);

}  // namespace demo
