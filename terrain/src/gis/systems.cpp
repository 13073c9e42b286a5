#include "gis/systems.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "gis/proj.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// Without the shift to another datum that may be bound to it.
ProjObject unbound(const ProjContext& context, ProjObject system) {
  if (proj().proj_get_type(system.get()) == PJ_TYPE_BOUND_CRS) {
    system.reset(proj().proj_get_source_crs(context, system.get()));
  }
  return system;
}

/// A system's horizontal part, and its vertical part if it has one.
struct Parts {
  Parts(const ProjContext& context, const std::string& system)
      : Parts(context, context.system(system)) {}

  Parts(const ProjContext& context, ProjObject system)
      : horizontal(unbound(context, std::move(system))) {
    if (proj().proj_get_type(horizontal.get()) == PJ_TYPE_COMPOUND_CRS) {
      const ProjObject whole = std::move(horizontal);
      const auto part = [&](int index) {
        return unbound(context,
                       ProjObject(proj().proj_crs_get_sub_crs(context, whole.get(), index)));
      };
      horizontal = part(0);
      vertical = part(1);
    }
  }

  ProjObject horizontal;
  ProjObject vertical;
};

/// Of one axis. It has no name if there is no such axis.
Unit unit_of(const ProjContext& context, const PJ* system, int axis) {
  const ProjObject axes(proj().proj_crs_get_coordinate_system(context, system));
  double factor = 1;
  const char* name = nullptr;
  if (!axes || axis >= proj().proj_cs_get_axis_count(context, axes.get()) ||
      proj().proj_cs_get_axis_info(context, axes.get(), axis, nullptr, nullptr, nullptr, &factor,
                                   &name, nullptr, nullptr) == 0) {
    return {};
  }
  const PJ_COORDINATE_SYSTEM_TYPE type = proj().proj_cs_get_type(context, axes.get());
  if (axis < 2 && (type == PJ_CS_TYPE_ELLIPSOIDAL || type == PJ_CS_TYPE_SPHERICAL)) {
    constexpr double rounding =
        1e-6;  // Files spell the degree in many ways, to as few as 7 digits.
    const bool is_degree = std::abs(factor / radians_per_degree - 1) < rounding;
    return {.name = is_degree ? "degree" : printable(name), .is_angle = true};
  }
  return {printable(name), factor};
}

std::string name_of(const PJ* system) {
  const char* const name = proj().proj_get_name(system);
  const char* const authority = proj().proj_get_id_auth_name(system, 0);
  const char* const code = proj().proj_get_id_code(system, 0);
  const std::string id = authority != nullptr ? joined(" (", authority, ":", code, ")") : "";
  return printable((name != nullptr ? name : "unnamed") + id);
}

std::string wkt_of(const ProjContext& context, const PJ* system) {
  const std::array<const char*, 2> on_one_line = {"MULTILINE=NO", nullptr};
  const char* const text = proj().proj_as_wkt(context, system, PJ_WKT2_2019, on_one_line.data());
  if (text == nullptr) {
    refuse_data("its coordinate system cannot be written as WKT");
  }
  return text;
}

}  // namespace

Georeference describe_system(const std::string& system) {
  const ProjContext context;
  ProjObject whole = context.system(system);
  Georeference place;
  place.system = wkt_of(context, whole.get());
  const Parts parts(context, std::move(whole));
  const PJ* const horizontal = parts.horizontal.get();
  place.system_name = name_of(horizontal);
  if (const PJ_TYPE type = proj().proj_get_type(horizontal);
      type == PJ_TYPE_VERTICAL_CRS || type == PJ_TYPE_GEOCENTRIC_CRS) {
    refuse_option(place.system_name, " is no system for a map: it has no easting and northing");
  }
  place.ground_unit = unit_of(context, horizontal, 0);
  place.height_unit = unit_of(context, horizontal, 2);
  if (parts.vertical) {
    place.system_name += " + " + name_of(parts.vertical.get());
    place.height_unit = unit_of(context, parts.vertical.get(), 0);
  }
  if (const ProjObject ellipsoid{proj().proj_get_ellipsoid(context, horizontal)}) {
    double equatorial = 0;
    double polar = 0;
    proj().proj_ellipsoid_get_parameters(context, ellipsoid.get(), &equatorial, &polar, nullptr,
                                         nullptr);
    place.ellipsoid = {equatorial, 1 - polar * polar / (equatorial * equatorial)};
  }
  return place;
}

bool counts_depths(const std::string& system) {
  const ProjContext context;
  const Parts parts(context, system);
  if (!parts.vertical) {
    return false;
  }
  const ProjObject axes(proj().proj_crs_get_coordinate_system(context, parts.vertical.get()));
  const char* direction = "";
  proj().proj_cs_get_axis_info(context, axes.get(), 0, nullptr, nullptr, &direction, nullptr,
                               nullptr, nullptr, nullptr);
  return std::string_view(direction) == "down";
}

std::optional<Unit> find_length_unit(std::string_view name) {
  // The database has British names, in the singular.
  std::string wanted = lower_case(name);
  for (const auto& [written, listed] :
       {std::pair<std::string_view, std::string_view>{"meter", "metre"},
        {"metres", "metre"},
        {"feet", "foot"},
        {"foot_us", "us-ft"},
        {"ftus", "us-ft"}}) {
    if (const std::size_t at = wanted.find(written); at != std::string::npos) {
      wanted.replace(at, written.size(), listed);
    }
  }
  const ProjContext context;
  int count = 0;
  const std::unique_ptr<PROJ_UNIT_INFO*, decltype(&proj_unit_list_destroy)> units(
      proj().proj_get_units_from_database(context, nullptr, "linear", 0, &count),
      proj().proj_unit_list_destroy);
  for (const PROJ_UNIT_INFO* const unit : std::span(units.get(), count)) {
    if (wanted == lower_case(unit->name) ||
        (unit->proj_short_name != nullptr && wanted == unit->proj_short_name)) {
      return Unit{unit->name, unit->conv_factor};
    }
  }
  return std::nullopt;
}

bool is_same_system(const std::string& one, const std::string& other) {
  const ProjContext context;
  const auto same = [&](const ProjObject& first, const ProjObject& second) {
    return proj().proj_is_equivalent_to_with_ctx(context, first.get(), second.get(),
                                                 PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS) != 0;
  };
  const auto east_first = [&](const ProjObject& system) {
    return ProjObject(proj().proj_normalize_for_visualization(context, system.get()));
  };
  const Parts ours(context, one);
  const Parts theirs(context, other);
  return (same(ours.horizontal, theirs.horizontal) ||
          same(east_first(ours.horizontal), east_first(theirs.horizontal))) &&
         (!ours.vertical || !theirs.vertical || same(ours.vertical, theirs.vertical));
}

std::string degrees_under(const std::string& system) {
  const ProjContext context;
  const ProjObject geodetic(
      proj().proj_crs_get_geodetic_crs(context, Parts(context, system).horizontal.get()));
  if (!geodetic) {
    return {};
  }
  const ProjObject datum(proj().proj_crs_get_datum_forced(context, geodetic.get()));
  const ProjObject axes(
      proj().proj_create_ellipsoidal_2D_cs(context, PJ_ELLPS2D_LONGITUDE_LATITUDE, nullptr, 0));
  const ProjObject degrees(proj().proj_create_geographic_crs_from_datum(
      context, proj().proj_get_name(geodetic.get()), datum.get(), axes.get()));
  return wkt_of(context, degrees.get());
}

std::string local_plane(const std::string& degrees, double longitude, double latitude) {
  const ProjContext context;
  const ProjObject base = context.system(degrees);
  // Stereographic, because it keeps angles, and serves at the poles too.
  const ProjObject projection(proj().proj_create_conversion_stereographic(
      context, latitude, longitude, 1, 0, 0, "degree", radians_per_degree, "metre", 1));
  const ProjObject axes(
      proj().proj_create_cartesian_2D_cs(context, PJ_CART2D_EASTING_NORTHING, nullptr, 0));
  const std::string name =
      joined(proj().proj_get_name(base.get()), " / local plane at ", longitude, ",", latitude);
  const ProjObject plane(proj().proj_create_projected_crs(context, name.c_str(), base.get(),
                                                          projection.get(), axes.get()));
  return wkt_of(context, plane.get());
}

struct Transformer::Operation {
  ProjContext context;
  ProjObject steps;
};

Transformer::Transformer(const std::string& from, const std::string& to)
    : operation_(std::make_shared<Operation>()) {
  const ProjContext& context = operation_->context;
  const ProjObject source = context.system(from);
  const ProjObject target = context.system(to);
  const ProjObject found(
      proj().proj_create_crs_to_crs_from_pj(context, source.get(), target.get(), nullptr, nullptr));
  if (found) {
    operation_->steps.reset(proj().proj_normalize_for_visualization(context, found.get()));
  }
  if (!operation_->steps) {
    refuse_data("there is no way from ", name_of(source.get()), " to ", name_of(target.get()),
                "; they are not on one planet");
  }
}

std::optional<Transformer> Transformer::projection_of(const std::string& system) {
  // Most systems hold their projection, which saves a search of the database for it.
  auto own = std::make_shared<Operation>();
  const ProjContext& context = own->context;
  const Parts parts(context, system);
  const ProjObject base(proj().proj_crs_get_geodetic_crs(context, parts.horizontal.get()));
  if (!base) {
    return std::nullopt;
  }
  if (proj().proj_get_type(parts.horizontal.get()) == PJ_TYPE_PROJECTED_CRS &&
      proj().proj_get_type(base.get()) == PJ_TYPE_GEOGRAPHIC_2D_CRS &&
      unit_of(context, base.get(), 0).name == "degree") {
    const ProjObject projection(
        proj().proj_crs_get_coordoperation(context, parts.horizontal.get()));
    own->steps.reset(proj().proj_normalize_for_visualization(context, projection.get()));
  }
  return own->steps ? Transformer(own) : Transformer(degrees_under(system), system);
}

void Transformer::apply(Direction direction, std::span<double> xs, std::span<double> ys) {
  proj().proj_trans_generic(operation_->steps.get(),
                            direction == Direction::forward ? PJ_FWD : PJ_INV, xs.data(),
                            sizeof(double), xs.size(), ys.data(), sizeof(double), ys.size(),
                            nullptr, 0, 0, nullptr, 0, 0);
  for (std::size_t index = 0; index < xs.size(); ++index) {
    if (!std::isfinite(xs[index] + ys[index])) {
      xs[index] = ys[index] = std::numeric_limits<double>::quiet_NaN();
    }
  }
}

}  // namespace terrain::detail
