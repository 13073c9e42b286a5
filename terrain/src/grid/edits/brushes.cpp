#include "terrain/brushes.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "base/guarded.hpp"
#include "geometry/trigonometry.hpp"
#include "grid/edits/quantiser.hpp"
#include "grid/edits/revision.hpp"
#include "grid/edits/transaction.hpp"
#include "terrain/georeference.hpp"

namespace terrain {
namespace detail {
namespace {

Result<void> check_brush(const Grid& grid, const Brush& brush) {
  if (auto checked = check_shapes(grid.layout); !checked) {
    return checked;
  }
  for (const auto& [value, name] :
       {std::pair{brush.x, "x"}, {brush.y, "y"}, {brush.angle, "angle"}}) {
    if (!std::isfinite(value)) {
      return invalid_argument(std::string("the brush's ") + name + " is not finite");
    }
  }
  for (const auto& [value, name] : {std::pair{brush.radius, "radius"},
                                    {brush.half_length, "half_length"},
                                    {brush.half_width, "half_width"}}) {
    if (!(value >= 0 && value <= greatest_length)) {
      return invalid_argument(std::string("the brush's ") + name + " is " + text_of(value) +
                              "; it must be from 0 to 1e9");
    }
  }
  if (!(brush.hardness >= 0 && brush.hardness <= 1)) {
    return invalid_argument("the brush's hardness is " + text_of(brush.hardness) +
                            "; it must be from 0 to 1");
  }
  return check_ground(grid);
}

Result<void> check_length(float length, const char* name) {
  if (!(std::abs(length) <= greatest_length)) {
    return invalid_argument(std::string("the ") + name + " is " + text_of(length) +
                            "; it must be finite, within 1e9 of zero");
  }
  return {};
}

/// Into the range from −180° to 180°, exactly.
double wrapped(double degrees) { return std::remainder(degrees, 360.0); }

double cell_diagonal(const Grid& grid) {
  return std::sqrt(grid.x.spacing * grid.x.spacing + grid.y.spacing * grid.y.spacing);
}

/// A brush, laid on a grid. Places are in cells from the grid's first sample.
class Footprint {
 public:
  /// The effect is full up to the distance `full` from the rectangle, and ends at `reach`.
  Footprint(const Grid& grid, const Brush& brush, double full, double reach)
      : grid_(grid),
        brush_(brush),
        cosine_(cos_degrees(wrapped(brush.angle))),
        sine_(cos_degrees(wrapped(wrapped(brush.angle) - 90))),
        full_(full),
        reach_(reach) {}

  /// From 0 to 1.
  double effect_at(double column, double row) const {
    const double x = column * grid_.x.spacing - (brush_.x - grid_.x.origin);
    const double y = row * grid_.y.spacing - (brush_.y - grid_.y.origin);
    const double along = std::max(std::abs(x * cosine_ + y * sine_) - brush_.half_length, 0.0);
    const double across = std::max(std::abs(y * cosine_ - x * sine_) - brush_.half_width, 0.0);
    const double distance = std::sqrt(along * along + across * across);
    if (distance <= full_) {
      return 1;
    }
    if (!(distance < reach_)) {
      return 0;
    }
    const double inward = (reach_ - distance) / (reach_ - full_);
    return inward * inward * (3 - 2 * inward);
  }

  /// The map's samples or cells within the box around the footprint.
  WorldRect area(Places places) const {
    const auto run = [&](const Axis& axis, double centre, double by_length, double by_width) {
      const double half = std::abs(by_length) * brush_.half_length +
                          std::abs(by_width) * brush_.half_width + reach_;
      const double from = axis.to_cells(centre - half);
      const bool are_cells = places == Places::cells;
      const double count = axis.length + (are_cells ? 0 : 1);
      const double first = std::clamp(are_cells ? std::floor(from) : std::ceil(from), 0.0, count);
      const double end = std::clamp(std::floor(axis.to_cells(centre + half)) + 1, first, count);
      return std::pair(static_cast<std::int32_t>(first), static_cast<std::int32_t>(end - first));
    };
    const auto [column, columns] = run(grid_.x, brush_.x, cosine_, sine_);
    const auto [row, rows] = run(grid_.y, brush_.y, sine_, cosine_);
    return {{column, row, columns, rows}, places};
  }

 private:
  const Grid& grid_;
  Brush brush_;
  double cosine_;
  double sine_;
  double full_;
  double reach_;
};

bool has_area(const Brush& brush) {
  return brush.radius > 0 || (brush.half_length > 0 && brush.half_width > 0);
}

/// At least a cell's diagonal in radius, so that it cannot fall between the samples.
Footprint fading_footprint(const Grid& grid, const Brush& brush) {
  const double radius = std::max(brush.radius, cell_diagonal(grid));
  return {grid, brush, brush.hardness * radius, radius};
}

template <class Setting>
NextRevision revision_after(const Grid& grid, Operation operation, const Brush& brush,
                            const Setting& setting) {
  return NextRevision(grid.ledger().revision, operation).with(brush).with(setting);
}

/// `shape(value, effect)` gives a sample's new value, and the height that this is meant to be.
template <class Shape>
Result<DirtyRegion> shape_ground(Grid& grid, const Footprint& footprint, std::uint64_t revision,
                                 Shape shape) {
  const Quantiser quantiser(grid);
  const WorldRect area = footprint.area(Places::samples);
  Transaction transaction(grid);
  transaction.edit(area.rect, Content::heights, Content::heights, Need::always,
                   [&](Content, int column, int row, const std::uint32_t* before) {
                     const double effect = footprint.effect_at(column, row);
                     if (effect == 0 || is_nan(float_of(*before))) {
                       return *before;
                     }
                     const auto [value, height] = shape(quantiser, *before, effect);
                     if (!quantiser.allows(value, height) && !transaction.has_failed()) {
                       transaction.fail(quantiser.refusal(column, row, height));
                     }
                     return bits_of(value);
                   });
  return transaction.commit(revision, area);
}

/// Runs `stroke(grid)` if the brush and the other setting pass their checks.
template <class Check, class Stroke>
Result<DirtyRegion> with_brush(Terrain& terrain, const Brush& brush, Check check,
                               Stroke stroke) noexcept {
  return guarded([&]() -> Result<DirtyRegion> {
    Result<void> checked = check_brush(terrain.grid(), brush);
    if (checked) {
      checked = check();
    }
    return checked ? stroke(terrain.grid()) : checked.error();
  });
}

Result<DirtyRegion> raise(Grid& grid, const Brush& brush, float amount) {
  if (!has_area(brush)) {
    return DirtyRegion{};
  }
  return shape_ground(grid, fading_footprint(grid, brush),
                      revision_after(grid, Operation::raise_ground, brush, amount)
                          .with(Quantiser(grid).rounds())
                          .value(),
                      [&](const Quantiser& quantiser, std::uint32_t before, double effect) {
                        const double height =
                            grid.coding().height_of(float_of(before)) + amount * effect;
                        return std::pair(quantiser.raised(float_of(before), amount, effect),
                                         static_cast<float>(height));
                      });
}

Result<DirtyRegion> flatten(Grid& grid, const Brush& brush, float level) {
  // No corner of a triangle that reaches into the rectangle is further from it than this.
  const double apron = cell_diagonal(grid);
  return shape_ground(
      grid, {grid, brush, apron + brush.hardness * brush.radius, apron + brush.radius},
      revision_after(grid, Operation::flatten_ground, brush, level).value(),
      [&](const Quantiser& quantiser, std::uint32_t before, double effect) {
        const float earlier = grid.coding().height_of(float_of(before));
        const double above = static_cast<double>(earlier) - level;
        const auto height = static_cast<float>(level + above * (1 - effect));
        // The floor must be one value, whatever each sample held before.
        const bool stays = effect < 1 && height == earlier;
        return std::pair(stays ? float_of(before) : quantiser.exact_value_for(height), height);
      });
}

Result<DirtyRegion> paint(Grid& grid, const Brush& brush, MaterialId material) {
  const Footprint footprint(grid, brush, brush.radius, brush.radius);
  const double own_column = std::floor(grid.x.to_cells(brush.x));
  const double own_row = std::floor(grid.y.to_cells(brush.y));
  const WorldRect area = footprint.area(Places::cells);
  Transaction transaction(grid);
  transaction.edit(area.rect, Content::materials, Content::materials, Need::none,
                   [&](Content, int column, int row, const std::uint32_t*) {
                     const bool is_covered = footprint.effect_at(column + 0.5, row + 0.5) > 0 ||
                                             (column == own_column && row == own_row);
                     return is_covered ? std::optional<std::uint32_t>(material) : std::nullopt;
                   });
  return transaction.commit(
      revision_after(grid, Operation::paint_material, brush, material).value(), area);
}

Result<DirtyRegion> blend(Grid& grid, const Brush& brush, std::int32_t layer,
                          std::span<const float> value) {
  if (!has_area(brush)) {
    return DirtyRegion{};
  }
  const Footprint footprint = fading_footprint(grid, brush);
  const WorldRect area = footprint.area(Places::samples);
  const Content first = layer_content(layer, 0);
  Transaction transaction(grid);
  transaction.edit(area.rect, first,
                   layer_content(layer, static_cast<std::int32_t>(value.size()) - 1), Need::always,
                   [&](Content content, int column, int row, const std::uint32_t* before) {
                     const double effect = footprint.effect_at(column, row);
                     const double wanted =
                         value[static_cast<std::size_t>(content) - static_cast<std::size_t>(first)];
                     return effect == 0 ? *before
                                        : bits_of(static_cast<float>(
                                              wanted * effect + float_of(*before) * (1 - effect)));
                   });
  return transaction.commit(NextRevision(grid.ledger().revision, Operation::paint_layer)
                                .with(brush)
                                .with(layer)
                                .with_all(value)
                                .value(),
                            area);
}

}  // namespace
}  // namespace detail

Result<DirtyRegion> raise_ground(Terrain& terrain, const Brush& brush, float amount) noexcept {
  return detail::with_brush(
      terrain, brush, [&] { return detail::check_length(amount, "amount"); },
      [&](detail::Grid& grid) { return detail::raise(grid, brush, amount); });
}

Result<DirtyRegion> flatten_ground(Terrain& terrain, const Brush& brush, float height) noexcept {
  return detail::with_brush(
      terrain, brush, [&] { return detail::check_length(height, "height"); },
      [&](detail::Grid& grid) { return detail::flatten(grid, brush, height); });
}

Result<DirtyRegion> paint_material(Terrain& terrain, const Brush& brush,
                                   MaterialId material) noexcept {
  return detail::with_brush(
      terrain, brush, [] { return Result<void>(); },
      [&](detail::Grid& grid) { return detail::paint(grid, brush, material); });
}

Result<DirtyRegion> paint_layer(Terrain& terrain, const Brush& brush, std::int32_t layer,
                                std::span<const float> value) noexcept {
  return detail::with_brush(
      terrain, brush, [&] { return detail::check_layer(layer, std::ssize(value), value); },
      [&](detail::Grid& grid) { return detail::blend(grid, brush, layer, value); });
}

}  // namespace terrain
