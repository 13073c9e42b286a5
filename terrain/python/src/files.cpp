// Making, loading, streaming and saving terrains, and where they lie on a planet.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "batch.hpp"
#include "terrain/terrain.hpp"

namespace terrain::python {
namespace {

using Path = std::filesystem::path;
using Pair = std::array<double, 2>;

/// Reads the dictionary that _options.py has checked, in which a choice is its enumerator's number.
class OptionReader {
 public:
  explicit OptionReader(nb::dict options) : options_(std::move(options)) {}

  bool has(const char* name) const { return options_.contains(name); }

  template <class T>
  void read(const char* name, T& value) const {
    if (has(name)) {
      value = get<T>(name);
    }
  }
  template <class T>
  void read(const char* name, std::optional<T>& value) const {
    if (has(name)) {
      value = get<T>(name);
    }
  }

  template <class T>
  T get(const char* name) const {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(get<std::uint8_t>(name));
    } else if constexpr (std::is_same_v<T, RawSize>) {
      const auto [columns, rows] = get<std::array<std::int32_t, 2>>(name);
      return {columns, rows};
    } else if constexpr (std::is_same_v<T, Spacing> || std::is_same_v<T, Origin> ||
                         std::is_same_v<T, Interval>) {
      const auto [first, second] = get<Pair>(name);
      return {first, second};
    } else {
      T value = {};
      if (!nb::try_cast(options_[name], value)) {
        refuse_type(options_, nb::str("{} cannot be {!r}").format(name, options_[name]));
      }
      return value;
    }
  }

 private:
  nb::dict options_;
};

LoadOptions load_options(const nb::dict& given) {
  const OptionReader reader(given);
  LoadOptions options;
  reader.read("spacing", options.spacing);
  reader.read("origin", options.origin);
  reader.read("height_scale", options.height_scale);
  reader.read("height_offset", options.height_offset);
  reader.read("height_range", options.height_range);
  reader.read("diagonal", options.diagonal);
  reader.read("up", options.up);
  reader.read("flip_rows", options.flip_rows);
  reader.read("raw_size", options.raw_size);
  reader.read("raw_type", options.raw_type);
  reader.read("encoding", options.encoding);
  reader.read("channel", options.channel);
  reader.read("nodata", options.nodata);
  reader.read("holes", options.holes);
  reader.read("materials", options.materials);
  reader.read("mask_channel", options.mask_channel);
  reader.read("crs", options.crs);
  reader.read("metric", options.metric);
  reader.read("cache_bytes", options.cache_bytes);
  reader.read("max_samples", options.max_samples);
  reader.read("store_floats", options.store_floats);
  if (reader.has("preset")) {
    Preset& preset = options.preset.emplace();
    reader.read("preset", preset.engine);
    reader.read("preset_size", preset.size);
    reader.read("preset_scale", preset.scale);
    reader.read("preset_position", preset.position);
    reader.read("preset_bounds", preset.bounds);
  }
  return options;
}

template <class Make>
std::unique_ptr<World> new_world(const Make& make) {
  return without_gil([&] { return std::make_unique<World>(value_of(make())); });
}

template <class Sample>
std::unique_ptr<World> world_from_samples(nb::handle samples, std::int32_t rows,
                                          std::int32_t columns, const nb::dict& given) {
  const LoadOptions options = load_options(given);
  const Spacing spacing = options.spacing.value_or(1);
  const Origin origin = options.origin.value_or(Origin());
  Layout layout = {columns, rows, spacing.x, spacing.y, origin.x, origin.y};
  const OptionReader reader(given);
  reader.read("height_scale", layout.height_scale);
  reader.read("height_offset", layout.height_offset);
  reader.read("diagonal", layout.diagonal);
  reader.read("up", layout.up);
  reader.read("nodata", layout.nodata);
  const auto array = Array<Sample>::from(samples);
  return new_world([&] { return Terrain::from_samples(layout, array.elements); });
}

TiledMap open_in_tiles(const Path& path, const LoadOptions& options, std::int32_t tile_cells) {
  if (is_terrain_file(path)) {
    const TerrainFile file = value_of(TerrainFile::open(path, options));
    return {value_of(file.empty_world()), file.tile_source()};
  }
  return value_of(in_tiles(value_of(MapFile::open(path, options)), tile_cells));
}

std::unique_ptr<World> streamed_world(const Path& path, const nb::dict& given, double radius,
                                      std::size_t memory_budget, std::int32_t tile_cells) {
  const LoadOptions options = load_options(given);
  return without_gil([&] {
    TiledMap map = open_in_tiles(path, options, tile_cells);
    auto world = std::make_unique<World>(std::move(map.world));
    world->streamer = value_of(TileStreamer::start(map.tiles, {radius, memory_budget}));
    // Makes the streamer the world's source, for edits that come before the first tiles.
    value_of(world->streamer->update(world->terrain, {}));
    return world;
  });
}

/// After an error, the streamer does not tell which tiles it attached before that.
void repair_every_tile(World& world) {
  std::vector<TileIndex> tiles;
  const TileIndex counts = world.terrain.tile_counts();
  for (std::int32_t row = 0; row < counts.row; ++row) {
    for (std::int32_t column = 0; column < counts.column; ++column) {
      tiles.push_back({column, row});
    }
  }
  world.repair(tiles);
}

std::array<std::size_t, 3> stream(World& world, nb::handle positions, Flag wait) {
  if (!world.streamer) {
    refuse("only a terrain from Terrain.open is streamed");
  }
  const auto around = Array<Vec3d>::from(positions);
  return world.change([&] {
    const auto update = wait ? &TileStreamer::wait : &TileStreamer::update;
    const auto result = (*world.streamer.*update)(world.terrain, around.elements);
    if (!result) {
      repair_every_tile(world);
    }
    const StreamingStatus status = value_of(result);
    world.repair(status.detached);
    world.repair(status.attached);
    return std::array{status.pending, status.over_budget, status.failed};
  });
}

nb::object describe_place(const Georeference* place) {
  if (place == nullptr) {
    return nb::none();
  }
  return nb::make_tuple(place->system, place->system_name, place->ground_unit.name,
                        place->height_unit.name, place->ground_unit.metres,
                        place->height_unit.metres);
}

nb::tuple describe_layout(const World& world) {
  const Layout layout = world.read([&] { return world.terrain.layout(); });
  return nb::make_tuple(
      layout.columns, layout.rows, nb::make_tuple(layout.spacing_x, layout.spacing_y),
      nb::make_tuple(layout.origin_x, layout.origin_y), layout.height_scale, layout.height_offset,
      layout.nodata, static_cast<int>(layout.diagonal), static_cast<int>(layout.up),
      static_cast<int>(layout.units), describe_place(layout.georeference.get()));
}

std::vector<std::string> bake_maps(const std::vector<Path>& maps, const Path& output,
                                   const nb::dict& map_options, const nb::dict& given) {
  BakeOptions options = {.map = load_options(map_options)};
  const OptionReader reader(given);
  reader.read("tile_cells", options.tile_cells);
  reader.read("memory_budget", options.memory_budget);
  reader.read("shared_edges", options.shared_edges);
  reader.read("flip_name_y", options.flip_name_y);
  reader.read("seam_tolerance", options.seam_tolerance);
  reader.read("uncompressed", options.uncompressed);
  const BakeReport report = without_gil([&] { return value_of(bake(maps, output, options)); });
  std::vector<std::string> seams;
  for (const SeamMismatch& seam : report.seams) {
    seams.push_back(describe(seam));
  }
  return seams;
}

nb::object transform_points(const CoordinateTransform& transform, nb::handle xs, nb::handle ys,
                            bool backward, const nb::dict& options) {
  const auto direction = backward ? &CoordinateTransform::backward : &CoordinateTransform::forward;
  return Batch{nullptr, Needs::heights, options}.run(
      {xs, ys}, [&](In<double> from_x, In<double> from_y, Out<double> to_x, Out<double> to_y) {
        std::array<double, 512> x;
        std::array<double, 512> y;
        for_each_block(to_x.size(), x.size(), [&](std::size_t first, std::size_t count) {
          for (std::size_t index = 0; index < count; ++index) {
            x[index] = from_x[first + index];
            y[index] = from_y[first + index];
          }
          value_of((transform.*direction)({x.data(), count}, {y.data(), count}));
          for (std::size_t index = 0; index < count; ++index) {
            to_x[first + index] = x[index];
            to_y[first + index] = y[index];
          }
        });
      });
}

void bind_making(nb::module_& module) {
  module.def("load", [](const Path& path, const nb::dict& given) {
    const LoadOptions options = load_options(given);
    return new_world([&] { return load(path, options); });
  });
  module.def("load_bytes", [](nb::handle data, const std::string& name, const nb::dict& given) {
    const LoadOptions options = load_options(given);
    const auto bytes = Array<std::uint8_t>::from(data);
    return new_world([&] { return load(std::as_bytes(bytes.elements), options, name); });
  });
  module.def("from_uint16", world_from_samples<std::uint16_t>);
  module.def("from_int16", world_from_samples<std::int16_t>);
  module.def("from_float32", world_from_samples<float>);
  module.def("open", streamed_world);
  module.def("bake", bake_maps);
}

}  // namespace

void bind_files(nb::module_& module, nb::class_<World>& world) {
  bind_making(module);
  world.def("stream", stream)
      .def("is_streamed", [](const World& self) { return self.streamer.has_value(); })
      .def("layout", describe_layout)
      .def("extent",
           [](const World& self) {
             const Extent area = self.read([&] { return self.terrain.extent(); });
             return std::array{area.min_x, area.min_y, area.max_x, area.max_y};
           })
      .def("height_range",
           [](const World& self) {
             const HeightRange range =
                 self.read([&] { return self.terrain.height_range().value_or_nan(); });
             return std::array{range.lowest, range.highest};
           })
      .def("memory_bytes",
           [](const World& self) { return self.read([&] { return self.terrain.memory_bytes(); }); })
      .def("clone",
           [](const World& self) {
             return self.read(
                 [&] { return std::make_unique<World>(value_of(self.terrain.clone())); });
           })
      // Returns the revision that was saved.
      .def("save",
           [](const World& self, const Path& path, std::int32_t tile_cells, Flag uncompressed) {
             return self.read([&] {
               value_of(save(self.terrain, path, {tile_cells, {}, uncompressed}));
               return revision(self.terrain);
             });
           });

  nb::class_<CoordinateTransform>(module, "Transform")
      .def_static(
          "between",
          [](const std::string& from, const std::string& to) {
            return without_gil([&] { return value_of(CoordinateTransform::between(from, to)); });
          })
      .def_static("onto",
                  [](const World& map, const std::string& from) {
                    return without_gil(
                        [&] { return value_of(CoordinateTransform::onto(map.placement, from)); });
                  })
      .def("apply", transform_points);
}

}  // namespace terrain::python
