// Building a terrain from samples, and what it then knows about itself.
#include <cmath>
#include <new>

#include "support/assertions.hpp"
#include "support/oracle.hpp"
#include "terrain/casts.hpp"
#include "terrain/proximity.hpp"

namespace terrain::test {
namespace {

Result<Terrain> from_four_samples(const Layout& layout, float last = 4) {
  const std::vector<float> samples = {1, 2, 3, last};
  return Terrain::from_samples(layout, samples);
}

TEST(Terrain, KeepsEverySampleInItsPlace) {
  for (const TestMap& map : assorted_maps()) {
    SCOPED_TRACE(map.name);
    const Terrain terrain = map.build();
    const double tolerance = 2 * Oracle(map).rounding();
    ASSERT_EQ(terrain.sample_type(), map.type);
    HeightInterval range{infinity, -infinity};
    for (int row = 0; row < map.layout.rows; ++row) {
      for (int column = 0; column < map.layout.columns; ++column) {
        const double expected = map.vertex(column, row).z();
        const auto height = terrain.sample_height(column, row);
        ASSERT_EQ(height.status(), std::isnan(expected) ? Status::hole : Status::ok);
        if (height) {
          ASSERT_NEAR(*height, expected, tolerance);
          range = {std::min(range.lowest, expected), std::max(range.highest, expected)};
        }
      }
    }
    EXPECT_NEAR(terrain.height_range()->lowest, range.lowest, tolerance);
    EXPECT_NEAR(terrain.height_range()->highest, range.highest, tolerance);
    EXPECT_EQ(terrain.sample_height(-1, 0).status(), Status::outside);
    EXPECT_EQ(terrain.sample_height(map.layout.columns, 0).status(), Status::outside);
    EXPECT_EQ(terrain.sample_height(0, map.layout.rows).status(), Status::outside);
  }
}

TEST(Terrain, StoresEverySixteenBitValueWithoutLoss) {
  for (const SampleType type : {SampleType::u16, SampleType::i16}) {
    const int lowest = type == SampleType::u16 ? 0 : -32768;
    TestMap map =
        map_of({.columns = 256, .rows = 256}, [&](int c, int r) { return lowest + 256 * r + c; });
    map.type = type;
    const Terrain terrain = map.build();
    for (int i = 0; i < 65536; ++i) {
      ASSERT_EQ(terrain.sample_height(i % 256, i / 256).value_or(0.5F), lowest + i);
      ASSERT_EQ(height_at(terrain, i % 256, i / 256).value_or(0.5F), lowest + i);
    }
  }
}

TEST(Terrain, RefusesAMapUnderTwoByTwo) {
  EXPECT_TRUE(is_refused(from_four_samples({.columns = 1, .rows = 4}), "2"));
  EXPECT_TRUE(is_refused(from_four_samples({.columns = 4, .rows = 1}), "2"));
  EXPECT_TRUE(is_refused(from_four_samples({.columns = -2, .rows = -2}), "-2"));
  EXPECT_TRUE(is_refused(from_four_samples({}), "2"));
}

TEST(Terrain, RefusesTheWrongNumberOfSamples) {
  EXPECT_TRUE(is_refused(from_four_samples({.columns = 3, .rows = 2}), "samples"));
  EXPECT_FALSE(from_four_samples({.columns = 2147483647, .rows = 2147483647}));
  const std::vector<float> five(5);
  EXPECT_TRUE(is_refused(Terrain::from_samples({.columns = 2, .rows = 2}, five), "samples"));
}

TEST(Terrain, RefusesABadSpacingByName) {
  for (const double bad : {0.0, -1.0, 1e-30, 1e30, infinity, not_a_number}) {
    EXPECT_TRUE(
        is_refused(from_four_samples({.columns = 2, .rows = 2, .spacing_x = bad}), "spacing"));
    EXPECT_TRUE(
        is_refused(from_four_samples({.columns = 2, .rows = 2, .spacing_y = bad}), "spacing"));
  }
}

TEST(Terrain, RefusesANonFiniteOriginOrHeightByName) {
  for (const double bad : non_finite_numbers) {
    const auto refuses = [&](double Layout::*field, std::string_view cause) {
      Layout layout{.columns = 2, .rows = 2};
      layout.*field = bad;
      return is_refused(from_four_samples(layout), cause);
    };
    EXPECT_TRUE(refuses(&Layout::origin_x, "origin"));
    EXPECT_TRUE(refuses(&Layout::origin_y, "origin"));
    EXPECT_TRUE(refuses(&Layout::height_scale, "height"));
    EXPECT_TRUE(refuses(&Layout::height_offset, "height"));
  }
}

TEST(Terrain, RefusesHeightsPastTheLimitUnlessTheyMarkVoids) {
  EXPECT_TRUE(is_refused(from_four_samples({.columns = 2, .rows = 2}, -3e38F), "height"));
  EXPECT_FALSE(from_four_samples({.columns = 2, .rows = 2}, static_cast<float>(infinity)));
  EXPECT_FALSE(from_four_samples({.columns = 2, .rows = 2, .height_scale = 1e9}));
  EXPECT_TRUE(from_four_samples({.columns = 2, .rows = 2, .nodata = -3e38F}, -3e38F));
}

TEST(Terrain, HasNoVoidsWhenNoSampleCanEqualTheMarker) {
  for (const float marker : {-1.0F, 0.5F, 65536.0F, static_cast<float>(not_a_number)}) {
    const std::vector<std::uint16_t> samples = {0, 65535, 1, 32768};
    const auto terrain =
        Terrain::from_samples({.columns = 2, .rows = 2, .nodata = marker}, samples);
    ASSERT_TRUE(terrain);
    EXPECT_TRUE(height_at(*terrain, 0.75, 0.25)) << marker;
    EXPECT_TRUE(height_at(*terrain, 0.25, 0.75)) << marker;
  }
}

TEST(Terrain, OfVoidsAloneHasNoGround) {
  const Terrain terrain =
      map_of({.columns = 9, .rows = 6}, [](int, int) { return not_a_number; }).build();
  EXPECT_EQ(terrain.height_range().status(), Status::hole);
  EXPECT_EQ(height_at(terrain, 1, 1).status(), Status::hole);
  EXPECT_EQ(closest_point(terrain, {1, 1, 1}).status(), Status::hole);
  EXPECT_EQ(cast_sphere(terrain, {1, 1, 5}, 1, {0, 0, -9}).status(), Status::clear);
}

TEST(Terrain, IsEmptyByDefaultAndAfterAMove) {
  Terrain source = *from_four_samples({.columns = 2, .rows = 2});
  const Terrain target = std::move(source);
  EXPECT_EQ(height_at(target, 1, 1).value_or(0), 4);
  const Terrain fresh;
  // NOLINTNEXTLINE(bugprone-use-after-move)
  for (const Terrain* empty : {&std::as_const(source), &fresh}) {
    EXPECT_EQ(height_at(*empty, 0, 0).status(), Status::outside);
    EXPECT_EQ(surface_at(*empty, 0.0F, 0.0F).status(), Status::outside);
    EXPECT_FALSE(triangle_of(*empty, 0));
    EXPECT_FALSE(empty->height_range());
    EXPECT_FALSE(closest_point(*empty, {0, 0, 1}));
    EXPECT_FALSE(rest_at(*empty, 0, 0, 1));
    EXPECT_FALSE(raycast(*empty, {0, 0, 1}, {0, 0, -2}));
    EXPECT_FALSE(cast_capsule(*empty, {0, 0, 1}, {1, 0, 1}, 1, {0, 0, -2}));
  }
}

/// Lends memory until its allowance of calls is spent.
struct Lender {
  int calls_left = 0;
  std::size_t bytes_lent = 0;

  Allocator allocator() {
    return {[](void* context, std::size_t bytes, std::size_t alignment) -> void* {
              auto& self = *static_cast<Lender*>(context);
              if (self.calls_left-- <= 0) {
                return nullptr;
              }
              self.bytes_lent += bytes;
              return operator new (bytes, std::align_val_t{alignment});
            },
            [](void* context, void* memory, std::size_t bytes, std::size_t alignment) {
              static_cast<Lender*>(context)->bytes_lent -= bytes;
              operator delete (memory, std::align_val_t{alignment});
            },
            this};
  }
};

TEST(Terrain, ReturnsAllMemoryToItsAllocatorWhereverThatRunsOut) {
  const std::vector<std::uint16_t> samples(std::size_t{40} * 40);
  bool built = false;
  for (int allowance = 0; !built; ++allowance) {
    Lender lender{allowance};
    if (const auto terrain =
            Terrain::from_samples({.columns = 40, .rows = 40}, samples, lender.allocator())) {
      built = true;
      EXPECT_GE(lender.bytes_lent, 2 * samples.size());
      EXPECT_GE(terrain->memory_bytes(), lender.bytes_lent);
    } else {
      ASSERT_EQ(terrain.error().code, ErrorCode::out_of_memory);
    }
    EXPECT_EQ(lender.bytes_lent, 0);
  }
}

TEST(Terrain, NeedsUnderTwoPointSevenBytesForASixteenBitSample) {
  const std::vector<std::uint16_t> samples(std::size_t{1025} * 1025);
  const auto terrain = Terrain::from_samples({.columns = 1025, .rows = 1025}, samples);
  EXPECT_LE(terrain->memory_bytes(), samples.size() * 27 / 10);
}

}  // namespace
}  // namespace terrain::test
