#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>

#include "engines/same_surface.hpp"

namespace terrain::test {
namespace {

TEST(JoltPreset, MeetsJoltsOwnRays) {
  constexpr int side = 16;
  const Picture picture = noise(side, side, 10, 200);
  const std::vector<float> samples(picture.values.begin(), picture.values.end());
  JPH::RegisterDefaultAllocator();
  const JPH::HeightFieldShapeSettings settings(samples.data(), {-7, 3, 11}, {2, 0.125F, 3}, side);
  const JPH::ShapeRefC shape = settings.Create().Get();

  const Preset preset{
      .engine = Engine::jolt, .scale = std::array{2.0, 0.125, 3.0}, .position = {-7, 3, 11}};
  // Jolt keeps 8 bits of each block's range, here up to 24 m.
  constexpr double jolts_rounding = 24.0 / 255;
  expect_same_surface(
      loaded(png(picture, 8), {.preset = preset}), jolts_rounding, [&](float x, float z) {
        JPH::RayCastResult hit;
        return shape->CastRay({{x, 50, z}, {0, -100, 0}}, {}, hit) ? 50 - 100 * hit.mFraction
                                                                   : none;
      });
}

}  // namespace
}  // namespace terrain::test
