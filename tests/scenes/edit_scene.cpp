// Edits and brushes on tiled maps, sent to a copy and undone, with questions in between.
#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/probes.hpp"
#include "terrain/brushes.hpp"
#include "terrain/changes.hpp"
#include "terrain/layers.hpp"

namespace terrain::test {
namespace {

void note_edit(Digest& digest, const Result<DirtyRegion>& edit) {
  const GridRect cells = edit ? edit->shaded_cells : GridRect{};
  digest.add(cells.column, cells.row, cells.columns, cells.rows);
}

void edit_somewhere(Digest& digest, Terrain& terrain, Random& random) {
  GridRect rect;
  rect.column = random.below(terrain.layout().columns - 1);
  rect.row = random.below(terrain.layout().rows - 1);
  rect.columns = std::min(7, terrain.layout().columns - 1 - rect.column);
  rect.rows = std::min(5, terrain.layout().rows - 1 - rect.row);

  // Heights between the steps of 16-bit storage, so that their rounding counts.
  const HeightRange range = *terrain.height_range();
  std::vector<float> heights(rect.columns * rect.rows);
  for (float& height : heights) {
    height = static_cast<float>(random.uniform(range.lowest, range.highest));
  }
  note_edit(digest, set_heights(terrain, rect, heights));
  note_edit(digest, set_layer(terrain, 1, rect, heights));
  note_edit(digest, set_materials(terrain, rect, static_cast<MaterialId>(random.below(256))));
  note_edit(digest, set_holes(terrain, {rect.column, rect.row, 1, rect.rows},
                              static_cast<Hole>(random.below(4))));
}

void brush_somewhere(Digest& digest, Terrain& terrain, const TestMap& map, Random& random) {
  const Vec3d at = map.random_point(random, 1);
  const double cell = map.cell_size();
  // Braces are evaluated in order, which a function's arguments are not.
  const Brush brush = {at.x(),
                       at.y(),
                       cell * random.uniform(0, 4),
                       random.uniform(0, 1),
                       cell * random.uniform(0, 2),
                       cell * random.uniform(0, 1),
                       random.uniform(-360, 360)};
  const auto amount = static_cast<float>(cell * random.uniform(-2, 2));
  note_edit(digest, flatten_ground(terrain, brush, terrain.height_range()->lowest));
  note_edit(digest, raise_ground(terrain, brush, amount));
  note_edit(digest, paint_material(terrain, brush, static_cast<MaterialId>(random.below(256))));
  note_edit(digest, paint_layer(terrain, brush, 1, std::array{amount, 1.0F}));
}

}  // namespace

void play_edits(Digest& digest) {
  Random random(1);
  for (const TestMap& map : assorted_maps()) {
    Terrain terrain = map.build_tiled(16);
    Terrain server = map.build();
    // With no mark, edits take a shorter way.
    Random same = random;
    edit_somewhere(digest, server, same);
    edit_somewhere(digest, terrain, random);
    const Mark start = *mark(server);
    for (int round = 0; round < 8; ++round) {
      const Mark before = *mark(server);
      edit_somewhere(digest, server, random);
      brush_somewhere(digest, server, map, random);
      if (round == 4) {
        digest.add(undo_to(server, start).has_value());
      }
      const std::vector<std::byte> changes = *changes_since(server, before);
      for (const std::byte byte : changes) {
        digest.add(std::to_integer<std::int32_t>(byte));
      }
      // They reach a tile that is away.
      Terrain away = *terrain.detach({0, 0});
      if (!apply_changes(terrain, changes) || !terrain.attach({0, 0}, std::move(away))) {
        throw std::runtime_error(map.name + ": the copy refused the changes");
      }
      for (const Probe& probe : every_probe()) {
        digest.add(probe.ask(terrain, map, random).digest);
      }
      const Vec3d point = map.random_point(random);
      digest.add(layer_at(terrain, 1, point.x(), point.y()).value_or({}).front());
    }
  }
}

}  // namespace terrain::test
