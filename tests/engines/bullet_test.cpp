#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletCollisionCommon.h>

#include <algorithm>

#include "engines/same_surface.hpp"

namespace terrain::test {
namespace {

/// Scales and places `shape` by the preset's numbers, and compares it with `map`.
void expect_bullets_surface(const LoadedMap& map, btHeightfieldTerrainShape& shape,
                            const Preset& preset) {
  const auto vector = [](const std::array<double, 3>& triple) {
    return btVector3(static_cast<btScalar>(triple[0]), static_cast<btScalar>(triple[1]),
                     static_cast<btScalar>(triple[2]));
  };
  shape.setLocalScaling(vector(preset.scale.value_or(std::array{1.0, 1.0, 1.0})));
  const btTransform place(btQuaternion::getIdentity(), vector(preset.position));
  btCollisionObject object;
  object.setCollisionShape(&shape);

  expect_same_surface(map, 2e-3, [&](float x, float y) {
    const auto at = [&](float up) {
      const btVector3 point = shape.getUpAxis() == 1 ? btVector3(x, up, y) : btVector3(x, y, up);
      return btTransform(btQuaternion::getIdentity(), point);
    };
    btCollisionWorld::ClosestRayResultCallback hit(at(100).getOrigin(), at(-100).getOrigin());
    // Bullet's quick rays cut these patterns otherwise than its collisions do.
    if (const Diagonal diagonal = map.terrain.layout().diagonal;
        diagonal == Diagonal::checker || diagonal == Diagonal::rows) {
      hit.m_flags |= btTriangleRaycastCallback::kF_DisableHeightfieldAccelerator;
    }
    btCollisionWorld::rayTestSingle(at(100), at(-100), &object, &shape, place, hit);
    return hit.hasHit() ? 100 - 200 * hit.m_closestHitFraction : none;
  });
}

TEST(BulletPreset, MeetsBulletsOwnRaysOnScaledShortsWithEachDiagonalAndAxis) {
  const Picture picture = noise(14, 11, -300, 900);
  const std::vector<short> samples(picture.values.begin(), picture.values.end());
  const Preset preset{.engine = Engine::bullet,
                      .scale = std::array{2.0, 1.5, 3.0},
                      .position = {5, -2, 9},
                      .bounds = Interval{-4, 20}};
  for (const UpAxis up : {UpAxis::y, UpAxis::z}) {
    for (const Diagonal diagonal :
         {Diagonal::anti, Diagonal::main, Diagonal::checker, Diagonal::rows}) {
      btHeightfieldTerrainShape shape(14, 11, samples.data(), 0.01F, -4, 20,
                                      up == UpAxis::y ? 1 : 2, diagonal == Diagonal::main);
      shape.setUseDiamondSubdivision(diagonal == Diagonal::checker);
      shape.setUseZigzagSubdivision(diagonal == Diagonal::rows);
      const LoadOptions options{.height_scale = 0.01,
                                .diagonal = diagonal,
                                .up = up,
                                .raw_size = RawSize{14, 11},
                                .raw_type = RawType::i16,
                                .preset = preset};
      expect_bullets_surface(loaded(integer_rows(picture, 16), options), shape, preset);
    }
  }
}

TEST(BulletPreset, MeetsBulletsOwnRaysOnFloatsBoundedByTheirRange) {
  const Picture picture = noise(20, 20, 3, 17);
  const std::vector<float> samples(picture.values.begin(), picture.values.end());
  const auto [lowest, highest] = std::ranges::minmax(samples);
  btHeightfieldTerrainShape shape(20, 20, samples.data(), lowest, highest, 1, false);
  const Preset preset{.engine = Engine::bullet};
  expect_bullets_surface(loaded(float_rows(picture), {.preset = preset}, "a.r32"), shape, preset);
}

}  // namespace
}  // namespace terrain::test
