#include "terrain/edits.hpp"

#include "c_api/errors.hpp"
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
