// `terrain viewshed`: which of a map's samples an observer sees.
#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "picture/png_writer.hpp"
#include "sight/viewshed_rows.hpp"
#include "system/output.hpp"
#include "table/record.hpp"
#include "terrain/geotiff.hpp"

namespace terrain::cli {
namespace {

struct ViewshedArguments {
  MapArguments map;
  Viewpoint from;
  SightOptions sight;
  std::string output;
};

std::string grey_png_of(const Layout& layout, ViewshedRows& rows) {
  PngWriter png(layout.columns, layout.rows, PngWriter::Pixel::grey);
  while (!png.is_full()) {
    png.add_rows(rows.next());
  }
  return png.finish();
}

std::string tiff_of(const Layout& layout, ViewshedRows& rows) {
  return value_of(geotiff_of(layout, [&]() -> Result<std::span<const std::uint8_t>> {
    try {
      return rows.next();
    } catch (const Failure& failure) {
      return Error{ErrorCode::bad_data, failure.what(), failure.options()};
    }
  }));
}

void run_viewshed(const ViewshedArguments& arguments) {
  const std::string extension = lower_case(text_of(path_of(arguments.output).extension()));
  const bool is_tiff = extension == ".tif" || extension == ".tiff";
  if (!is_tiff && !extension.empty() && extension != ".png") {
    throw Failure(arguments.output + ": viewshed writes PNG or TIFF; name the output .png or .tif",
                  ExitStatus::bad_usage);
  }
  const Map map(arguments.map);
  Output output(arguments.output, map.files());
  ViewshedRows rows(map, arguments.from, arguments.sight);
  output.write(is_tiff ? tiff_of(map.layout(), rows) : grey_png_of(map.layout(), rows));
  output.commit();
}

}  // namespace

Command viewshed_command() {
  const auto arguments = std::make_shared<ViewshedArguments>();
  Options options = {
      {"--from", "X,Y", "Where the observer stands",
       [=](const OptionValue& value) {
         const std::vector<double> point = value.finite_numbers(2, 2);
         arguments->from = {value.option, point[0], point[1], std::nullopt};
       },
       true},
      {"--points-crs", "SYSTEM", "The system of --from, such as EPSG:4326 (default: map)",
       [=](const OptionValue& value) { arguments->from.system = system_in(value); }},
      {"-o,--output", "FILE", "The .png or .tif file to write",
       [=](const OptionValue& value) { arguments->output = value.text; }, true},
  };
  add_sight_options(options, arguments->sight);
  add_map_options(options, arguments->map);
  return {
      "viewshed", "Write a pixel for each sample: 255 if an observer sees it, and else 0",
      "  terrain viewshed island.png --height-range 0,120 --from 215,310 -o seen.png\n"
      "  terrain viewshed dem.tif --from 7.66,45.98 --points-crs EPSG:4326 --eye 30 -o seen.tif",
      options, [=] { run_viewshed(*arguments); }};
}

}  // namespace terrain::cli
