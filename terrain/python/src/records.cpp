// Describes the library's enums and structs to Python and NumPy, so that queries write straight
// into arrays.
#include "records.hpp"

#include <bit>

#include "arrays.hpp"
#include "terrain/terrain.hpp"
#include "world.hpp"

namespace terrain::python {
namespace {

static_assert(std::endian::native == std::endian::little,
              "an Answer's status is read as its first byte, and a PropId as one number");

nb::object new_dtype(nb::handle description) {
  return nb::module_::import_("numpy").attr("dtype")(description);
}

template <class... Types>
void define_as(const char* description) {
  const nb::handle dtype = new_dtype(nb::str(description)).release();
  ((dtype_of<Types> = dtype), ...);
}

struct Field {
  template <class Member>
  Field(const char* field_name, const Member& member)
      : name(field_name), dtype(dtype_of<Member>), address(&member) {}

  const char* name;
  nb::handle dtype;
  const void* address;
};

/// The class of one element of an array of records that have a status. NumPy's own would be true
/// for a miss.
nb::handle answer_class() {
  static const nb::handle made = [] {
    const auto is_ok = [](nb::handle answer) {
      return answer["status"].equal(nb::int_(static_cast<int>(Status::ok)));
    };
    nb::dict members;
    members["__module__"] = "terrain._core";
    members["__doc__"] = "The result of one query. It is false for a miss.";
    members["__bool__"] = nb::cpp_function(is_ok, nb::is_method());
    const nb::tuple bases = nb::make_tuple(nb::module_::import_("numpy").attr("void"));
    return nb::module_::import_("builtins").attr("type")("Answer", bases, members).release();
  }();
  return made;
}

nb::object record_dtype(const void* sample, std::size_t size, std::vector<Field> fields) {
  // NumPy saves only records whose fields are in order.
  std::ranges::sort(fields, {}, &Field::address);
  nb::list names;
  nb::list formats;
  nb::list offsets;
  for (const Field& field : fields) {
    names.append(field.name);
    formats.append(field.dtype);
    offsets.append(static_cast<const char*>(field.address) - static_cast<const char*>(sample));
  }
  nb::dict description;
  description["names"] = names;
  description["formats"] = formats;
  description["offsets"] = offsets;
  description["itemsize"] = size;
  const nb::object record = new_dtype(description);
  const bool has_status = std::ranges::any_of(
      fields, [](const Field& field) { return std::string_view(field.name) == "status"; });
  return has_status ? new_dtype(nb::make_tuple(answer_class(), record)) : record;
}

/// The fields are members of `sample`.
template <class Record>
void define(const Record& sample, std::initializer_list<Field> fields) {
  dtype_of<Record> = record_dtype(&sample, sizeof(Record), fields).release();
}

/// `fields_of` lists the members of the answer's value. Its status follows that.
template <class Content, class FieldsOf>
void define_answer(const FieldsOf& fields_of) {
  static_assert(sizeof(Content) % sizeof(std::uint32_t) == 0);
  const Answer<Content> sample;
  const Content& value = sample.value_or_nan();
  std::vector<Field> fields = fields_of(value);
  fields.emplace_back("status", *reinterpret_cast<const Status*>(&value + 1));
  dtype_of<Answer<Content>> = record_dtype(&sample, sizeof(sample), std::move(fields)).release();
}

using Fields = std::vector<Field>;

/// What every contact with the ground has, after `others`.
Fields with_contact(const auto& contact, Fields others) {
  others.insert(others.end(), {{"point", contact.point},
                               {"normal", contact.normal},
                               {"triangle", contact.triangle},
                               {"material", contact.material}});
  return others;
}

void define_numbers() {
  define_as<bool>("?");
  define_as<std::uint8_t, Status, Sight, Hole, Stance, BallPhase, PropShape, Activity, RouteEnd>(
      "u1");
  define_as<std::uint16_t>("u2");
  define_as<std::int16_t>("i2");
  define_as<std::uint32_t>("u4");
  define_as<std::int32_t>("i4");
  // NumPy turns a mixture of unsigned and signed 64-bit numbers into floats.
  define_as<std::uint64_t, PropId>("i8");
  define_as<float>("f4");
  define_as<double>("f8");
  define_as<HeightRange>("(2,)f4");
  define_as<Vec3>("(3,)f4");
  define_as<Vec3d>("(3,)f8");
  define_as<Rotation, LayerValue>("(4,)f4");
  define_as<Extent>("(4,)f8");
  define_as<GridRect>("(4,)i4");
  define_as<TileIndex>("(2,)i4");
  define_as<DirtyRegion>("(2,4)i4");
  define_as<ScanRay>("(2,3)f4");
  define_as<Brush>("(7,)f8");
  define_as<decltype(Triangle::corners)>("(3,3)f8");
  dtype_of<CharacterBytes> = row_of(dtype_of<std::uint8_t>, sizeof(CharacterBytes)).release();
  dtype_of<detail::CrowdMemory> =
      row_of(dtype_of<std::uint8_t>, sizeof(detail::CrowdMemory)).release();
}

template <class Scalar>
void define_contacts() {
  define_answer<Hit<Scalar>>([](const auto& hit) {
    return with_contact(hit, {{"fraction", hit.fraction}, {"started_inside", hit.started_inside}});
  });
  define_answer<GroundPoint<Scalar>>([](const auto& found) {
    return with_contact(found, {{"distance", found.distance}});
  });
}

void define_answers() {
  define_contacts<float>();
  define_contacts<double>();
  define_answer<WorldHit>([](const auto& hit) {
    return with_contact(
        hit,
        {{"fraction", hit.fraction}, {"started_inside", hit.started_inside}, {"prop", hit.prop}});
  });
  define_answer<Overlap<double>>([](const auto& overlap) {
    return with_contact(overlap, {{"depth", overlap.depth}});
  });
  define_answer<Surface>([](const auto& surface) -> Fields {
    return {{"height", surface.height},
            {"normal", surface.normal},
            {"triangle", surface.triangle},
            {"material", surface.material}};
  });
  const auto triangle_fields = [](const Triangle& triangle) -> Fields {
    return {{"corners", triangle.corners}, {"id", triangle.id}, {"material", triangle.material}};
  };
  define_answer<Triangle>(triangle_fields);
  const Triangle triangle;
  dtype_of<Triangle> =
      record_dtype(&triangle, sizeof(triangle), triangle_fields(triangle)).release();

  const Launch launch;
  define(launch,
         {{"velocity", launch.velocity}, {"duration", launch.duration}, {"path", launch.path}});
  define_answer<Launches>([](const auto& ways) -> Fields {
    return {{"low", ways.low}, {"high", ways.high}};
  });
  const Foothold foot;
  define(foot, {{"target", foot.target},
                {"normal", foot.normal},
                {"triangle", foot.triangle},
                {"material", foot.material},
                {"status", foot.status}});
  define_answer<RestingPose>([](const auto& pose) -> Fields {
    return {{"position", pose.position}, {"tilt", pose.tilt}, {"normal", pose.normal}};
  });
}

void define_props() {
  const Prop prop;
  define(prop, {{"shape", prop.shape},
                {"centre", prop.centre},
                {"half_extents", prop.half_extents},
                {"rotation", prop.rotation},
                {"radius", prop.radius},
                {"half_height", prop.half_height},
                {"velocity", prop.velocity},
                {"material", prop.material}});
  define_answer<PropDistance>([](const auto& found) -> Fields {
    return {{"distance", found.distance}, {"point", found.point}, {"normal", found.normal}};
  });
  define_answer<PropRest>([](const auto& rest) -> Fields {
    return {{"height", rest.height}, {"point", rest.point}, {"normal", rest.normal}};
  });
}

void define_bodies() {
  const CharacterSettings kind;
  define(kind, {{"radius", kind.radius},
                {"height", kind.height},
                {"max_slope", kind.max_slope},
                {"step_height", kind.step_height},
                {"snap_distance", kind.snap_distance},
                {"gravity", kind.gravity},
                {"jump_speed", kind.jump_speed},
                {"air_acceleration", kind.air_acceleration},
                {"skid_deceleration", kind.skid_deceleration},
                {"border_is_wall", kind.border_is_wall},
                {"jump_climb", kind.jump_climb},
                {"wade_immersion", kind.wade_immersion},
                {"swim_immersion", kind.swim_immersion},
                {"swim_speed_share", kind.swim_speed_share},
                {"water_drag", kind.water_drag}});
  const CharacterState state;
  define(state, {{"position", state.position},
                 {"velocity", state.velocity},
                 {"drift", state.drift},
                 {"ground_normal", state.ground_normal},
                 {"plane", state.plane},
                 {"prop", state.prop},
                 {"triangle", state.triangle},
                 {"material", state.material},
                 {"stance", state.stance},
                 {"underground", state.underground},
                 {"carried", state.carried},
                 {"status", state.status},
                 {"blocked", state.blocked},
                 {"crushed", state.crushed},
                 {"landed", state.landed},
                 {"landing_speed", state.landing_speed}});
  const ContactPlane plane;
  define(plane, {{"point", plane.point},
                 {"normal", plane.normal},
                 {"velocity", plane.velocity},
                 {"material", plane.material}});
  const BallSettings stuff;
  define(stuff, {{"radius", stuff.radius},
                 {"gravity", stuff.gravity},
                 {"restitution", stuff.restitution},
                 {"friction", stuff.friction},
                 {"rolling_resistance", stuff.rolling_resistance}});
  const BallState ball;
  define(ball, {{"position", ball.position},
                {"velocity", ball.velocity},
                {"spin", ball.spin},
                {"underground", ball.underground},
                {"phase", ball.phase},
                {"status", ball.status},
                {"bounced", ball.bounced},
                {"impact_speed", ball.impact_speed},
                {"normal", ball.normal},
                {"prop", ball.prop},
                {"material", ball.material}});
}

void define_navigation() {
  const Waypoint waypoint;
  define(waypoint, {{"position", waypoint.position}, {"is_drop", waypoint.is_drop}});
  const RouteRecord route;
  define(route, {{"length", route.length},
                 {"cost", route.cost},
                 {"first_waypoint", route.first_waypoint},
                 {"waypoint_count", route.waypoint_count},
                 {"status", route.status},
                 {"at_fault", route.at_fault}});
  define_answer<FlowStep>([](const auto& step) -> Fields {
    return {{"direction", step.direction},
            {"target", step.target.position},
            {"is_drop", step.target.is_drop},
            {"cost", step.cost}};
  });
  const MemberRecord record;
  define(record, {{"goal", record.goal},
                  {"field", record.field},
                  {"speed", record.member.speed},
                  {"or_nearest", record.member.or_nearest},
                  {"activity", record.member.activity},
                  {"status", record.member.status},
                  {"at_fault", record.member.at_fault},
                  {"memory", record.member.memory}});
}

/// `names` are those of the enumerators, in their order.
template <class Enum>
void bind_enum(nb::module_& module, const char* name, const char* doc,
               std::initializer_list<const char*> names) {
  nb::enum_<Enum> bound(module, name, doc, nb::is_arithmetic());
  std::uint8_t value = 0;
  for (const char* const enumerator : names) {
    bound.value(enumerator, static_cast<Enum>(value++));
  }
}

void bind_enums(nb::module_& module) {
  bind_enum<Status>(module, "Status", "OK, or why there is no answer.",
                    {"OK", "OUTSIDE", "HOLE", "NOT_LOADED", "CLEAR", "TOO_FAR", "INVALID",
                     "IN_PROP", "TOO_STEEP", "TOO_DEEP", "FORBIDDEN", "OBSTRUCTED", "UNREACHABLE",
                     "UNFINISHED", "OUTDATED", "OUT_OF_MEMORY"});
  bind_enum<Hole>(module, "Hole", "Which halves of a cell are cut out.",
                  {"NONE", "HALF_0", "HALF_1", "BOTH"});
  bind_enum<Stance>(module, "Stance", "What carries a character.",
                    {"GROUNDED", "SLIDING", "AIRBORNE", "WADING", "SWIMMING", "DIVING"});
  bind_enum<BallPhase>(module, "BallPhase", "How a ball moves.", {"FLYING", "ROLLING", "RESTING"});
  bind_enum<PropShape>(module, "PropShape", "The kind of a prop.", {"BOX", "CYLINDER", "SPHERE"});
  bind_enum<Activity>(module, "Activity", "How a member of a crowd is getting on.",
                      {"IDLE", "WALKING", "YIELDING", "SQUEEZING", "ARRIVED", "LOST"});
  bind_enum<RouteEnd>(module, "RouteEnd", "The end of a route that a status is about.",
                      {"NEITHER", "START", "GOAL"});
}

/// One record, as C++ makes it by default. The package takes its defaults and dtypes from these.
template <class Record>
nb::object default_of() {
  return copy_to_array(std::array<Record, 1>());
}

}  // namespace

void bind_records(nb::module_& module) {
  bind_enums(module);
  module.attr("Answer") = answer_class();
  define_numbers();
  define_answers();
  define_props();
  define_bodies();
  define_navigation();
  module.def("defaults", [] {
    nb::dict defaults;
    defaults["hit"] = default_of<Answer<Hit<double>>>();
    defaults["prop"] = default_of<Prop>();
    defaults["character_settings"] = default_of<CharacterSettings>();
    defaults["character"] = default_of<CharacterState>();
    defaults["contact_plane"] = default_of<ContactPlane>();
    defaults["ball_settings"] = default_of<BallSettings>();
    defaults["ball"] = default_of<BallState>();
    defaults["member"] = default_of<MemberRecord>();
    return nb::typed<nb::dict, nb::str, nb::any>(defaults);
  });
}

}  // namespace terrain::python
