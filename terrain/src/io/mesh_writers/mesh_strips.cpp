#include "io/mesh_writers/mesh_strips.hpp"

#include <algorithm>
#include <string>

#include "terrain/mesh.hpp"

namespace terrain::detail {

MeshStrips::MeshStrips(const Terrain& terrain, const MeshWriteOptions& options, int passes)
    : terrain_(terrain), options_(options), passes_(passes) {}

Result<void> MeshStrips::pass(bool with_normals, const Visitor& visit) {
  const GridRect all{0, 0, layout().columns - 1, layout().rows - 1};
  const GridRect cells = options_.cells.value_or(all);
  if (cells.column < 0 || cells.row < 0 || cells.columns < 1 || cells.rows < 1 ||
      cells.columns > all.columns - cells.column || cells.rows > all.rows - cells.row) {
    return Error{ErrorCode::invalid_argument, "the cells to write must lie within the terrain's " +
                                                  std::to_string(all.columns) + " x " +
                                                  std::to_string(all.rows) + " cells"};
  }
  // Each strip builds its first row of vertices again, so a very thin one would waste work.
  const std::int32_t strip_rows = std::max(4, (1 << 15) / cells.columns);
  std::uint64_t index_base = 0;
  std::size_t shared_vertices = 0;
  bool any_triangle = false;
  for (std::int32_t done = 0, rows = 0; done < cells.rows; done += rows) {
    rows = std::min(strip_rows, cells.rows - done);
    MeshOptions strip;
    strip.cells = GridRect{cells.column, cells.row + done, cells.columns, rows};
    strip.with_normals = with_normals;
    if (options_.before_strip) {
      const double share = (passes_done_ + static_cast<double>(done) / cells.rows) / passes_;
      if (auto ready = options_.before_strip(*strip.cells, share); !ready) {
        return ready;
      }
    }
    const Result<Mesh<double>> mesh = build_mesh<double>(terrain_, strip);
    if (!mesh) {
      return mesh.error();
    }
    const MeshStrip piece{std::span(mesh->positions).subspan(shared_vertices),
                          std::span(mesh->normals).subspan(with_normals ? shared_vertices : 0),
                          mesh->indices, index_base};
    if (auto visited = visit(piece); !visited) {
      return visited;
    }
    index_base += mesh->last_row_start;
    shared_vertices = mesh->positions.size() - mesh->last_row_start;
    any_triangle = any_triangle || !mesh->indices.empty();
  }
  ++passes_done_;
  if (!any_triangle) {
    return Error{ErrorCode::bad_data, "there is no triangle to write: all are holes or voids"};
  }
  return {};
}

Result<MeshTotals> MeshStrips::totals() {
  MeshTotals totals;
  const Result<void> counted = pass(false, [&](const MeshStrip& strip) -> Result<void> {
    totals.vertices += strip.positions.size();
    totals.triangles += strip.indices.size() / 3;
    for (const Vec3d& position : strip.positions) {
      for (int axis = 0; axis < 3; ++axis) {
        totals.lowest[axis] = std::min(totals.lowest[axis], position[axis]);
        totals.highest[axis] = std::max(totals.highest[axis], position[axis]);
      }
    }
    return {};
  });
  if (!counted) {
    return counted.error();
  }
  return totals;
}

bool MeshStrips::is_too_far_for_floats(const MeshTotals& totals) const {
  constexpr double float_rounding = 0x1p-24;  // Relative.
  constexpr double greatest_error = 1e-3;     // In cells.
  const int along_rows = layout().up == UpAxis::z ? 1 : 2;
  const auto too_far = [&](int axis, double spacing) {
    const double farthest = std::max(-totals.lowest[axis], totals.highest[axis]);
    return farthest * float_rounding > spacing * greatest_error;
  };
  return too_far(0, layout().spacing_x) || too_far(along_rows, layout().spacing_y);
}

}  // namespace terrain::detail
