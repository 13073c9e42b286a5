// The demo's map: loading it, shading it and digging in it. Y is up, as in three.js.
#pragma once

#include <string>
#include <terrain/terrain.hpp>
#include <vector>

namespace demo {

struct ShadedMesh {
  terrain::Mesh<float> mesh;
  /// For each vertex: the shares of sun and of sky that reach it, and how dug it is.
  std::vector<terrain::Vec3> shades;
};

class Ground {
 public:
  /// Reads a heightmap, and fits it to 512 m across and this height. Returns why not, or nothing.
  std::string load(const std::string& bytes, const std::string& name, float height);

  const terrain::Terrain& map() const { return map_; }
  std::string description() const { return description_; }
  terrain::GridRect cells() const;

  ShadedMesh mesh(const terrain::GridRect& cells, const terrain::Vec3d& sun) const;

  /// Makes a crater, and returns the cells to draw again.
  terrain::GridRect dig(const terrain::Vec3d& centre, double radius);
  /// From 0 on untouched ground to 1 in a crater.
  float dug(double x, double z) const;

 private:
  float sun_share(const terrain::Vec3d& point, const terrain::Vec3d& sun) const;
  float sky_share(const terrain::Vec3d& point) const;

  terrain::Terrain map_;
  std::string description_;
};

}  // namespace demo
