#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/allocation_counter.hpp"
#include "support/prop_oracle.hpp"

namespace terrain::test {
namespace {

const Prop crate = Prop::box({1, 2, 3}, {0.5F, 1, 2});
const Vec3d everywhere = Vec3d::Constant(INFINITY);

std::vector<PropId> listed(const Props& props, const Vec3d& min, const Vec3d& max) {
  std::vector<PropId> ids(props.size());
  ids.resize(*props.in_box(min, max, ids));
  return ids;
}

TEST(PropSet, ChangesTellWhereTheWorldChanged) {
  Props props(UpAxis::y);
  const PropChange added = *props.add(crate);
  EXPECT_EQ(added.before, (Extent{0.5, 1, 1.5, 5}));
  EXPECT_EQ(added.after, added.before);
  const PropChange moved = *props.move(added.id, {11, 2, 3});
  EXPECT_EQ(moved.before, added.after);
  EXPECT_EQ(moved.after, (Extent{10.5, 1, 11.5, 5}));
  EXPECT_EQ(props.replace(added.id, Prop::sphere({0, 0, 0}, 2))->after, (Extent{-2, -2, 2, 2}));
  EXPECT_EQ(props.remove(added.id)->before, (Extent{-2, -2, 2, 2}));
}

TEST(PropSet, AnIdNamesNothingOnceItsPropIsRemoved) {
  Props props(UpAxis::z);
  EXPECT_EQ(props.find({}), nullptr);
  const PropId old = props.add(crate)->id;
  ASSERT_TRUE(props.remove(old));
  const PropId fresh = props.add(crate)->id;
  EXPECT_EQ(fresh.index, old.index);
  for (const PropId id : {old, PropId{}, PropId{7, 1}}) {
    EXPECT_EQ(props.find(id), nullptr);
    EXPECT_FALSE(props.remove(id));
    EXPECT_FALSE(props.move(id, {0, 0, 0}));
    EXPECT_EQ(props.rest_on(id, 1, 2, 1).status(), Status::invalid);
    EXPECT_EQ(props.distance_to_point(id, {0, 0, 0}).status(), Status::invalid);
  }
  EXPECT_NE(props.find(fresh), nullptr);
}

TEST(PropSet, BadPropsAreRefusedByNameAndChangeNothing) {
  const std::pair<Prop, const char*> bad[] = {
      {Prop::box({NAN, 0, 0}, {1, 1, 1}), "centre"},
      {Prop::sphere({0, 0, 2e9}, 1), "centre"},
      {Prop::box({0, 0, 0}, {1, 0, 1}), "half_extents"},
      {Prop::box({0, 0, 0}, {1, 1, 1}, {0, 0, 0, 0}), "rotation"},
      {Prop::box({0, 0, 0}, {1, 1, 1}, {0, INFINITY, 0, 1}), "rotation"},
      {Prop::cylinder({0, 0, 0}, 1, -1), "half_height"},
      {Prop::sphere({0, 0, 0}, NAN), "radius"},
      {{.shape = PropShape{3}}, "shape"},
      {{.half_extents = {1, 1, 1}, .velocity = {0, NAN, 0}}, "velocity"}};
  Props props(UpAxis::z);
  const PropId id = props.add(crate)->id;
  for (const auto& [prop, field] : bad) {
    for (const Result<PropChange>& refused : {props.add(prop), props.replace(id, prop)}) {
      ASSERT_FALSE(refused) << field;
      EXPECT_NE(refused.error().message.find(field), std::string::npos) << field;
    }
  }
  EXPECT_EQ(props.size(), 1U);
  EXPECT_EQ(props.find(id)->centre, crate.centre);
}

TEST(PropSet, RunningOutOfMemoryLosesNothing) {
  for (int budget = 0; budget < 14; ++budget) {
    int left = budget;
    Props props(UpAxis::z,
                {[](void* context, std::size_t bytes, std::size_t alignment) {
                   return (*static_cast<int*>(context))-- > 0 ? operator new (
                                                                    bytes,
                                                                    std::align_val_t{alignment})
                                                              : nullptr;
                 },
                 [](void*, void* memory, std::size_t, std::size_t alignment) {
                   operator delete (memory, std::align_val_t{alignment});
                 },
                 &left});
    std::size_t added = 0;
    while (props.add(crate)) {
      ++added;
    }
    EXPECT_EQ(props.add(crate).error().code, ErrorCode::out_of_memory);
    left = 100;
    EXPECT_TRUE(props.add(crate));
    EXPECT_EQ(listed(props, crate.centre, crate.centre).size(), added + 1);
  }
}

TEST(PropSet, HoldsAMillionAndRefusesMore) {
  Props props(UpAxis::z);
  for (std::size_t index = 0; index < Props::most_props; ++index) {
    const std::size_t row = index / 1024;
    ASSERT_TRUE(props.add(Prop::sphere(Vec3d(double(index % 1024), double(row), 0) * 3, 1)));
  }
  EXPECT_EQ(props.add(crate).error().code, ErrorCode::too_large);
  EXPECT_EQ(listed(props, {30, 30, 0}, {36, 33, 0}).size(), 6U);
}

TEST(PropSet, ListsExactlyThePropsInABoxThroughAnyHistory) {
  for (const UpAxis up : every_up_axis) {
    Random random(3);
    const Vec3d middle = Vec3d(-4e6, 0, 8e3) * (up == UpAxis::y);
    const auto place = [&] { return Vec3d(middle + random_vector(random, 1, 300)); };
    Props props(up);
    std::map<std::uint32_t, std::pair<PropId, Prop>> truth;
    for (int turn = 0; turn < cases(1500); ++turn) {
      const Prop prop = random_prop(random, up, place(), 0.01, turn % 20 == 0 ? 1e6 : 5);
      const auto chosen = truth.lower_bound(static_cast<std::uint32_t>(random.below(600)));
      if (chosen == truth.end() || random.below(2) == 0) {
        const PropId id = props.add(prop)->id;
        ASSERT_TRUE(truth.try_emplace(id.index, id, prop).second);
      } else if (random.below(2) == 0) {
        ASSERT_TRUE(props.replace(chosen->second.first, prop));
        chosen->second.second = prop;
      } else {
        ASSERT_TRUE(props.remove(chosen->second.first));
        truth.erase(chosen);
      }
      if (turn % 5 != 0) {
        continue;
      }
      props = *props.clone();
      const Vec3d centre = place();
      const Vec3d half = random_direction(random).cwiseAbs() * random_size(random, 0.1, 200);
      std::vector<PropId> expected;
      for (const auto& [index, known] : truth) {
        const Vec3d reach = half + PropOracle(known.second, up).half_bounds();
        if (((known.second.centre - centre).cwiseAbs() - reach).maxCoeff() <= 0) {
          expected.push_back(known.first);
        }
      }
      ASSERT_EQ(listed(props, centre - half, centre + half), expected);

      std::array<PropId, 3> few;
      const std::size_t allocations = allocation_count();
      ASSERT_EQ(*props.in_box(centre - half, centre + half, few), expected.size());
      ASSERT_EQ(allocation_count(), allocations);
      expected.resize(few.size());
      ASSERT_TRUE(std::ranges::equal(few, expected));
    }
    EXPECT_EQ(*props.in_box(-everywhere, everywhere, {}), truth.size());
    EXPECT_EQ(props.in_box(everywhere, -everywhere, {}).status(), Status::invalid);
    EXPECT_EQ(props.in_box({NAN, 0, 0}, everywhere, {}).status(), Status::invalid);
  }
}

TEST(PropSet, DistancesAgreeWithTheOracleAndShowTheWayOut) {
  Random random(4);
  for (int turn = 0; turn < cases(3000); ++turn) {
    const UpAxis up = every_up_axis[turn % 2];
    const Prop prop = random_prop(random, up, random_direction(random) * 1e4, 0.05, 3);
    const PropOracle oracle(prop, up);
    Props props(up);
    const PropId id = props.add(prop)->id;
    const Vec3d sole = prop.centre + random_vector(random, 0.1, 8);
    EXPECT_NEAR(props.distance_to_point(id, sole)->distance, oracle.distance(sole), 1e-9);

    const PropDistance found = *props.distance_to_capsule(id, sole, 0.25F, 2);
    const auto gap_after = [&](const Vec3d& move) {
      return oracle.distance(sole + move + up_vector(up) * 0.25,
                             sole + move + up_vector(up) * 1.75) -
             0.25;
    };
    ASSERT_NEAR(gap_after(found.normal.cast<double>() * -found.distance), 0, 1e-6) << turn;
    if (found.distance > -0.25) {
      ASSERT_NEAR(found.distance, gap_after(Vec3d::Zero()), 1e-9) << turn;
      ASSERT_NEAR(oracle.distance(found.point), 0, 1e-9) << turn;
    }
  }
}

TEST(PropSet, ALoweredSphereStopsAtItsFirstTouch) {
  Random random(5);
  int rests = 0;
  for (int turn = 0; turn < cases(3000); ++turn) {
    const UpAxis up = every_up_axis[turn % 2];
    const Vec3d sky = up_vector(up);
    const Prop prop = random_prop(random, up, random_direction(random) * 100, 0.05, 3);
    const PropOracle oracle(prop, up);
    Props props(up);
    const PropId id = props.add(prop)->id;
    const Vec3d place = prop.centre + random_vector(random, 0.1, 4);
    const float radius = turn % 3 == 0 ? 0 : 0.3F;
    const Answer<PropRest> rest =
        props.rest_on(id, place.x(), up == UpAxis::z ? place.y() : place.z(), radius);
    const Vec3d end = place + sky * (rest ? rest->height + radius - place.dot(sky) : -20);
    ASSERT_GT(oracle.distance(end, place + sky * 20), radius - 1e-9) << turn;
    if (rest) {
      ++rests;
      ASSERT_NEAR(oracle.distance(end), radius, 1e-9) << turn;
      ASSERT_LT((rest->point + rest->normal.cast<double>() * radius - end).norm(), 1e-6) << turn;
    }
  }
  EXPECT_GT(rests, 1000);
}

}  // namespace
}  // namespace terrain::test
