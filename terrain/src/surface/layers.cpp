#include "terrain/layers.hpp"

#include "surface/cell_locator.hpp"

namespace terrain {

Answer<LayerValue> layer_at(const Terrain& terrain, std::int32_t layer, double x,
                            double y) noexcept {
  if (layer < 0 || layer >= layer_count) {
    return Status::invalid;
  }
  const detail::Grid& grid = terrain.grid();
  const Answer<detail::Location> at = detail::locate(grid, x, y, detail::Precision::full);
  if (!at) {
    return at.status();
  }
  const detail::Attribute<float>& values =
      grid.tile(grid.tile_slot(at->column, at->row))->layers[layer];
  const int anti = grid.diagonals().anti_bit(at->column, at->row);
  LayerValue blend = {};
  for (std::int32_t channel = 0; channel < values.channels(); ++channel) {
    const auto value_at = [&](int corner) -> double {
      return values.at(grid.in_tile(at->column) + detail::column_of_corner(corner),
                       grid.in_tile(at->row) + detail::row_of_corner(corner))[channel];
    };
    blend[channel] =
        static_cast<float>(detail::blend_over_half(at->half, anti, at->x, at->y, value_at));
  }
  return blend;
}

}  // namespace terrain
