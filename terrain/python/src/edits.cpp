// Reading and writing rectangles of the grid, brushes, changes and meshes.
#include <nanobind/stl/filesystem.h>

#include "arrays.hpp"
#include "terrain/terrain.hpp"
#include "world.hpp"

namespace terrain::python {
namespace {

/// Makes an edit, repairs what walks on the world, and returns the dirty regions.
template <class Edit>
nb::object edit_world(World& world, const Edit& edit) {
  return copy_to_array(world.change([&] {
    std::vector<DirtyRegion> regions = {value_of(edit())};
    for (const DirtyRegion& region : regions) {
      world.repair(region);
    }
    return regions;
  }));
}

template <class T, Result<void> (*read)(const Terrain&, const GridRect&, std::span<T>) noexcept>
nb::object read_window(const World& world, nb::handle window) {
  const auto rect = single<GridRect>(window);
  const auto values = Array<T>::empty({rect.rows, rect.columns});
  world.read([&] { value_of(read(world.terrain, rect, values.elements)); });
  return values.object;
}

template <class T,
          Result<DirtyRegion> (*write)(Terrain&, const GridRect&, std::span<const T>) noexcept>
nb::object write_window(World& world, nb::handle window, nb::handle given) {
  const auto rect = single<GridRect>(window);
  const auto values = Array<T>::from(given);
  return edit_world(world, [&] { return write(world.terrain, rect, values.elements); });
}

template <class T, Result<DirtyRegion> (*apply)(Terrain&, const Brush&, T) noexcept>
nb::object use_brush(World& world, nb::handle given, T value) {
  const auto brush = single<Brush>(given);
  world.check(Needs::shapes);
  return edit_world(world, [&] { return apply(world.terrain, brush, value); });
}

void bind_windows(nb::class_<World>& world) {
  world
      .def("sample_type",
           [](const World& self) {
             return static_cast<int>(self.read([&] { return self.terrain.sample_type(); }));
           })
      .def("read_heights", read_window<float, read_heights>)
      .def("read_uint16", read_window<std::uint16_t, read_samples>)
      .def("read_int16", read_window<std::int16_t, read_samples>)
      .def("read_float32", read_window<float, read_samples>)
      .def("read_holes", read_window<Hole, read_holes>)
      .def("read_materials", read_window<MaterialId, read_materials>)
      .def("write_heights", write_window<float, set_heights>)
      .def("write_uint16", write_window<std::uint16_t, set_samples>)
      .def("write_int16", write_window<std::int16_t, set_samples>)
      .def("write_float32", write_window<float, set_samples>)
      .def("write_holes", write_window<Hole, set_holes>)
      .def("write_materials", write_window<MaterialId, set_materials>)
      .def("read_layer",
           [](const World& self, std::int32_t layer, std::int32_t channels, nb::handle window) {
             const auto rect = single<GridRect>(window);
             const auto values = Array<float>::empty({rect.rows, rect.columns, channels});
             self.read([&] {
               value_of(read_layer(self.terrain, layer, rect, values.elements, channels));
             });
             return values.object;
           })
      .def("write_layer",
           [](World& self, std::int32_t layer, std::int32_t channels, nb::handle window,
              nb::handle given) {
             const auto rect = single<GridRect>(window);
             const auto values = Array<float>::from(given);
             return edit_world(self, [&] {
               return set_layer(self.terrain, layer, rect, values.elements, channels);
             });
           })
      .def("set_hole",
           [](World& self, TriangleId triangle, Flag cut) {
             return edit_world(self, [&] { return set_hole(self.terrain, triangle, cut); });
           })
      .def("store_floats",
           [](World& self) { self.change([&] { value_of(store_floats(self.terrain)); }); });
}

void bind_brushes(nb::class_<World>& world) {
  world.def("raise_ground", use_brush<float, raise_ground>)
      .def("flatten_ground", use_brush<float, flatten_ground>)
      .def("paint_material", use_brush<MaterialId, paint_material>)
      .def("paint_layer", [](World& self, nb::handle given, std::int32_t layer, nb::handle value) {
        const auto brush = single<Brush>(given);
        const auto channels = Array<float>::from(value);
        self.check(Needs::shapes);
        return edit_world(
            self, [&] { return paint_layer(self.terrain, brush, layer, channels.elements); });
      });
}

void bind_changes(nb::module_& module, nb::class_<World>& world) {
  const nb::class_<Mark> mark_class(module, "Mark", "A moment in one terrain's life.");
  world
      .def("mark",
           [](World& self) { return self.change([&] { return value_of(mark(self.terrain)); }); })
      .def("changes_since",
           [](const World& self, const Mark& past) {
             const auto bytes =
                 self.read([&] { return value_of(changes_since(self.terrain, past)); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("apply_changes",
           [](World& self, const nb::bytes& changes) {
             const std::span bytes(static_cast<const std::byte*>(changes.data()), changes.size());
             return edit_world(self, [&] { return apply_changes(self.terrain, bytes); });
           })
      .def("undo_to",
           [](World& self, const Mark& past) {
             return edit_world(self, [&] { return undo_to(self.terrain, past); });
           })
      .def("revision",
           [](const World& self) { return self.read([&] { return revision(self.terrain); }); })
      .def("set_revision", [](World& self, std::uint64_t number) {
        self.change([&] { value_of(set_revision(self.terrain, number)); });
      });
}

void bind_meshes(nb::class_<World>& world) {
  world
      .def("mesh",
           [](const World& self, nb::handle cells) {
             const MeshOptions options = {single<GridRect>(cells)};
             self.check(Needs::shapes);
             const auto mesh =
                 self.read([&] { return value_of(build_mesh<double>(self.terrain, options)); });
             return nb::make_tuple(copy_to_array(mesh.positions), copy_to_array(mesh.normals),
                                   copy_to_array(mesh.indices));
           })
      .def("save_mesh", [](const World& self, const std::filesystem::path& path,
                           std::uint8_t format, nb::handle cells) {
        const MeshWriteOptions options = {single<GridRect>(cells)};
        self.check(Needs::shapes);
        self.read([&] {
          value_of(save_mesh(self.terrain, static_cast<MeshFormat>(format), path, options));
        });
      });
}

}  // namespace

void bind_edits(nb::module_& module, nb::class_<World>& world) {
  bind_windows(world);
  bind_brushes(world);
  bind_changes(module, world);
  bind_meshes(world);
}

}  // namespace terrain::python
