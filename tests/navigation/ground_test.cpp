// What counts as walkable, what is refused, and how the ground is repaired.
#include "navigation/navigator.hpp"
#include "support/test_map.hpp"
#include "terrain/brushes.hpp"

namespace terrain::test {
namespace {

constexpr float infinite = std::numeric_limits<float>::infinity();

std::string refusal(const World& world, const CharacterSettings& settings,
                    const NavigationOptions& options) {
  const Result<WalkableGround> ground = WalkableGround::build(world.terrain, settings, options);
  return ground ? "" : ground.error().message;
}

TEST(WalkableGround, BadSettingsAreRefusedByName) {
  const World world = level_world(20);
  const auto names = [&](const char* name, const CharacterSettings& settings,
                         const NavigationOptions& options) {
    return refusal(world, settings, options).find(name) != std::string::npos;
  };
  EXPECT_TRUE(names("radius", {.radius = 0}, {}));
  EXPECT_TRUE(names("max_slope", {.max_slope = no_number}, {}));
  EXPECT_TRUE(names("max_drop", {}, {.max_drop = -1}));
  EXPECT_TRUE(names("max_drop", {}, {.max_drop = 31}));
  EXPECT_TRUE(names("gravity", {.gravity = 0}, {.max_drop = 1}));
  EXPECT_TRUE(names("max_water_depth", {}, {.max_water_depth = no_number}));
  EXPECT_TRUE(names("water", {}, {.environment = {.water_level = no_number}}));
  EXPECT_TRUE(names("material 1", {}, {.material_costs = std::array{1.0F, 0.0F}}));
  EXPECT_TRUE(names("256", {}, {.material_costs = std::vector<float>(257, 1)}));
  EXPECT_FALSE(WalkableGround::build(Terrain(), {}));
  EXPECT_NE(refusal(level_world(1, 0.1, {.units = Units::degrees}), {}, {}), "");
}

TEST(WalkableGround, EachPlaceWhereACharacterCannotStandHasItsOwnStatus) {
  for (const Layout& layout : assorted_layouts()) {
    World world = world_of(
        "", 60, 1,
        [](double x, double y) { return x > 50 ? 2 * (x - 50) : std::min(y - 10, 0.0) / 2; },
        layout);
    world.water_level = -1;
    world.material_costs = {1, infinite};
    world.add_cylinder({20, 30, 0}, 1, 8);
    or_throw(set_holes(world.terrain, {30, 30, 3, 3}, Hole::both));
    or_throw(set_materials(world.terrain, {40, 30, 3, 3}, 1));
    Navigator navigator(world);
    const Vec3d good = world.at(10, 40);
    const std::vector<std::pair<Vec3d, Status>> cases = {
        {world.at(-1, 30), Status::outside},       {world.at(1e300, 30), Status::outside},
        {world.at(31.5, 31.5), Status::hole},      {world.at(20, 30), Status::in_prop},
        {world.at(21.1, 30), Status::in_prop},     {world.at(55, 30), Status::too_steep},
        {world.at(20, 2), Status::too_deep},       {world.at(41.5, 31.5), Status::forbidden},
        {world.at(no_number, 3), Status::invalid}, {world.at(5, 30, infinite), Status::invalid}};
    for (const auto& [bad, status] : cases) {
      SCOPED_TRACE(name_of(status));
      EXPECT_EQ(standing_place(navigator.ground, bad).status(), status);
      EXPECT_EQ(check_reach(navigator.ground, good, bad), status);
      EXPECT_EQ(check_straight_way(navigator.ground, bad, good), status);
      EXPECT_FALSE(is_open_ground(navigator.ground, bad));
      EXPECT_FALSE(FlowField::build(navigator.ground, bad));
      for (const RouteEnd end : {RouteEnd::start, RouteEnd::goal}) {
        const Route route = end == RouteEnd::start ? navigator.search.find(bad, good)
                                                   : navigator.search.find(good, bad);
        EXPECT_EQ(route.status, status);
        EXPECT_EQ(route.at_fault, end);
        EXPECT_TRUE(route.waypoints.empty());
      }
    }
  }
}

TEST(WalkableGround, TheSlopeLimitIsTheControllers) {
  for (const double spacing : {0.1, 1.0, 30.0}) {
    for (const double slope : {1.0, 1.01}) {
      const World world = world_of("", 60 * spacing, spacing, [&](double x, double) {
        return slope * std::clamp(x - 20 * spacing, 0.0, 20 * spacing);
      });
      const double length =
          Navigator(world).walked_length(Vec3d(10, 30, 0) * spacing, Vec3d(50, 30, 0) * spacing);
      EXPECT_EQ(std::isnan(length), slope > 1) << spacing;
    }
  }
}

TEST(WalkableGround, ALipIsCrossedUpToTheStepHeight) {
  for (const Layout& layout : assorted_layouts()) {
    for (const double height : {0.29, 0.42}) {
      const World world = world_of(
          "", 12, 0.125, [&](double x, double y) { return x + y / 3 > 8 ? height : 0; }, layout);
      EXPECT_EQ(std::isnan(Navigator(world).walked_length({2, 6, 0}, {10, 6, 0})), height > 0.3);
    }
  }
}

TEST(WalkableGround, AGapInACliffIsOpenOnlyToACharacterThatFits) {
  for (const float radius : {0.3F, 0.9F, 1.6F}) {
    World world = world_of("", 60, 1, [](double x, double y) {
      return x == 30 && std::abs(y - 30.5) > 2 ? 20 : 0;  // Level for 3 m.
    });
    world.settings = {.radius = radius, .height = 4};
    EXPECT_EQ(std::isnan(Navigator(world).walked_length({10, 10, 0}, {50, 10, 0})), radius > 1.5);
  }
}

TEST(WalkableGround, AFordIsCrossedUpToTheGivenDepth) {
  World world =
      world_of("", 60, 1, [](double x, double) { return std::min(std::abs(x - 30) / 5 - 1, 0.0); });
  world.water_level = 0;
  EXPECT_DOUBLE_EQ(Navigator(world).walked_length({10, 30, 0}, {50, 30, 0}), 40);
  const WalkableGround shy = or_throw(WalkableGround::build(
      world.terrain, {}, {.environment = {.water_level = 0}, .max_water_depth = 0.9F}));
  EXPECT_EQ(check_reach(shy, {10, 30, 0}, {50, 30, 0}), Status::unreachable);
  world.water_level = 0.5;
  EXPECT_EQ(Navigator(world).find({10, 30, 0}, {50, 30, 0}).status, Status::unreachable);
}

TEST(WalkableGround, OneCornerUnderWaterDoesNotCloseTheDryPartOfAWideCell) {
  for (Layout layout : assorted_layouts()) {
    // A strip that is one cell wide. A bay at y = 2048 is too deep for the first quarter of that.
    layout.columns = 2;
    layout.rows = 9;
    layout.spacing_x = layout.spacing_y = 512;
    std::vector<float> heights(18, 30);
    heights[8] = -12;
    World world("", or_throw(Terrain::from_samples(layout, heights)));
    world.water_level = 0;
    Navigator navigator(world);
    // Round the bay at x = 160, by 662 to 716 m as the diagonals shape it.
    EXPECT_NEAR(navigator.walked_length({20, 1748, 0}, {20, 2348, 0}), 689, 28);
    EXPECT_EQ(standing_place(navigator.ground, world.at(100, 2048)).status(), Status::too_deep);
  }
}

TEST(WalkableGround, TheNearestStandingPlaceIsAtTheFootOfACliff) {
  const World world = world_with_a_ridge(100);
  const WalkableGround ground = world.build();
  const Vec3d place = *nearest_standing_place(ground, {49.5, 20.0, 0.0}, 5);
  EXPECT_NEAR(place.x(), 48.6, 0.1);
  EXPECT_NEAR(place.y(), 20, 0.01);
  EXPECT_EQ(nearest_standing_place(ground, {49.5, 20.0, 0.0}, 0.5).status(), Status::too_far);
  EXPECT_NEAR(nearest_standing_place(ground, {-900, 20, 0}, infinite)->x(), 0.4, 0.1);
  EXPECT_EQ(*nearest_standing_place(ground, {10, 20, 7}, 0), Vec3d(10, 20, 0));
  EXPECT_EQ(nearest_standing_place(ground, {10, 20, 0}, no_number).status(), Status::invalid);
}

TEST(WalkableGround, TheStraightWayIsFreeUnlessSomethingIsInIt) {
  const World world = world_with_a_ridge(60);
  const WalkableGround ground = world.build();
  EXPECT_EQ(check_straight_way(ground, {10, 70, 0}, {90, 62, 0}), Status::ok);
  EXPECT_EQ(check_straight_way(ground, {10, 70, 0}, {90, 48, 0}), Status::obstructed);
  // From the very foot of the ridge, and from the border.
  EXPECT_EQ(check_straight_way(ground, {48.7, 20.0, 0.0}, {0, 20, 0}), Status::ok);
}

TEST(WalkableGround, BrokenGroundTakesUnderAByteACell) {
  World world = hills(256, 1, 1);
  for (const float slope : {45.0F, 35.0F, 25.0F}) {
    world.settings.max_slope = slope;
    EXPECT_LT(world.build().memory_bytes(), 256 * 256) << slope;
  }
}

TEST(WalkableGround, TerracesWithAThousandPassesTakeUnderAByteACell) {
  EXPECT_LT(terraces(512, 1, 1.1).build().memory_bytes(), 512 * 512);
}

TEST(Repair, EditsToldLateAndInAnyOrderGiveTheGroundOfANewBuild) {
  Random random(3);
  for (World& world : generated_worlds(64)) {
    WalkableGround ground = world.build();
    const WalkableGround before = world.build();
    std::vector<DirtyRegion> edits;
    for (int count = 0; count < 3; ++count) {
      const Vec3d place = world.swap_up(world.random_position(random));
      const Brush brush = {place.x(), place.y(), 3 * world.terrain.layout().spacing_y};
      edits.push_back(
          or_throw(raise_ground(world.terrain, brush, 2 * static_cast<float>(brush.radius))));
      edits.push_back(or_throw(paint_material(world.terrain, brush, 2)));
    }
    for (; !edits.empty(); edits.pop_back()) {
      or_throw(ground.repair(edits.back()));
    }
    EXPECT_TRUE(ground == world.build()) << world.name;
    EXPECT_FALSE(ground == before) << world.name;
  }
}

TEST(Repair, ARegionThatIsNotOnTheMapIsRefused) {
  const World world = level_world(20);
  WalkableGround ground = world.build();
  EXPECT_FALSE(ground.repair(DirtyRegion{{10, 10, 11, 1}, {}}));
  EXPECT_FALSE(ground.repair(std::array{TileIndex{1, 0}}));
  EXPECT_FALSE(ground.repair(PropChange{}));
  EXPECT_TRUE(ground.repair(DirtyRegion{}));
  EXPECT_EQ(check_reach(ground, {1, 1, 0}, {19, 19, 0}), Status::ok);
}

TEST(Repair, TheGroundFollowsTilesAsTheyComeAndGo) {
  const TestMap map =
      map_of({.columns = 193, .rows = 49}, [](int x, int y) { return (x + y) / 9; });
  for (const std::int32_t tile_cells : {16, 64}) {
    World world("", map.build_tiled(tile_cells));
    world.settings.max_slope = 60;
    Navigator navigator(world);
    const Vec3d start = {5, 20, 0};
    const Vec3d goal = {190, 20, 0};
    const double length = navigator.walked_length(start, goal);
    std::vector<TileIndex> tiles;
    for (std::int32_t row = 0; row < world.terrain.tile_counts().row; ++row) {
      tiles.push_back({64 / tile_cells, row});
      or_throw(world.terrain.detach(tiles.back()));
    }
    or_throw(navigator.ground.repair(tiles));
    EXPECT_TRUE(navigator.ground == world.build());
    EXPECT_EQ(navigator.find(start, goal).status, Status::not_loaded);
    EXPECT_EQ(navigator.find(start, {70, 20, 0}).at_fault, RouteEnd::goal);
    const Route nearest = navigator.find(start, goal, {.or_nearest = true});
    EXPECT_NEAR(nearest.waypoints.back().position.x(), 63.5, 0.2);
    EXPECT_EQ(walk(navigator.ground, nearest.waypoints), "");
    for (const TileIndex& tile : tiles) {
      or_throw(world.terrain.attach(tile, map.build_tile(world.terrain, tile)));
      or_throw(navigator.ground.repair({&tile, 1}));
    }
    EXPECT_TRUE(navigator.ground == world.build());
    EXPECT_EQ(navigator.walked_length(start, goal), length);
  }
}

}  // namespace
}  // namespace terrain::test
