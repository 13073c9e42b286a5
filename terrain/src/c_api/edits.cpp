#include "terrain/edits.hpp"

#include "c_api/errors.hpp"
#include "terrain/brushes.hpp"
#include "terrain/layers.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

static_assert(same_number(TERRAIN_CUT_HALF_0, Hole::half_0) &&
              same_number(TERRAIN_CUT_HALF_1, Hole::half_1) &&
              same_number(TERRAIN_CUT_BOTH, Hole::both));

template <class Edit>
TerrainStatus report_edit(TerrainDirtyRegion* dirty, TerrainError* error, Edit edit) {
  DirtyRegion region;
  const TerrainStatus status = report(error, [&] { region = value_of(edit()); });
  if (dirty != nullptr) {
    *dirty = {to_c(region.cells), to_c(region.shaded_cells)};
  }
  return status;
}

Brush brush_from_c(const TerrainBrush* given) {
  const TerrainBrush brush = sized(required(given, "brush"), TerrainBrush{}, "brush");
  return {brush.x,           brush.y,          brush.radius, brush.hardness,
          brush.half_length, brush.half_width, brush.angle};
}

}  // namespace

TerrainStatus terrain_set_heights(TerrainMap* map, TerrainRect samples, const float* heights,
                                  size_t count, TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(dirty, error, [&] {
    return set_heights(terrain_of(map), from_c(samples), span_of<float>(heights, count, "heights"));
  });
}

TerrainStatus terrain_read_heights(const TerrainMap* map, TerrainRect samples, float* heights,
                                   size_t count, TerrainError* error) {
  return report(error, [&] {
    value_of(
        read_heights(terrain_of(map), from_c(samples), span_of<float>(heights, count, "heights")));
  });
}

TerrainStatus terrain_set_samples(TerrainMap* map, TerrainRect samples, TerrainType type,
                                  const void* values, size_t count, TerrainDirtyRegion* dirty,
                                  TerrainError* error) {
  return report_edit(dirty, error, [&] {
    return with_samples(type, values, count, [&](auto typed) {
      return set_samples(terrain_of(map), from_c(samples), typed);
    });
  });
}

TerrainStatus terrain_read_samples(const TerrainMap* map, TerrainRect samples, TerrainType type,
                                   void* values, size_t count, TerrainError* error) {
  return report(error, [&] {
    value_of(with_samples(type, values, count, [&](auto typed) {
      return read_samples(terrain_of(map), from_c(samples), typed);
    }));
  });
}

TerrainStatus terrain_set_holes(TerrainMap* map, TerrainRect cells, const uint8_t* cuts,
                                size_t count, TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(dirty, error, [&] {
    return set_holes(terrain_of(map), from_c(cells), span_of<Hole>(cuts, count, "cuts"));
  });
}

TerrainStatus terrain_fill_holes(TerrainMap* map, TerrainRect cells, uint8_t cut,
                                 TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(dirty, error, [&] {
    return set_holes(terrain_of(map), from_c(cells), static_cast<Hole>(cut));
  });
}

TerrainStatus terrain_read_holes(const TerrainMap* map, TerrainRect cells, uint8_t* cuts,
                                 size_t count, TerrainError* error) {
  return report(error, [&] {
    value_of(read_holes(terrain_of(map), from_c(cells), span_of<Hole>(cuts, count, "cuts")));
  });
}

TerrainStatus terrain_set_hole(TerrainMap* map, uint64_t triangle, bool cut,
                               TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(dirty, error, [&] { return set_hole(terrain_of(map), triangle, cut); });
}

TerrainStatus terrain_set_materials(TerrainMap* map, TerrainRect cells, const uint8_t* materials,
                                    size_t count, TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(dirty, error, [&] {
    return set_materials(terrain_of(map), from_c(cells),
                         span_of<MaterialId>(materials, count, "materials"));
  });
}

TerrainStatus terrain_fill_materials(TerrainMap* map, TerrainRect cells, uint8_t material,
                                     TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(dirty, error,
                     [&] { return set_materials(terrain_of(map), from_c(cells), material); });
}

TerrainStatus terrain_read_materials(const TerrainMap* map, TerrainRect cells, uint8_t* materials,
                                     size_t count, TerrainError* error) {
  return report(error, [&] {
    value_of(read_materials(terrain_of(map), from_c(cells),
                            span_of<MaterialId>(materials, count, "materials")));
  });
}

TerrainStatus terrain_set_layer(TerrainMap* map, int32_t layer, int32_t channels,
                                TerrainRect samples, const float* values, size_t count,
                                TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(dirty, error, [&] {
    return set_layer(terrain_of(map), layer, from_c(samples),
                     span_of<float>(values, count, "values"), channels);
  });
}

TerrainStatus terrain_read_layer(const TerrainMap* map, int32_t layer, int32_t channels,
                                 TerrainRect samples, float* values, size_t count,
                                 TerrainError* error) {
  return report(error, [&] {
    value_of(read_layer(terrain_of(map), layer, from_c(samples),
                        span_of<float>(values, count, "values"), channels));
  });
}

TerrainStatus terrain_layer_at(const TerrainMap* map, int32_t layer, double x, double y,
                               float values[4]) {
  if (any_null(map, values)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<LayerValue> answer = layer_at(map->terrain, layer, x, y);
  const LayerValue channels = answer.value_or({c_no_value, c_no_value, c_no_value, c_no_value});
  std::copy(channels.begin(), channels.end(), values);
  return to_c(answer.status());
}

TerrainStatus terrain_store_floats(TerrainMap* map, TerrainError* error) {
  return report(error, [&] { value_of(store_floats(terrain_of(map))); });
}

TerrainStatus terrain_init_brush(TerrainBrush* brush, size_t size) {
  return write_sized(TerrainBrush{}, brush, size);
}

TerrainStatus terrain_raise_ground(TerrainMap* map, const TerrainBrush* brush, float amount,
                                   TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(dirty, error,
                     [&] { return raise_ground(terrain_of(map), brush_from_c(brush), amount); });
}

TerrainStatus terrain_flatten_ground(TerrainMap* map, const TerrainBrush* brush, float height,
                                     TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(dirty, error,
                     [&] { return flatten_ground(terrain_of(map), brush_from_c(brush), height); });
}

TerrainStatus terrain_paint_material(TerrainMap* map, const TerrainBrush* brush, uint8_t material,
                                     TerrainDirtyRegion* dirty, TerrainError* error) {
  return report_edit(
      dirty, error, [&] { return paint_material(terrain_of(map), brush_from_c(brush), material); });
}

TerrainStatus terrain_paint_layer(TerrainMap* map, const TerrainBrush* brush, int32_t layer,
                                  const float* value, size_t channels, TerrainDirtyRegion* dirty,
                                  TerrainError* error) {
  return report_edit(dirty, error, [&] {
    return paint_layer(terrain_of(map), brush_from_c(brush), layer,
                       span_of<float>(value, channels, "value"));
  });
}
