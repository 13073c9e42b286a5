// Folders of tiles, maps that do not share a grid, and the option `metric`.
#include <cmath>

#include "gis/rasters.hpp"
#include "support/assertions.hpp"
#include "terrain/bake.hpp"
#include "terrain/map_file.hpp"
#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

using Folders = WithRasters;

TEST_F(Folders, AreOneMapWithVoidsBetweenTheirTiles) {
  write("dem/a.tif");
  write("dem/b.asc", {.first = {500045, 4000005}, .driver = "AAIGrid"});
  pack("dem/c.zip", {write("c.tif", {.first = {502005, 4002005}})});
  write_text("dem/readme.txt", "Tiles");
  write_text("dem/._a.tif", "A resource fork");
  const Terrain map = sound(load(path("dem")));
  for (const Origin at : {Origin{500040, 4000020}, {502010, 4002030}}) {
    EXPECT_EQ(height_of(map, at), tilted(at.x, at.y));
  }
  EXPECT_EQ(height_at(map, 501000.0, 4001000.0).status(), Status::hole);
  const TiledMap tiled = sound(in_tiles(sound(MapFile::open(path("dem"))), 16));
  EXPECT_EQ(height_at(tiled.world, 501000.0, 4001000.0).status(), Status::hole);
  EXPECT_EQ(height_at(tiled.world, 500040.0, 4000020.0).status(), Status::not_loaded);
}

TEST_F(Folders, WhoseTilesDisagreeAreRefused) {
  write("dem/a.tif");
  write("dem/shade.tif", {.height = [](double, double) { return 180; }});
  EXPECT_TRUE(is_refused(load(path("dem")), "shade.tif disagree by 80 at 500005,4000005"));
}

TEST_F(Folders, DoNotTakeOneTilesUnknownUnitForAnothersMetres) {
  write("dem/a.tif");
  write("dem/b.tif", {.first = {500045, 4000005}, .height_unit = "cubits"});
  EXPECT_TRUE(is_refused(load(path("dem")), "\"cubits\""));
}

TEST_F(Folders, JoinTilesWhoseColumnsThinOutTowardsThePole) {
  const auto height = [](double x, double y) { return 600 * (x - 10) + 60 * (y - 49); };
  const auto tile = [&](double west, double south, int columns) {
    const std::string name = "tile" + std::to_string(west + 100 * south);
    write("dem/" + name + "/" + name + "_DEM.tif", {.system = "EPSG:4326",
                                                    .first = {west, south + 1.0 / 60},
                                                    .spacing = {1.0 / columns, 1.0 / 60},
                                                    .columns = columns,
                                                    .rows = 60,
                                                    .height = height,
                                                    .pixel_is_point = true});
    write("dem/" + name + "/AUXFILES/" + name + "_WBM.tif");
  };
  tile(10, 49, 60);
  tile(11, 49, 60);
  tile(10, 50, 40);
  tile(11, 50, 40);
  for (const UpAxis up : {UpAxis::z, UpAxis::y}) {
    const Terrain map = sound(load(path("dem"), {.up = up}));
    EXPECT_EQ(map.layout().columns, 120);
    EXPECT_EQ(map.layout().rows, 120);
    // Within tiles, and on the seams between them.
    for (const Origin at :
         {Origin{10.3, 49.4}, {11.7, 50.6}, {10.99, 50.5}, {10.5, 50.01}, {10.99, 50.01}}) {
      EXPECT_NEAR(height_of(map, on_map(map, "EPSG:4326", at)), height(at.x, at.y), 1e-3);
    }
  }
}

TEST_F(Folders, JoinTilesAcrossTheDateLine) {
  const auto height = [](double x, double /*y*/) { return x < 0 ? x + 360 : x; };
  write("fiji/east.tif", {"EPSG:4326", {179, -17}, 0.25, 5, 5, height});
  write("fiji/west.tif", {"EPSG:4326", {-180, -17}, 0.25, 5, 5, height});
  const Terrain map = sound(load(path("fiji")));
  EXPECT_EQ(map.layout().columns, 9);
  EXPECT_EQ(height_of(map, {-179.5, -16.5}), 180.5);
}

using Metric = WithRasters;

TEST_F(Metric, BringsTogetherMapsThatAreOtherwiseRefused) {
  const Origin beside = {500100, 4000020};
  const auto other = [&](const char* system, double spacing, const char* unit = "",
                         double metres = 1) {
    const Origin middle = transformed("EPSG:32612", system, beside);
    const auto height = [=](double x, double y) {
      const Origin at = transformed(system, "EPSG:32612", {x, y});
      return tilted(at.x, at.y) / metres;
    };
    return RasterSpec{
        system, {middle.x - 7.5 * spacing, middle.y - 7.5 * spacing}, spacing, 16, 16, height,
        unit};
  };
  const std::pair<RasterSpec, const char*> cases[] = {
      {other("EPSG:32613", 10), "EPSG:32613"},
      {other("EPSG:4326", 1e-4), "EPSG:4326"},
      {other("EPSG:3857", 12), "EPSG:3857"},
      {other("EPSG:32612", 10, "ft", 0.3048), "unit of its heights is 0.3048"},
      {other("EPSG:32612", 12), "spacing"},
  };
  for (const auto& [spec, cause] : cases) {
    SCOPED_TRACE(cause);
    const std::array maps = {write("dem/a.tif"), write("dem/b.tif", spec)};
    EXPECT_TRUE(is_refused(bake(maps, path("w.terrain")), cause));
    EXPECT_TRUE(is_refused(load(path("dem")), "LoadOptions::metric"));
    sound(bake(maps, path("w.terrain"), {.map = {.metric = true}, .tile_cells = 16}));
    for (const Path& joined : {path("w.terrain"), path("dem")}) {
      const Terrain map = sound(load(joined, {.metric = is_directory(joined)}));
      EXPECT_EQ(*map.sample_height(0, static_cast<int>((4000005 - map.layout().origin_y) / 10)),
                100);
      for (const Origin at : {beside, {500033, 4000020}}) {
        EXPECT_NEAR(height_of(map, at), tilted(at.x, at.y), 0.01);
      }
    }
  }
}

TEST_F(Metric, ResamplesOnlyWhereNoScaleIsTrueToOnePercent) {
  const auto height = [](double x, double y) {
    return std::round(6000 * (x - 7) + 1200 * (y - 46));
  };
  for (const auto& [south, keeps_samples] :
       {std::pair{46.0, true}, {-1.0, true}, {61.0, false}, {-85.0, false}}) {
    SCOPED_TRACE(south);
    const double base = height(7, south);
    const Terrain map = sound(
        load(write("a.tif", {.system = "EPSG:4326",
                             .first = {7, south},
                             .spacing = 1.0 / 120,
                             .columns = 121,
                             .rows = 121,
                             .height = [&](double x, double y) { return height(x, y) - base; },
                             .type = "Int16"}),
             {.metric = true}));
    EXPECT_EQ(map.sample_type() == SampleType::i16, keeps_samples);
    // Along a parallel and along a meridian, on a sphere that is good to 0.6%.
    const Origin from = on_map(map, "EPSG:4326", {7.1, south + 0.5});
    const Origin east = on_map(map, "EPSG:4326", {7.9, south + 0.5});
    const Origin north = on_map(map, "EPSG:4326", {7.1, south + 0.9});
    EXPECT_NEAR(std::hypot(east.x - from.x, east.y - from.y) /
                    (0.8 * 111195 * std::cos((south + 0.5) / 57.29578)),
                1, 0.01);
    EXPECT_NEAR(std::hypot(north.x - from.x, north.y - from.y) / (0.4 * 111195), 1, 0.01);
    EXPECT_NEAR(height_of(map, east), 6000, 0.5);
  }
}

TEST_F(Metric, LeavesAMapInMetresAsItIsAndScalesOneInFeet) {
  const Path metres = write("metres.tif");
  EXPECT_EQ(sound(load(metres, {.metric = true})).extent(), sound(load(metres)).extent());
  const Terrain feet = sound(load(write("feet.tif", {.system = "EPSG:2222"}), {.metric = true}));
  EXPECT_NEAR(height_of(feet, {500020 * 0.3048, 4000030 * 0.3048}),
              tilted(500020, 4000030) * 0.3048, 1e-4);
  EXPECT_TRUE(is_refused(load(write_text("a.pgm", "P2 2 2 9 1 2 3 4"), {.metric = true}),
                         "needs a georeferenced map"));
}

}  // namespace
}  // namespace terrain::test
