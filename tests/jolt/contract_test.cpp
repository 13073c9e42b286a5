// What Jolt expects of any shape: true bounds, heed of filters and collectors, and no allocation.
#include "jolt/shapes.hpp"
// That includes Jolt.h, which must come first.
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include <algorithm>
#include <chrono>

#include "support/allocation_counter.hpp"

namespace terrain::test {
namespace {

using JPH::Mat44;
using JPH::Vec3;

template <class Collector>
struct Counter : Collector {
  explicit Counter(bool wants_only_one) : wants_one(wants_only_one) {}

  void AddHit(const typename Collector::ResultType& /*hit*/) override {
    ++hits;
    if (wants_one) {
      this->ForceEarlyOut();
    }
  }

  bool wants_one;
  int hits = 0;
};

/// Furrows, with a box that covers them all and a ray that passes through them all.
class JoltContract : public WithJolt {
 protected:
  /// The hits of a ray, a point, an overlap and a cast.
  using Hits = std::array<int, 4>;

  Hits ask(bool wants_one, const JPH::ShapeFilter& filter = {}) const {
    Counter<JPH::CastRayCollector> ray(wants_one);
    Counter<JPH::CollidePointCollector> point(wants_one);
    Counter<JPH::CollideShapeCollector> overlap(wants_one);
    Counter<JPH::CastShapeCollector> cast(wants_one);
    shape_->CastRay({{0.1F, 3.3F, 0.5F}, {60, 1, 0}}, {}, {}, ray, filter);
    shape_->CollidePoint({3, 3, -1}, {}, point, filter);
    JPH::CollisionDispatch::sCollideShapeVsShape(box_, shape_, Vec3::sOne(), Vec3::sOne(),
                                                 Mat44::sTranslation({32, 32, 1.5F}),
                                                 Mat44::sIdentity(), {}, {}, {}, overlap, filter);
    JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(
        {box_, Vec3::sOne(), Mat44::sTranslation({32, 32, 1.5F}), {0, 0, -1}}, {}, shape_,
        Vec3::sOne(), filter, Mat44::sIdentity(), {}, {}, cast);
    return {ray.hits, point.hits, overlap.hits, cast.hits};
  }

  Terrain terrain_ = map_of({.columns = 65, .rows = 65}, [](int c, int) { return c % 2; }).build();
  JPH::Ref<TerrainShape> shape_ = shape_of(terrain_);
  JPH::Ref<JPH::Shape> box_ = new JPH::BoxShape({33, 33, 1});
};

TEST_F(JoltContract, AFilterThatRefusesTheShapeLeavesNoHits) {
  struct AllBut : JPH::ShapeFilter {
    bool ShouldCollide(const JPH::Shape* shape, const JPH::SubShapeID& /*id*/) const override {
      return shape != refused;
    }
    bool ShouldCollide(const JPH::Shape* /*first*/, const JPH::SubShapeID& /*its id*/,
                       const JPH::Shape* shape, const JPH::SubShapeID& id) const override {
      return ShouldCollide(shape, id);
    }
    const JPH::Shape* refused = nullptr;
  } filter;
  EXPECT_EQ(ask(true, filter), (Hits{1, 1, 1, 1}));
  filter.refused = shape_;
  EXPECT_EQ(ask(true, filter), Hits{});
}

TEST_F(JoltContract, ACollectorThatWantsOneHitEndsTheSearch) {
  // Jolt's testers drop the later hits themselves, so only the time shows that the search has
  // ended.
  const auto time_of = [&](bool wants_one, const Hits& expected) {
    const auto start = std::chrono::steady_clock::now();
    EXPECT_EQ(ask(wants_one), expected);
    return std::chrono::steady_clock::now() - start;
  };
  // Half of the triangles have their backs to the middle of the box, and an overlap leaves those
  // out.
  const auto for_all = time_of(false, {30, 1, 64 * 64, 2 * 64 * 64});
  auto for_one = for_all;
  for (int turn = 0; turn < 20; ++turn) {
    for_one = std::min(for_one, time_of(true, {1, 1, 1, 1}));
  }
  EXPECT_LT(200 * for_one.count(), for_all.count());
}

/// Counts the calls of one of Jolt's allocation hooks while it lives.
template <auto& hook>
class Watch {
 public:
  Watch() {
    original_ = hook;
    calls = 0;
    hook = [](auto... arguments) {
      ++calls;
      return original_(arguments...);
    };
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { hook = original_; }

  static inline int calls = 0;

 private:
  static inline std::remove_reference_t<decltype(hook)> original_;
};

TEST_F(JoltContract, QueriesAllocateNeitherThroughNewNorThroughJolt) {
  const Watch<JPH::Allocate> plain;
  const Watch<JPH::Reallocate> again;
  const Watch<JPH::AlignedAllocate> aligned;
  const auto by_jolt = [] {
    return decltype(plain)::calls + decltype(again)::calls + decltype(aligned)::calls;
  };
  const std::size_t before = allocation_count();
  JPH::RayCastResult first;
  EXPECT_TRUE(shape_->CastRay({{3, 3, 9}, {4, 4, -20}}, {}, first));
  EXPECT_GT(std::ranges::min(ask(false)), 0);
  EXPECT_EQ(allocation_count(), before);
  EXPECT_EQ(by_jolt(), 0);
  shape_of(terrain_);
  EXPECT_GT(by_jolt(), 0);
}

TEST_F(JoltContract, TheBoundsAreThoseOfThePartsGroundWithItsHeadroom) {
  const Layout layout = {.columns = 301, .rows = 97};
  for (const TestMap& map : relatives_of(map_of(layout, [](int c, int r) { return c + 2 * r; }))) {
    Terrain terrain = map.build_tiled(32);
    const auto expect_bounds = [&](const jolt::ShapeOptions& options, const Vec3d& min,
                                   const Vec3d& max) {
      const JPH::Ref<TerrainShape> shape = shape_of(terrain, options);
      JPH::AABox bounds = shape->GetLocalBounds();
      bounds.Translate(shape->GetCenterOfMass());
      EXPECT_TRUE(bounds.mMin.IsClose(to_jolt(map.swap_up(min)), 1e-4F));
      EXPECT_TRUE(bounds.mMax.IsClose(to_jolt(map.swap_up(max)), 1e-4F));
    };
    expect_bounds({}, {0, 0, -1000}, {300, 96, 1492});
    ASSERT_TRUE(terrain.detach({0, 0}));
    expect_bounds({.cells = GridRect{40, 8, 220, 60}, .headroom = 5}, {40, 8, 51}, {260, 68, 401});

    terrain = *Terrain::tiled(map.layout, map.type, 32);
    expect_bounds({.headroom = 0}, {0, 0, -11000}, {300, 96, 9000});
  }
}

}  // namespace
}  // namespace terrain::test
