#include <string>

#include "terrain/masks.hpp"
#include "worlds/worlds.hpp"

namespace terrain::test {
namespace {

std::span<const std::byte> bytes_in(std::string_view pgm) { return std::as_bytes(std::span(pgm)); }

/// Two cells across and two down.
Terrain four_cells(Diagonal diagonal = Diagonal::main) {
  return map_of({.columns = 3, .rows = 3, .diagonal = diagonal}, [](int, int) { return 0; })
      .build();
}

std::array<Hole, 4> holes_from(std::string_view pgm, Diagonal diagonal = Diagonal::main,
                               const MaskOptions& options = {}) {
  Terrain terrain = four_cells(diagonal);
  must(set_holes(terrain, {0, 0, 2, 2}, Hole::both));
  must(load_holes(terrain, bytes_in(pgm), options));
  std::array<Hole, 4> holes{};
  must(read_holes(terrain, {0, 0, 2, 2}, holes));
  return holes;
}

using enum Hole;

TEST(Masks, ABlackPixelCutsItsCellOrItsTriangle) {
  EXPECT_EQ(holes_from("P2 2 2 255  255 0  1 255\n"), (std::array{none, both, none, none}));
  EXPECT_EQ(holes_from("P2 2 2 255  255 0  1 255\n", Diagonal::main, {.row_zero_on_top = false}),
            (std::array{none, none, none, both}));
  EXPECT_EQ(holes_from("P2 4 2 1  0 1 1 0  0 0 1 1\n"), (std::array{half_0, half_1, both, none}));
}

TEST(Masks, ABlackSampleCutsTheTrianglesThatTouchIt) {
  constexpr std::string_view middle = "P2 3 3 1  1 1 1  1 0 1  1 1 1\n";
  EXPECT_EQ(holes_from(middle), (std::array{both, half_1, half_0, both}));
  EXPECT_EQ(holes_from(middle, Diagonal::anti), (std::array{half_1, both, both, half_0}));
  EXPECT_EQ(holes_from(middle, Diagonal::checker), (std::array{both, both, both, both}));
}

TEST(Masks, ACellTakesTheMaterialOfItsPixelOrItsFirstSample) {
  for (const char* pgm : {"P2 2 2 255  1 2  3 255\n", "P2 3 3 255  1 2 9  3 255 9  9 9 9\n"}) {
    Terrain terrain = four_cells();
    must(load_materials(terrain, bytes_in(pgm)));
    EXPECT_EQ(surface_at(terrain, 1.5, 0.5)->material, 2);
    EXPECT_EQ(surface_at(terrain, 1.5, 1.5)->material, 255);
  }
}

TEST(Masks, OneThatDoesNotFitChangesNothing) {
  Terrain terrain = four_cells();
  EXPECT_TRUE(is_refused(load_holes(terrain, bytes_in("P2 2 3 1  0 0 0 0 0 0\n")),
                         "2x3 pixels; it needs one for each cell (2x2) or each sample (3x3)"));
  EXPECT_TRUE(is_refused(load_materials(terrain, bytes_in("P2 2 2 999  1 1  1 256\n")),
                         "cell (1,1) is 256"));
  EXPECT_TRUE(is_refused(load_holes(terrain, "no-such-mask.png"), "no-such-mask.png: cannot open"));
  const Answer<Surface> surface = surface_at(terrain, 0.5, 0.25);
  EXPECT_TRUE(surface && surface->material == 0);
}

}  // namespace
}  // namespace terrain::test
