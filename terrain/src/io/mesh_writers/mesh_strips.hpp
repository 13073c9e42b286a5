// A terrain's mesh as a series of small pieces, which the mesh writers pass over once or more.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>

#include "terrain/mesh_writer.hpp"
#include "terrain/vector.hpp"

namespace terrain::detail {

/// The triangles of some rows of cells, and the vertices that no earlier strip had.
struct MeshStrip {
  std::span<const Vec3d> positions;
  std::span<const Vec3> normals;
  std::span<const std::uint32_t> indices;
  std::uint64_t index_base = 0;  ///< Added to an index, it counts the whole mesh's vertices.
};

struct MeshTotals {
  static constexpr double far = std::numeric_limits<double>::infinity();

  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;
  std::array<double, 3> lowest = {far, far, far};
  std::array<double, 3> highest = {-far, -far, -far};
};

class MeshStrips {
 public:
  using Visitor = std::function<Result<void>(const MeshStrip&)>;

  /// `passes` is how many the writer will make, `totals` included.
  MeshStrips(const Terrain& terrain, const MeshWriteOptions& options, int passes);

  const Layout& layout() const { return terrain_.layout(); }
  Result<void> pass(bool with_normals, const Visitor& visit);
  Result<MeshTotals> totals();
  /// Whether floats would move some vertex by more than a thousandth of a cell.
  bool is_too_far_for_floats(const MeshTotals& totals) const;

 private:
  const Terrain& terrain_;
  const MeshWriteOptions& options_;
  int passes_;
  int passes_done_ = 0;
};

Result<void> write_obj(const Terrain& terrain, const ByteSink& sink,
                       const MeshWriteOptions& options);
Result<void> write_ply(const Terrain& terrain, const ByteSink& sink,
                       const MeshWriteOptions& options);
Result<void> write_glb(const Terrain& terrain, const ByteSink& sink,
                       const MeshWriteOptions& options);

}  // namespace terrain::detail
