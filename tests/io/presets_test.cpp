// Each preset against its engine's rule, worked by hand. tests/io/engines runs the real ones.
#include "io/loading.hpp"

namespace terrain::test {
namespace {

using Triple = std::array<double, 3>;

/// Flat but for the top right corner, so that the cell there shows its diagonal.
Picture high_corner(double low, double high) { return {3, 2, {low, low, high, low, low, low}}; }

/// `corner` is where the high corner stands, and `middle` is the centre of its cell.
void expect_surface(const File& file, const LoadOptions& options, UpAxis up, const Triple& corner,
                    const Triple& middle) {
  const LoadedMap map = loaded(file, options);
  EXPECT_EQ(map.terrain.layout().up, up);
  EXPECT_NEAR(height(map, corner[0], corner[1]), corner[2], 1e-3);
  EXPECT_NEAR(height(map, middle[0], middle[1]), middle[2], 1e-3);
}

TEST(Presets, JoltStartsAtItsOffset) {
  const Preset preset{.engine = Engine::jolt, .scale = Triple{2, 3, 4}, .position = {10, 20, 30}};
  expect_surface(png(high_corner(1, 9), 8), {.preset = preset}, UpAxis::y, {14, 30, 47},
                 {13, 32, 23});
}

TEST(Presets, BulletIsCentredInHeightTooAndTakesEitherAxis) {
  const File file = png(high_corner(2, 18), 8);
  Preset preset{.engine = Engine::bullet, .scale = Triple{2, 3, 4}};
  expect_surface(file, {.height_scale = 0.5, .preset = preset}, UpAxis::y, {2, -2, 12}, {1, 0, 0});
  preset.bounds = Interval{0, 20};
  expect_surface(file, {.diagonal = Diagonal::main, .up = UpAxis::z, .preset = preset}, UpAxis::z,
                 {2, -1.5, 32}, {1, 0, -32});
}

TEST(Presets, GodotIsCentredButKeepsItsHeights) {
  const LoadOptions options{.height_range = Interval{0, 51},
                            .preset = Preset{.engine = Engine::godot}};
  expect_surface(png(high_corner(5, 255), 8), options, UpAxis::y, {1, -0.5, 51}, {0.5, 0, 26});
}

TEST(Presets, UnityDividesRawSamplesByAPowerOfTwo) {
  const Preset preset{.engine = Engine::unity, .size = Triple{100, 512, 30}, .position = {1, 2, 3}};
  expect_surface(integer_rows(high_corner(128, 65535), 16),
                 {.raw_size = RawSize{3, 2}, .preset = preset}, UpAxis::y, {101, 3, 513.9921875},
                 {76, 18, 3});
}

TEST(Presets, UnityCountsAPicturesRowsFromTheBottomAndReadsWhiteAsOne) {
  const Preset preset{.engine = Engine::unity, .size = Triple{100, 510, 30}, .position = {1, 2, 3}};
  for (const File& file :
       {png(high_corner(1, 255), 8), png(high_corner(257, 65535), 16), tga(high_corner(1, 255))}) {
    expect_surface(file, {.preset = preset}, UpAxis::y, {101, 33, 512}, {76, 18, 258});
    expect_surface(file, {.flip_rows = true, .preset = preset}, UpAxis::y, {101, 3, 512},
                   {76, 18, 4});
  }
}

TEST(Presets, Terrain3dStartsAtItsImportPositionAndSplitsCellsUnlikeGodot) {
  const Preset preset{
      .engine = Engine::terrain3d, .scale = Triple{2, 500, 2}, .position = {-8, -20, 4}};
  expect_surface(png(high_corner(51, 255), 8), {.preset = preset}, UpAxis::y, {-4, 4, 480},
                 {-5, 5, 80});
  LoadOptions raw = {.raw_size = RawSize{3, 2}, .preset = preset};
  const File r16 = integer_rows(high_corner(0, 65535), 16);
  expect_surface(r16, raw, UpAxis::y, {-4, 4, 480}, {-5, 5, -20});
  raw.height_range = Interval{1, 3};
  expect_surface(r16, raw, UpAxis::y, {-4, 4, 1480}, {-5, 5, 480});
  EXPECT_EQ(preset_layout(preset, 3, 2, {})->height_scale, 500);
}

TEST(Presets, MujocoFlipsAnImageAndStretchesItsValues) {
  const Preset preset{.engine = Engine::mujoco, .size = Triple{4, 1, 6}, .position = {0, 0, 1}};
  expect_surface(png(high_corner(50, 60), 8), {.preset = preset}, UpAxis::z, {4, 1, 7}, {2, 0, 4});
  expect_surface(png(high_corner(50, 50), 8), {.preset = preset}, UpAxis::z, {4, 1, 1}, {2, 0, 1});
  expect_surface(float_rows(high_corner(-1, 1)),
                 {.raw_size = RawSize{3, 2}, .raw_type = RawType::f32, .preset = preset}, UpAxis::z,
                 {4, -1, 7}, {2, 0, 1});
}

TEST(Presets, RaylibAveragesTheHighBytesOfAnyColour) {
  const LoadOptions options{.preset = Preset{.engine = Engine::raylib, .size = Triple{8, 765, 2}}};
  Picture coloured{3, 2, Heights(18, 0), 3};
  coloured.values[6] = 200;
  coloured.values[8] = 2;
  expect_surface(png(coloured, 8), options, UpAxis::y, {8, 0, 202}, {6, 1, 101});
  expect_surface(png(high_corner(0, 0x10ff), 16), options, UpAxis::y, {8, 0, 48}, {6, 1, 24});
}

TEST(Presets, UnrealHasItsZeroAtMidGrey) {
  const LoadOptions options{.preset = Preset{.engine = Engine::unreal}};
  expect_surface(png(high_corner(32768, 32768 + 128), 16), options, UpAxis::z, {200, 0, 100},
                 {150, 50, 0});
  expect_surface(png(high_corner(0, 128), 8), options, UpAxis::z, {200, 0, 100}, {150, 50, -25600});
}

TEST(Presets, GiveWayToTheOtherOptionsAndPrevailOverAGeoreference) {
  const LoadOptions options{
      .spacing = 10, .height_scale = 2, .preset = Preset{.engine = Engine::mujoco}};
  expect_surface(esri_ascii(high_corner(1, 5), "xllcorner 500\nyllcorner 500\ncellsize 3\n"),
                 options, UpAxis::z, {10, 5, 10}, {5, 0, 6});
}

TEST(Presets, RefuseNumbersThatTheirEngineDoesNotHave) {
  const std::vector<std::pair<LoadOptions, const char*>> cases = {
      {{.preset = Preset{.engine = Engine::unity}}, "needs Preset::size"},
      {{.preset = Preset{.engine = Engine::jolt, .size = Triple{1, 1, 1}}}, "takes Preset::scale"},
      {{.preset = Preset{.engine = Engine::godot, .scale = Triple{1, 0, 1}}}, "positive"},
      {{.preset = Preset{.engine = Engine::godot, .bounds = Interval{0, 1}}},
       "the bullet preset only"},
      {{.up = UpAxis::y, .preset = Preset{.engine = Engine::unreal}}, "leave out LoadOptions::up"},
  };
  for (const auto& [options, words] : cases) {
    EXPECT_TRUE(
        refused(try_load(png(high_corner(0, 1), 8), options), words, ErrorCode::invalid_argument));
  }
}

TEST(Presets, GiveTheSameLayoutToSamplesAsToAFile) {
  for (const Preset& preset : {Preset{.engine = Engine::bullet, .position = {1, 2, 3}},
                               Preset{.engine = Engine::unity, .size = Triple{4, 5, 6}},
                               Preset{.engine = Engine::unreal}}) {
    const Result<Layout> layout = preset_layout(preset, 3, 2, {7, 900});
    ASSERT_TRUE(layout);
    const LoadOptions raw = {.raw_size = RawSize{3, 2}, .preset = preset};
    EXPECT_EQ(*layout, loaded(integer_rows(high_corner(7, 900), 16), raw).terrain.layout());
  }
  EXPECT_TRUE(refused(preset_layout({}, 1, 2, {}), "2x2", ErrorCode::invalid_argument));
}

}  // namespace
}  // namespace terrain::test
