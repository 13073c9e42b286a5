// TIFF, SRTM and the text formats: where they put the ground, and what they call a void.
#include "io/loading.hpp"
#include "io/scratch_file.hpp"
#include "terrain/map_file.hpp"

namespace terrain::test {
namespace {

const Picture north_first{3, 2, {1, 2, 3, 4, 5, 6}};
const Heights south_first = {4, 5, 6, 1, 2, 3};
const std::string small_header = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n";

TEST(Pgm, IsBigEndianAndKnowsItsHighestValue) {
  EXPECT_EQ(heights_of("P5 2 2 65535\n\x12\x34\x12\x34\x12\x34\x12\x34")[0], 4660);
  const Picture picture{2, 2, {0, 250, 500, 1000}};
  for (const File& file : {binary_pgm(picture, 1000), text_pgm(picture, 1000)}) {
    EXPECT_EQ(heights_of(file), picture.values);
    EXPECT_EQ(heights_of(file, {.height_range = Interval{0, 2000}}), (Heights{0, 500, 1000, 2000}));
  }
  EXPECT_TRUE(refused(try_load(binary_pgm(picture, 999)), "highest is 999"));
  EXPECT_TRUE(refused(try_load(text_pgm(picture, 999)), "highest is 999"));
}

TEST(Pgm, TellsPixelsFromTheBlanksThatLookLikeThem) {
  EXPECT_EQ(heights_of("P5\n2 2\n255\n\n #\r"), (Heights{10, 32, 35, 13}));
  EXPECT_EQ(heights_of("P5\r2 2\r255\r\n #\r"), (Heights{10, 32, 35, 13}));
  EXPECT_EQ(heights_of("P5\r\n2 2\r\n255\r\n\n #\r"), (Heights{10, 32, 35, 13}));
  EXPECT_EQ(heights_of("P2#a\n2#b\n2 9 1 2 #c\n3 4"), (Heights{1, 2, 3, 4}));
}

TEST(Pgm, WithTheWrongContentIsRefusedAtItsLine) {
  EXPECT_TRUE(refused(try_load("P2 2 2 9\n1 2\n3 4.5\n"), "line 3"));
  EXPECT_TRUE(refused(try_load("P2 2 2 9\n1 2\n3 -4\n"), "\"-4\""));
  EXPECT_TRUE(refused(try_load("P2 2 2 9\n1 2\n3 65540\n"), "\"65540\""));
  EXPECT_TRUE(refused(try_load("P2 2 2 9\n1 2\n3 4 5\n"), "no more values"));
  EXPECT_TRUE(refused(try_load("P2 2 2 0\n0 0 0 0\n"), "highest value is 0"));
  EXPECT_TRUE(refused(try_load("P5 2 2 255\n12345678"), "take 4 bytes"));
}

TEST(EsriAscii, PutsSamplesAtTheCentresOfItsCellsWithNorthUp) {
  const LoadedMap corner =
      loaded(esri_ascii(north_first, "xllcorner 100\nyllcorner 200\ncellsize 10\n"));
  EXPECT_EQ(height(corner, 105, 205), 4);
  EXPECT_EQ(height(corner, 125, 215), 3);
  EXPECT_TRUE(corner.info.georeferenced && corner.info.pixel_is_area);
  EXPECT_FALSE(corner.info.row_zero_on_top);
  const LoadedMap centre =
      loaded(esri_ascii(north_first, "xllcenter 100\nyllcenter 200\ndx 10\ndy 2\n"));
  EXPECT_EQ(height(centre, 120, 202), 3);
}

TEST(EsriAscii, ReadsTheSameHoweverItWasSaved) {
  for (const File& file : {
           small_header + "1 2 3\n4 5 6",
           small_header + "1 2\n3 4 5\n\n6\n\n\x1a",
           small_header + "1 2 3 4 5 6\n",
           small_header + " +1.0\t2e0  0.3E1 \n 4. 05 6\n",
           small_header + "1 2,0 3,00\n4,0 5 6\n",
           File("\xef\xbb\xbf\r\nNROWS 2\r\nNCols 3\r\nCELLSIZE 2,5\r\nYLLCORNER 0\r\n"
                "XLLCORNER 0\r\n1 2 3\r\n4 5 6\r\n"),
           File("ncols 3.0\rnrows 2\rxllcorner 0\ryllcorner 0\rcellsize 1\r1 2 3\r4 5 6\r"),
       }) {
    EXPECT_EQ(heights_of(file), south_first) << file;
  }
}

TEST(EsriAscii, ReadsNumbersThatStraddleItsBuffer) {
  Picture picture = lopsided(301, 200);
  for (double& value : picture.values) {
    value += 1000.125;
  }
  EXPECT_EQ(heights_of(esri_ascii(picture), {.flip_rows = true}), picture.values);
}

TEST(EsriAscii, KnowsItsVoids) {
  const Heights expected = {4, none, 6, none, 2, 3};
  for (const char* body :
       {"NODATA_value -1.5\n-1.5 2 3\n4 -1.50 6\n", "-9999 2 3\n4 -32768 6\n",
        "NODATA_value null\nnull 2 3\n4 NULL 6\n",
        "NODATA_value 1.#QNAN\n1.#QNAN 2 3\n4 -1.#IND00 6\n", "NA 2 3\n4 1.#QNAN0 6 # a note\n",
        "NODATA_value nan\nnan 2 3\n4 NaN 6\n",
        "NODATA_value -3.4028234663853e+38\n-3.402823e+38 2 3\n4 -3.4e38 6\n"}) {
    EXPECT_EQ(heights_of(small_header + body), expected) << body;
  }
  EXPECT_EQ(heights_of(small_header + "NODATA_value 1\n1 2 3\n4 5 6\n", {.nodata = 5}),
            (Heights{4, none, 6, 1, 2, 3}));
  EXPECT_TRUE(refused(try_load(small_header + "1 2 3\n4 -3.4e38 6\n"), "LoadOptions::nodata"));
}

TEST(EsriAscii, ThatIsAmbiguousOrMalformedIsRefusedWithTheCause) {
  const std::vector<std::pair<File, const char*>> cases = {
      {small_header + "1 2 3\n4 x 6\n", "line 7: expected a height in row 2 of 2, and found \"x\""},
      {small_header + "1 2 3\n4 5 1.#INF\n", "\"1.#INF\""},
      {small_header + "1.5 2 3\n4 1,234 6\n", "\"1,234\""},
      {small_header + "1,2,3\n4,5,6\n", "\"1,2,3\""},
      {small_header + "1 2 3\n4 5\n6\n", "line 7 has fewer"},
      {small_header + "1 2 3\n4 5 6 7\n", "line 7 has more"},
      {small_header + "1 2 3\n4 5 6\n7 8 9\n", "no more heights"},
      {small_header + "1 2\n3 4\n5 6\n", "swapped"},
      {small_header + "zunits feet\n1 2 3\n4 5 6\n", "\"zunits\""},
      {small_header + "cellsize 3\n1 2 3\n4 5 6\n", "cellsize twice"},
      {small_header + "xllcenter 3\n1 2 3\n4 5 6\n", "both xllcorner and xllcenter"},
      {small_header + "NODATA_value\n1 2 3\n4 5 6\n", "the number for nodata_value"},
      {small_header + File(600, '1') + " 2 3\n4 5 6\n", "too long"},
      {esri_ascii(north_first, "xllcorner 0\nyllcorner 0\n"), "no cellsize"},
      {esri_ascii(north_first, "xllcorner 0\nyllcorner 0\ncellsize -1\n"), "spacing"},
      {"ncols 2.5\nnrows 2\n1 2 3 4 5", "ncols is 2.5"},
  };
  for (const auto& [file, words] : cases) {
    EXPECT_TRUE(refused(try_load(file), words)) << words;
  }
}

TEST(EsriAscii, ThatStatesNoSystemHasSlopesUnlessItMayBeInDegrees) {
  const auto units = [](const std::string& place) {
    return loaded(esri_ascii(north_first, place)).terrain.layout().units;
  };
  for (const char* size : {"0.00083333", "0.001", "0.25"}) {
    EXPECT_EQ(units("xllcorner 7\nyllcorner 46\ncellsize " + File(size) + "\n"), Units::unknown);
  }
  EXPECT_EQ(units("xllcorner 0\nyllcorner 0\ncellsize 0.001\n"), Units::unknown);
  EXPECT_EQ(units("xllcorner -180\nyllcorner -90\ndx 120\ndy 90\n"), Units::unknown);
  EXPECT_EQ(units("xllcorner 0\nyllcorner 0\ncellsize 0.25\n"), Units::uniform);
  EXPECT_EQ(units("xllcorner 7\nyllcorner 46\ncellsize 1\n"), Units::uniform);
  EXPECT_EQ(units("xllcorner 5000\nyllcorner 46\ncellsize 0.001\n"), Units::uniform);
}

TEST(Georeference, GivesTheSameSurfaceWithYUpAndNorthAlongMinusZ) {
  const File file =
      esri_ascii({3, 3, {9, 1, 5, 2, 8, 0, 7, 3, 6}}, "xllcenter 10\nyllcenter 20\ncellsize 2\n");
  for (const Diagonal diagonal :
       {Diagonal::main, Diagonal::anti, Diagonal::checker, Diagonal::rows}) {
    const LoadedMap z_up = loaded(file, {.diagonal = diagonal});
    const LoadedMap y_up = loaded(file, {.diagonal = diagonal, .up = UpAxis::y});
    for (const double x : {10.5, 11.0, 13.0}) {
      for (const double y : {21.0, 23.0, 23.5}) {
        EXPECT_EQ(height(y_up, x, -y), height(z_up, x, y));
        EXPECT_NE(height(z_up, x, y), none);
      }
    }
  }
  EXPECT_TRUE(
      refused(try_load(esri_ascii(north_first), {.diagonal = Diagonal::rows, .up = UpAxis::y}),
              "odd number of rows", ErrorCode::invalid_argument));
}

File srtm_tile() {
  Picture picture{121, 121, std::vector<double>(121 * 121, -5)};
  picture.values[120] = 4660;
  picture.values[60 * 121 + 60] = -32768;
  return integer_rows(picture, 16, Order::big);
}

TEST(Srtm, IsPlacedByItsName) {
  for (const auto& [name, west, south] : {std::tuple{"N46E007.hgt", 7, 46},
                                          {"maps/s01w072.SRTMGL3.HGT", -72, -1},
                                          {"copy of S90W180.hgt", -180, -90}}) {
    const LoadedMap map = loaded(srtm_tile(), {}, name);
    EXPECT_NEAR(height(map, west + 1, south + 1), 4660, 0.01) << name;
    EXPECT_EQ(height(map, west, south), -5);
    EXPECT_EQ(height(map, west + 0.5, south + 0.5), none);
    EXPECT_EQ(map.terrain.layout().units, Units::degrees);
    EXPECT_TRUE(map.info.has_vertical_scale && !map.info.pixel_is_area);
  }
}

TEST(Srtm, NeedsItsCornerAndItsFullSize) {
  EXPECT_TRUE(refused(try_load(srtm_tile(), {}, "dem.hgt"), "LoadOptions::origin"));
  EXPECT_EQ(height(loaded(srtm_tile(), {.origin = Origin{3, 4}}, "dem.hgt"), 3, 4), -5);
  EXPECT_TRUE(refused(try_load(srtm_tile().substr(0, 20000), {}, "N00E000.hgt"), "truncated"));
}

TEST(Srtm, WithASpacingLeavesDegreesBehind) {
  const LoadedMap map = loaded(srtm_tile(), {.spacing = 900}, "N46E007.hgt");
  EXPECT_EQ(map.terrain.layout().units, Units::uniform);
  EXPECT_EQ(height(map, 120 * 900, 120 * 900), 4660);
}

#ifdef TERRAIN_WITH_TIFF

File float_tiff(TiffTags tags) { return tiff(north_first, 32, Number::real, std::move(tags)); }

TEST(Tiff, ReadsEveryKindOfNumber) {
  const Picture negative{2, 2, {-100, -1, 0, 100}};
  for (const int bits : {8, 16, 32}) {
    EXPECT_EQ(heights_of(tiff(north_first, bits, Number::whole)), north_first.values);
    EXPECT_EQ(heights_of(tiff(negative, bits, Number::signed_whole)), negative.values);
  }
  EXPECT_EQ(heights_of(tiff(north_first, 4, Number::whole)), north_first.values);
  EXPECT_EQ(heights_of(tiff(negative, 64, Number::real)), negative.values);
  const File halves = integer_rows({2, 2, {0xc100, 0x7bff, 0x0001, 0x7e00}}, 16);
  EXPECT_EQ(heights_of(tiff(negative, 16, Number::real, {}, {halves})),
            (Heights{-2.5, 65504, 0x1p-24, none}));
}

TEST(Tiff, ReadsTheUsualCompressionsInStripsAndTilesOfEitherByteOrder) {
  const Picture picture = lopsided(35, 18);
  for (const auto& [compression, predictor] :
       {std::pair{1, 1}, {5, 1}, {5, 2}, {8, 1}, {32773, 1}, {50000, 1}}) {
    for (const char* mode : {"wl", "wb8"}) {
      for (const bool tiled : {false, true}) {
        const File file = compressed_tiff(picture, compression, predictor, tiled, mode);
        if (file.empty()) {
          GTEST_SKIP() << "this libtiff was built without compression " << compression;
        }
        EXPECT_EQ(heights_of(file), picture.values) << compression << ' ' << mode;
      }
    }
  }
}

TEST(Tiff, WithSeveralBandsNeedsOneNamed) {
  const Picture pairs{2, 2, {0, 9, 1, 8, 2, 7, 3, 6}, 2};
  const std::vector<File> planes = {integer_rows({2, 2, {0, 1, 2, 3}}, 16),
                                    integer_rows({2, 2, {9, 8, 7, 6}}, 16)};
  for (const File& file :
       {tiff(pairs, 16, Number::whole),
        tiff(pairs, 16, Number::whole, {{planar_configuration, Shorts{2}}}, planes)}) {
    EXPECT_TRUE(refused(try_load(file), "2 bands"));
    EXPECT_EQ(heights_of(file, {.channel = Channel::g}), (Heights{9, 8, 7, 6}));
  }
  EXPECT_EQ(heights_of(tiff(pairs, 16, Number::whole, {{extra_samples, Shorts{2}}})),
            (Heights{0, 1, 2, 3}));
}

TEST(Tiff, FollowsItsPaletteAndItsOrientation) {
  const Shorts greys = {0xffff, 0x0707, 0xffff, 0x0707, 0xffff, 0x0707};
  EXPECT_EQ(heights_of(tiff({2, 2, {0, 1, 1, 1}}, 1, Number::whole,
                            {{photometric, Shorts{3}}, {colour_map, greys}})),
            (Heights{255, 7, 7, 7}));
  EXPECT_EQ(heights_of(float_tiff({{orientation, Shorts{4}}})), south_first);
  EXPECT_TRUE(refused(try_load(float_tiff({{orientation, Shorts{6}}})), "rotated"));
}

TEST(Tiff, ReadsADeflatedLastStripThatIsPaddedToFullHeight) {
  const Picture size{40, 3, {}};
  const TiffTags two_rows_deflated = {{259, Shorts{8}}, {rows_per_strip, Longs{2}}};
  Heights expected(120, 7);
  std::fill_n(expected.begin(), 80, 5);
  EXPECT_EQ(heights_of(tiff(size, 8, Number::whole, two_rows_deflated,
                            {deflated(File(80, 5)), deflated(File(80, 7))})),
            expected);
}

#ifdef TERRAIN_WITH_GDAL

/// Pixels 10 wide, from (0, 20) at the top left.
TiffTags placed(TiffTags tags = {}) {
  tags.emplace(pixel_scale, Doubles{10, 10, 0});
  tags.emplace(tie_points, Doubles{0, 0, 0, 0, 20, 0});
  return tags;
}

Doubles matrix(double xx, double xy, double yx, double yy) {
  return {xx, xy, 0, 0, yx, yy, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
}

TEST(GeoTiff, ShiftsByHalfAPixelForAreasOnly) {
  const Picture ramp{2, 2, {0, 10, 0, 10}};
  const LoadedMap area = loaded(tiff(ramp, 16, Number::whole, placed()));
  EXPECT_EQ(height(area, 5, 15), 0);
  EXPECT_EQ(height(area, 10, 5), 5);
  EXPECT_TRUE(area.info.pixel_is_area && area.info.has_vertical_scale);
  const LoadedMap point =
      loaded(tiff(ramp, 16, Number::whole, placed({{geo_keys, geo_key_directory({{1025, 2}})}})));
  EXPECT_EQ(height(point, 5, 20), 5);
  EXPECT_FALSE(point.info.pixel_is_area);
}

TEST(GeoTiff, HasNorthUpHoweverItsRowsAreStored) {
  EXPECT_EQ(height(loaded(float_tiff(placed())), 25, 15), 3);
  EXPECT_EQ(height(loaded(float_tiff(placed({{tie_points, Doubles{2, 1, 0, 20, 10, 0}}}))), 25, 15),
            3);
  EXPECT_EQ(height(loaded(float_tiff({{transformation, matrix(10, 0, 0, -10)}})), 25, -5), 3);
  EXPECT_EQ(height(loaded(float_tiff({{transformation, matrix(10, 0, 0, 10)}})), 25, 5), 3);
  EXPECT_EQ(height(loaded(float_tiff(placed({{pixel_scale, Doubles{10, -10, 0}}}))), 25, 25), 3);
}

TEST(GeoTiff, ThatIsNoUprightGridIsRefusedByName) {
  EXPECT_TRUE(refused(try_load(float_tiff({{transformation, matrix(10, 1, 1, -10)}})), "rotated"));
  EXPECT_TRUE(refused(try_load(float_tiff({{transformation, matrix(-10, 0, 0, 10)}})), "rotated"));
  EXPECT_TRUE(refused(try_load(float_tiff({{tie_points, Doubles(18, 1)}})), "control points"));
}

TEST(GeoTiff, ComparesNodataInItsOwnTypeBeforeScaling) {
  const std::string scaled = R"(<GDALMetadata><Item name="OFFSET" sample="0" role="offset">-5</Item>
      <Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>)";
  const File file =
      tiff(north_first, 16, Number::whole, placed({{gdal_metadata, scaled}, {gdal_nodata, "2"}}));
  EXPECT_EQ(heights_of(file), (Heights{-3, -2.5, -2, -4.5, none, -3.5}));
  EXPECT_EQ(heights_of(file, {.height_scale = 2, .height_offset = 1})[0], -5);

  const Picture close{2, 2, {16777217, 16777216, 0.1, 0}};
  EXPECT_EQ(heights_of(tiff(close, 32, Number::whole, {{gdal_nodata, "16777217"}})),
            (Heights{none, 16777216, 0, 0}));
  EXPECT_EQ(heights_of(tiff(close, 32, Number::real, {{gdal_nodata, "0.1"}}))[2], none);
  EXPECT_EQ(
      heights_of(tiff({2, 2, {55537, 0, 0, 0}}, 16, Number::whole, {{gdal_nodata, "-9999"}}))[0],
      55537);
}

TEST(GeoTiff, TakesMinus32768AsAVoidWhereAPlainImageDoesNot) {
  const Picture picture{2, 2, {-32768, -9999, -32768, -9999}};
  for (const auto& [bits, number] : {std::pair{16, Number::signed_whole}, {32, Number::real}}) {
    EXPECT_EQ(heights_of(tiff(picture, bits, number)), picture.values);
    EXPECT_EQ(heights_of(tiff(picture, bits, number, placed())),
              (Heights{none, -9999, none, -9999}));
    EXPECT_EQ(loaded(tiff(picture, bits, number, placed({{gdal_nodata, "-9999"}}))).voids, 4U);
  }
}

TEST(GeoTiff, FillsATileThatIsNotStoredWithItsNodataValueOrElseZero) {
  const File tile = integer_rows({16, 16, std::vector<double>(256, 7)}, 16);
  TiffTags tags = placed({{tile_width, Longs{16}}, {tile_length, Longs{16}}});
  for (const double expected : {0.0, none}) {
    const Heights heights = heights_of(tiff({20, 2, {}}, 16, Number::whole, tags, {tile, ""}));
    EXPECT_EQ(heights[15], 7);
    EXPECT_EQ(heights[16], expected);
    tags[gdal_nodata] = "9";
  }
}

TEST(GeoTiff, TakesWhatItsMaskHidesAsVoid) {
  const File file = tiff({3, 2, {1, 0, 0, 4, 5, 6}}, 16, Number::whole);
  EXPECT_EQ(heights_of(with_tiff_mask(file, {3, 2, {1, 1, 0, 0, 1, 1}})),
            (Heights{1, 0, none, none, 5, 6}));
}

TEST(GeoTiff, TakesTransparentPixelsAsVoidsThoughAPlainTiffDoesNot) {
  const Picture picture{2, 2, {7, 65535, 0, 0, 0, 256, 9, 1}, 2};
  const TiffTags with_alpha = {{338, Shorts{2}}};
  EXPECT_EQ(heights_of(tiff(picture, 16, Number::whole, placed(with_alpha))),
            (Heights{0, 9, 7, none}));
  EXPECT_EQ(heights_of(tiff(picture, 16, Number::whole, with_alpha)), (Heights{7, 0, 0, 9}));
}

TEST(GeoTiff, TakesItsPlaceVoidsAndScaleFromTheFilesBesideIt) {
  const ScratchFile file("dem.tif", tiff({3, 2, {1, 2, 3, 4, 5, 6}}, 16, Number::whole));
  const auto add = [&](const char* name, const char* text) {
    std::ofstream(file.path().parent_path() / name) << text;
    return load_map(file.path());
  };
  ASSERT_TRUE(add("dem.tfw", "2\r\n0\r\n0\r\n-0.5\r\n7\r\n46\r\n"));
  ASSERT_TRUE(add("dem.prj", "Projection GEOGRAPHIC\nDatum WGS84\nUnits DD\n"));
  const Result<LoadedMap> map = add("dem.tif.aux.xml", R"(<PAMDataset><PAMRasterBand band="1">
        <NoDataValue le_hex_equiv="0">3.0E+00</NoDataValue><Offset>100</Offset><Scale>2</Scale>
        </PAMRasterBand></PAMDataset>)");
  ASSERT_TRUE(map) << map.error().message;
  EXPECT_EQ(heights_of(*map), (Heights{108, 110, 112, 102, 104, none}));
  EXPECT_EQ(height(*map, 7, 46), 102);
  EXPECT_EQ(height(*map, 9, 45.5), 110);
  EXPECT_EQ(map->terrain.layout().units, Units::degrees);
  EXPECT_TRUE(refused(add("dem.tfw", "2\n0.1\n0.1\n-2\n7\n46\n"), "rotated"));
  EXPECT_TRUE(refused(add("dem.tfw", "2 0 0 -2 7"), "world file"));
}

#endif
#endif

}  // namespace
}  // namespace terrain::test
