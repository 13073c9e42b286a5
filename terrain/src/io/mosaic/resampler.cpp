#include "io/mosaic/resampler.hpp"

#include <algorithm>
#include <cmath>

#include "grid/sample_coding.hpp"
#include "io/refusal.hpp"
#include "terrain/coordinates.hpp"

namespace terrain::detail {
namespace {

struct Points {
  void add(double x, double y) {
    xs.push_back(x);
    ys.push_back(y);
  }

  std::vector<double> xs;
  std::vector<double> ys;
};

/// From one map's coordinates to another's.
class Passage {
 public:
  Passage(const Layout& from, const Layout& to)
      : x_(from.georeference->x),
        y_(from.georeference->y),
        onto_(value_or_refuse(CoordinateTransform::onto(to, from.georeference->system))),
        to_(to) {}

  Points carry(Points points) const {
    std::ranges::for_each(points.xs, [&](double& x) { x = x_.to_system(x); });
    std::ranges::for_each(points.ys, [&](double& y) { y = y_.to_system(y); });
    if (!onto_.forward(points.xs, points.ys)) {
      throw std::bad_alloc();
    }
    std::ranges::for_each(points.xs, [&](double& x) { x = wrap_longitude(to_, x); });
    return points;
  }

 private:
  AxisMapping x_;
  AxisMapping y_;
  CoordinateTransform onto_;
  Layout to_;
};

/// Of the points that are not NaN.
Extent extent_of(const Points& points) {
  Extent extent = {infinity, infinity, -infinity, -infinity};
  for (std::size_t index = 0; index < points.xs.size(); ++index) {
    extent = {std::min(extent.min_x, points.xs[index]), std::min(extent.min_y, points.ys[index]),
              std::max(extent.max_x, points.xs[index]), std::max(extent.max_y, points.ys[index])};
  }
  return extent;
}

/// A coordinate in samples from a map's first. NaN if it is farther than `reach` beyond the map.
double in_samples(double coordinate, double origin, double spacing, std::int32_t count,
                  double reach) {
  constexpr double rounding = 1e-4;  // Of a cell. So a sample that both grids have keeps its bits.
  double place = (coordinate - origin) / spacing;
  place = std::abs(place - std::round(place)) < rounding ? std::round(place) : place;
  return place >= -reach && place <= count - 1 + reach ? place : no_height;
}

/// One of the maps.
class Layer {
 public:
  Layer(SourcePointer source, const Layout& grid)
      : source_(std::move(source)), layout_(source_->header.layout), passage_(grid, layout_) {
    const double unit =
        layout_.georeference->height_unit.metres / grid.georeference->height_unit.metres;
    scale_ = layout_.height_scale * unit;
    offset_ = layout_.height_offset * unit;
    // An outline may bulge between the points that it was traced by.
    const Extent extent = extent_on(grid, layout_);
    const double margin =
        0.01 * std::max(extent.max_x - extent.min_x, extent.max_y - extent.min_y) +
        layout_.spacing_x;
    reach_ = {extent.min_x - margin, extent.min_y - margin, extent.max_x + margin,
              extent.max_y + margin};
  }

  bool reaches(const Extent& area) const {
    return area.min_x <= reach_.max_x && area.max_x >= reach_.min_x && area.min_y <= reach_.max_y &&
           area.max_y >= reach_.min_y;
  }

  std::size_t held_bytes() const { return source_->held_bytes(); }
  void close_files() { source_->close_files(); }

  /// Gives each point that has no height this map's. Those in the half cell beyond its outermost
  /// samples go to `fringe`, since another map may have them within.
  void lay(const Points& points, std::span<float> heights, std::span<float> fringe) {
    Points places = passage_.carry(points);
    const double reach = layout_.georeference->pixel_is_area ? 0.5 : 0;
    for (std::size_t index = 0; index < heights.size(); ++index) {
      const double x =
          in_samples(places.xs[index], layout_.origin_x, layout_.spacing_x, layout_.columns, reach);
      const double y =
          in_samples(places.ys[index], layout_.origin_y, layout_.spacing_y, layout_.rows, reach);
      const bool is_wanted = std::isnan(heights[index]) && !std::isnan(x + y);
      places.xs[index] = is_wanted ? x : no_height;
      places.ys[index] = is_wanted ? y : no_height;
    }
    const Extent needed = extent_of(places);
    if (needed.min_x > needed.max_x) {
      return;
    }
    const auto first = [](double place) { return static_cast<std::int32_t>(std::floor(place)); };
    const GridRect window =
        intersection(all_samples(layout_), {first(needed.min_x), first(needed.min_y),
                                            first(needed.max_x) - first(needed.min_x) + 2,
                                            first(needed.max_y) - first(needed.min_y) + 2});
    if (!source_->covers(window)) {
      return;
    }
    const MapSamples samples = source_->read(window);
    const auto blend_each = [&](auto values) {
      for (std::size_t index = 0; index < heights.size(); ++index) {
        if (!std::isnan(places.xs[index])) {
          const double x = std::clamp(places.xs[index], 0.0, layout_.columns - 1.0);
          const double y = std::clamp(places.ys[index], 0.0, layout_.rows - 1.0);
          float& height =
              x == places.xs[index] && y == places.ys[index] ? heights[index] : fringe[index];
          height = blend(rows_of(values.data(), window), x - window.column, y - window.row);
        }
      }
    };
    std::visit(blend_each, samples.values);
  }

 private:
  /// Bilinear. NaN if a sample that has any weight is void.
  template <class Sample>
  float blend(Rows<Sample> samples, double x, double y) const {
    const auto column = static_cast<std::int32_t>(x);
    const auto row = static_cast<std::int32_t>(y);
    const auto value = [&](std::int32_t across, std::int32_t down) -> double {
      const float sample = samples[row + down][column + across];
      return sample == layout_.nodata ? no_height : sample;
    };
    const auto along = [&](std::int32_t down) {
      return x == column ? value(0, down)
                         : value(0, down) + (x - column) * (value(1, down) - value(0, down));
    };
    const double blended = y == row ? along(0) : along(0) + (y - row) * (along(1) - along(0));
    return static_cast<float>(offset_ + scale_ * blended);
  }

  SourcePointer source_;
  Layout layout_;
  Passage passage_;
  double scale_ = 1;
  double offset_ = 0;
  Extent reach_;
};

class Resampler final : public MapSource {
 public:
  Resampler(std::vector<SourcePointer> maps, Layout grid, std::uint64_t max_samples)
      : grid_(std::move(grid)), max_samples_(max_samples) {
    grid_.height_scale = 1;
    grid_.height_offset = 0;
    grid_.nodata.reset();
    header = maps.front()->header;
    header.layout = grid_;
    header.type = SampleType::f32;
    for (SourcePointer& map : maps) {
      header.block_columns = std::max(header.block_columns, map->header.block_columns);
      layers_.emplace_back(std::move(map), grid_);
    }
  }

  MapSamples read(const GridRect& samples) override {
    check_sample_count(samples, max_samples_);
    MapSamples all = unset_samples<float>(area_of(samples));
    // Squares keep the windows of a map that lies askew small, and its points in the cache.
    constexpr std::int32_t side = 260;
    for (std::int32_t row = 0; row < samples.rows; row += side) {
      for (std::int32_t column = 0; column < samples.columns; column += side) {
        const GridRect square =
            intersection(samples, {samples.column + column, samples.row + row, side, side});
        copy_overlap(read_square(square), square, all, samples);
      }
    }
    return all;
  }

  bool covers(const GridRect& samples) const override {
    return std::ranges::any_of(
        layers_, [&](const Layer& layer) { return layer.reaches(area_under(samples)); });
  }

  std::size_t held_bytes() const override {
    std::size_t bytes = 0;
    std::ranges::for_each(layers_, [&](const Layer& layer) { bytes += layer.held_bytes(); });
    return bytes;
  }

 private:
  double x_of(std::int32_t column) const { return grid_.origin_x + column * grid_.spacing_x; }
  double y_of(std::int32_t row) const { return grid_.origin_y + row * grid_.spacing_y; }

  Extent area_under(const GridRect& samples) const {
    return {x_of(samples.column), y_of(samples.row), x_of(samples.column + samples.columns - 1),
            y_of(samples.row + samples.rows - 1)};
  }

  /// Each sample is transformed by itself, so it has the same bits in whatever square it is read.
  MapSamples read_square(const GridRect& square) {
    Points points;
    for_each_in(square, [&](std::int32_t column, std::int32_t row) {
      points.add(x_of(column), y_of(row));
    });
    MapSamples samples = unset_samples<float>(area_of(square));
    const std::span<float> heights = std::get<std::span<float>>(samples.values);
    std::ranges::fill(heights, no_height);
    std::vector<float> fringe(heights.size(), no_height);
    for (Layer& layer : layers_) {
      if (layer.reaches(area_under(square))) {
        layer.lay(points, heights, fringe);
      } else {
        layer.close_files();  // There may be as many grids as files.
      }
    }
    std::ranges::transform(heights, fringe, heights.begin(), [](float height, float beyond) {
      return std::isnan(height) ? beyond : height;
    });
    return samples;
  }

  Layout grid_;
  std::uint64_t max_samples_;
  std::vector<Layer> layers_;
};

}  // namespace

Extent extent_on(const Layout& grid, const Layout& map) {
  // Not the outline alone: a map may hold a pole, or the far side of the planet.
  constexpr std::int32_t steps = 32;
  Points points;
  for_each_in({0, 0, steps + 1, steps + 1}, [&](std::int32_t column, std::int32_t row) {
    points.add(map.origin_x + (map.columns - 1.0) * column / steps * map.spacing_x,
               map.origin_y + (map.rows - 1.0) * row / steps * map.spacing_y);
  });
  return extent_of(Passage(map, grid).carry(std::move(points)));
}

SourcePointer resampled(std::vector<SourcePointer> maps, Layout grid, std::uint64_t max_samples) {
  return std::make_unique<Resampler>(std::move(maps), std::move(grid), max_samples);
}

}  // namespace terrain::detail
