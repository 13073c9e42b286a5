// Names that no code page of Windows can spell: Latin, Cyrillic, Chinese and a surrogate pair.
#include <gtest/gtest.h>

#include "io/scratch_file.hpp"
#include "terrain/load.hpp"
#include "terrain/surface.hpp"
#include "terrain/terrain.h"
#include "terrain/terrain_file.hpp"

namespace terrain::test {
namespace {

class FileNames : public testing::Test {
 protected:
  FileNames() {
    create_directory(folder);
    std::ofstream(picture, std::ios::binary) << "P5 2 2 255\n\x07\x07\x07\x07";
  }

  static std::string utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
  }

  const ScratchFile neighbour{"unused"};
  const std::filesystem::path folder = neighbour.path().parent_path() / u8"Höhen карта";
  const std::filesystem::path picture = folder / u8"地形 🗻.pgm";
  const std::filesystem::path baked = folder / u8"地形 🗻.terrain";
};

TEST_F(FileNames, OfAnyScriptAreReadWrittenAndReplaced) {
  const Result<Terrain> map = load(picture);
  ASSERT_TRUE(map) << map.error().message;
  ASSERT_TRUE(save(*map, baked));
  ASSERT_TRUE(save(*map, baked));
  const Result<Terrain> again = load(baked);
  ASSERT_TRUE(again) << again.error().message;
  EXPECT_EQ(height_at(*again, 0.5, 0.5).value_or(0), 7);
}

TEST_F(FileNames, StandInMessagesAsUtf8) {
  const Result<Terrain> absent = load(baked);
  ASSERT_FALSE(absent);
  EXPECT_NE(absent.error().message.find("地形 🗻.terrain"), std::string::npos);
}

TEST_F(FileNames, AreUtf8InTheCInterface) {
  TerrainMap* map = nullptr;
  TerrainError error;
  ASSERT_EQ(terrain_load(utf8(picture).c_str(), nullptr, &map, &error), TERRAIN_OK)
      << error.message;
  EXPECT_EQ(terrain_save(map, utf8(baked).c_str(), 64, nullptr, &error), TERRAIN_OK)
      << error.message;
  terrain_destroy(map);
  const Result<Terrain> again = load(baked);
  ASSERT_TRUE(again) << again.error().message;
  EXPECT_EQ(height_at(*again, 0.5, 0.5).value_or(0), 7);
}

}  // namespace
}  // namespace terrain::test
