// `terrain render`: a picture of the map, with a table on top.
#include <algorithm>
#include <cmath>
#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "map_edge.hpp"
#include "miss_report.hpp"
#include "picture/overlay.hpp"
#include "picture/png_writer.hpp"
#include "picture/reach_layer.hpp"
#include "picture/shading.hpp"
#include "picture/viewshed_layer.hpp"
#include "sight/mask_file.hpp"
#include "sight/viewshed_rows.hpp"
#include "system/output.hpp"
#include "system/progress_bar.hpp"
#include "table/pipeline.hpp"
#include "table/record.hpp"
#include "terrain/surface.hpp"

namespace terrain::cli {
namespace {

struct RenderArguments {
  MapArguments map;
  std::string output;
  std::optional<std::string> table;
  ReadOptions read;
  Shading shading;
  std::optional<int> size;
  bool path = false;
  bool legend = true;
  /// A viewshed is either worked out or read.
  std::optional<Viewpoint> viewpoint;
  std::optional<std::string> viewshed_file;
  SightOptions sight;
  std::optional<std::string> route;
  std::optional<OptionValue> reachable_from;
  std::optional<float> step_height;
};

void height_and_slope(const Terrain& terrain, const Columns& points, Answers& answers) {
  std::vector<float> heights(points.rows());
  std::vector<Vec3> normals(points.rows());
  check(
      surfaces_at(terrain, points[0], points[1], heights, normals, {.statuses = answers.statuses}));
  for (std::size_t row = 0; row < points.rows(); ++row) {
    answers.values[0][row] = heights[row];
    answers.values[1][row] = std::isnan(heights[row]) ? 0 : slope_of(terrain, normals[row]);
  }
}

Relief survey_relief(const Map& map, const Frame& frame) {
  Relief relief{{frame.width(), frame.height()}, {frame.width(), frame.height()}};
  if (const auto heights = map.statistics().value_or(MapStatistics()).heights) {
    relief.lowest = heights->lowest;
    relief.highest = heights->highest;
  }
  ProgressBar progress("terrain");
  Columns points;
  Answers answers;
  // In bands, so that one reading of a tile serves many rows of pixels.
  constexpr int band_rows = 32;
  const int width = frame.width();
  const auto as_float = [](double value) { return static_cast<float>(value); };
  for (int top = 0; top < frame.height(); top += band_rows) {
    const int pixels = width * std::min(band_rows, frame.height() - top);
    points.reshape(2, pixels);
    for (int pixel = 0; pixel < pixels; ++pixel) {
      points[0][pixel] = frame.x_of(pixel % width);
      points[1][pixel] = frame.y_of(top + pixel / width);
    }
    if (!map.answer(height_and_slope, points, 2, answers)) {
      const AskedRows band = {&points, &answers};
      map.complete(height_and_slope, map.tracks(2), {&band, 1});
    }
    std::ranges::transform(answers.values[0], &relief.heights(0, top), as_float);
    std::ranges::transform(answers.values[1], &relief.slopes(0, top), as_float);
    progress.show_fraction(static_cast<double>(top) / frame.height());
  }
  return relief;
}

/// A point, and perhaps where `ground` put it or where a `cast` from it hit.
InputSchema drawn_columns(const Map& map) {
  const std::vector<std::string> axes = map.horizontal_axes();
  InputSchema schema =
      map.inputs({axes[0], axes[1], "g" + axes[0], "g" + axes[1], "h" + axes[0], "h" + axes[1]});
  schema.optional = 4;
  return schema;
}

bool is_output_of_walk(const Heading& heading) {
  const auto has = [&](std::string_view name) {
    return std::find(heading.header.begin(), heading.header.end(), name) != heading.header.end();
  };
  return has("jump") && has("state");
}

enum class Drawn : std::uint8_t { points, path, route };

/// Draws rows as they come. A gap in a path's rows is a gap in its line.
class TableDrawing {
 public:
  TableDrawing(const Map& map, const Frame& frame, const PointTable& table, Drawn drawn,
               Overlay& overlay)
      : frame_(frame), table_(table), edge_(map, false), overlay_(overlay), drawn_(drawn) {}

  void add(const Columns& rows) {
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      const auto spot_in = [&](std::size_t column) {
        return frame_.spot_of(edge_.onto_x(rows[column][row]), edge_.onto_y(rows[column + 1][row]));
      };
      const Spot spot = spot_in(0);
      if (const auto line = table_.line_of(rows_++); line != line_) {
        end_path();
        line_ = line;
      }
      if (drawn_ == Drawn::route) {
        last_ ? overlay_.add_route_step(*last_, spot) : overlay_.add_start(spot);
      } else if (is_in_a_line()) {
        overlay_.add_path_step(*last_, spot);
      } else {
        overlay_.add_point(spot);
      }
      overlay_.add_link(spot, spot_in(2));
      overlay_.add_link(spot, spot_in(4));
      last_ = spot;
    }
  }

  void end_path() {
    if (is_in_a_line()) {
      overlay_.add_path_end(*last_);
    }
    last_.reset();
  }

 private:
  bool is_in_a_line() const { return (drawn_ != Drawn::points || line_) && last_; }

  const Frame& frame_;
  const PointTable& table_;
  MapEdge edge_;
  Overlay& overlay_;
  Drawn drawn_;
  std::size_t rows_ = 0;
  std::optional<std::size_t> line_;  ///< Of the last row, in a file that has lines.
  std::optional<Spot> last_;
};

/// Counts the points that the picture cannot show.
void mark_outside(const Map& map, const Columns& rows, std::vector<Status>& statuses) {
  const MapEdge edge(map, false);
  const Extent extent = map.terrain().extent();
  statuses.resize(rows.rows());
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    const double x = edge.onto_x(rows[0][row]);
    const double y = edge.onto_y(rows[1][row]);
    const bool shown =
        x >= extent.min_x && x <= extent.max_x && y >= extent.min_y && y <= extent.max_y;
    statuses[row] = shown ? Status::ok : Status::outside;
  }
}

void draw_table(const Map& map, const Frame& frame, const std::string& name,
                const ReadOptions& read, Drawn drawn, const Output& output, Overlay& overlay) {
  File input = File::for_reading(name);
  output.require_apart_from(input);
  PointTable points(map, input, drawn_columns(map), read,
                    drawn == Drawn::route ? PointUse::route : PointUse::each, output);
  TableReader& table = points.reader();
  TableDrawing drawing(
      map, frame, points,
      drawn == Drawn::points && is_output_of_walk(table.heading()) ? Drawn::path : drawn, overlay);
  MissReport misses(map, table.schema(), points.mapping());
  {
    ProgressBar progress("terrain", !input.is_terminal());
    const auto work = [&](Block& block) {
      points.mapping().to_map(block);
      mark_outside(map, block.rows, block.answers.statuses);
    };
    const auto deliver = [&](Block& block) {
      if (misses.rows() == 0) {
        points.mapping().check_first_row(block);
      }
      drawing.add(block.rows);
      misses.add(block);
      progress.show_rows(misses.rows());
    };
    for_each_block(table, 1, work, deliver);
  }
  misses.print(table.name());
  drawing.end_path();
}

/// It takes all of the map's tiles at once.
Raster<std::uint8_t> reach_of(const Map& map, const Frame& frame, const RenderArguments& arguments,
                              Overlay& overlay) {
  map.require_one_unit("--reachable");
  const GivenPlace from(map, *arguments.reachable_from, arguments.read.system);
  map.load_area(map.terrain().extent(), "--reachable");
  const WalkableGround ground = ground_on(map,
                                          {.radius = std::optional<float>(arguments.sight.radius),
                                           .max_slope = arguments.shading.max_slope,
                                           .step_height = arguments.step_height,
                                           .jump_speed = std::nullopt},
                                          arguments.shading.sea_level);
  require_standing(map, ground, from);
  overlay.add_start(frame.spot_of(from.x, from.y));
  return survey_reach(map, ground, from, frame);
}

void check_combination(const RenderArguments& arguments) {
  const auto refuse_if = [](bool is_wrong, const char* message) {
    if (is_wrong) {
      throw Failure(message, ExitStatus::bad_usage);
    }
  };
  const SightOptions& sight = arguments.sight;
  const bool walks = arguments.reachable_from.has_value();
  refuse_if(!arguments.viewpoint && (sight.eye || sight.target || sight.refraction ||
                                     (sight.radius && !walks) || sight.flat),
            "--eye, --target, --radius, --refraction and --flat go with --viewshed X,Y");
  refuse_if(sight.radius && walks && arguments.viewpoint,
            "--radius could be the viewshed's or the character's; give --viewshed a file from "
            "terrain viewshed");
  refuse_if(arguments.step_height && !walks, "--step-height goes with --reachable X,Y");
  refuse_if(arguments.route == "-" && arguments.table == "-",
            "the table and --route cannot both be standard input");
}

void run_render(const RenderArguments& arguments) {
  const std::string extension = lower_case(text_of(path_of(arguments.output).extension()));
  if (!extension.empty() && extension != ".png") {
    throw Failure(arguments.output + ": render writes PNG; name the output .png",
                  ExitStatus::bad_usage);
  }
  check_combination(arguments);
  const Map map(arguments.map);
  map.require_true_slopes("render");
  const int cells = std::max(map.layout().columns, map.layout().rows) - 1;
  const Frame frame(map.layout(), map.terrain().extent(), map.info().row_zero_on_top,
                    arguments.size.value_or(std::clamp(cells, 1024, 2048)));

  std::vector<std::filesystem::path> inputs = map.files();
  std::optional<MaskFile> mask;
  std::optional<ViewshedRows> view;
  if (arguments.viewshed_file) {
    mask.emplace(*arguments.viewshed_file, map);
    inputs.insert(inputs.end(), mask->files().begin(), mask->files().end());
  } else if (std::optional<Viewpoint> from = arguments.viewpoint) {
    from->system = arguments.read.system;
    view.emplace(map, *from, arguments.sight);
  }

  Output output(arguments.output, inputs);
  Overlay overlay(frame);
  if (arguments.table) {
    draw_table(map, frame, *arguments.table, arguments.read,
               arguments.path ? Drawn::path : Drawn::points, output, overlay);
  }
  if (arguments.route) {
    ReadOptions read;
    read.system = arguments.read.system;
    draw_table(map, frame, *arguments.route, read, Drawn::route, output, overlay);
  }
  const Relief relief = survey_relief(map, frame);
  const LengthUnit unit(map.layout());
  Picture picture = shade(relief, frame, arguments.shading);
  std::vector<LegendEntry> legend = legend_of(relief, arguments.shading, unit);
  const auto list = [&](const std::vector<LegendEntry>& entries) {
    legend.insert(legend.end(), entries.begin(), entries.end());
  };
  if (mask) {
    list(draw_viewshed(
        map.layout(), [&] { return mask->next(); }, picture));
  } else if (view) {
    list(draw_viewshed(
        map.layout(), [&] { return view->next(); }, picture,
        [&](std::int32_t column, std::int32_t row) {
          return view->is_beyond_radius(column, row);
        }));
    overlay.add_observer(frame.spot_of(view->observer().x, view->observer().y));
  }
  if (arguments.reachable_from) {
    list(draw_reach(reach_of(map, frame, arguments, overlay), picture));
  }
  list(overlay.legend());
  // Under the marks, so that it hides none of them.
  if (arguments.legend) {
    draw_legend(legend, frame, unit, picture);
  }
  overlay.draw_on(picture);
  output.write(png_of(picture));
  output.commit();
}

}  // namespace

Command render_command() {
  const auto arguments = std::make_shared<RenderArguments>();
  Options options = {
      {"TABLE", "FILE", "A table, GPX, GeoJSON or KML to draw (- is standard input)",
       [=](const OptionValue& value) { arguments->table = value.text; }},
      {"-o,--output", "FILE", "The .png file to write",
       [=](const OptionValue& value) { arguments->output = value.text; }, true},
      {"--style", "relief|slope|walkable", "What the colours show (default: relief)",
       [=](const OptionValue& value) { arguments->shading.style = value.word<Style>(); }},
      {"--max-slope", "DEGREES", "The steepest walkable ground (default: 45)",
       [=](const OptionValue& value) {
         arguments->shading.max_slope = static_cast<float>(value.number(0, 90));
       }},
      {"--sea-level", "H", "Draw water over lower ground",
       [=](const OptionValue& value) {
         arguments->shading.sea_level = static_cast<float>(value.number(-1e9, 1e9));
       }},
      {"--size", "PIXELS", "The longer side (default: 1024, or up to 2048 for a large map)",
       [=](const OptionValue& value) {
         arguments->size = static_cast<int>(value.whole_number(16, 8192));
       }},
      {"--path", "", "Join the table's points in order, as for the output of walk",
       [=](const OptionValue&) { arguments->path = true; }},
      {"--route", "FILE", "Draw the waypoints from terrain route (- is standard input)",
       [=](const OptionValue& value) { arguments->route = value.text; }},
      {"--reachable", "X,Y", "Show where a character of --radius R can walk to from a point",
       [=](const OptionValue& value) {
         value.finite_numbers(2, 2);
         arguments->reachable_from = value;
       }},
      {"--step-height", "H", "The highest lip that it walks over (default: 0.3 m)",
       [=](const OptionValue& value) {
         arguments->step_height = static_cast<float>(value.number(0, 1e6));
       }},
      {"--no-legend", "", "Leave out the legend and the scale bar",
       [=](const OptionValue&) { arguments->legend = false; }},
      {"--viewshed", "X,Y|FILE", "Show what is seen from a point, or a file from terrain viewshed",
       [=](const OptionValue& value) {
         if (std::error_code absent;
             value.parts().size() == 1 || exists(path_of(value.text), absent)) {
           arguments->viewshed_file = value.text;
         } else {
           const std::vector<double> point = value.finite_numbers(2, 2);
           arguments->viewpoint = {value.option, point[0], point[1], std::nullopt};
         }
       }},
  };
  add_sight_options(options, arguments->sight);
  add_read_options(options, arguments->read);
  add_map_options(options, arguments->map);
  return {
      "render", "Draw shaded relief, slope or walkable ground, with a table on top",
      "  terrain render island.png points.csv --height-range 0,120 --sea-level 6 -o map.png\n"
      "  terrain render dem.tif --style walkable --max-slope 35 -o walkable.png\n"
      "  terrain render island.png --height-range 0,120 --viewshed 215,310 --eye 10 -o seen.png",
      options, [=] { run_render(*arguments); }};
}

}  // namespace terrain::cli
