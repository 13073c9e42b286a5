#include "terrain/mesh_writer.hpp"

#include <new>

#include "io/mesh_writers/mesh_strips.hpp"

namespace terrain {

Result<void> write_mesh(const Terrain& terrain, MeshFormat format, const ByteSink& sink,
                        const MeshWriteOptions& options) noexcept {
  try {
    if (terrain.layout().units == Units::degrees) {
      return Error{ErrorCode::invalid_argument,
                   "a mesh needs one unit on all three axes, and this map is in degrees"};
    }
    if (!sink) {
      return Error{ErrorCode::invalid_argument, "the mesh has no sink to go to"};
    }
    switch (format) {
      case MeshFormat::obj:
        return detail::write_obj(terrain, sink, options);
      case MeshFormat::ply:
        return detail::write_ply(terrain, sink, options);
      case MeshFormat::glb:
        return detail::write_glb(terrain, sink, options);
    }
    return Error{ErrorCode::invalid_argument, "unknown mesh format"};
  } catch (const std::bad_alloc&) {
    return Error{ErrorCode::out_of_memory, "out of memory"};
  }
}

}  // namespace terrain
