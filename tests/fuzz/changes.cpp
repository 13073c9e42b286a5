// Applies any bytes as changes, as they are and with their header and checksum put right. What is
// refused must change nothing, and what is accepted must come off again.
#include "terrain/changes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "terrain/casts.hpp"
#include "terrain/surface.hpp"
#include "worlds/change_bytes.hpp"

namespace terrain::test {
namespace {

const Layout layout = {.columns = 33, .rows = 20, .nodata = 7};

void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

Result<Terrain> level_ground(const Layout& placed) {
  return Terrain::from_samples(placed,
                               std::vector<std::uint16_t>(placed.columns * placed.rows, 10));
}

/// With no source and no mark, nothing checks what the pages of a missing tile held before.
void try_on_missing_tiles(const std::vector<std::byte>& bytes) {
  Terrain world = *Terrain::tiled(layout, SampleType::u16, 16);
  const bool accepted = apply_changes(world, bytes).has_value();
  for (int slot = 0; slot < 4; ++slot) {
    const TileIndex index = {slot % 2, slot / 2};
    require(static_cast<bool>(world.attach(index, *level_ground(world.tile_layout(index)))));
  }
  for (const double share : {0.0, 0.26, 0.5, 1.0}) {
    const Answer<float> height = height_at(world, 32 * share, 19 * share);
    require(accepted ? !height || std::isfinite(*height) : height.value_or(0) == 10);
    static_cast<void>(raycast(world, Vec3d(0, 19 * share, 12), Vec3d(32, 1, -4)));
  }
}

void try_under_a_mark(const std::vector<std::byte>& bytes) {
  Terrain terrain = *level_ground(layout);
  const Mark before = *mark(terrain);
  const std::size_t with_no_pages = changes_since(terrain, before)->size();
  if (apply_changes(terrain, bytes)) {
    require(undo_to(terrain, before).has_value());
  }
  const Answer<HeightRange> range = terrain.height_range();
  require(changes_since(terrain, before)->size() == with_no_pages && revision(terrain) == 0 &&
          range->lowest == 10 && range->highest == 10);
}

/// The signature, the version, the layout's hash and revision 0.
std::vector<std::byte> sound_start() {
  Terrain terrain = *level_ground(layout);
  std::vector<std::byte> bytes = *changes_since(terrain, *mark(terrain));
  bytes.resize(24);
  return bytes;
}

}  // namespace
}  // namespace terrain::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto* const first = reinterpret_cast<const std::byte*>(data);
  std::vector<std::byte> bytes(first, first + size);
  terrain::test::try_under_a_mark(bytes);
  static const std::vector<std::byte> start = terrain::test::sound_start();
  std::copy_n(start.begin(), std::min(start.size(), size), bytes.begin());
  terrain::test::reseal_changes(bytes);
  terrain::test::try_under_a_mark(bytes);
  terrain::test::try_on_missing_tiles(bytes);
  return 0;
}
