// `terrain cast`: where each ray or moving sphere first meets the ground.
#include <array>
#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "terrain/sight.hpp"
#include "vector_columns.hpp"

namespace terrain::cli {
namespace {

struct CastArguments {
  MapArguments map;
  TableArguments table;
  float radius = 0;
  CastOptions cast;
  bool status = false;
};

/// Tells the casts that were clear over known ground from those that never met the map. Finding the
/// voids that they crossed may take loading tiles, so only `--status` does that.
void explain_misses(const Terrain& terrain, const Columns& rows, bool writes_status,
                    Answers& answers) {
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    Status& status = answers.statuses[row];
    if (status == Status::clear) {
      const Vec3d from(rows[0][row], rows[1][row], rows[2][row]);
      const Vec3d to = from + Vec3d(rows[3][row], rows[4][row], rows[5][row]);
      if (!passes_over_map(terrain, from, to)) {
        status = Status::outside;
      } else if (writes_status) {
        const Status ground = ground_along(terrain, from, to);
        status = ground == Status::hole || ground == Status::not_loaded ? ground : status;
      }
    }
    if (writes_status) {
      answers.values[7][row] = static_cast<double>(status);
    }
  }
}

void run_cast(const CastArguments& arguments) {
  const Map map(arguments.map);
  map.require_one_unit("cast");

  TableCommand command;
  command.inputs = map.inputs({"x", "y", "z", "dx", "dy", "dz"});
  command.outputs.push_back({"fraction", ValueKind::float64});
  add_position(command.outputs, "h", command.inputs);
  add_vector(command.outputs, "n", ValueKind::float32);
  if (arguments.status) {
    command.outputs.push_back(
        {"status",
         ValueKind::word,
         {"hit", "outside", "hole", "not_loaded", "clear", "too_far", "invalid"}});
  }
  command.query = [&](const Terrain& terrain, const Columns& rows, Answers& answers) {
    const std::vector<Vec3d> starts = vectors_in(rows, 0);
    const std::vector<Vec3d> deltas = vectors_in(rows, 3);
    std::vector<Answer<Hit<double>>> hits(rows.rows());
    check(arguments.radius > 0
              ? cast_spheres(terrain, starts, arguments.radius, deltas, hits, arguments.cast)
              : raycasts(terrain, starts, deltas, hits, arguments.cast));
    store_answers(hits, answers, [](const Hit<double>& hit) {
      return std::array<double, 7>{hit.fraction,   hit.point.x(),  hit.point.y(), hit.point.z(),
                                   hit.normal.x(), hit.normal.y(), hit.normal.z()};
    });
    explain_misses(terrain, rows, arguments.status, answers);
  };
  run_table_command(map, arguments.table, command);
}

}  // namespace

Command cast_command() {
  const auto arguments = std::make_shared<CastArguments>();
  Options options = {
      {"--radius", "R", "Sweep a sphere in place of a ray",
       [=](const OptionValue& value) { arguments->radius = value.length(); }},
      {"--underground", "", "Casts may start beneath the surface, as in a cave",
       [=](const OptionValue& /*none*/) { arguments->cast.underground = true; }},
      {"--status", "",
       "Append hit, clear (it met no surface), hole (it crossed a void), outside (it never met the "
       "map) or invalid (a number is missing or out of range)",
       [=](const OptionValue& /*none*/) { arguments->status = true; }},
  };
  add_table_options(options, arguments->table);
  add_map_options(options, arguments->map);
  return {"cast", "Cast rows of x,y,z,dx,dy,dz: fraction,hx,hy,hz,nx,ny,nz",
          "  echo 215,310,200,0,0,-200 | terrain cast island.png --height-range 0,120\n"
          "  terrain cast dem.tif shots.csv --radius 0.5 -o hits.csv",
          options, [=] { run_cast(*arguments); }};
}

}  // namespace terrain::cli
