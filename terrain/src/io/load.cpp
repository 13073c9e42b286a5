#include "terrain/load.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "base/option_names.hpp"
#include "io/mask_reader.hpp"
#include "io/refusal.hpp"
#include "terrain/changes.hpp"
#include "terrain/map_file.hpp"
#include "terrain/terrain_file.hpp"

namespace terrain {
namespace {

template <class Sample>
std::uint64_t count_voids(std::span<Sample> samples, std::optional<float> nodata) {
  if constexpr (std::is_floating_point_v<Sample>) {
    return std::ranges::count_if(samples, [](float sample) { return std::isnan(sample); });
  } else {
    return nodata ? std::ranges::count(samples, static_cast<Sample>(*nodata)) : 0;
  }
}

/// Says which sample gave a height that no terrain can have.
template <class Sample>
[[noreturn]] void refuse_extreme(std::span<Sample> samples, const Layout& layout) {
  double extreme = 0;
  for (const double sample : samples) {
    extreme = std::abs(sample) > std::abs(extreme) ? sample : extreme;
  }
  detail::refuse_data("the value ", extreme, " gives a height of ",
                      layout.height_offset + layout.height_scale * extreme,
                      ", and heights must lie within 1e9 of zero; if it marks a void, give it as ",
                      detail::option::nodata);
}

template <class Sample>
LoadedMap build_map(std::span<Sample> samples, const Layout& layout, const LoadOptions& options) {
  Result<Terrain> terrain =
      Terrain::from_samples(layout, std::span<const Sample>(samples), options.allocator);
  if (!terrain) {
    if (terrain.error().code == ErrorCode::bad_data) {
      refuse_extreme(samples, layout);
    }
    throw detail::Refusal(terrain.error());
  }
  return {std::move(*terrain), {}, count_voids(samples, layout.nodata)};
}

Result<LoadedMap> load_opened(Result<MapFile> file, const LoadOptions& options) noexcept {
  return detail::guarded([&]() -> Result<LoadedMap> {
    if (!file) {
      return file.error();
    }
    const Result<MapSamples> samples = file->read();
    if (!samples) {
      return samples.error();
    }
    return detail::reporting(file->name(), [&]() -> Result<LoadedMap> {
      LoadedMap map =
          std::visit([&](auto values) { return build_map(values, samples->layout, options); },
                     samples->values);
      map.info = file->info();
      for (detail::MaskReader& mask : detail::open_masks(options, samples->layout)) {
        mask.apply(map.terrain, 0, 0);
      }
      return map;
    });
  });
}

Result<LoadedMap> load_baked(Result<TerrainFile> file) noexcept {
  return detail::guarded([&]() -> Result<LoadedMap> {
    if (!file) {
      return file.error();
    }
    Result<Terrain> whole = file->read({0, 0, file->layout().columns, file->layout().rows});
    if (!whole) {
      return whole.error();
    }
    return LoadedMap{std::move(*whole), file->info(), file->voids()};
  });
}

Result<LoadedMap> ready_for_edits(Result<LoadedMap> map, const LoadOptions& options) noexcept {
  if (!map) {
    return map;
  }
  // Masks are part of the map, and no edits of it.
  Result<void> ready = set_revision(map->terrain, 0);
  if (ready && options.store_floats) {
    ready = store_floats(map->terrain);
  }
  return ready ? std::move(map) : ready.error();
}

Result<Terrain> terrain_alone(Result<LoadedMap> map) noexcept {
  return detail::guarded([&]() -> Result<Terrain> {
    if (!map) {
      return map.error();
    }
    return std::move(map->terrain);
  });
}

}  // namespace

Result<LoadedMap> load_map(const std::filesystem::path& path, const LoadOptions& options) noexcept {
  return ready_for_edits(is_terrain_file(path) ? load_baked(TerrainFile::open(path, options))
                                               : load_opened(MapFile::open(path, options), options),
                         options);
}

Result<LoadedMap> load_map(std::span<const std::byte> bytes, const LoadOptions& options,
                           std::string_view name) noexcept {
  return ready_for_edits(is_terrain_file(bytes, name)
                             ? load_baked(TerrainFile::open(bytes, options, name))
                             : load_opened(MapFile::open(bytes, options, name), options),
                         options);
}

Result<LoadedMap> load_map(MapFile file) noexcept {
  return detail::guarded([&] {
    const LoadOptions options = file.options();
    return ready_for_edits(load_opened(std::move(file), options), options);
  });
}

Result<Terrain> load(const std::filesystem::path& path, const LoadOptions& options) noexcept {
  return terrain_alone(load_map(path, options));
}

Result<Terrain> load(std::span<const std::byte> bytes, const LoadOptions& options,
                     std::string_view name) noexcept {
  return terrain_alone(load_map(bytes, options, name));
}

}  // namespace terrain
