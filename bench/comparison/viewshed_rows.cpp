// Viewsheds of a whole map beside GDAL's, and fog of war beside a line of sight for each sample.
#include <gdal.h>
#include <gdal_alg.h>

#include <algorithm>
#include <numeric>

#include "comparison/scenes.hpp"
#include "terrain/casts.hpp"
#include "terrain/surface.hpp"
#include "terrain/viewshed.hpp"

namespace terrain::bench {
namespace {

using Observers = std::vector<Observer>;

const Terrain& terrain_of(const Scene& scene) { return *scene.ours.front().terrain; }

Observers anywhere(const Scene& scene, std::size_t count, double radius) {
  const Points<double> points = make_points<double>(terrain_of(scene), Spread::uniform, count);
  // A whole circle stays on the map.
  const double margin = std::isfinite(radius) ? radius : 0;
  const double shrink = 1 - 2 * margin / terrain_of(scene).extent().max_x;
  Observers observers(count);
  for (std::size_t index = 0; index < count; ++index) {
    observers[index] = {.x = margin + shrink * points.xs[index],
                        .y = margin + shrink * points.ys[index],
                        .radius = radius};
  }
  return observers;
}

/// The highest sample of each quarter of the map.
Observers on_summits(const Scene& scene) {
  const SquareMap& map = *scene.square_map;
  Observers observers(4);
  std::array<float, 4> highest = {-1e9, -1e9, -1e9, -1e9};
  for (int index = 0; index < std::ssize(map.heights); ++index) {
    const auto [row, column] = std::div(index, map.size);
    const int quarter = 2 * row / map.size * 2 + 2 * column / map.size;
    if (map.heights[index] > highest[quarter]) {
      highest[quarter] = map.heights[index];
      observers[quarter] = {1.0 * column, 1.0 * row};
    }
  }
  return observers;
}

/// Each turn takes all the observers, since some see ten times as much as others.
template <class Look>
Runner observer_runner(const Observers& observers, Look look) {
  return query_runner(observers.size(), observers.size(),
                      [=](std::size_t index) { return look(observers[index]); });
}

Runner our_viewsheds(const Terrain& terrain, const Observers& observers, bool counts) {
  const auto mask = std::make_shared<std::vector<std::uint8_t>>();
  return observer_runner(observers, [=, &terrain](const Observer& observer) {
    const GridRect window = samples_in_view(terrain, observer);
    mask->resize(std::size_t{1} * window.columns * window.rows);
    if (!viewshed(terrain, observer, *mask, {.window = window})) {
      return no_answer;
    }
    const int seen =
        counts ? std::accumulate(mask->begin(), mask->end(), 0) / visibility::visible : 0;
    return static_cast<float>(seen);
  });
}

/// From a raster in memory to another, in GDAL's default mode.
Runner gdal_viewsheds(const SquareMap& map, const Observers& observers) {
  GDALAllRegister();
  const std::shared_ptr<void> heights(
      GDALCreate(GDALGetDriverByName("MEM"), "", map.size, map.size, 1, GDT_Float32, nullptr),
      [](void* dataset) { GDALClose(dataset); });
  std::array<double, 6> transform = {-0.5, 1, 0, -0.5, 0, 1};
  GDALSetGeoTransform(heights.get(), transform.data());
  if (GDALRasterIO(GDALGetRasterBand(heights.get(), 1), GF_Write, 0, 0, map.size, map.size,
                   const_cast<float*>(map.heights.data()), map.size, map.size, GDT_Float32, 0,
                   0) != CE_None) {
    throw std::runtime_error("GDAL could not hold the map");
  }
  return observer_runner(observers, [heights](const Observer& observer) {
    GDALDatasetH mask =
        GDALViewshedGenerate(GDALGetRasterBand(heights.get(), 1), "MEM", "", nullptr, observer.x,
                             observer.y, observer.eye_height, 0, 255, 0, 0, -1, 0, GVM_Edge, 0,
                             nullptr, nullptr, GVOT_NORMAL, nullptr);
    if (mask == nullptr) {
      throw std::runtime_error("GDAL made no viewshed");
    }
    GDALClose(mask);
    return 0.0F;
  });
}

Runner lines_to_every_sample(const Terrain& terrain, const Observers& observers) {
  const auto targets = std::make_shared<std::vector<Vec3d>>();
  const auto sights = std::make_shared<std::vector<Sight>>();
  return observer_runner(observers, [=, &terrain](const Observer& observer) {
    const Vec3d eye(observer.x, observer.y,
                    *height_at(terrain, observer.x, observer.y) + observer.eye_height);
    const GridRect window = samples_in_view(terrain, observer);
    targets->clear();
    for (std::int32_t row = window.row; row < window.row + window.rows; ++row) {
      for (std::int32_t column = window.column; column < window.column + window.columns; ++column) {
        if ((Vec3d(column, row, eye.z()) - eye).squaredNorm() <=
            observer.radius * observer.radius) {
          targets->emplace_back(column, row, *terrain.sample_height(column, row));
        }
      }
    }
    sights->resize(targets->size());
    return static_cast<float>(
        *lines_of_sight(terrain, {&eye, targets->size(), 0}, *targets, *sights));
  });
}

void add_whole_map(Rows& rows, const char* work, const Scene& scene,
                   const Lazy<Observers>& observers, double target) {
  rows.push_back(
      {.work = work,
       .scene = scene.name,
       .ours = {"u16", [=, &scene] { return our_viewsheds(terrain_of(scene), *observers, false); }},
       .peers = {{"GDAL", [=, &scene] { return gdal_viewsheds(*scene.square_map, *observers); }}},
       .target = target});
}

const Registration viewshed_rows([](Rows& rows) {
  const Scene& warm = scenes()[1];
  for (const Scene* const scene : {&warm, &cold_scene()}) {
    add_whole_map(
        rows, "viewshed", *scene,
        Lazy([=] { return anywhere(*scene, scene->is_cold ? 4 : 16, Observer().radius); }), 3);
    add_whole_map(rows, "viewshed-summits", *scene, Lazy([=] { return on_summits(*scene); }), 1);
  }
  const Lazy units([&] { return anywhere(warm, 32, 100); });
  rows.push_back(
      {.work = "viewshed-fog",
       .scene = warm.name,
       .ours = {"u16", [=, &warm] { return our_viewsheds(terrain_of(warm), *units, true); }},
       .peers = {{"lines of sight",
                  [=, &warm] { return lines_to_every_sample(terrain_of(warm), *units); }}},
       .target = 30,
       .tolerance = 0.5});
});

}  // namespace
}  // namespace terrain::bench
