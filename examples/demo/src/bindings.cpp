// What JavaScript sees. A vector is any object with x, y and z, and a miss is `undefined`.
#include <emscripten/bind.h>

#include "crowd.hpp"
#include "ground.hpp"

namespace demo {
namespace {

using emscripten::val;
using terrain::GridRect;
using terrain::Vec3;
using terrain::Vec3d;

template <class Number>
val typed_array(const Number* numbers, std::size_t count) {
  // A copy, because a view would dangle when the memory grows.
  return val(emscripten::typed_memory_view(count, numbers)).call<val>("slice");
}

val typed_array(const std::vector<Vec3>& vectors) {
  return typed_array(reinterpret_cast<const float*>(vectors.data()), 3 * vectors.size());
}

val mesh(const Ground& ground, const GridRect& cells, const Vec3d& sun) {
  const ShadedMesh shaded = ground.mesh(cells, sun);
  val result = val::object();
  result.set("positions", typed_array(shaded.mesh.positions));
  result.set("normals", typed_array(shaded.mesh.normals));
  result.set("shades", typed_array(shaded.shades));
  result.set("indices", typed_array(shaded.mesh.indices.data(), shaded.mesh.indices.size()));
  return result;
}

val describe(const Ground& ground, const Vec3d& point, const Vec3& normal,
             terrain::TriangleId triangle) {
  val result = val::object();
  result.set("point", point);
  result.set("normal", Vec3d(normal.cast<double>()));
  result.set("slope", terrain::slope_of(ground.map(), normal));
  result.set("triangle", static_cast<double>(triangle));
  result.set("dug", ground.dug(point.x(), point.z()));
  return result;
}

val surface_at(const Ground& ground, double x, double z) {
  const auto surface = terrain::surface_at(ground.map(), x, z);
  return surface ? describe(ground, {x, surface->height, z}, surface->normal, surface->triangle)
                 : val::undefined();
}

val rest_height(const Ground& ground, double x, double z, float radius) {
  const auto rest = terrain::rest_at(ground.map(), x, z, radius);
  return rest ? val(rest->height) : val::undefined();
}

val raycast(const Ground& ground, const Vec3d& from, const Vec3d& delta) {
  const auto hit = terrain::raycast(ground.map(), from, delta);
  return hit ? describe(ground, hit->point, hit->normal, hit->triangle) : val::undefined();
}

bool sees(const Ground& ground, const Vec3d& from, const Vec3d& to) {
  return static_cast<bool>(terrain::line_of_sight(ground.map(), from, to));
}

val closest_point(const Ground& ground, const Vec3d& point) {
  const auto closest = terrain::closest_point(ground.map(), point);
  if (!closest) {
    return val::undefined();
  }
  const auto corners = terrain::triangle_of(ground.map(), closest->triangle)->corners;
  const terrain::Plane plane = *terrain::Plane::through(corners);
  val result = describe(ground, closest->point, closest->normal, closest->triangle);
  result.set("distance", closest->distance);
  result.set("corners", val::array(corners.begin(), corners.end()));
  result.set("planeNormal", plane.normal());
  result.set("planeDistance", terrain::signed_distance(plane, point));
  return result;
}

Vec3d size(const Ground& ground) {
  const terrain::Extent extent = ground.map().extent();
  return {extent.max_x, ground.map().height_range()->highest, extent.max_y};
}

double spacing(const Ground& ground) { return ground.map().layout().spacing_x; }

val positions(const Crowd& crowd) { return typed_array(crowd.positions()); }

/// The player's character.
class Walker {
 public:
  explicit Walker(const Ground& ground) : ground_(ground) {}

  void stand_at(const Vec3d& point) { state_ = {.position = point}; }

  val move(const Vec3d& velocity, bool jump, double dt) {
    const terrain::CharacterSettings lively{
        .gravity = 16, .jump_speed = 7.5F, .air_acceleration = 12};
    state_ =
        terrain::move_character(ground_.map(), lively, state_, {velocity.cast<float>(), jump}, dt);
    val result = val::object();
    result.set("position", state_.position);
    result.set("footing", std::string(terrain::name_of(state_.stance)));
    result.set("slope", terrain::slope_of(ground_.map(), state_.ground_normal));
    result.set("speed", state_.velocity.norm());
    return result;
  }

 private:
  const Ground& ground_;
  terrain::CharacterState state_;
};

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
  emscripten::class_<Ground>("Ground")
      .constructor()
      .function("load", &Ground::load)
      .function("description", &Ground::description)
      .function("cells", &Ground::cells)
      .function("size", size)
      .function("spacing", spacing)
      .function("mesh", mesh)
      .function("dig", &Ground::dig)
      .function("surfaceAt", surface_at)
      .function("restHeight", rest_height)
      .function("raycast", raycast)
      .function("sees", sees)
      .function("closestPoint", closest_point);
  emscripten::class_<Walker>("Walker")
      .constructor<const Ground&>()
      .function("standAt", &Walker::stand_at)
      .function("move", &Walker::move);
  emscripten::class_<Crowd>("Crowd")
      .constructor<const Ground&, double>()
      .function("release", &Crowd::release)
      .function("steer", &Crowd::steer)
      .function("move", &Crowd::move)
      .function("size", &Crowd::size)
      .function("positions", positions);
}

}  // namespace demo
