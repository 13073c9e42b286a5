// Images and RAW files, and the options that place any map.
#include <random>

#include "io/loading.hpp"
#include "io/scratch_file.hpp"
#include "terrain/map_file.hpp"
#include "terrain/masks.hpp"

namespace terrain::test {
namespace {

const Picture four_steps{2, 2, {0, 1, 2, 3}};

Picture rgb_square(double red, double green, double blue) {
  return {2, 2, {0, 0, 0, 0, 0, 0, 0, 0, 0, red, green, blue}, 3};
}

TEST(EveryFormat, HasTheTopRowOfThePictureAsRowZero) {
  for (const Picture& picture : {lopsided(19, 21), lopsided(5, 2)}) {
    for (const NamedFile& file : in_every_format(picture)) {
      const Heights heights = heights_of(file.bytes, {}, file.name);
      ASSERT_EQ(heights.size(), picture.values.size()) << file.name;
      for (std::size_t i = 0; i < heights.size(); ++i) {
        ASSERT_NEAR(heights[i], picture.values[i], file.tolerance) << file.name << " at " << i;
      }
    }
  }
}

TEST(EveryFormat, ReadsTheSameFromDiskAsFromNamelessMemory) {
  for (const NamedFile& file : in_every_format(lopsided(19, 21))) {
    const ScratchFile on_disk(file.name, file.bytes);
    const Result<LoadedMap> map = load_map(on_disk.path());
    ASSERT_TRUE(map) << map.error().message;
    EXPECT_EQ(heights_of(*map), heights_of(file.bytes, {}, "")) << file.name;
  }
}

TEST(EveryFormat, GivesAnyRowsAsItGivesThemInTheWhole) {
  for (const NamedFile& file : in_every_format(lopsided(19, 21))) {
    for (const bool flip : {false, true}) {
      const LoadOptions options{.spacing = Spacing{2, 3}, .flip_rows = flip};
      const Heights whole = heights_of(file.bytes, options, file.name);
      Result<MapFile> opened = MapFile::open(bytes_in(file.bytes), options, file.name);
      for (const int first : {14, 0, 3}) {
        const Result<MapSamples> band = opened->read_rows(first, 7);
        ASSERT_TRUE(band) << band.error().message;
        const auto widen = [](auto values) { return Heights(values.begin(), values.end()); };
        EXPECT_EQ(std::visit(widen, band->values),
                  Heights(whole.begin() + first * 19, whole.begin() + (first + 7) * 19))
            << file.name;
        EXPECT_EQ(band->layout.origin_y, 3 * first);
      }
      EXPECT_TRUE(refused(opened->read_rows(15, 7), "19x7 samples", ErrorCode::invalid_argument));
    }
  }
}

TEST(Png, KeepsAllSixteenBitsWhateverItsGamma) {
  const Picture picture{2, 2, {0x1200, 0x12ff, 0x8000, 0xffff}};
  EXPECT_EQ(heights_of(png(picture, 16)), picture.values);
  EXPECT_EQ(heights_of(png(picture, 16, png_chunk("gAMA", integer_bytes(45455, 4, Order::big)))),
            picture.values);
}

TEST(Png, KeepsTheValuesOfFewerThanEightBits) {
  for (const int bits : {1, 2, 4}) {
    const double white = (1 << bits) - 1;
    const Picture picture{3, 2, {0, 1, white, white, 0, 1}};
    EXPECT_EQ(heights_of(png(picture, bits)), picture.values);
    EXPECT_EQ(heights_of(png(picture, bits), {.height_range = Interval{0, 60}})[2], 60);
    EXPECT_EQ(loaded(png(picture, bits)).info.bits, bits);
  }
}

TEST(Png, IgnoresAlphaAndTransparencyUnlessAskedForAlpha) {
  const File with_alpha = png({2, 2, {0, 9, 1, 8, 2, 7, 3, 0}, 2}, 16);
  EXPECT_EQ(heights_of(with_alpha), four_steps.values);
  EXPECT_EQ(heights_of(with_alpha, {.channel = Channel::a}), (Heights{9, 8, 7, 0}));
  for (const int bits : {2, 8, 16}) {
    const File transparent = png_chunk("tRNS", integer_bytes(2, 2, Order::big));
    EXPECT_EQ(heights_of(png(four_steps, bits, transparent)), four_steps.values);
  }
}

TEST(Palettes, GiveTheirGreysAndNotTheIndices) {
  const Heights greys = {200, 7, 90, 0};
  const File entries = integer_rows({12, 1, {200, 200, 200, 7, 7, 7, 90, 90, 90, 0, 0, 0}}, 8);
  EXPECT_EQ(heights_of(png(four_steps, 2, png_chunk("PLTE", entries))), greys);
  EXPECT_EQ(heights_of(bmp(four_steps, 4, {200, 7, 90, 0})), greys);
  EXPECT_EQ(heights_of(bmp(four_steps, 8, {200, 7, 90, 0})), greys);
  EXPECT_EQ(heights_of(bmp({2, 2, {0, 1, 1, 1}}, 1, {255, 0})), (Heights{255, 0, 0, 0}));
  EXPECT_TRUE(refused(try_load(bmp(four_steps, 8, {1, 2, 3})), "colour 3 of 3"));

  for (const bool run_length : {false, true}) {
    File indexed = tga(four_steps, 8, run_length);
    indexed.replace(1, 7, integer_rows({7, 1, {1, run_length ? 9.0 : 1.0, 0, 0, 4, 0, 24}}, 8));
    EXPECT_EQ(heights_of(indexed.insert(18, entries)), greys);
  }
}

TEST(Bmp, WithSixteenBitsHasFiveToAChannel) {
  EXPECT_EQ(heights_of(bmp({2, 2, {0, 0x7fff, 0x7fff, 0}}, 16)), (Heights{0, 255, 255, 0}));
}

TEST(Colour, IsGreyWhileTheChannelsDifferByTwoIn255) {
  EXPECT_EQ(heights_of(png(rgb_square(100, 102, 100), 8))[3], 101);
  EXPECT_EQ(heights_of(png(rgb_square(1000, 1514, 1000), 16))[3], 1171);
  EXPECT_TRUE(refused(try_load(png(rgb_square(100, 103, 100), 8)), "(100, 103, 100)"));
  EXPECT_TRUE(refused(try_load(png(rgb_square(1000, 1000, 1515), 16)), "coloured"));
}

TEST(Errors, NameOptionsAsDataThatAProgramCanRespell) {
  const Error error = try_load("1234567", {}, "LoadOptions::up.raw").error();
  const std::string cause = "LoadOptions::up.raw: 7 bytes is not a square of 16-bit samples; give ";
  EXPECT_EQ(error.message,
            cause + "LoadOptions::raw_size or LoadOptions::raw_type, unless it is truncated");
  const auto spell = [](const OptionMention& option) {
    return std::string(option.name) + (option.asks_value ? "=?" : "");
  };
  EXPECT_EQ(error.message_with(spell), cause + "raw_size=? or raw_type, unless it is truncated");
}

TEST(Errors, AboutAMaskNameTheMasksOwnOption) {
  LoadedMap map = loaded(png(four_steps, 8));
  const File coloured = png(rgb_square(128, 64, 32), 8);
  EXPECT_TRUE(refused(load_holes(map.terrain, bytes_in(coloured)), "give MaskOptions::channel"));
  EXPECT_TRUE(refused(load_holes(map.terrain, bytes_in(coloured), {.channel = Channel::a}),
                      "for MaskOptions::channel to read", ErrorCode::invalid_argument));
}

TEST(Colour, IsRefusedUntilAChannelOrAnEncodingIsNamed) {
  const Picture picture = rgb_square(128, 64, 32);
  for (const File& file : {png(picture, 8), bmp(picture, 24), tga(picture), tga(picture, 8, true),
                           hdr(picture), binary_pgm(picture, 255), text_pgm(picture, 255)}) {
    EXPECT_TRUE(refused(try_load(file), "LoadOptions::channel"));
    EXPECT_TRUE(refused(try_load(file), "LoadOptions::encoding"));
    EXPECT_EQ(heights_of(file, {.channel = Channel::r})[3], 128);
    EXPECT_EQ(heights_of(file, {.channel = Channel::g})[3], 64);
    EXPECT_EQ(heights_of(file, {.channel = Channel::b})[3], 32);
    EXPECT_TRUE(refused(try_load(file, {.channel = Channel::a}),
                        "no channel a for LoadOptions::channel", ErrorCode::invalid_argument));
  }
}

TEST(MapTiles, DecodeToMetres) {
  const LoadOptions mapbox{.encoding = Encoding::terrain_rgb};
  const LoadOptions terrarium{.encoding = Encoding::terrarium};
  // -10000 + 0.1·(65536 + 150·256 + 99), and 137·256 + 219 + 68/256 − 32768.
  EXPECT_EQ(heights_of(png(rgb_square(1, 150, 99), 8), mapbox),
            (Heights{-10000, -10000, -10000, 403.5}));
  EXPECT_EQ(heights_of(bmp(rgb_square(137, 219, 68), 24), terrarium),
            (Heights{none, none, none, 2523.265625}));
  EXPECT_TRUE(loaded(png(rgb_square(1, 150, 99), 8), mapbox).info.has_vertical_scale);
  EXPECT_TRUE(
      refused(try_load(png(four_steps, 8), mapbox), "8-bit RGB", ErrorCode::invalid_argument));
  EXPECT_TRUE(refused(try_load(jpeg(rgb_square(1, 150, 99)), mapbox), "JPEG"));
}

TEST(Colour, ATransparentPixelOfAMapTileIsAVoid) {
  const LoadOptions mapbox{.encoding = Encoding::terrain_rgb};
  const Picture rgba{2, 2, {0, 0, 0, 0, 1, 150, 99, 0, 1, 150, 99, 1, 1, 150, 99, 255}, 4};
  EXPECT_EQ(heights_of(png(rgba, 8), mapbox), (Heights{none, none, 403.5, 403.5}));
  EXPECT_EQ(heights_of(png(rgba, 8), {.encoding = Encoding::terrarium})[1], none);

  const Heights one_left = {none, none, none, 403.5};
  const File clear_black = png_chunk("tRNS", File(6, '\0'));
  EXPECT_EQ(heights_of(png(rgb_square(1, 150, 99), 8, clear_black), mapbox), one_left);
  const File palette =
      png_chunk("PLTE", File("\0\0\0\x01\x96\x63", 6)) + png_chunk("tRNS", File(1, '\0'));
  EXPECT_EQ(heights_of(png({2, 2, {0, 0, 0, 1}}, 8, palette), mapbox), one_left);
}

Picture rolling(double middle, double swing, double step = 1) {
  Picture picture{65, 65, {}};
  for (int row = 0; row < 65; ++row) {
    for (int column = 0; column < 65; ++column) {
      const double value = middle + swing * std::sin(column / 7.0) * std::cos(row / 5.0);
      picture.values.push_back(step * std::round(value / step));
    }
  }
  return picture;
}

TEST(Raw, InTheOtherByteOrderIsRefusedByNamingItsType) {
  for (const double swing : {200, 3000, 30000}) {
    const Picture hills = rolling(32000, swing);
    const File big = integer_rows(hills, 16, Order::big);
    EXPECT_TRUE(refused(try_load(big, {}, "map.raw"), "LoadOptions::raw_type u16be")) << swing;
    EXPECT_EQ(heights_of(big, {.raw_type = RawType::u16be}), hills.values);
    EXPECT_TRUE(try_load(big, {.raw_type = RawType::u16}));
  }
  const Picture coast = rolling(0, 900);
  const File shorts = integer_rows(coast, 16, Order::big);
  EXPECT_TRUE(refused(try_load(shorts, {.raw_type = RawType::i16}), "raw_type i16be"));
  EXPECT_EQ(heights_of(shorts, {.raw_type = RawType::i16be}), coast.values);
  for (const Picture& picture : {coast, rolling(1, 1, 0x1p-23)}) {
    EXPECT_TRUE(refused(try_load(float_rows(picture, 32, Order::big), {}, "a.r32"), "type f32be"));
    EXPECT_TRUE(
        refused(try_load(float_rows(picture), {.raw_type = RawType::f32be}), "noise as f32be"));
  }
  EXPECT_EQ(heights_of(float_rows(coast, 32, Order::big), {.raw_type = RawType::f32be}),
            coast.values);
}

TEST(Raw, InItsOwnByteOrderIsReadHoweverRoughOrTerraced) {
  std::vector<Picture> pictures;
  for (const double step : {1, 256, 257, 513, 1025, 4097, 20000, 40000}) {
    pictures.push_back(rolling(25000, 25000, step));
  }
  std::minstd_rand random(1);
  for (double& value : pictures.emplace_back(rolling(0, 0)).values) {
    value = static_cast<double>(random() % 65536);
  }
  for (const Picture& picture : pictures) {
    EXPECT_EQ(heights_of(integer_rows(picture, 16), {}, "map.raw"), picture.values);
    EXPECT_EQ(heights_of(float_rows(picture), {}, "map.r32"), picture.values);
  }
}

TEST(Raw, IsASquareOfTheTypeThatItsNameOrItsOptionsSay) {
  const Picture wide{2, 2, {0, 0x1234, 40000, 65535}};
  const Picture negative{2, 2, {-32768, -1, 0, 32767}};
  const Picture real{2, 2, {-0.5, 1e6, 0, 2.25}};
  EXPECT_EQ(heights_of(integer_rows(wide, 16), {}, "a.raw"), wide.values);
  EXPECT_EQ(heights_of(integer_rows(wide, 16), {}, "A.R16"), wide.values);
  EXPECT_EQ(heights_of(float_rows(real), {}, "a.r32"), real.values);
  EXPECT_EQ(heights_of(integer_rows(four_steps, 8), {.raw_type = RawType::u8}), four_steps.values);
  EXPECT_EQ(heights_of(integer_rows(wide, 16, Order::big), {.raw_type = RawType::u16be}),
            wide.values);
  EXPECT_EQ(heights_of(integer_rows(negative, 16), {.raw_type = RawType::i16}), negative.values);
}

TEST(Raw, IsNeverMistakenForAnotherFormat) {
  EXPECT_EQ(heights_of("\x89PNG\r\n\x1a\n", {}, "a.raw")[0], 0x5089);
  EXPECT_EQ(loaded(tga(lopsided(7, 2)), {}, "a.raw").terrain.layout().columns, 4);
}

TEST(Raw, MustFillItsSizeExactly) {
  const File file = integer_rows(lopsided(3, 2), 16);
  EXPECT_EQ(heights_of(file, {.raw_size = RawSize{3, 2}}), lopsided(3, 2).values);
  EXPECT_TRUE(refused(try_load(file, {}, "dem.raw"), "dem.raw: 12 bytes is not a square"));
  EXPECT_TRUE(refused(try_load(file, {.raw_size = RawSize{2, 2}}), "take 8 bytes"));
  EXPECT_TRUE(refused(try_load(file, {.raw_size = RawSize{4, 2}}), "take 16 bytes"));
}

TEST(Raw, PastTheLimitCanBeOpenedAndReadInBands) {
  const File file = integer_rows(lopsided(10, 10), 16);
  Result<MapFile> opened = MapFile::open(bytes_in(file), {.max_samples = 30}, "a.raw");
  EXPECT_EQ(opened->layout().rows, 10);
  EXPECT_TRUE(opened->reads_rows_alone());
  EXPECT_TRUE(opened->read_rows(7, 3));
  EXPECT_TRUE(refused(opened->read(), "LoadOptions::max_samples", ErrorCode::too_large));
}

TEST(Options, PlaceAndScaleTheMap) {
  const File file = png({2, 2, {0, 0, 0, 255}}, 8);
  const LoadOptions options{.spacing = Spacing{2, 4},
                            .origin = Origin{100, -50},
                            .height_range = Interval{-10, 30},
                            .diagonal = Diagonal::anti,
                            .up = UpAxis::y};
  const LoadedMap map = loaded(file, options);
  EXPECT_NEAR(height(map, 102, -46), 30, 1e-5);
  EXPECT_NEAR(height(map, 101, -48), -10, 1e-5);
  EXPECT_EQ(map.terrain.layout().up, UpAxis::y);
  EXPECT_EQ(heights_of(file, {.height_scale = 2, .height_offset = 1}), (Heights{1, 1, 1, 511}));
  EXPECT_EQ(heights_of(file, {.flip_rows = true}), (Heights{0, 255, 0, 0}));
  EXPECT_FALSE(loaded(file, {.flip_rows = true}).info.row_zero_on_top);
}

TEST(Options, HeightRangeSpansWhatTheFormatCanHold) {
  LoadOptions options{.height_range = Interval{0, 65535}, .raw_type = RawType::i16};
  EXPECT_EQ(heights_of(integer_rows({2, 2, {-32768, 0, 1, 32767}}, 16), options),
            (Heights{0, 32768, 32769, 65535}));
  options = {.height_range = Interval{10, 20}, .raw_type = RawType::f32};
  EXPECT_EQ(heights_of(float_rows({2, 2, {0, 0.5, 1, 2}}), options), (Heights{10, 15, 20, 30}));
}

TEST(Options, GiveIntegersTheVerticalScaleThatTheyLack) {
  const File file = png(four_steps, 16);
  EXPECT_FALSE(loaded(file).info.has_vertical_scale);
  EXPECT_FALSE(loaded(file, {.height_offset = 5}).info.has_vertical_scale);
  EXPECT_TRUE(loaded(file, {.height_scale = 1}).info.has_vertical_scale);
  EXPECT_TRUE(loaded(hdr(four_steps)).info.has_vertical_scale);
}

TEST(Options, NodataAndNanMakeVoids) {
  const LoadedMap map = loaded(png(four_steps, 8), {.height_scale = 2, .nodata = 2});
  EXPECT_EQ(heights_of(map), (Heights{0, 2, none, 6}));
  EXPECT_EQ(map.voids, 1U);
  const File floats = float_rows({2, 2, {std::nan(""), 0.1, -32768, 3}});
  EXPECT_EQ(heights_of(floats, {.nodata = 0.1}, "a.r32"), (Heights{none, none, -32768, 3}));
  EXPECT_EQ(loaded(floats, {.nodata = 0.1}, "a.r32").voids, 2U);
}

TEST(Options, ThatMakeNoSenseAreRefusedByName) {
  const std::vector<std::pair<LoadOptions, const char*>> cases = {
      {{.spacing = 0}, "LoadOptions::spacing"},
      {{.spacing = Spacing{1, -1}}, "LoadOptions::spacing"},
      {{.spacing = std::nan("")}, "LoadOptions::spacing"},
      {{.spacing = 1e20}, "spacing"},
      {{.origin = Origin{0, none}}, "LoadOptions::origin"},
      {{.height_scale = none}, "LoadOptions::height_scale"},
      {{.height_offset = std::nan("")}, "LoadOptions::height_offset"},
      {{.height_range = Interval{5, 5}}, "LoadOptions::height_range"},
      {{.height_scale = 2, .height_range = Interval{0, 1}}, "LoadOptions::height_range"},
      {{.raw_size = RawSize{1, 9}}, "LoadOptions::raw_size"},
      {{.encoding = Encoding::terrarium, .channel = Channel::r}, "LoadOptions::encoding"},
      {{.nodata = -9999}, "LoadOptions::nodata"},
  };
  for (const auto& [options, words] : cases) {
    EXPECT_TRUE(refused(try_load(png(four_steps, 8), options), words, ErrorCode::invalid_argument));
  }
}

TEST(Options, AllocatorThatHasNoMemoryIsAnError) {
  LoadOptions options;
  options.allocator.allocate = [](void*, std::size_t, std::size_t) -> void* { return nullptr; };
  options.allocator.release = [](void*, void*, std::size_t, std::size_t) {};
  EXPECT_TRUE(refused(try_load(png(four_steps, 8), options), "map: out of memory",
                      ErrorCode::out_of_memory));
}

#ifdef TERRAIN_WITH_OPENEXR
TEST(Exr, ReadsAnyLineOrderAndDataWindowAtFullPrecision) {
  Picture picture = lopsided(3, 300);
  picture.values[4] = 1234.5678F;
  EXPECT_EQ(heights_of(exr(picture, {.decreasing_y = true})), picture.values);
  EXPECT_EQ(heights_of(exr(picture, {.corner = -7})), picture.values);
  EXPECT_EQ(heights_of(exr(picture, {.tiled = true, .corner = 5})), picture.values);
}

TEST(Exr, PicksItsChannelByName) {
  const Picture pairs{2, 2, {0, 9, 1, 9, 2, 9, 3, 9}, 2};
  EXPECT_EQ(heights_of(exr(pairs, {.channels = {"Y", "A"}})), four_steps.values);
  EXPECT_EQ(heights_of(exr(pairs, {.channels = {"layer.Z", "layer.A"}})), four_steps.values);
  EXPECT_EQ(heights_of(exr(four_steps, {.channels = {"R"}})), four_steps.values);
  EXPECT_TRUE(refused(try_load(exr(pairs, {.channels = {"depth", "wet"}})), R"("depth", "wet")"));

  const File coloured = exr(rgb_square(0.5, 0, 0), {.channels = {"R", "G", "B"}});
  EXPECT_TRUE(refused(try_load(coloured), "LoadOptions::channel"));
  EXPECT_EQ(heights_of(coloured, {.channel = Channel::r})[3], 0.5);
}
#endif

}  // namespace
}  // namespace terrain::test
