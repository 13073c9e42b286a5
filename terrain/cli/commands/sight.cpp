// `terrain sight`: whether each observer sees its target, and by how much.
#include "terrain/sight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "command.hpp"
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

class Surveyor {
 public:
  Surveyor(const Map& map, const SightOptions& options)
      : edge_(map, false),
        eye_(options.eye_on(map.layout())),
        target_(options.target),
        curvature_(options.curvature_on(map)) {}

  void operator()(const Terrain& terrain, const Columns& rows, Answers& answers) const {
    std::vector<Answer<Line>> lines(rows.rows());
    for (std::size_t row = 0; row < lines.size(); ++row) {
      lines[row] = survey(terrain, {edge_.onto_x(rows[0][row]), edge_.onto_y(rows[1][row])},
                          {edge_.onto_x(rows[2][row]), edge_.onto_y(rows[3][row])});
    }
    store_answers(lines, answers, [](const Line& line) {
      return std::array{line.is_clear ? 1.0 : 0.0, line.clearance};
    });
  }

 private:
  struct Place {
    double x;
    double y;
  };

  struct Line {
    bool is_clear = false;
    double clearance = 0;
  };

  Answer<Line> survey(const Terrain& terrain, Place from, Place to) const {
    const Answer<float> under_eye = height_at(terrain, from.x, from.y);
    const Answer<float> under_target = height_at(terrain, to.x, to.y);
    if (!under_eye || !under_target) {
      return under_eye ? under_target.status() : under_eye.status();
    }
    // The short way round the globe then passes over the map's border.
    if (terrain.layout().units == Units::degrees && std::abs(to.x - from.x) > 180) {
      return Status::outside;
    }
    const auto over = [&](Place place, double height) {
      return terrain.layout().up == UpAxis::z ? Vec3d(place.x, place.y, height)
                                              : Vec3d(place.x, height, place.y);
    };
    const Vec3d eye = over(from, *under_eye + eye_);
    const Vec3d target = over(to, *under_target + target_);
    const Answer<double> least = sight_clearance(terrain, eye, target, curvature_);
    const Sight sight = curved_line_of_sight(terrain, eye, target, curvature_);
    if (!least || sight.is_unknown()) {
      return least ? sight.status : least.status();
    }
    // Where an end is the lowest, its height comes back as it was given, without the ground's
    // rounding.
    const double lower_end = std::min(eye_, target_);
    const double rounding = 0x1p-21 * (std::abs(*under_eye) + std::abs(*under_target) +
                                       std::abs(terrain.layout().height_offset) + 1);
    if (!sight.is_clear()) {
      return Line{false, *least};
    }
    return Line{true, *least > lower_end - rounding ? lower_end : std::max(*least, 0.0)};
  }

  MapEdge edge_;
  double eye_;
  double target_;
  double curvature_;
};

void run_sight(const SightArguments& arguments) {
  const Map map(arguments.map);
  map.require_true_slopes("sight");
  const std::vector<std::string> axes = map.horizontal_axes();
  run_table_command(map, arguments.table,
                    {.inputs = map.inputs({axes[0], axes[1], "t" + axes[0], "t" + axes[1]}),
                     .outputs = {{"visible", ValueKind::whole}, {"clearance", ValueKind::float32}},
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
  return {"sight", "Look along rows of x,y,tx,ty: visible,clearance",
          "  echo 215,310,400,250 | terrain sight island.png --height-range 0,120 --target 2\n"
          "  terrain sight dem.tif links.csv --eye 30 --target 30 -o seen.csv",
          options, [=] { run_sight(*arguments); }};
}

}  // namespace terrain::cli
