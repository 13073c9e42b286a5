// `terrain sample`: the ground above or below each point.
#include <algorithm>
#include <cmath>
#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "map_edge.hpp"
#include "terrain/resampling.hpp"
#include "terrain/surface.hpp"
#include "vector_columns.hpp"

namespace terrain::cli {
namespace {

enum class SampleField : std::uint8_t { height, normal, slope, status, material };
enum class SampleMethod : std::uint8_t { triangle, bilinear, nearest };

struct SampleArguments {
  MapArguments map;
  TableArguments table;
  std::vector<SampleField> fields = {SampleField::height};
  SampleMethod method = SampleMethod::triangle;
  bool clamp = false;
};

bool needs_normals(const std::vector<SampleField>& fields) {
  return std::any_of(fields.begin(), fields.end(), [](SampleField field) {
    return field == SampleField::normal || field == SampleField::slope;
  });
}

OutputColumn status_column() {
  OutputColumn column{"status", ValueKind::word};
  for (int status = 0; status <= static_cast<int>(Status::invalid); ++status) {
    column.words.push_back(name_of(static_cast<Status>(status)));
  }
  return column;
}

std::vector<OutputColumn> sample_columns(const std::vector<SampleField>& fields) {
  std::vector<OutputColumn> columns;
  for (const SampleField field : fields) {
    if (field == SampleField::normal) {
      add_vector(columns, "n", ValueKind::float32);
    } else if (field == SampleField::status) {
      columns.push_back(status_column());
    } else if (field == SampleField::material) {
      columns.push_back({"material", ValueKind::whole});
    } else {
      columns.push_back({field == SampleField::height ? "height" : "slope", ValueKind::float32});
    }
  }
  return columns;
}

class Sampler {
 public:
  Sampler(const Map& map, const SampleArguments& arguments)
      : fields_(arguments.fields), method_(arguments.method), edge_(map, arguments.clamp) {}

  void operator()(const Terrain& terrain, const Columns& rows, Answers& answers) const {
    if (!edge_.moves_points()) {
      answer(terrain, rows, answers);
      return;
    }
    thread_local Columns moved;
    moved.reshape(2, rows.rows());
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      moved[0][row] = edge_.onto_x(rows[0][row]);
      moved[1][row] = edge_.onto_y(rows[1][row]);
    }
    answer(terrain, moved, answers);
  }

 private:
  void answer(const Terrain& terrain, const Columns& points, Answers& answers) const {
    const std::span<const double> xs = points[0];
    const std::span<const double> ys = points[1];
    std::vector<float> heights(xs.size());
    std::vector<Vec3> normals(needs_normals(fields_) ? xs.size() : 0);
    BatchOptions options;
    options.statuses = answers.statuses;
    // Normals are the triangles' under every method.
    if (!normals.empty()) {
      check(surfaces_at(terrain, xs, ys, heights, normals, options));
    }
    if (method_ == SampleMethod::bilinear) {
      check(bilinear_heights_at(terrain, xs, ys, heights, options));
    } else if (method_ == SampleMethod::nearest) {
      check(nearest_heights_at(terrain, xs, ys, heights, options));
    } else if (normals.empty()) {
      check(heights_at(terrain, xs, ys, heights, options));
    }
    store(terrain, points, heights, normals, answers);
  }

  void store(const Terrain& terrain, const Columns& points, const std::vector<float>& heights,
             const std::vector<Vec3>& normals, Answers& answers) const {
    std::size_t column = 0;
    const auto add = [&](const auto& values, auto number_of) {
      std::transform(values.begin(), values.end(), answers.values[column++].begin(), number_of);
    };
    for (const SampleField field : fields_) {
      switch (field) {
        case SampleField::height:
          add(heights, [](float height) { return height; });
          break;
        case SampleField::normal:
          for (int axis = 0; axis < 3; ++axis) {
            add(normals, [&](const Vec3& normal) { return normal[axis]; });
          }
          break;
        case SampleField::slope:
          add(normals, [&](const Vec3& normal) {
            return std::isnan(normal.x()) ? normal.x() : slope_of(terrain, normal);
          });
          break;
        case SampleField::status:
          add(answers.statuses, [](Status status) { return static_cast<double>(status); });
          break;
        case SampleField::material:
          std::ranges::transform(points[0], points[1], answers.values[column++].begin(),
                                 [&](double x, double y) {
                                   const Answer<Surface> surface = surface_at(terrain, x, y);
                                   return surface ? surface->material : std::nan("");
                                 });
          break;
      }
    }
  }

  std::vector<SampleField> fields_;
  SampleMethod method_;
  MapEdge edge_;
};

void run_sample(const SampleArguments& arguments) {
  const Map map(arguments.map);
  if (std::ranges::count(arguments.fields, SampleField::material) != 0) {
    map.require_known_units("a material");  // Only `surface_at` gives one.
  }
  if (needs_normals(arguments.fields)) {
    map.require_true_slopes("a normal or a slope");
  }
  run_table_command(
      map, arguments.table,
      {.inputs = map.inputs(map.horizontal_axes()),
       .outputs = sample_columns(arguments.fields),
       .query = Sampler(map, arguments),
       .use = arguments.clamp ? PointUse::reaching : PointUse::each,
       .gives_maps_heights = std::ranges::count(arguments.fields, SampleField::height) > 0});
}

}  // namespace

Command sample_command() {
  const auto arguments = std::make_shared<SampleArguments>();
  Options options = {
      {"--fields", "height,normal,slope,status,material",
       "Any of these to append (default: height)",
       [=](const OptionValue& value) {
         arguments->fields.clear();
         for (const OptionValue& field : value.parts(1, 5)) {
           if (std::ranges::count(arguments->fields, field.word<SampleField>()) > 0) {
             value.refuse("each field once");
           }
           arguments->fields.push_back(field.word<SampleField>());
         }
       }},
      {"--method", "triangle|bilinear|nearest", "Heights between samples (default: triangle)",
       [=](const OptionValue& value) { arguments->method = value.word<SampleMethod>(); }},
      {"--clamp", "", "Give points outside the map the height of its edge",
       [=](const OptionValue&) { arguments->clamp = true; }},
  };
  add_table_options(options, arguments->table);
  add_map_options(options, arguments->map);
  return {"sample", "Append the ground's height to rows of x,y (x,z with y up)",
          "  echo 215,310 | terrain sample island.png --height-range 0,120\n"
          "  terrain sample dem.tif places.csv --fields height,slope --precision 2 -o out.csv",
          options, [=] { run_sample(*arguments); }};
}

}  // namespace terrain::cli
