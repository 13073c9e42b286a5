// terrain._core. The package wraps all of it, with the keywords, defaults, types and documentation.
#include <nanobind/stl/string_view.h>

#include <cerrno>
#include <system_error>

#include "terrain/simd.hpp"
#include "terrain/version.h"
#include "world.hpp"

namespace terrain::python {
namespace {

std::string keyword_for(const OptionMention& option) {
  const std::string_view name = option.name == "edges"    ? "shared_edges"
                                : option.name == "memory" ? "memory_budget"
                                : option.name == "tile"   ? "tile_cells"
                                                          : option.name;
  return std::string(name) + "=";
}

nb::object exception_for(const Error& error) {
  const ErrorCode code = error.code;
  if (code == ErrorCode::out_of_memory) {
    return nb::borrow(PyExc_MemoryError);
  }
  // The library keeps the system's cause only as text.
  const bool is_missing =
      error.message.find(std::generic_category().message(ENOENT)) != std::string::npos;
  return nb::module_::import_("terrain._errors")
      .attr(code == ErrorCode::invalid_argument ? "ArgumentError"
            : code == ErrorCode::io             ? (is_missing ? "MissingFileError" : "FileError")
                                                : "TerrainError");
}

void raise_refusal(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Refusal& refusal) {
    // It decodes the message with replacements, since a path or a file may hold any bytes.
    PyErr_Format(exception_for(refusal.error).ptr(), "%s",
                 refusal.error.message_with(keyword_for).c_str());
  }
}

}  // namespace
}  // namespace terrain::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own signature.
NB_MODULE(_core, module) {
  using namespace terrain::python;
  nb::register_exception_translator(raise_refusal);
  // Whatever a daemon thread holds at exit would be reported as a leak.
  nb::set_leak_warnings(false);

  bind_records(module);
  nb::class_<World> world(module, "World");
  bind_files(module, world);
  bind_edits(module, world);
  bind_bodies(module, world);
  bind_points(world);
  bind_lines(world);
  bind_poses(world);
  bind_navigation(module);
  module.attr("VERSION") = TERRAIN_VERSION_STRING;
  module.def("simd_target", terrain::simd_target, "The instruction set in use, such as \"avx2\".");
  module.def(
      "cap_simd_target", [](std::string_view name) { value_of(terrain::cap_simd_target(name)); },
      nb::arg("name"),
      "Uses the best instruction set that the processor has, up to the one named.");
}
