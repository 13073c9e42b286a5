// `terrain mesh`: the triangles, as a file.
#include <exception>
#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "system/output.hpp"
#include "system/progress_bar.hpp"
#include "terrain/mesh_writer.hpp"

namespace terrain::cli {
namespace {

struct MeshArguments {
  MapArguments map;
  std::string output;
  std::optional<MeshFormat> format;
  std::optional<GridRect> cells;
};

constexpr const char* mesh_formats = "obj|ply|glb";

MeshFormat format_of_mesh(const MeshArguments& arguments) {
  const std::string extension = arguments.output.substr(arguments.output.rfind('.') + 1);
  const OptionValue named{"-o", mesh_formats, extension};
  if (!arguments.format && !named.find_word()) {
    throw Failure(arguments.output + ": name the output .obj, .ply or .glb, or give --format",
                  ExitStatus::bad_usage);
  }
  return arguments.format ? *arguments.format : named.word<MeshFormat>();
}

GridRect cells_in(const OptionValue& value) {
  const std::vector<OptionValue> parts = value.parts(4, 4);
  const auto part = [&](std::size_t index, int lowest) {
    return static_cast<std::int32_t>(parts[index].whole_number(lowest, 1 << 30));
  };
  return {part(0, 0), part(1, 0), part(2, 1), part(3, 1)};
}

/// The normals of a rectangle's vertices depend on the ring of cells around it.
Extent area_for_normals(const Layout& layout, const GridRect& cells) {
  return {layout.origin_x + (cells.column - 0.5) * layout.spacing_x,
          layout.origin_y + (cells.row - 0.5) * layout.spacing_y,
          layout.origin_x + (cells.column + cells.columns + 0.5) * layout.spacing_x,
          layout.origin_y + (cells.row + cells.rows + 0.5) * layout.spacing_y};
}

void run_mesh(const MeshArguments& arguments) {
  const MeshFormat format = format_of_mesh(arguments);
  const Map map(arguments.map);
  map.require_one_unit("mesh");
  Output output(arguments.output, map.files());
  ProgressBar progress("terrain", !output.is_terminal());

  // No exception may pass through the library, so a failure waits here.
  std::exception_ptr failure;
  const auto attempt = [&](auto&& step) -> Result<void> {
    try {
      step();
      return {};
    } catch (...) {
      failure = std::current_exception();
      return Error{ErrorCode::io, {}};
    }
  };
  const auto write = [&](std::string_view bytes) { return attempt([&] { output.write(bytes); }); };
  const auto before_strip = [&](const GridRect& cells, double done) {
    progress.show_fraction(done);
    return attempt([&] {
      map.load_area(area_for_normals(map.layout(), cells), "a mesh this wide", "fewer --cells");
    });
  };
  const Result<void> written = write_mesh(map.terrain(), format, write,
                                          {.cells = arguments.cells, .before_strip = before_strip});
  if (failure) {
    std::rethrow_exception(failure);
  }
  check(written);
  output.commit();
}

}  // namespace

Command mesh_command() {
  const auto arguments = std::make_shared<MeshArguments>();
  Options options = {
      {"-o,--output", "FILE", "The .obj, .ply or .glb file to write",
       [=](const OptionValue& value) { arguments->output = value.text; }, true},
      {"--format", mesh_formats, "For an output of another name, such as -",
       [=](const OptionValue& value) { arguments->format = value.word<MeshFormat>(); }},
      {"--cells", "COL,ROW,COLS,ROWS", "Only this rectangle of cells",
       [=](const OptionValue& value) { arguments->cells = cells_in(value); }},
  };
  add_map_options(options, arguments->map);
  return {"mesh", "Write the triangles as OBJ, PLY or GLB",
          "  terrain mesh island.png --height-range 0,120 -o island.glb\n"
          "  terrain mesh dem.tif --cells 0,0,256,256 -o corner.obj",
          options, [=] { run_mesh(*arguments); }};
}

}  // namespace terrain::cli
