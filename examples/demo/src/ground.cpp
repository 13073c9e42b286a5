#include "ground.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace demo {
namespace {

using terrain::GridRect;
using terrain::Vec3d;

constexpr double map_width = 512;
/// A larger map is thinned out to this many cells across, or its mesh would be too slow to draw.
constexpr int most_cells = 1024;
constexpr std::uint64_t most_samples = 8193 * 8193;
constexpr int dug_layer = 0;

/// The page has no options, so advice to give one becomes advice to convert the file.
std::string message_for_page(const terrain::Error& error) {
  if (error.options.empty()) {
    return error.message;
  }
  std::string message = error.message.substr(0, error.message.rfind("; ", error.options[0].offset));
  if (error.code == terrain::ErrorCode::too_large) {
    return message;
  }
  const char* separator = "; this page opens what `terrain bake --uncompressed` makes of it with ";
  for (const terrain::OptionMention& option : error.options) {
    std::string flag(option.name);
    std::ranges::replace(flag, '_', '-');
    message.append(std::exchange(separator, " or ")).append("--").append(flag);
  }
  return message;
}

}  // namespace

std::string Ground::load(const std::string& bytes, const std::string& name, float height) {
  const auto file =
      terrain::load_map(std::as_bytes(std::span(bytes)), {.max_samples = most_samples}, name);
  if (!file) {
    return message_for_page(file.error());
  }
  const auto range = file->terrain.height_range().value_or({});
  const terrain::Layout& own = file->terrain.layout();
  const int step = (std::max(own.columns, own.rows) - 2) / most_cells + 1;
  const int columns = std::max((own.columns - 1) / step + 1, 2);
  const int rows = std::max((own.rows - 1) / step + 1, 2);

  std::vector<float> heights;
  const float relief = range.highest - range.lowest;
  for (int row = 0; row < rows; ++row) {
    const int from_top = std::min(row * step, own.rows - 1);
    for (int column = 0; column < columns; ++column) {
      const auto value = file->terrain.sample_height(
          std::min(column * step, own.columns - 1),
          file->info.row_zero_on_top ? from_top : own.rows - 1 - from_top);
      const float share = relief > 0 ? (*value - range.lowest) / relief : 0.1F;
      heights.push_back(value ? share * height : NAN);
    }
  }
  const double spacing = map_width / (std::max(columns, rows) - 1);
  auto fitted = terrain::Terrain::from_samples({.columns = columns,
                                                .rows = rows,
                                                .spacing_x = spacing,
                                                .spacing_y = spacing,
                                                .up = terrain::UpAxis::y},
                                               heights);
  if (!fitted) {
    return fitted.error().message;
  }
  if (!terrain::closest_point(*fitted, {0, 0, 0})) {
    return name + ": every triangle touches a void, so there is no ground to stand on";
  }
  map_ = *std::move(fitted);
  description_ = std::to_string(own.columns) + " × " + std::to_string(own.rows) + " samples";
  if (step > 1) {
    description_ += ", thinned to one in " + std::to_string(step);
  }
  return {};
}

GridRect Ground::cells() const { return {0, 0, map_.layout().columns - 1, map_.layout().rows - 1}; }

ShadedMesh Ground::mesh(const GridRect& cells, const Vec3d& sun) const {
  auto built = terrain::build_mesh(map_, {.cells = cells});
  if (!built) {
    return {};
  }
  ShadedMesh shaded{*std::move(built), {}};
  for (const terrain::Vec3& vertex : shaded.mesh.positions) {
    const Vec3d point = vertex.cast<double>();
    shaded.shades.emplace_back(sun_share(point, sun), sky_share(point), dug(point.x(), point.z()));
  }
  return shaded;
}

// The shadows are lines of sight. Several, at different heights, soften their edges.
float Ground::sun_share(const Vec3d& point, const Vec3d& sun) const {
  const Vec3d start = point + Vec3d(0, 0.3, 0);
  float share = 1;
  for (const double rise : {-0.075, -0.025, 0.025, 0.075}) {
    if (terrain::line_of_sight(map_, start, start + map_width * (sun + Vec3d(0, rise, 0)))) {
      break;
    }
    share -= 0.25F;
  }
  return share;
}

// Hollows see less of the sky than ridges do.
float Ground::sky_share(const Vec3d& point) const {
  double hollowness = 0;
  for (const double reach : {2.0, 6.0, 18.0}) {
    for (const auto [x, z] : {std::array{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
      const auto height = terrain::height_at(map_, point.x() + x * reach, point.z() + z * reach);
      hollowness += height ? (*height - point.y()) / reach : 0;
    }
  }
  return static_cast<float>(std::clamp(1 - 0.25 * hollowness, 0.35, 1.25));
}

GridRect Ground::dig(const Vec3d& centre, double radius) {
  // A bowl, sunk into a low mound whose edge remains as its rim.
  const terrain::Brush mound = {
      .x = centre.x(), .y = centre.z(), .radius = 1.5 * radius, .hardness = 0.6};
  const terrain::Brush bowl = {
      .x = centre.x(), .y = centre.z(), .radius = 1.1 * radius, .hardness = 0.1};
  const auto dirty = terrain::raise_ground(map_, mound, static_cast<float>(0.1 * radius));
  const bool is_dug = dirty &&
                      terrain::raise_ground(map_, bowl, static_cast<float>(-0.5 * radius)) &&
                      terrain::paint_layer(map_, mound, dug_layer, std::array{1.0F});
  return is_dug ? dirty->shaded_cells : GridRect{};
}

float Ground::dug(double x, double z) const {
  return std::min(terrain::layer_at(map_, dug_layer, x, z).value_or({})[0], 1.0F);
}

}  // namespace demo
