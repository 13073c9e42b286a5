// The files that GDAL reads for us, what lies beside them, and reading them in parts.
#include <cmath>

#include "gis/rasters.hpp"
#include "support/assertions.hpp"
#include "terrain/map_file.hpp"
#include "terrain/resampling.hpp"
#include "terrain/streaming.hpp"
#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

using Formats = WithRasters;

constexpr Origin inside = {500020, 4000030};

void expect_tilted(const Result<Terrain>& map) {
  ASSERT_TRUE(map) << map.error().message;
  EXPECT_EQ(height_of(*map, inside), tilted(inside.x, inside.y));
  EXPECT_EQ(map->extent(), (Extent{500005, 4000005, 500035, 4000035}));
}

std::string bytes_of(const Path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

TEST_F(Formats, OfEveryKindPutTheSameGroundInTheSamePlace) {
  const std::pair<const char*, RasterSpec> files[] = {
      {"cloud.tif", {.driver = "COG"}},
      {"wide.tif", {.type = "Float64"}},
      {"odd.tif", {.type = "UInt16", .options = {"NBITS=12"}}},
      {"points.tif", {.pixel_is_point = true}},
      {"band.bil", {.driver = "EHdr", .type = "Int16"}},
      {"envi.raw", {.driver = "ENVI", .type = "Int16"}},
      {"erdas.img", {.driver = "HFA"}},
      {"grid.xyz", {.driver = "XYZ"}},
      {"cube.nc", {.driver = netcdf_if_installed()}},
      {"surfer.grd", {.driver = "GSBG"}},
      {"grid.asc", {.driver = "AAIGrid"}},
      {"notes.png", {.driver = "PNG", .type = "UInt16"}},
      {"world.png", {.system = "", .driver = "PNG", .type = "Byte", .options = {"WORLDFILE=YES"}}},
      {"world.bmp", {.driver = "BMP", .type = "Byte", .options = {"WORLDFILE=YES"}}},
      {"palette.tif", {.type = "Byte", .has_palette = true}},
      {"palette.png", {.driver = "PNG", .type = "Byte", .has_palette = true}},
  };
  for (const auto& [name, spec] : files) {
    SCOPED_TRACE(name);
    expect_tilted(load(write(name, spec)));
  }
  expect_tilted(load(write_text("mosaic.vrt", R"(<VRTDataset rasterXSize="4" rasterYSize="4">
      <GeoTransform>500000, 10, 0, 4000040, 0, -10</GeoTransform>
      <VRTRasterBand dataType="Float32" band="1"><SimpleSource>
      <SourceFilename relativeToVRT="1">band.bil</SourceFilename>
      </SimpleSource></VRTRasterBand></VRTDataset>)")));
  remove(path("band.bil"));
  EXPECT_TRUE(is_refused(load(path("mosaic.vrt")), "band.bil"));
}

TEST_F(Formats, AreReadFromMemoryUnlessTheyNameOtherFiles) {
  for (const char* driver : {"GTiff", "HFA"}) {
    const std::string bytes = bytes_of(write(driver, {.driver = driver}));
    expect_tilted(load(std::as_bytes(std::span(bytes))));
  }
  const std::string_view list = R"(<VRTDataset rasterXSize="4" rasterYSize="4"></VRTDataset>)";
  EXPECT_TRUE(is_refused(load(std::as_bytes(std::span(list))), "names other files"));
}

TEST_F(Formats, AreReadInTheirArchives) {
  expect_tilted(load(pack(
      "a.nc.gz", {write("a.nc", {.driver = netcdf_if_installed(), .options = {"FORMAT=NC4"}})})));
  expect_tilted(load(pack("a.tif.gz", {write("a.tif")})));
  expect_tilted(
      load(pack("aster.zip", {write("x_dem.tif"),
                              write("x_num.tif", {.height = [](double, double) { return 3; }}),
                              write_text("preview.jpg", "")})));
  expect_tilted(load(pack("band.zip", {write("band.bil", {.driver = "EHdr"}), path("band.hdr")})));

  const Path grid = write("b.asc", {.driver = "AAIGrid"});
  for (const Path& archive : {pack("b.zip", {grid, path("b.prj")}), pack("b.asc.gz", {grid})}) {
    expect_tilted(load(archive));
    EXPECT_EQ(sound(load(archive)).layout().georeference->ground_unit.name, "metre") << archive;
  }
  EXPECT_TRUE(is_refused(load(pack("none.zip", {path("b.prj")})), "no file is named like a map"));
}

TEST_F(Formats, OfTilesInDegreesArePlacedByTheirNamesOrHeaders) {
  const auto height = [](double x, double y) {
    return std::round(1200 * (x - 20) + 2400 * (y - 10));
  };
  const auto tile = [&](const char* driver, int cells) {
    return RasterSpec{.system = "EPSG:4326",
                      .first = {20, 10},
                      .spacing = 1.0 / cells,
                      .columns = cells + 1,
                      .rows = cells + 1,
                      .height = height,
                      .driver = driver,
                      .type = "Int16"};
  };
  const Path srtm = write("N10E020.hgt", tile("SRTMHGT", 1200));
  for (const Path& file : {pack("N10E020.hgt.gz", {srtm}), pack("N10E020.SRTMGL3.hgt.zip", {srtm}),
                           write("n10.dt0", tile("DTED", 120))}) {
    const Terrain map = sound(load(file));
    EXPECT_NEAR(height_of(map, {20.25, 10.5}), 1500, 0.01) << file;
    EXPECT_EQ(map.layout().units, Units::degrees);
  }
}

TEST_F(Formats, ThatAreCutShortAreRefused) {
  const auto rough = [](double x, double y) { return std::sin(x * y); };
  const auto large = [&](const char* driver) {
    return RasterSpec{.columns = 200, .rows = 200, .height = rough, .driver = driver};
  };
  for (const Path& file :
       {write("a.bil", large("EHdr")), write("b.img", large("HFA")), write("c.tif", large("COG")),
        write("e.dat", large("ENVI")), write("f.nc", large(netcdf_if_installed())),
        pack("d.tif.gz", {write("d.tif", large("GTiff"))}), pack("d.zip", {path("d.tif")})}) {
    resize_file(file, file_size(file) / 2);
    EXPECT_TRUE(is_refused(load(file), "truncated")) << file;
  }
}

TEST_F(Formats, InHdf5ThatAreCutShortAreRefusedWithNothingPrinted) {
  const Path file = write(
      "a.nc",
      {.columns = 200, .rows = 200, .driver = netcdf_if_installed(), .options = {"FORMAT=NC4"}});
  resize_file(file, file_size(file) / 2);
  copy_file(file, path("a.h5"));
  testing::internal::CaptureStderr();
  EXPECT_TRUE(is_refused(load(path("a.h5")), "damaged"));
  EXPECT_TRUE(is_refused(load(file), "truncated"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(Formats, ThatHaveAHeaderAreRefusedForOneMissingByte) {
  write_text("e.hdr",
             "ENVI\nsamples = 2\nlines = 2\nbands = 1\nheader offset = 64\ndata type = 1\n");
  write_text("e.dat", std::string(64 + 2 * 2, 'A'));
  // A netCDF file whose two rows are records, each of two floats. A name's letter is its top byte.
  std::string in_records = "CDF\1";
  const auto append = [&](std::initializer_list<int> words) {
    for (const int word : words) {
      for (const int shift : {24, 16, 8, 0}) {
        in_records += static_cast<char>(word >> shift);
      }
    }
  };
  append({2, 10, 2, 1, 'y' << 24, 0, 1, 'x' << 24, 2, 0, 0});  // Up to the variables.
  append({11, 1, 1, 'z' << 24, 2, 0, 1, 0, 0, 5, 8, 96});
  append({0, 0, 0, 0});
  write_text("0.nc", in_records);
  std::vector files = {path("e.dat")};
  if (netcdf_if_installed() == std::string("netCDF")) {
    files.insert(files.end(), {path("0.nc"), write("1.nc", {.driver = "netCDF"}),
                               write("2.nc", {.driver = "netCDF", .options = {"FORMAT=NC2"}})});
  }
  for (const Path& file : files) {
    EXPECT_TRUE(load(file)) << file;
    resize_file(file, file_size(file) - 1);
    EXPECT_TRUE(is_refused(load(file), "truncated")) << file;
  }
}

TEST_F(Formats, TakeTheirPlaceAndScaleFromTheNotesBesideThem) {
  for (const char* driver : {"GTiff", "PNG", "AAIGrid"}) {
    const std::string name = driver + std::string(".map");
    const Path file = write(name, {.driver = driver, .type = "UInt16"});
    const bool has_own_place = driver[0] == 'A';
    write_text(name + ".aux.xml",
               R"(<PAMDataset><GeoTransform>499990, 10, 0, 4000040, 0, -10</GeoTransform>
        <PAMRasterBand band="1"><Offset>100</Offset><Scale>0.5</Scale></PAMRasterBand></PAMDataset>)");
    EXPECT_EQ(height_of(sound(load(file)), inside),
              100 + 0.5 * tilted(inside.x + (has_own_place ? 0 : 10), inside.y))
        << driver;
    write_text(name + ".aux.xml",
               R"(<PAMDataset><PAMRasterBand band="1"><Scale>0.5</Scale></PAMR)");
    EXPECT_TRUE(is_refused(load(file), ".aux.xml is damaged")) << driver;
  }
}

TEST_F(Formats, HaveVoidsWhereTheirMasksAreBlack) {
  const auto mask = [](double x, double y) { return x == 500015 && y == 4000035 ? 0 : 255; };
  for (const char* driver : {"GTiff", "PNG", "COG"}) {
    const Terrain map =
        sound(load(write(driver, {.driver = driver, .type = "Byte", .mask = mask})));
    EXPECT_EQ(map.sample_height(1, 3).status(), Status::hole) << driver;
    EXPECT_EQ(*map.sample_height(1, 0), 110) << driver;
  }
}

TEST_F(Formats, ThatAreRotatedAreResampledOnlyWhenAsked) {
  // Columns run north and rows east, so the ground rises by 1 a metre northwards.
  const Path file = write("a.png", {.system = "", .driver = "PNG", .type = "Byte"});
  write_text("a.png.aux.xml",
             "<PAMDataset><SRS>EPSG:32612</SRS><GeoTransform>500000, 0, 10, 4000000, 10, "
             "0</GeoTransform></PAMDataset>");
  EXPECT_TRUE(is_refused(load(file), "rotated"));
  EXPECT_NEAR(height_of(sound(load(file, {.metric = true})), {500015, 4000025}), 122, 1e-3);
}

TEST_F(Formats, ThatCircleThePlanetHaveGroundAcrossTheirSeam) {
  for (const auto& [system, west] :
       {std::pair{"EPSG:4326", 0.0}, {"+proj=longlat +R=1737400", -180.0}}) {
    const auto column = [first = west + 15](double x, double /*y*/) { return (x - first) / 30; };
    const Terrain map =
        sound(load(write("globe.tif", {system, {west + 15, -75}, 30, 12, 6, column})));
    for (const double turn : {0, 360}) {
      EXPECT_EQ(*bilinear_height_at(map, west + turn, 15), 5.5);
      EXPECT_EQ(height_of(map, {west + turn + 7.5, 15}), 2.75);
    }
    EXPECT_TRUE(is_refused(load(path("globe.tif"), {.metric = true}), "no plane is true"));
  }
}

TEST_F(Formats, GiveTheSameSamplesByTileAsWhole) {
  const auto rough = [](double x, double y) {
    return std::round(100 + 90 * std::sin(x * 0.7 + y * y));
  };
  const auto spec = [&](const char* driver, std::vector<const char*> options = {},
                        const char* system = "EPSG:32612") {
    return RasterSpec{.system = system,
                      .columns = 300,
                      .rows = 171,
                      .height = rough,
                      .driver = driver,
                      .type = "Byte",
                      .options = std::move(options),
                      .nodata = 100};
  };
  const std::pair<Path, LoadOptions> maps[] = {
      {write("tiles.tif", spec("GTiff", {"TILED=YES", "BLOCKXSIZE=48", "BLOCKYSIZE=16"})), {}},
      {write("strips.tif", spec("GTiff", {"BLOCKYSIZE=7", "COMPRESS=LZW"})), {.up = UpAxis::y}},
      {write("a.img", spec("HFA")), {.flip_rows = true}},
      {write("a.asc", spec("AAIGrid")), {}},
      {write("a.png", spec("PNG")), {}},
      {write("askew.tif", spec("GTiff", {}, "ESRI:54008")), {.metric = true}},
  };
  for (auto [file, options] : maps) {
    SCOPED_TRACE(file);
    options.cache_bytes = 0;
    const Terrain whole = sound(load(file, options));
    TiledMap map = sound(in_tiles(sound(MapFile::open(file, options)), 64));
    sound(sound(TileStreamer::start(map.tiles, {.radius = infinity}))
              .wait(map.world, std::array{Vec3d(0, 0, 0)}));
    ASSERT_EQ(map.world.layout(), whole.layout());
    for (int index = 0; index < whole.layout().columns * whole.layout().rows; ++index) {
      const auto [row, column] = std::div(index, whole.layout().columns);
      ASSERT_EQ(map.world.sample_height(column, row).value_or(-1),
                whole.sample_height(column, row).value_or(-1));
    }
  }
}

}  // namespace
}  // namespace terrain::test
