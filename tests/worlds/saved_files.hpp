// Files for the tests of the .terrain format: those that stand for each version, and new ones.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "terrain/load.hpp"
#include "worlds/file_bytes.hpp"

namespace terrain::test {

namespace fs = std::filesystem;

/// Never to be written again: they stand for every file that users have.
inline const fs::path version_1_path = TERRAIN_SOURCE_DIR "/tests/worlds/version_1.terrain";
inline const fs::path version_2_path = TERRAIN_SOURCE_DIR "/tests/worlds/version_2.terrain";

inline FileBytes content_of(const fs::path& path) {
  FileBytes bytes(static_cast<std::size_t>(fs::file_size(path)));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

inline Result<Terrain> load_named(const FileBytes& bytes) { return load(bytes, {}, "w.terrain"); }

class TerrainFiles : public testing::Test {
 protected:
  TerrainFiles() { fs::create_directory(folder); }
  ~TerrainFiles() override { fs::remove_all(folder); }

  const fs::path folder =
      fs::temp_directory_path() / ("terrain-test-" + std::to_string(std::random_device()()));
  const fs::path path = folder / "world.terrain";
};

}  // namespace terrain::test
