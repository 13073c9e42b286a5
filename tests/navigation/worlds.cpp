#include "navigation/worlds.hpp"

#include <cmath>

#include "generator/fractal.hpp"
#include "terrain/brushes.hpp"
#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

constexpr float forbidden = std::numeric_limits<float>::infinity();

Terrain scaled_hills(std::int32_t cells, double spacing, std::uint64_t seed, Layout layout,
                     const std::function<double(double)>& shape) {
  std::vector<float> heights = generator::fractal(cells + 1, cells + 1, seed).heights();
  for (float& height : heights) {
    height = static_cast<float>(shape(height * spacing));
  }
  layout.columns = layout.rows = cells + 1;
  layout.spacing_x *= spacing;
  layout.spacing_y *= spacing;
  return or_throw(Terrain::from_samples(layout, heights));
}

/// Puts down props in a frame of its own, whose origin is on the terrain.
class Builder {
 public:
  Builder(World& world, double x, double y, Random& random)
      : world_(world),
        random_(random),
        origin_(world.swap_up(world.at(x, y))),
        turn_(random.uniform(-1, 1)) {}

  /// It stands on a slab, with a door to the east, and outside stairs to its flat roof.
  void house() {
    const double door = random_.uniform(0.8, 1.2);
    const double floor = 0.15;
    box(0, 0, floor - 3, {6, 5, 3});
    box(-2.9, 0, floor, {0.2, 5, 2.4});
    box(2.9, 0, floor + 2.1, {0.2, door, 0.3});
    for (const double side : {-1, 1}) {
      box(0, side * 2.4, floor, {6, 0.2, 2.4});
      box(2.9, side * (2.5 + door / 2) / 2, floor, {0.2, 2.5 - door / 2, 2.4});
    }
    box(0, 0, floor + 2.4, {6, 5, 0.2});
    constexpr int stairs = 15;
    for (int stair = 1; stair <= stairs; ++stair) {
      const double tread = stair == stairs ? 1.2 : 0.3;
      box(-3 + 0.3 * (stair - 1) + tread / 2, 3.1, -2, {tread, 1.2, 2 + 2.75 * stair / stairs});
    }
  }

  /// A deck with room to walk under it, and a ramp at each end.
  void bridge() {
    box(0, 0, 2.2, {4, 1.6, 0.2});
    constexpr double tilt = 0.25;  // A slope of 8 in 15.
    for (const double side : {-1, 1}) {
      const double along = 2 + 4 * 15.0 / 17 - 0.1 * 8 / 17;
      const double height = 2.4 - 4 * 8.0 / 17 - 0.1 * 15 / 17;
      world_.add_box(place(side * along, 0, height), {8, 1.6, 0.2}, turn_, -side * tilt);
    }
  }

  void paving() {
    const double kerb = random_.uniform(0.05, 0.28);
    for (const double along : {-3, 0, 3}) {
      for (const double across : {-1.5, 1.5}) {
        box(along, across, kerb - 2, {3, 3, 2});
      }
    }
  }

  void fence() {
    const double gap = random_.uniform(0.4, 1.5);
    for (const double side : {-1, 1}) {
      box(side * (3 + gap / 2), 0, -2, {6, 0.1, 3.4});
    }
  }

  void grove() {
    for (int count = 0; count < 9; ++count) {
      const double along = random_.uniform(-6, 6);
      const Vec3d spot = place(along, random_.uniform(-6, 6), 0);
      const Vec3d foot = world_.swap_up(world_.at(spot.x(), spot.y()));
      const double size = random_.uniform(0.1, 0.8);
      if (count < 6) {
        world_.add_cylinder(foot, size, count == 0 ? 0.5 : 12);
      } else if (count < 8) {
        or_throw(world_.props.add(Prop::sphere(world_.swap_up(foot), static_cast<float>(size))));
      } else {
        world_.add_box(foot, {2, 2 * size, 0.6}, turn_, random_.uniform(-0.5, 0.5));
      }
    }
  }

 private:
  Vec3d place(double along, double across, double height) const {
    const double cosine = (1 - turn_ * turn_) / (1 + turn_ * turn_);
    const double sine = 2 * turn_ / (1 + turn_ * turn_);
    return {origin_.x() + along * cosine - across * sine,
            origin_.y() + along * sine + across * cosine, origin_.z() + height};
  }
  void box(double along, double across, double bottom, const Vec3d& size) {
    world_.add_box(place(along, across, bottom + size.z() / 2), size, turn_);
  }

  World& world_;
  Random& random_;
  Vec3d origin_;
  double turn_;
};

World with_holes_and_materials(World world, Random& random) {
  const std::int32_t cells = world.terrain.layout().columns - 1;
  const double spacing = world.terrain.layout().spacing_x;
  world.material_costs = {1, 0.5F, 4, forbidden};
  for (int count = 0; count < cells * cells / 400; ++count) {
    const Vec3d spot = world.swap_up(world.random_position(random));
    const Brush brush = {spot.x(), spot.y(), 1.5 * spacing, 0, 8 * spacing, 0, 40.0 * (count % 5)};
    or_throw(paint_material(world.terrain, brush, static_cast<MaterialId>(1 + count % 3)));
    const std::int32_t column = random.below(cells - 2);
    or_throw(set_holes(world.terrain, {column, random.below(cells - 2), 2, 1},
                       static_cast<Hole>(1 + count % 3)));
  }
  return world;
}

World flooded(World world) {
  const HeightRange range = *world.terrain.height_range();
  world.water_level = range.lowest + 0.35 * (range.highest - range.lowest);
  return world;
}

}  // namespace

World::World(std::string world_name, Terrain ground)
    : name(std::move(world_name)), terrain(std::move(ground)), props(terrain.layout().up) {}

WalkableGround World::build() const {
  return or_throw(WalkableGround::build(terrain, settings,
                                        {.environment = {has_props ? &props : nullptr, water_level},
                                         .material_costs = material_costs,
                                         .max_drop = max_drop}));
}

Vec3d World::swap_up(const Vec3d& point) const {
  return terrain.layout().up == UpAxis::z ? point : Vec3d(point.x(), point.z(), point.y());
}

Vec3d World::at(double x, double y, double above) const {
  return swap_up({x, y, height_at(terrain, x, y).value_or(0) + above});
}

Vec3d World::random_position(Random& random) const {
  const Extent extent = terrain.extent();
  const double x = random.uniform(extent.min_x, extent.max_x);
  const double y = random.uniform(extent.min_y, extent.max_y);
  return at(x, y, has_props ? 1.5 * random.below(4) : 0);
}

PropChange World::add_box(const Vec3d& centre, const Vec3d& size, double turn, double tilt) {
  // The product of the two turns. Swapping the up axis mirrors them.
  const Vec3 axis = swap_up({turn * tilt, -tilt, turn}).cast<float>();
  const float sense = terrain.layout().up == UpAxis::z ? 1 : -1;
  has_props = true;
  return or_throw(props.add(Prop::box(swap_up(centre), swap_up(size / 2).cast<float>(),
                                      {axis.x(), axis.y(), axis.z(), sense})));
}

PropChange World::add_cylinder(const Vec3d& centre, double radius, double height) {
  has_props = true;
  return or_throw(props.add(
      Prop::cylinder(swap_up(centre), static_cast<float>(radius), static_cast<float>(height / 2))));
}

World world_of(std::string name, double size, double spacing,
               const std::function<double(double x, double y)>& height, Layout layout) {
  layout.columns = layout.rows = static_cast<std::int32_t>(std::ceil(size / spacing)) + 1;
  layout.spacing_x = layout.spacing_y = spacing;
  std::vector<float> heights;
  for (int row = 0; row < layout.rows; ++row) {
    for (int column = 0; column < layout.columns; ++column) {
      heights.push_back(static_cast<float>(height(column * spacing, row * spacing)));
    }
  }
  return {std::move(name), or_throw(Terrain::from_samples(layout, heights))};
}

World level_world(double size, double spacing, Layout layout) {
  return world_of(
      "level", size, spacing, [](double, double) { return 0; }, std::move(layout));
}

World hills(std::int32_t cells, double spacing, std::uint64_t seed, Layout layout) {
  return {"hills", scaled_hills(cells, spacing, seed, std::move(layout),
                                [](double height) { return height; })};
}

World crags(std::uint64_t seed) {
  return {"crags", scaled_hills(64, 0.25, seed, {},
                                [](double height) { return std::round(height * 32) / 16; })};
}

World terraces(std::int32_t cells, double spacing, double step, Layout layout) {
  return {"terraces", scaled_hills(cells, spacing, 3, std::move(layout), [&](double height) {
            return step * std::floor(height / 3 / step);
          })};
}

void build_village(World& world, const Extent& area, Random& random) {
  constexpr double plot = 16;
  constexpr std::array kinds = {&Builder::house, &Builder::grove,  &Builder::bridge,
                                &Builder::house, &Builder::paving, &Builder::fence,
                                &Builder::grove};
  std::size_t count = 0;
  for (double y = area.min_y + plot / 2; y < area.max_y; y += plot) {
    for (double x = area.min_x + plot / 2; x < area.max_x; x += plot) {
      Builder builder(world, std::min(x + random.uniform(-4, 4), area.max_x), y, random);
      (builder.*kinds[count++ % kinds.size()])();
    }
  }
}

std::vector<World> generated_worlds(std::int32_t cells) {
  Random random(7);
  std::vector<World> worlds;
  const auto add = [&](const char* name, World world) -> World& {
    world.name = name;
    return worlds.emplace_back(std::move(world));
  };
  const Layout y_up = {.diagonal = Diagonal::checker, .up = UpAxis::y};
  const Layout far_away = {
      .origin_x = 4e6, .origin_y = -3e5, .height_offset = 2500, .diagonal = Diagonal::anti};
  add("hills", hills(cells, 1, 1));
  add("broken hills", hills(cells, 1, 2, y_up)).settings.max_slope = 33;
  add("high and far", hills(cells, 2, 3, far_away)).settings.max_slope = 38;
  add("oblong cells", hills(cells, 1, 4, {.spacing_y = 1.6, .diagonal = Diagonal::rows}));
  add("30 m cells", hills(cells / 2, 30, 5)).settings.max_slope = 35;
  add("0.25 m cells", hills(cells, 0.25, 6, y_up));
  add("0.05 m cells", hills(2 * cells, 0.05, 7)).settings.max_slope = 55;
  add("wide character", hills(cells, 1, 8)).settings.radius = 0.5F;
  add("materials and holes", with_holes_and_materials(hills(cells, 1, 9), random));
  add("lake", flooded(hills(cells, 1, 10)));
  add("lake on 30 m cells", flooded(hills(cells / 8, 30, 12, y_up)));
  add("low terraces", terraces(cells, 0.25, 0.28));
  add("fine terraces", terraces(2 * cells, 0.1, 0.2, y_up));
  add("high terraces", terraces(cells, 1, 1.1));
  add("terraces with drops", terraces(cells, 0.5, 1.5)).max_drop = 2;

  const auto village = [&](const char* name, double spacing, const Layout& layout) -> World& {
    const double size = cells / 2.0;
    const auto rolling = [](double x, double y) {
      const auto wave = [](double turns) { return std::abs(turns - std::floor(turns) - 0.5); };
      return 2 * wave(x / 70) + 3 * wave((x + y) / 110);
    };
    World& world = add(name, world_of(name, size, spacing, rolling, layout));
    const Extent extent = world.terrain.extent();
    build_village(world, {extent.min_x, extent.min_y, extent.min_x + size, extent.min_y + size},
                  random);
    return world;
  };
  village("village", 1, {});
  village("village on 0.25 m cells", 0.25, y_up);
  village("village on 30 m cells", 30, far_away);
  village("village with drops", 1, y_up).max_drop = 3;
  World& hamlet = add("hamlet in the hills", hills(cells, 1, 11));
  build_village(hamlet, {cells / 4.0, cells / 4.0, cells * 0.6, cells * 0.6}, random);
  return worlds;
}

}  // namespace terrain::test
