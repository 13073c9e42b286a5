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
  const auto value_at = [&](int corner, std::int32_t channel) -> double {
    return values.at(grid.in_tile(at->column) + corner % 2,
                     grid.in_tile(at->row) + corner / 2)[channel];
  };

  const detail::Cell cell = {.anti = grid.diagonals.anti_bit(at->column, at->row)};
  const int corner = cell.right_angle(at->half);
  const double along_x = std::abs(double{at->x} - (corner & 1));
  const double along_y = std::abs(double{at->y} - (corner >> 1));
  LayerValue blend = {};
  for (std::int32_t channel = 0; channel < values.channels(); ++channel) {
    blend[channel] = static_cast<float>(value_at(corner, channel) * (1 - along_x - along_y) +
                                        value_at(corner ^ 1, channel) * along_x +
                                        value_at(corner ^ 2, channel) * along_y);
  }
  return blend;
}

}  // namespace terrain
