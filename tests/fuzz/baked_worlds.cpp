// Opens any bytes as a .terrain file, as they are and with their checksums put right, and queries
// whatever opens.
#include <cmath>
#include <cstdlib>

#include "terrain/casts.hpp"
#include "terrain/georeference.hpp"
#include "terrain/layers.hpp"
#include "terrain/proximity.hpp"
#include "terrain/terrain_file.hpp"
#include "worlds/file_bytes.hpp"

namespace terrain::test {
namespace {

void query_across(const Terrain& terrain) {
  static_cast<void>(check_shapes(terrain.layout()));
  const Extent extent = terrain.extent();
  for (const double share : {0.0, 0.3, 0.81, 1.0}) {
    const double x = extent.min_x + share * (extent.max_x - extent.min_x);
    const double y = extent.min_y + share * (extent.max_y - extent.min_y);
    const Answer<Surface> surface = surface_at(terrain, x, y);
    if (surface && !std::isfinite(surface->height)) {
      std::abort();
    }
    const Vec3d point(x, y, surface ? surface->height + 1 : 0);
    static_cast<void>(step_length(terrain.layout(), x, y, 1, 1));
    static_cast<void>(layer_at(terrain, 2, x, y));
    static_cast<void>(closest_point(terrain, point));
    static_cast<void>(raycast(terrain, point, {extent.min_x - x, extent.max_y - y, -3}));
  }
}

void open_and_query(const FileBytes& bytes) {
  // A tile of voids takes no room in a file, and a compressed one little, so a small one may
  // describe a large world.
  const LoadOptions options = {.max_samples = 1 << 14};
  if (const Result<Terrain> whole = load(bytes, options, "input.terrain")) {
    query_across(*whole);
  }
  const Result<TerrainFile> file = TerrainFile::open(bytes, options);
  Result<Terrain> world = file ? file->empty_world() : Error{};
  if (!world) {
    return;
  }
  // However large its tile is, which a compressed one makes cheap to claim.
  static_cast<void>(file->read({0, 0, 2, 2}));
  for (int slot = 0; slot < 9; ++slot) {
    if (Result<Terrain> tile = file->read_tile({slot % 3, slot / 3})) {
      static_cast<void>(world->attach({slot % 3, slot / 3}, std::move(*tile)));
    }
  }
  query_across(*world);
}

}  // namespace
}  // namespace terrain::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto* const first = reinterpret_cast<const std::byte*>(data);
  terrain::test::FileBytes bytes(first, first + size);
  terrain::test::open_and_query(bytes);
  terrain::test::reseal(bytes);
  terrain::test::open_and_query(bytes);
  return 0;
}
