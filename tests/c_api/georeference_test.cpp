// Coordinate systems and units, and streaming any map, through the C interface.
#include <cmath>
#include <cstring>

#include "c_api/c_map.hpp"
#include "io/scratch_file.hpp"

namespace terrain::test {
namespace {

/// Cells of a thousandth of a degree on the equator, which rise by 111.32 m, and so at 45°.
class CGeoreference : public testing::Test {
 protected:
  CGeoreference() { terrain_init_load_options(&options, sizeof options); }

  CMap load_grid() {
    TerrainMap* map = nullptr;
    EXPECT_EQ(terrain_load(path.c_str(), &options, &map, &error), TERRAIN_OK) << error.message;
    return CMap(map);
  }

  const ScratchFile file{
      "a.asc",
      "ncols 3 nrows 2 xllcenter 7 yllcenter 0 cellsize 0.001\n0 111.32 222.64\n0 111.32 222.64\n"};
  const std::string path = file.path().string();
  TerrainLoadOptions options{};
  TerrainError error{};
};

TEST_F(CGeoreference, SaysWhyAQueryIsRefusedAndWhichOptionHelps) {
  float slope = 0;
  const CMap unknown = load_grid();
  EXPECT_EQ(terrain_slope_at(unknown.get(), 7.0005, 0.0002, &slope), TERRAIN_ERROR_INVALID);
  EXPECT_NE(terrain_check_slopes(unknown.get(), &error), TERRAIN_OK);
  EXPECT_NE(std::strstr(error.message, "TerrainLoadOptions.crs"), nullptr) << error.message;

  options.crs = "EPSG:4326";
  const CMap degrees = load_grid();
  EXPECT_EQ(terrain_slope_at(degrees.get(), 7.0005, 0.0002, &slope), TERRAIN_OK);
  EXPECT_NEAR(slope, 45, 0.001);
  EXPECT_NE(terrain_check_shapes(degrees.get(), &error), TERRAIN_OK);
  EXPECT_NE(std::strstr(error.message, "TerrainLoadOptions.metric"), nullptr) << error.message;
}

TEST_F(CGeoreference, MeasuresAStepInMetresOnAMapInDegrees) {
  double length = 0;
  EXPECT_EQ(terrain_step_length(c_plane().get(), 1, 1, 3, 4, &length), TERRAIN_OK);
  EXPECT_EQ(length, 5);
  options.crs = "EPSG:4326";
  EXPECT_EQ(terrain_step_length(load_grid().get(), 7, 0, 0.001, 0, &length), TERRAIN_OK);
  EXPECT_NEAR(length, 111.319, 0.001);  // The equator is 40,075 km long.
}

TEST_F(CGeoreference, WrapsLongitudesOnlyOnAMapInDegrees) {
  options.crs = "EPSG:4326";
  const CMap degrees = load_grid();
  double wrapped = 0;
  EXPECT_EQ(terrain_wrap_longitude(degrees.get(), 367.5, &wrapped), TERRAIN_OK);
  EXPECT_EQ(wrapped, 7.5);
  EXPECT_EQ(terrain_wrap_longitude(degrees.get(), -175, &wrapped), TERRAIN_OK);
  EXPECT_EQ(wrapped, 185);
  EXPECT_EQ(terrain_wrap_longitude(c_plane().get(), 367.5, &wrapped), TERRAIN_OK);
  EXPECT_EQ(wrapped, 367.5);
  EXPECT_EQ(terrain_wrap_longitude(degrees.get(), 0, nullptr), TERRAIN_ERROR_NULL);
}

TEST_F(CGeoreference, TakesGpsPointsOntoAMetricMapAndBack) {
  options.crs = "EPSG:4326";
  options.metric = 1;
  const CMap map = load_grid();
  TerrainGeoreference place;
  ASSERT_EQ(terrain_georeference(map.get(), &place), TERRAIN_OK);
  EXPECT_STREQ(place.ground_unit, "metre");
  EXPECT_EQ(terrain_check_shapes(map.get(), &error), TERRAIN_OK);
  EXPECT_EQ(terrain_georeference(c_plane().get(), &place), TERRAIN_OUTSIDE);

  TerrainTransform* transform = nullptr;
  ASSERT_EQ(terrain_transform_onto(map.get(), "EPSG:4326", &transform, &error), TERRAIN_OK);
  double x = 7.002;
  double y = 0.0005;
  EXPECT_EQ(terrain_transform_forward(transform, &x, &y, 1, &error), TERRAIN_OK);
  EXPECT_NEAR(std::hypot(x - 111.32, y), 0, 0.01);
  EXPECT_EQ(terrain_transform_backward(transform, &x, &y, 1, &error), TERRAIN_OK);
  EXPECT_NEAR(x, 7.002, 1e-12);
  EXPECT_EQ(terrain_transform_forward(transform, nullptr, &y, 1, &error), TERRAIN_ERROR_NULL);
  terrain_destroy_transform(transform);
  EXPECT_EQ(terrain_transform_between("EPSG:4326", nullptr, &transform, &error),
            TERRAIN_ERROR_NULL);
}

TEST_F(CGeoreference, StreamsAMapThatWasNeverBaked) {
  TerrainMap* made = nullptr;
  TerrainStreamer* streamer = nullptr;
  ASSERT_EQ(terrain_stream_map(path.c_str(), nullptr, 16, nullptr, &made, &streamer, &error),
            TERRAIN_OK);
  const CMap world(made);
  float height = 0;
  EXPECT_EQ(terrain_sample_height(made, 1, 1, &height), TERRAIN_NOT_LOADED);
  const TerrainVec3d player = {7, 0, 0};
  EXPECT_EQ(terrain_update_streamer(streamer, made, &player, 1, true, nullptr, &error), TERRAIN_OK);
  EXPECT_EQ(terrain_sample_height(made, 1, 1, &height), TERRAIN_OK);
  EXPECT_EQ(height, 111.32F);
  terrain_destroy_streamer(streamer);
}

}  // namespace
}  // namespace terrain::test
