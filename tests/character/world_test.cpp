// A character among holes, materials, edits and tiles, in a crowd, and with bad arguments.
#include <thread>

#include "character/conditions.hpp"
#include "character/soak.hpp"
#include "support/allocation_counter.hpp"
#include "support/digest.hpp"
#include "terrain/edits.hpp"

namespace terrain::test {
namespace {

constexpr double tick = 1.0 / 60;
constexpr CharacterSettings person;

TestMap level_map() {
  return map_of({.columns = 49, .rows = 17}, [](int, int) { return 2; });
}

CharacterState after(int ticks, const Terrain& terrain, CharacterState state,
                     const CharacterInput& input = {}) {
  for (; ticks > 0; --ticks) {
    state = move_character(terrain, person, state, input, tick);
  }
  return state;
}

/// Characters all over a map, each with an input of its own.
struct Crowd {
  Crowd(const TestMap& map, const Terrain& terrain, std::size_t count) {
    Random random(1);
    while (states.size() < count) {
      const Vec3d place = map.random_point(random);
      if (const auto state = place_character(terrain, person, place.x(), place.y())) {
        states.push_back(*state);
        inputs.push_back({(random_direction(random) * 8).cast<float>(), random.below(4) == 0});
      }
    }
  }

  std::vector<CharacterState> states;
  std::vector<CharacterInput> inputs;
};

TEST(Holes, SwallowACharacterThatWalksInOrStandsThere) {
  Terrain terrain = level_map().build();
  const CharacterState walker = *place_character(terrain, person, 5, 8);
  const CharacterState stander = *place_character(terrain, person, 12, 8);
  ASSERT_TRUE(set_holes(terrain, {10, 6, 4, 4}, Hole::both));
  EXPECT_EQ(place_character(terrain, person, 12, 8).status(), Status::hole);
  EXPECT_NEAR(after(60, terrain, stander).position.z(), 2 - gravity / 2, 1e-4);
  const CharacterState fallen = after(240, terrain, walker, {.velocity = {3, 0, 0}});
  EXPECT_GT(fallen.position.x(), 16);
  EXPECT_LT(fallen.position.z(), -10);
  EXPECT_TRUE(fallen.underground);
}

TEST(Holes, NarrowerThanTheCapsuleAreWalkedOver) {
  Terrain terrain =
      map_of({.columns = 60, .rows = 20, .spacing_x = 0.1, .spacing_y = 0.1}, [](int, int) {
        return 0;
      }).build();
  ASSERT_TRUE(set_holes(terrain, {20, 0, 3, 19}, Hole::both));
  const CharacterState state =
      after(60, terrain, *place_character(terrain, person, 1, 1), {.velocity = {3, 0, 0}});
  EXPECT_TRUE(is_near(state.position, {4, 1, 0}, 0.03));
}

TEST(Materials, AndTrianglesAreThoseUnderfoot) {
  Terrain terrain = level_map().build();
  ASSERT_TRUE(set_materials(terrain, {10, 0, 5, 16}, 3));
  CharacterState state = *place_character(terrain, person, 8.01, 8.3);
  for (int count = 0; count < 120; ++count) {
    state = after(1, terrain, state, {.velocity = {5, 0, 0}});
    const double x = state.position.x();
    ASSERT_EQ(state.material, x > 10 && x < 15 ? 3 : 0) << x;
    ASSERT_EQ(state.triangle, 2 * (8 * 48 + static_cast<int>(x)) + (x - std::floor(x) < 0.3)) << x;
  }
}

TEST(Edits, LiftOrDropACharacterThatStandsOrWalksOnThem) {
  for (const float speed : {0.0F, 2.0F}) {
    for (const float height : {7.0F, 2.2F, 1.8F, -3.0F}) {
      Terrain terrain = level_map().build();
      const CharacterState before = *place_character(terrain, person, 8, 8);
      ASSERT_TRUE(set_heights(terrain, {4, 4, 9, 9}, std::vector(81, height)));
      const CharacterState state = after(1, terrain, before, {.velocity = {speed, 0, 0}});
      EXPECT_EQ(state.stance, height > 0 ? Stance::grounded : Stance::airborne) << height;
      EXPECT_NEAR(state.position.z(), height > 0 ? height : 2, 2e-3) << height;
    }
  }
}

TEST(Tiles, AMissingOneMakesItWaitAndThenGoOn) {
  const TestMap map = level_map();
  for (const bool jump : {false, true}) {
    Terrain world = map.build_tiled(16);
    ASSERT_TRUE(world.detach({1, 0}));
    EXPECT_EQ(place_character(world, person, 20, 8).status(), Status::not_loaded);
    const CharacterInput onwards = {{5, 0, 0}, jump};
    const CharacterState waiting =
        after(200, world, *place_character(world, person, 9, 8), onwards);
    EXPECT_EQ(waiting.status, Status::not_loaded);
    EXPECT_NEAR(waiting.position.x(), 15.55, 0.16);
    EXPECT_EQ(digest(after(100, world, waiting, onwards)), digest(waiting));

    ASSERT_TRUE(world.attach({1, 0}, map.build_tile(world, {1, 0})));
    const CharacterState resumed = after(60, world, waiting, onwards);
    EXPECT_EQ(resumed.status, Status::ok);
    EXPECT_NEAR(resumed.position.x(), waiting.position.x() + 5, 1e-4);

    ASSERT_TRUE(world.detach({1, 0}));
    EXPECT_EQ(after(100, world, resumed).position, resumed.position);
  }
}

TEST(Tiles, GiveTheBitsOfOneMapOrWait) {
  for (const Relief relief : {Relief::flat, Relief::smooth, Relief::stepped, Relief::spiky}) {
    const TestMap map =
        random_map({relief,
                    {.columns = 49, .rows = 49, .spacing_x = 0.25, .spacing_y = 0.25},
                    SampleType::u16});
    const Terrain whole = map.build();
    const Terrain tiled = map.build_tiled(16);
    Terrain partial = map.build_tiled(16);
    ASSERT_TRUE(partial.detach({1, 1}));
    const Crowd crowd(map, whole, 30);
    int waits = 0;
    for (std::size_t index = 0; index < crowd.states.size(); ++index) {
      CharacterState state = crowd.states[index];
      for (int count = 0; count < 60; ++count) {
        const CharacterState before = state;
        state = after(1, whole, before, crowd.inputs[index]);
        ASSERT_EQ(digest(after(1, tiled, before, crowd.inputs[index])), digest(state));
        const CharacterState other = after(1, partial, before, crowd.inputs[index]);
        waits += other.status == Status::not_loaded ? 1 : 0;
        ASSERT_TRUE(other.status == Status::not_loaded ? other.position == before.position
                                                       : digest(other) == digest(state));
      }
    }
    EXPECT_GT(waits, 0);
    EXPECT_LT(waits, 900);
  }
}

TEST(Crowds, HaveTheBitsOfSingleCallsAndAllocateNothing) {
  for (const TestMap& map : assorted_maps()) {
    const Terrain terrain = map.build();
    Crowd crowd(map, terrain, 21);
    crowd.inputs[5].velocity.x() = not_a_number;
    std::vector<CharacterState> singles = crowd.states;
    const std::size_t allocations = allocation_count();
    for (int count = 0; count < 20; ++count) {
      ASSERT_EQ(*move_characters(terrain, person, crowd.states, crowd.inputs, tick), 1U);
      for (std::size_t index = 0; index < singles.size(); ++index) {
        singles[index] = after(1, terrain, singles[index], crowd.inputs[index]);
        ASSERT_EQ(digest(crowd.states[index]), digest(singles[index])) << map.name;
      }
    }
    EXPECT_EQ(allocation_count(), allocations);
  }
}

TEST(Crowds, CanBeSplitBetweenThreads) {
  const TestMap map = random_map({});
  const Terrain terrain = map.build();
  Crowd crowd(map, terrain, 64);
  const std::vector<CharacterState> starts = crowd.states;
  const auto step_half = [&](std::size_t first) {
    for (int count = 0; count < 30; ++count) {
      EXPECT_TRUE(move_characters(terrain, person, std::span(crowd.states).subspan(first, 32),
                                  std::span(crowd.inputs).subspan(first, 32), tick));
    }
  };
  std::thread other(step_half, 0);
  step_half(32);
  other.join();
  for (std::size_t index = 0; index < starts.size(); ++index) {
    EXPECT_EQ(digest(crowd.states[index]),
              digest(after(30, terrain, starts[index], crowd.inputs[index])));
  }
}

struct Arguments {
  CharacterSettings settings;
  CharacterState state;
  CharacterInput input;
  double dt = tick;
};

void expect_refused(const Terrain& terrain, const Arguments& given, std::string_view cause) {
  CharacterState expected = given.state;
  expected.status = Status::invalid;
  EXPECT_EQ(digest(move_character(terrain, given.settings, given.state, given.input, given.dt)),
            digest(expected))
      << cause;
  const std::string_view why =
      why_invalid(terrain, given.settings, given.state, given.input, given.dt);
  EXPECT_NE(why.find(cause), std::string_view::npos) << cause << ": " << why;
}

TEST(Arguments, BadOnesAreNamedAndLeaveTheStateAsItWas) {
  const Terrain terrain = level_map().build();
  const Arguments good = {person, *place_character(terrain, person, 8, 8), {{1, 0, 0}}};
  EXPECT_EQ(why_invalid(terrain, good.settings, good.state, good.input, good.dt), "");
  const auto refuses = [&](std::string_view cause, const std::function<void(Arguments&)>& spoil) {
    Arguments given = good;
    spoil(given);
    expect_refused(terrain, given, cause);
  };
  using Settings = CharacterSettings;
  for (const double bad : {not_a_number, infinity, -infinity, -1e16}) {
    const auto as_float = static_cast<float>(bad);
    for (const auto& setting : {std::pair{"radius", &Settings::radius},
                                {"height", &Settings::height},
                                {"max_slope", &Settings::max_slope},
                                {"step_height", &Settings::step_height},
                                {"snap_distance", &Settings::snap_distance},
                                {"gravity", &Settings::gravity},
                                {"jump_speed", &Settings::jump_speed},
                                {"air_acceleration", &Settings::air_acceleration},
                                {"jump_climb", &Settings::jump_climb},
                                {"skid_deceleration", &Settings::skid_deceleration}}) {
      refuses(setting.first, [&](Arguments& given) { given.settings.*setting.second = as_float; });
    }
    refuses("time step", [&](Arguments& given) { given.dt = bad; });
    refuses("position", [&](Arguments& given) { given.state.position.z() = bad; });
    refuses("state's velocity", [&](Arguments& given) { given.state.velocity.y() = as_float; });
    refuses("drift", [&](Arguments& given) { given.state.drift.z() = as_float; });
    refuses("input's velocity", [&](Arguments& given) { given.input.velocity.z() = as_float; });
    refuses("impulse", [&](Arguments& given) { given.input.impulse.x() = as_float; });
    const std::array planes = {ContactPlane{{0, bad, 0}, {0, 0, 1}}};
    refuses("contact plane", [&](Arguments& given) { given.input.planes = planes; });
  }
  refuses("time step", [](Arguments& given) { given.dt = -1e-9; });
  refuses("radius", [](Arguments& given) { given.settings.radius = 0; });
  refuses("height", [](Arguments& given) { given.settings.height = 0.59F; });
  refuses("max_slope", [](Arguments& given) { given.settings.max_slope = 91; });
  refuses("too far", [](Arguments& given) { given.input.velocity.x() = 1e9; });
  const std::vector<ContactPlane> planes(1);
  refuses("is zero", [&](Arguments& given) { given.input.planes = planes; });
  expect_refused(Terrain(), good, "empty");
  const Layout degrees = {.columns = 9, .rows = 9, .units = Units::degrees};
  expect_refused(random_map({.layout = degrees}).build(), good, "degrees");

  std::vector<CharacterState> states(2);
  const std::vector<CharacterInput> inputs(2);
  EXPECT_TRUE(is_refused(move_characters(terrain, person, states, {}, tick), "unequal"));
  EXPECT_TRUE(is_refused(move_characters(terrain, {.radius = -1}, states, inputs, tick), "radius"));
  EXPECT_EQ(place_character(terrain, person, -1, 8).status(), Status::outside);
  EXPECT_EQ(place_character(terrain, {.radius = -1}, 8, 8).status(), Status::invalid);
}

TEST(Arguments, AStepTooLongToFinishIsRefusedAndNotCutShort) {
  const Terrain plain = map_of({.columns = 2001, .rows = 3}, [](int, int) { return 0; }).build();
  const CharacterSettings settings = {.radius = 0.001F, .skid_deceleration = 0};
  CharacterState state = *place_character(plain, settings, 1, 1);
  state.velocity = state.drift = {1500, 0, 0};
  expect_refused(plain, {settings, state, {}, 1}, "too far");
}

TEST(StateBytes, AreEqualForEqualStatesAndRestoreEveryStep) {
  const TestMap map = random_map({});
  const Terrain terrain = map.build();
  Crowd crowd(map, terrain, 20);
  for (int count = 0; count < 50; ++count) {
    ASSERT_TRUE(move_characters(terrain, person, crowd.states, crowd.inputs, tick));
    for (const CharacterState& state : crowd.states) {
      const Answer<CharacterState> restored = character_from_bytes(to_bytes(state));
      ASSERT_TRUE(restored && *restored == state);
      ASSERT_EQ(digest(*restored), digest(state));
    }
  }
  EXPECT_EQ(to_bytes({.velocity = {-0.0F, 0, 0}}), to_bytes({}));
  EXPECT_NE(to_bytes({.crushed = true}), to_bytes({}));
}

TEST(StateBytes, HaveAFixedLayoutAndOthersAreRefused) {
  const CharacterBytes bytes = to_bytes({.position = {1, 0, 0},
                                         .plane = 0,
                                         .triangle = 0x0102,
                                         .stance = Stance::grounded,
                                         .landed = true});
  CharacterBytes expected = {};
  for (const auto& [index, value] :
       {std::pair{0, 1}, {10, 0xF0}, {11, 0x3F}, {68, 2}, {69, 1}, {87, 1}}) {
    expected[index] = static_cast<std::byte>(value);
  }
  EXPECT_EQ(bytes, expected);
  EXPECT_FALSE(character_from_bytes(std::span(bytes).first(87)));
  // The version, an infinite x, the stance, the status, and two flags.
  for (const std::size_t index : {0, 11, 81, 82, 84, 87}) {
    CharacterBytes damaged = bytes;
    damaged[index] = std::byte{0x7F};
    EXPECT_EQ(character_from_bytes(damaged).status(), Status::invalid) << index;
  }
}

TEST(Soak, SteeringDoesNotHoldItInASteepCleft) {
  const Terrain needles = soak_maps()[1].build();
  const CharacterSettings settings = {
      .radius = 0.30889285F, .max_slope = 33.66F, .step_height = 0, .air_acceleration = 40};
  CharacterState state = {.position = {1.126892044, 3.576974513, 0.149045664}};
  for (int count = 0; count < 8; ++count) {
    state = move_character(needles, settings, state, {{-0.2965F, -6.1628F, 0}}, 1.0 / 30);
  }
  EXPECT_EQ(state.stance, Stance::grounded);
  EXPECT_LT(state.position.z(), 0.13);
}

TEST(Soak, RandomLivesBreakNoRule) {
  std::uint64_t seed = 0;
  for (const TestMap& map : soak_maps()) {
    for (const std::string& example : soak(map, cases(1200), ++seed).examples) {
      ADD_FAILURE() << map.name << ": " << example;
    }
  }
}

}  // namespace
}  // namespace terrain::test
