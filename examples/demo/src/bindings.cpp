// What JavaScript sees. A vector is any object with x, y and z, and a miss is `undefined`.
#include <emscripten/bind.h>

#include <terrain/geometry.hpp>
#include <terrain/prop_casts.hpp>
#include <terrain/proximity.hpp>
#include <terrain/surface.hpp>

#include "balls.hpp"
#include "crowd.hpp"
#include "shading.hpp"
#include "walker.hpp"

namespace demo {
namespace {

using emscripten::val;
using terrain::GridRect;

struct Field {
  template <class Value>
  Field(const char* field_name, const Value& field_value) : name(field_name), value(field_value) {}

  const char* name;
  val value;
};

val object(std::initializer_list<Field> fields) {
  val result = val::object();
  for (const Field& field : fields) {
    result.set(field.name, field.value);
  }
  return result;
}

template <class Number>
val typed_array(const Number* numbers, std::size_t count) {
  // A copy, because a view would dangle when the memory grows.
  return val(emscripten::typed_memory_view(count, numbers)).call<val>("slice");
}

val typed_array(const std::vector<Vec3>& vectors) {
  return typed_array(reinterpret_cast<const float*>(vectors.data()), 3 * vectors.size());
}

std::string name(auto enumerator) { return std::string(terrain::name_of(enumerator)); }

/// For what fails only when memory runs out: the page reports it as it does any exception.
template <class Value>
terrain::Result<Value> or_throw(terrain::Result<Value> result) {
  if (!result) {
    val::global("Error").new_(result.error().message).throw_();
  }
  return result;
}

// Changing the world. The crowd's walkable ground has to follow.

/// Returns the refusal if there is one, and then keeps the map that it had.
val load(World& world, Crowd& crowd, const std::string& bytes, const std::string& file_name,
         const MapAnswers& answers) {
  auto landscape = import_map(bytes, file_name, answers);
  if (!landscape) {
    const MapRefusal& refusal = landscape.error();
    return object({{"message", refusal.message},
                   {"questions", val::array(refusal.questions)},
                   {"suggested", refusal.suggested}});
  }
  static_cast<void>(or_throw(world.settle(*std::move(landscape))));
  static_cast<void>(or_throw(crowd.survey()));
  return val::undefined();
}

/// Returns the cells to draw again.
val follow_edits(Crowd& crowd, const std::vector<terrain::DirtyRegion>& edits) {
  static_cast<void>(or_throw(crowd.repair(edits)));
  val cells = val::array();
  for (const terrain::DirtyRegion& edit : edits) {
    cells.call<void>("push", edit.shaded_cells);
  }
  return cells;
}

val dig(World& world, Crowd& crowd, const Vec3d& centre) {
  const Crater crater = *or_throw(world.dig(centre));
  return object({{"depth", crater.depth},
                 {"isOnBedrock", crater.is_on_bedrock},
                 {"dirty", follow_edits(crowd, crater.dirty)}});
}

val fill_craters(World& world, Crowd& crowd) {
  return follow_edits(crowd, *or_throw(world.fill_craters()));
}

// Looking at the world.

val facts(const World& world) {
  const terrain::Layout& layout = world.map().layout();
  const terrain::Extent extent = world.map().extent();
  const terrain::HeightRange heights = *world.map().height_range();
  return object({{"description", world.landscape().description},
                 {"seaLevel", world.landscape().sea_level},
                 {"snowLine", world.landscape().snow_line},
                 {"home", world.home()},
                 {"span", world.span()},
                 {"cellSize", world.cell_size()},
                 {"columns", layout.columns},
                 {"rows", layout.rows},
                 {"min", Vec3d(extent.min_x, heights.lowest, extent.min_y)},
                 {"max", Vec3d(extent.max_x, heights.highest, extent.max_y)}});
}

val buildings(const World& world) {
  val list = val::array();
  for (const terrain::Prop& prop : world.buildings()) {
    const bool is_box = prop.shape == terrain::PropShape::box;
    const Vec3 half_size =
        is_box ? prop.half_extents : Vec3(prop.radius, prop.half_height, prop.radius);
    const auto [x, y, z, w] = prop.rotation;
    list.call<void>("push", object({{"isBox", is_box},
                                    {"centre", prop.centre},
                                    {"halfSize", Vec3d(half_size.cast<double>())},
                                    {"rotation", val::array(std::vector{x, y, z, w})},
                                    {"isRoof", prop.material == roof_tiles}}));
  }
  return list;
}

val mesh(const World& world, const GridRect& cells, const Vec3d& sun) {
  const auto [built, shades] = shaded_mesh(world, cells, sun);
  return object({{"positions", typed_array(built.positions)},
                 {"normals", typed_array(built.normals)},
                 {"shades", typed_array(shades)},
                 {"indices", typed_array(built.indices.data(), built.indices.size())}});
}

val describe(const World& world, const Vec3d& point, const Vec3& normal,
             terrain::TriangleId triangle) {
  return object({{"point", point},
                 {"normal", Vec3d(normal.cast<double>())},
                 {"slope", terrain::slope_of(world.map(), normal)},
                 {"triangle", static_cast<double>(triangle)}});
}

val surface_at(const World& world, double x, double z) {
  const auto surface = terrain::surface_at(world.map(), x, z);
  return surface ? describe(world, {x, surface->height, z}, surface->normal, surface->triangle)
                 : val::undefined();
}

/// The nearest dry slope that is steep, broad and sunny, or else the nearest ground.
val sunny_slope_near(const World& world, const Vec3d& start, const Vec3d& sun) {
  const auto suits = [&](const Vec3d& point) {
    const auto surface = terrain::surface_at(world.map(), point.x(), point.z());
    return surface && surface->height > world.landscape().sea_level &&
           sun.dot(surface->normal.cast<double>()) > 0.6 &&
           std::abs(terrain::slope_of(world.map(), surface->normal) - 32) < 7;
  };
  const Vec3d east(3 * world.cell_size(), 0, 0);
  const Vec3d south(0, 0, 3 * world.cell_size());
  const auto found = world.find_ground(start, [&](const Vec3d& at) {
    return suits(at) && suits(at + east) && suits(at - east) && suits(at + south) &&
           suits(at - south);
  });
  const auto closest = terrain::closest_point(world.map(), found.value_or(start));
  return describe(world, closest->point, closest->normal, closest->triangle);
}

val rest_height(const World& world, double x, double z, float radius) {
  const auto rest = terrain::rest_at(world.map(), x, z, radius);
  return rest ? val(rest->height) : val::undefined();
}

val raycast(const World& world, const Vec3d& from, const Vec3d& delta) {
  const auto hit = terrain::raycast(world.map(), world.props(), from, delta);
  if (!hit) {
    return val::undefined();
  }
  val result = describe(world, hit->point, hit->normal, hit->triangle);
  result.set("isBuilding", static_cast<bool>(hit->prop));
  return result;
}

bool sees(const World& world, const Vec3d& from, const Vec3d& to) {
  return terrain::line_of_sight(world.map(), world.props(), from, to).is_clear();
}

val closest_point(const World& world, const Vec3d& point) {
  const auto closest = terrain::closest_point(world.map(), point);
  if (!closest) {
    return val::undefined();
  }
  const auto corners = terrain::triangle_of(world.map(), closest->triangle)->corners;
  const terrain::Plane plane = *terrain::Plane::through(corners);
  val result = describe(world, closest->point, closest->normal, closest->triangle);
  result.set("distance", closest->distance);
  result.set("corners", val::array(corners.begin(), corners.end()));
  result.set("planeNormal", plane.normal());
  result.set("planeDistance", terrain::signed_distance(plane, point));
  return result;
}

// Those that move in it.

val walker_state(const Walker& walker) {
  const terrain::CharacterState& state = walker.state();
  return object({{"position", state.position},
                 {"eyes", walker.eyes()},
                 {"stance", name(state.stance)},
                 {"isAfloat", walker.is_afloat()},
                 {"speed", state.velocity.norm()}});
}

val viewshed(const Walker& walker) {
  const std::vector<std::uint8_t> mask = walker.viewshed();
  return typed_array(mask.data(), mask.size());
}

val crowd_state(const Crowd& crowd) {
  return object({{"size", crowd.size()},
                 {"arrived", crowd.count(terrain::Activity::arrived)},
                 {"lost", crowd.count(terrain::Activity::lost)},
                 {"goal", crowd.goal()},
                 {"goalStatus", name(crowd.goal_status())},
                 {"positions", typed_array(crowd.positions())},
                 {"trails", typed_array(crowd.trails())}});
}

val ball_states(const Balls& balls) {
  val list = val::array();
  for (const terrain::BallState& ball : balls.states()) {
    list.call<void>("push", object({{"position", ball.position},
                                    {"phase", name(ball.phase)},
                                    {"isOffTheMap", balls.is_off_the_map(ball)},
                                    {"speed", ball.velocity.norm()}}));
  }
  return list;
}

template <int axis>
double get(const Vec3d& vector) {
  return vector[axis];
}

template <int axis>
void set(Vec3d& vector, double value) {
  vector[axis] = value;
}

}  // namespace

EMSCRIPTEN_BINDINGS(demo) {
  emscripten::value_object<Vec3d>("Vector")
      .field("x", get<0>, set<0>)
      .field("y", get<1>, set<1>)
      .field("z", get<2>, set<2>);
  emscripten::value_object<GridRect>("GridRect")
      .field("column", &GridRect::column)
      .field("row", &GridRect::row)
      .field("columns", &GridRect::columns)
      .field("rows", &GridRect::rows);
  emscripten::value_object<MapAnswers>("MapAnswers")
      .field("colours", &MapAnswers::colours)
      .field("rawType", &MapAnswers::raw_type)
      .field("rawColumns", &MapAnswers::raw_columns)
      .field("rawRows", &MapAnswers::raw_rows)
      .field("width", &MapAnswers::width)
      .field("relief", &MapAnswers::relief);
  emscripten::class_<World>("World")
      .constructor()
      .function("load", load)
      .function("dig", dig)
      .function("fillCraters", fill_craters)
      .function("dugDepth", &World::dug_depth)
      .function("facts", facts)
      .function("buildings", buildings)
      .function("mesh", mesh)
      .function("surfaceAt", surface_at)
      .function("sunnySlopeNear", sunny_slope_near)
      .function("restHeight", rest_height)
      .function("raycast", raycast)
      .function("sees", sees)
      .function("closestPoint", closest_point);
  emscripten::class_<Walker>("Walker")
      .constructor<const World&>()
      .function("goHome", &Walker::go_home)
      .function("goSwimming", &Walker::go_swimming)
      .function("move", &Walker::move)
      .function("boom", &Walker::boom)
      .function("state", walker_state)
      .function("viewshed", viewshed);
  emscripten::class_<Crowd>("Crowd")
      .constructor<const World&>()
      .function("muster", &Crowd::muster)
      .function("sendTo", &Crowd::send_to)
      .function("step", &Crowd::step)
      .function("state", crowd_state);
  emscripten::class_<Balls>("Balls")
      .constructor<const World&>()
      .function("throwAt", &Balls::throw_at)
      .function("step", &Balls::step)
      .function("clear", &Balls::clear)
      .function("bounces", &Balls::bounces)
      .function("states", ball_states);
  emscripten::constant("mostBalls", Balls::most);
  emscripten::constant("ballRadius", Balls::settings.radius);
  emscripten::constant("largestCrowd", Crowd::most);
}

}  // namespace demo
