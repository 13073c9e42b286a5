// `terrain sight`: whether each observer sees its target, and by how much.
#include "terrain/sight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "map_edge.hpp"
#include "sight/sight_options.hpp"
#include "terrain/surface.hpp"
#include "vector_columns.hpp"

namespace terrain::cli {
namespace {

struct SightArguments {
  MapArguments map;
  TableArguments table;
  SightOptions sight;
};

/// The ground's heights are floats, and a clearance is a few roundings of them: this share.
constexpr double height_rounding = 0x1p-21;

/// The two ends' places, and then what a table may add: their own heights, and their masts.
InputSchema sight_columns(const Map& map) {
  const std::string north = map.horizontal_axes()[1];
  const std::string up = north == "y" ? "z" : "y";
  InputSchema schema = map.inputs({"x", north, "tx", "t" + north, up, "t" + up, "eye", "target"});
  schema.optional = 4;
  return schema;
}

class Surveyor {
 public:
  Surveyor(const Map& map, const SightOptions& options)
      : edge_(map, false),
        names_(sight_columns(map).names),
        masts_{options.eye_on(map.layout()), options.target.value_or(0)},
        has_option_{options.eye.has_value(), options.target.has_value()},
        curvature_(options.curvature_on(map)) {}

  void operator()(const Terrain& terrain, const Columns& rows, Answers& answers) const {
    std::vector<Answer<Line>> lines(rows.rows());
    for (std::size_t row = 0; row < lines.size(); ++row) {
      const End from = end_in(rows, row, 0);
      lines[row] = survey(terrain, from, end_in(rows, row, 1));
    }
    store_answers(lines, answers, [](const Line& line) {
      return std::array{line.is_clear ? 1.0 : 0.0, line.clearance};
    });
  }

 private:
  struct End {
    double x;
    double y;
    double height;
    bool is_on_mast;  ///< The height counts from the ground.

    double altitude(float ground) const { return is_on_mast ? ground + height : height; }
    double over(float ground) const { return is_on_mast ? height : height - ground; }
  };

  struct Line {
    bool is_clear = false;
    double clearance = 0;
  };

  /// End 0 is the eye, and 1 the target.
  End end_in(const Columns& rows, std::size_t row, std::size_t end) const {
    const std::size_t own = 4 + end;
    const std::size_t mast = 6 + end;
    const double x = edge_.onto_x(rows[2 * end][row]);
    const double y = edge_.onto_y(rows[2 * end + 1][row]);
    const bool has_mast = !std::isnan(rows[mast][row]);
    if (std::isnan(rows[own][row])) {
      return {x, y, has_mast ? rows[mast][row] : masts_[end], true};
    }
    if (has_mast || has_option_[end]) {
      throw Failure(fmt::format(
          "the table gives the {0}'s own height ({1}), and {2}{0} gives one over the ground; leave "
          "out one of them, or pick the columns to read with --columns",
          names_[mast], names_[own], has_mast ? "the column " : "--"));
    }
    return {x, y, rows[own][row], false};
  }

  Answer<Line> survey(const Terrain& terrain, const End& from, const End& to) const {
    const Answer<float> under_eye = height_at(terrain, from.x, from.y);
    const Answer<float> under_target = height_at(terrain, to.x, to.y);
    if (!under_eye || !under_target) {
      return under_eye ? under_target.status() : under_eye.status();
    }
    // The short way round the globe then passes over the map's border.
    if (terrain.layout().units == Units::degrees && std::abs(to.x - from.x) > 180) {
      return Status::outside;
    }
    const auto over = [&](const End& place, double height) {
      return terrain.layout().up == UpAxis::z ? Vec3d(place.x, place.y, height)
                                              : Vec3d(place.x, height, place.y);
    };
    const Vec3d eye = over(from, from.altitude(*under_eye));
    const Vec3d target = over(to, to.altitude(*under_target));
    const Answer<double> least = sight_clearance(terrain, eye, target, curvature_);
    const Sight sight = curved_line_of_sight(terrain, eye, target, curvature_);
    if (!least || sight.is_unknown()) {
      return least ? sight.status : least.status();
    }
    // Where an end is the lowest, its height comes back as it was given, without the ground's
    // rounding.
    const double lower_end = std::min(from.over(*under_eye), to.over(*under_target));
    const double rounding = height_rounding * (std::abs(*under_eye) + std::abs(*under_target) +
                                               std::abs(terrain.layout().height_offset) + 1);
    if (!sight.is_clear()) {
      return Line{false, *least};
    }
    return Line{true, std::max(*least > lower_end - rounding ? lower_end : *least, 0.0)};
  }

  MapEdge edge_;
  std::vector<std::string> names_;
  std::array<double, 2> masts_;  ///< For rows that give no height.
  std::array<bool, 2> has_option_;
  double curvature_;
};

void run_sight(const SightArguments& arguments) {
  const Map map(arguments.map);
  map.require_true_slopes("sight");
  run_table_command(map, arguments.table,
                    {.inputs = sight_columns(map),
                     .outputs = {{"visible", ValueKind::whole},
                                 {"clearance", ValueKind::float32, {}, Measure::height}},
                     .query = Surveyor(map, arguments.sight)});
}

}  // namespace

Command sight_command() {
  const auto arguments = std::make_shared<SightArguments>();
  Options options;
  add_sight_options(options, arguments->sight);
  remove_option(options, "--radius");
  add_table_options(options, arguments->table);
  add_map_options(options, arguments->map);
  return {"sight", "Look along rows of x,y,tx,ty, and perhaps z,tz: visible,clearance",
          "  echo 215,310,400,250 | terrain sight island.png --height-range 0,120 --target 2\n"
          "  terrain sight dem.tif links.csv --eye 30 --target 30 -o seen.csv",
          options, [=] { run_sight(*arguments); }};
}

}  // namespace terrain::cli
