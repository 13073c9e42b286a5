// Craters, holes, materials and a layer on tiled maps, with questions in between.
#include <algorithm>
#include <vector>

#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/probes.hpp"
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

}  // namespace

void play_edits(Digest& digest) {
  Random random(1);
  for (const TestMap& map : assorted_maps()) {
    Terrain terrain = map.build_tiled(16);
    for (int round = 0; round < 8; ++round) {
      edit_somewhere(digest, terrain, random);
      for (const Probe& probe : every_probe()) {
        digest.add(probe.ask(terrain, map, random).digest);
      }
      const Vec3d point = map.random_point(random);
      digest.add(layer_at(terrain, 1, point.x(), point.y()).value_or({}).front());
    }
  }
}

}  // namespace terrain::test
