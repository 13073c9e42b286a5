#include "terrain/mesh_writer.hpp"

#include <new>

#include "io/mesh_writers/mesh_strips.hpp"
#include "terrain/atomic_file.hpp"
#include "terrain/georeference.hpp"

namespace terrain {

Result<void> write_mesh(const Terrain& terrain, MeshFormat format, const ByteSink& sink,
                        const MeshWriteOptions& options) noexcept {
  try {
    if (Result<void> shapes = check_shapes(terrain.layout()); !shapes) {
      return shapes;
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

Result<void> save_mesh(const Terrain& terrain, MeshFormat format, const std::filesystem::path& path,
                       const MeshWriteOptions& options) noexcept {
  Result<AtomicFile> file = AtomicFile::open(path);
  if (!file) {
    return file.error();
  }
  const auto write = [&](std::string_view bytes) {
    return file->write(std::as_bytes(std::span(bytes)));
  };
  const Result<void> written = write_mesh(terrain, format, write, options);
  return written ? file->commit() : written;
}

}  // namespace terrain
