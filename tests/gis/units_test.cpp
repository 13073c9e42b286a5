// Right or refused: slopes against arithmetic, in many systems and units and on several planets.
#include <cmath>
#include <numbers>
#include <thread>

#include "gis/rasters.hpp"
#include "support/assertions.hpp"
#include "terrain/casts.hpp"
#include "terrain/mesh.hpp"
#include "terrain/resampling.hpp"
#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

constexpr double radians = std::numbers::pi / 180;
const double tan_30 = std::tan(30 * radians);
constexpr double survey_foot = 1200.0 / 3937;

struct Planet {
  const char* degrees;
  double radius;
  double flattening;
};

constexpr Planet earth = {"EPSG:4326", 6378137, 1 / 298.257223563};
constexpr Planet america = {"EPSG:4269", 6378137, 1 / 298.257222101};
constexpr Planet france = {"EPSG:4275", 6378249.2, 1 / 293.466021294};
constexpr Planet moon = {"+proj=longlat +R=1737400", 1737400, 0};
constexpr Planet mars = {"+proj=longlat +a=3396190 +b=3376200", 3396190, 19990.0 / 3396190};

struct Site {
  const char* system;
  Planet planet;
  Origin place;  ///< In degrees.
  double spacing;
  const char* height_unit;  ///< As the band names it.
  double height_metres;
  Units units;
};

const Site sites[] = {
    {"EPSG:32612", earth, {-111, 36}, 10, "", 1, Units::uniform},
    {"EPSG:2260", america, {-74.5, 42}, 30, "", survey_foot, Units::uniform},
    {"EPSG:2260+6360", america, {-74.5, 42}, 30, "", survey_foot, Units::uniform},
    {"EPSG:3857", earth, {20, 1}, 10, "m", 1, Units::uniform},
    {"EPSG:26913+6360", america, {-105, 36}, 10, "", survey_foot, Units::stretched},
    {"EPSG:2260+5703", america, {-74.5, 42}, 30, "", 1, Units::stretched},
    {"EPSG:2260", america, {-74.5, 42}, 30, "Meters above sea level", 1, Units::stretched},
    {"EPSG:32612", earth, {-111, 36}, 10, "cm", 0.01, Units::stretched},
    {"EPSG:32612", earth, {-111, 36}, 10, "feet", 0.3048, Units::stretched},
    {"EPSG:32612", earth, {-90, 10}, 10, "", 1, Units::stretched},
    {"EPSG:3857", earth, {7, 60}, 10, "", 1, Units::stretched},
    {"EPSG:3857", earth, {170, -45}, 10, "ft", 0.3048, Units::stretched},
    {"EPSG:3413", earth, {10, 89}, 10, "", 1, Units::stretched},
    {"EPSG:6933", earth, {10, 65}, 10, "", 1, Units::stretched},
    {"ESRI:54008", earth, {120, 50}, 10, "", 1, Units::stretched},
    {"EPSG:4807", france, {3, 45}, 1e-4, "", 1, Units::stretched},
    {"+proj=eqc +R=1737400", moon, {30, -70}, 10, "km", 1000, Units::stretched},
    {"EPSG:4326", earth, {7, 0}, 1e-4, "", 1, Units::degrees},
    {"EPSG:4326", earth, {-70, -55}, 1e-4, "US survey foot", survey_foot, Units::degrees},
    {moon.degrees, moon, {7, 20}, 1e-3, "", 1, Units::degrees},
    {mars.degrees, mars, {137, -60}, 1e-3, "km", 1000, Units::degrees},
};

class Slopes : public WithRasters {
 protected:
  /// A plane of 30° that rises towards `bearing`, by the radii of curvature at the site.
  Path write_slope(const Site& site, double bearing) const {
    const double squared = site.planet.flattening * (2 - site.planet.flattening);
    const double shrink = 1 - squared * std::pow(std::sin(site.place.y * radians), 2);
    const double east =
        site.planet.radius / std::sqrt(shrink) * std::cos(site.place.y * radians) * radians;
    const double north = site.planet.radius * (1 - squared) / std::pow(shrink, 1.5) * radians;
    const Origin middle = transformed(site.planet.degrees, site.system, site.place);
    const auto height = [&](double x, double y) {
      const Origin at = transformed(site.system, site.planet.degrees, {x, y});
      return tan_30 / site.height_metres *
             (std::sin(bearing * radians) * east * (at.x - site.place.x) +
              std::cos(bearing * radians) * north * (at.y - site.place.y));
    };
    return write("slope.tif",
                 {.system = site.system,
                  .first = {middle.x - 1.3 * site.spacing, middle.y - 1.6 * site.spacing},
                  .spacing = site.spacing,
                  .height = height,
                  .height_unit = site.height_unit});
  }
};

/// Singly, smoothed and in a batch.
void expect_30_degrees(const Terrain& map, Origin at, double tolerance) {
  EXPECT_NEAR(*slope_at(map, at.x, at.y), 30, tolerance);
  EXPECT_NEAR(slope_of(map, *smooth_normal_at(map, at.x, at.y)), 30, tolerance);
  const std::vector<double> xs(40, at.x);
  const std::vector<double> ys(40, at.y);
  std::vector<float> heights(40);
  std::vector<Vec3> normals(40);
  ASSERT_EQ(*surfaces_at(map, xs, ys, heights, normals), 0U);
  EXPECT_EQ(normals.back(), surface_at(map, at.x, at.y)->normal);
}

TEST_F(Slopes, AreRightInEverySystemAndShapesAreRightOrRefused) {
  for (const Site& site : sites) {
    for (const auto& [bearing, up] : {std::pair{20, UpAxis::z}, {115, UpAxis::y}}) {
      SCOPED_TRACE(testing::Message() << site.system << " " << site.height_unit << " " << bearing);
      const Terrain map = sound(load(write_slope(site, bearing), {.up = up}));
      const Origin at = on_map(map, site.planet.degrees, site.place);
      const bool is_uniform = site.units == Units::uniform;
      EXPECT_EQ(map.layout().units, site.units);
      expect_30_degrees(map, at, is_uniform ? 0.25 : 0.02);  // 1% of the tangent is 0.25°.
      EXPECT_EQ(raycast(map, {0, 0, 0}, {1, 1, 1}).status() != Status::invalid, is_uniform);
      EXPECT_EQ(static_cast<bool>(is_refused(build_mesh(map), "LoadOptions::metric")), !is_uniform);
    }
  }
}

TEST_F(Slopes, AreThoseOfThePlainGridOnceAMapIsMetric) {
  for (const Site& site : sites) {
    for (const auto& [bearing, up] : {std::pair{20, UpAxis::y}, {115, UpAxis::z}}) {
      SCOPED_TRACE(testing::Message() << site.system << " " << site.height_unit << " " << bearing);
      const Terrain map = sound(load(write_slope(site, bearing), {.up = up, .metric = true}));
      const Origin at = on_map(map, site.planet.degrees, site.place);
      ASSERT_EQ(map.layout().units, Units::uniform);
      EXPECT_NEAR(height_of(map, at), 0, 0.01);
      EXPECT_NEAR(*slope_at(map, at.x, at.y), 30, 0.25);
      EXPECT_TRUE(build_mesh(map));
    }
  }
}

TEST_F(Slopes, FollowAStretchThatVariesAcrossAWorldMap) {
  for (const char* projection : {"merc", "eqc", "cea", "sinu"}) {
    SCOPED_TRACE(projection);
    const std::string system = std::string("+R=1737400 +proj=") + projection;
    const double top = transformed(moon.degrees, system, {0, 70}).y;
    // It rises at 30° towards the north, everywhere.
    const auto height = [&](double /*x*/, double y) {
      return tan_30 * moon.radius * radians * transformed(system, moon.degrees, {0, y}).y;
    };
    const Terrain map = sound(
        load(write("world.tif", {system, {-1.5e6, -top}, {1e5, top / 200}, 31, 401, height})));
    for (const double latitude : {-62.0, -31.0, 0.3, 17.0, 58.0}) {
      expect_30_degrees(map, on_map(map, moon.degrees, {11, latitude}), 0.05);
    }
  }
}

TEST_F(Slopes, AreRefusedUntilAMapThatMayBeInDegreesIsGivenItsSystem) {
  const auto height = [](double x, double /*y*/) { return tan_30 * 111319.49 * (x - 7); };
  for (const char* driver : {"GTiff", "AAIGrid", "XYZ"}) {
    const Path file = write(
        driver,
        {.system = "", .first = {7, -0.001}, .spacing = 0.001, .height = height, .driver = driver});
    const Terrain map = sound(load(file));
    const std::vector<double> xs(3, 7.001);
    const std::vector<double> ys(3, 0.0);
    std::vector<float> heights(3);
    std::vector<Vec3> normals(3);
    EXPECT_EQ(*heights_at(map, xs, ys, heights), 0U);
    EXPECT_NEAR(heights[0], 64.27, 0.01);
    EXPECT_FALSE(surfaces_at(map, xs, ys, heights, normals));
    EXPECT_EQ(slope_at(map, 7.0012, 0.0003).status(), Status::invalid);
    EXPECT_EQ(smooth_normal_at(map, 7.0012, 0.0003).status(), Status::invalid);
    EXPECT_TRUE(is_refused(build_mesh(map), "LoadOptions::crs"));
    EXPECT_TRUE(is_refused(load(file, {.metric = true}), "LoadOptions::crs"));

    expect_30_degrees(sound(load(file, {.crs = "EPSG:4326"})), {7.0012, 0.0003}, 0.01);
    EXPECT_GT(*slope_at(sound(load(file, {.crs = "local"})), 7.0012, 0.0003), 89.9);
  }
}

TEST_F(Slopes, AreRefusedWhereHeightsAreInNoKnownLengthUntilTheyAreScaled) {
  const Path file = write("a.tif", {.height_unit = "cubits"});
  EXPECT_TRUE(is_refused(check_slopes(sound(load(file)).layout()), "\"cubits\""));
  const Terrain scaled = sound(load(file, {.height_scale = tan_30 / std::hypot(1, 0.1)}));
  expect_30_degrees(scaled, {500020, 4000021}, 0.01);
  EXPECT_TRUE(check_shapes(scaled.layout()));
}

TEST_F(Slopes, AreRefusedWhereValuesAreDepthsUntilTheyAreTurnedOver) {
  for (const char* const system : {"EPSG:32612+5715", "EPSG:26912+6358"}) {
    const Path file = write("a.tif", {.system = system});
    const Terrain depths = sound(load(file));
    EXPECT_EQ(*depths.sample_height(1, 0), 110);
    EXPECT_TRUE(is_refused(check_slopes(depths.layout()), " of depth"));
    EXPECT_TRUE(is_refused(load(file, {.metric = true}), "negative for depths"));
    const Terrain bed = sound(load(file, {.height_scale = -1}));
    EXPECT_EQ(*bed.sample_height(1, 0), -110);
    EXPECT_TRUE(check_shapes(bed.layout()));
  }
}

using Systems = WithRasters;

TEST_F(Systems, AreNamedWithTheirUnitsInTheRefusal) {
  const Layout feet = sound(load(write("feet.tif", {.system = "EPSG:26913+6360"}))).layout();
  EXPECT_EQ(feet.georeference->system_name,
            "NAD83 / UTM zone 13N (EPSG:26913) + NAVD88 height (ftUS) (EPSG:6360)");
  EXPECT_TRUE(is_refused(check_shapes(feet), "metre along the ground and the US survey foot"));
  EXPECT_TRUE(is_refused(
      check_shapes(sound(load(write("web.tif", {.system = "EPSG:3857"}))).layout()), "EPSG:3857"));
}

TEST_F(Systems, ComeFromAProjectionFileOfEitherStyle) {
  const Path grid = write("a.asc", {.system = "EPSG:26913+6360", .driver = "AAIGrid"});
  EXPECT_DOUBLE_EQ(sound(load(grid)).layout().georeference->height_unit.metres, survey_foot);
  remove(path("a.asc.aux.xml"));
  write_text("a.prj",
             "\xef\xbb\xbfProjection UTM\r\nZone 13\r\nDatum NAD83\r\nZunits FEET\r\nUnits "
             "METERS\r\nParameters\r\n");
  EXPECT_EQ(sound(load(grid)).layout().georeference->height_unit.metres, 0.3048);
  write_text("a.prj", "somewhere");
  EXPECT_TRUE(is_refused(load(grid), ".prj file"));
  EXPECT_TRUE(load(grid, {.crs = "EPSG:32612"}));
}

TEST_F(Systems, ThatAreNoneAreRefusedByName) {
  const Path file = write("a.tif");
  for (const char* system : {"EPSG:99999", "utm", "EPSG:5703", "+proj=nonsense"}) {
    EXPECT_TRUE(is_refused(load(file, {.crs = system}), "system")) << system;
  }
  EXPECT_TRUE(is_refused(load(file, {.crs = "EPSG:4326"}), "past the pole"));
  EXPECT_TRUE(is_refused(CoordinateTransform::between(wgs84, moon.degrees), "not on one planet"));
}

TEST_F(Systems, PlaceAPictureThatIsGivenASpacingAndAnOrigin) {
  const Path picture = write_text("a.pgm", "P2 2 2 9  1 2  3 4");
  EXPECT_TRUE(is_refused(load(picture, {.crs = "EPSG:32612"}), "LoadOptions::origin"));
  for (const UpAxis up : {UpAxis::z, UpAxis::y}) {
    const Terrain map = sound(
        load(picture,
             {.spacing = 10, .origin = Origin{500000, 4000000}, .up = up, .crs = "EPSG:32612"}));
    EXPECT_EQ(height_of(map, on_map(map, "EPSG:32612", {500000, 4000010})), 1);
    EXPECT_EQ(height_of(map, on_map(map, "EPSG:32612", {500010, 4000000})), 4);
  }
}

TEST_F(Systems, LetGpsPointsFindTheirGroundWhereverTheOptionsHavePutIt) {
  const Path file = write("a.tif");
  const Origin gps = transformed("EPSG:32612", "EPSG:4326", {500020, 4000030});
  for (const LoadOptions& options : {LoadOptions{},
                                     {.up = UpAxis::y},
                                     {.origin = Origin{-3, 8}},
                                     {.spacing = Spacing(2, 3), .up = UpAxis::y},
                                     {.origin = Origin{}, .metric = true}}) {
    const Terrain map = sound(load(file, options));
    Origin at = on_map(map, "EPSG:4326", gps);
    EXPECT_NEAR(height_of(map, at), tilted(500020, 4000030), 1e-3);
    ASSERT_TRUE(
        sound(CoordinateTransform::onto(map.layout(), wgs84)).backward({&at.x, 1}, {&at.y, 1}));
    EXPECT_NEAR(at.x, gps.x, 1e-10);
    EXPECT_NEAR(at.y, gps.y, 1e-10);
  }
  EXPECT_TRUE(
      is_refused(CoordinateTransform::onto({.columns = 2, .rows = 2}, wgs84), "LoadOptions::crs"));
}

TEST(Transforms, ServeSeveralThreadsAndCountPointsThatHaveNoImage) {
  const CoordinateTransform transform = sound(CoordinateTransform::between(wgs84, "EPSG:3857"));
  const auto check = [&] {
    std::array xs = {90.0, 0.0, not_a_number};
    std::array ys = {45.0, 95.0, 0.0};
    EXPECT_EQ(*transform.forward(xs, ys), 2U);
    EXPECT_NEAR(xs[0], earth.radius * std::numbers::pi / 2, 1e-6);
    EXPECT_NEAR(ys[0], earth.radius * std::asinh(1), 1e-6);
    EXPECT_TRUE(std::isnan(xs[1]) && std::isnan(ys[1]));
  };
  std::thread other(check);
  check();
  other.join();
  EXPECT_TRUE(sound(CoordinateTransform::between("OGC:CRS84", wgs84)).is_identity());
}

}  // namespace
}  // namespace terrain::test
