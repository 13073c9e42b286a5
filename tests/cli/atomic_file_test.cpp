// The one file writer, as a caller of the library sees it. test_streams.py has links and signals.
#include "terrain/atomic_file.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "io/scratch_file.hpp"
#include "terrain/mesh_writer.hpp"

namespace terrain::test {
namespace {

namespace fs = std::filesystem;

Result<void> write(AtomicFile& file, std::string_view text) {
  return file.write(std::as_bytes(std::span(text)));
}

TEST(AtomicFile, ShowsTheEarlierContentUntilItIsCommitted) {
  const ScratchFile target("atomic.txt", "earlier");
  fs::permissions(target.path(), fs::perms::owner_read | fs::perms::owner_write);
  const fs::perms permissions = fs::status(target.path()).permissions();
  Result<AtomicFile> file = AtomicFile::open(target.path());
  ASSERT_TRUE(file && write(*file, "-ater") && file->rewind() && write(*file, "l"));
  EXPECT_EQ(target.bytes(), "earlier");
  ASSERT_TRUE(file->commit());
  EXPECT_EQ(target.bytes(), "later");
  EXPECT_EQ(fs::status(target.path()).permissions(), permissions);
  EXPECT_FALSE(write(*file, "too late"));
  EXPECT_FALSE(file->commit());
}

TEST(AtomicFile, KeepsTheEarlierFileWhenAMeshFails) {
  const ScratchFile target("atomic.obj", "earlier");
  const std::vector<float> heights(4);
  const Terrain terrain = *Terrain::from_samples({.columns = 2, .rows = 2}, heights);
  MeshWriteOptions stopping;
  stopping.before_strip = [](const GridRect&, double) -> Result<void> { return Error{}; };
  EXPECT_FALSE(save_mesh(terrain, MeshFormat::obj, target.path(), stopping));
  EXPECT_EQ(target.bytes(), "earlier");
  EXPECT_TRUE(save_mesh(terrain, MeshFormat::obj, target.path()));
  EXPECT_NE(target.bytes().find("\nv 1 1 0\n"), std::string::npos);
}

}  // namespace
}  // namespace terrain::test
