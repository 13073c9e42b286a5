// What only a caller of the library can see. test_mesh.py reads the files themselves.
#include "terrain/mesh_writer.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace terrain {
namespace {

Terrain level_ground(std::int32_t side) {
  const std::vector<float> heights(static_cast<std::size_t>(side) * side);
  return *Terrain::from_samples({.columns = side, .rows = side}, heights);
}

TEST(MeshWriter, StopsAtTheSinksFirstError) {
  const Terrain terrain = level_ground(200);
  for (const MeshFormat format : {MeshFormat::obj, MeshFormat::ply, MeshFormat::glb}) {
    int calls = 0;
    const Result<void> written = write_mesh(terrain, format, [&](std::string_view) {
      return ++calls < 2 ? Result<void>() : Error{ErrorCode::io, "full"};
    });
    ASSERT_FALSE(written);
    EXPECT_EQ(written.error().message, "full");
    EXPECT_EQ(calls, 2);
  }
}

TEST(MeshWriter, AnnouncesSmallStripsWithRisingProgress) {
  double last = -1;
  std::int32_t rows = 0;
  MeshWriteOptions options;
  options.before_strip = [&](const GridRect& cells, double done) {
    EXPECT_LE(cells.columns * cells.rows, 1 << 15);
    EXPECT_TRUE(done > last && done < 1);
    last = done;
    rows += cells.rows;
    return Result<void>();
  };
  const auto discard = [](std::string_view) { return Result<void>(); };
  EXPECT_TRUE(write_mesh(level_ground(301), MeshFormat::ply, discard, options));
  EXPECT_EQ(rows, 3 * 300);
}

}  // namespace
}  // namespace terrain
