// Walkable ground and routes, against Recast and Detour.
#include <optional>

#include "comparison/scenes.hpp"
#include "generator/fractal.hpp"
#include "generator/island.hpp"
#include "generator/random.hpp"
#include "peers/recast_ground.hpp"
#include "terrain/brushes.hpp"
#include "terrain/navigation.hpp"
#include "terrain/surface.hpp"

namespace terrain::bench {
namespace {

using Trips = std::vector<std::array<Vec3d, 2>>;

constexpr std::int32_t map_size = 513;

struct Land {
  Land(const generator::Heightmap& map, float max_slope)
      : settings{.max_slope = max_slope},
        square{map.layout.columns, map.heights()},
        terrain(value_or_throw(Terrain::from_samples(map.layout, map.samples))) {}

  WalkableGround build() const { return value_or_throw(WalkableGround::build(terrain, settings)); }

  CharacterSettings settings;
  SquareMap square;
  Terrain terrain;
};

/// Random pairs of places on open ground, between which both find a route, or else neither does.
/// Where the peer finds no polygon it has nothing to search, so both ends must be on its mesh.
Trips random_trips(const Land& land, const WalkableGround& ground, const RecastGround& peer,
                   bool is_reachable) {
  generator::Random random(1);
  const auto place = [&] {
    for (;;) {
      const double x = random.uniform(0, map_size - 1);
      const double y = random.uniform(0, map_size - 1);
      Vec3d position = {x, y, *height_at(land.terrain, x, y)};
      if (is_open_ground(ground, position) && peer.route_length(position, position) >= 0) {
        return position;
      }
    }
  };
  Trips trips;
  while (trips.size() < 512) {
    const std::array trip = {place(), place()};
    if ((check_reach(ground, trip[0], trip[1]) == Status::ok) == is_reachable &&
        (peer.route_length(trip[0], trip[1]) >= 0) == is_reachable) {
      trips.push_back(trip);
    }
  }
  return trips;
}

/// Digs a crater 8 m wide and 3 m deep with the clock stopped, and times `repair(land, region)`.
template <class MakeRepair>
Entrant repairer(const char* name, const Lazy<generator::Heightmap>& map, float max_slope,
                 MakeRepair make_repair) {
  return {name, [=] {
            const auto land = std::make_shared<Land>(*map, max_slope);
            const auto repair = make_repair(*land);
            const auto crater = std::make_shared<Brush>(Brush{.radius = 4});
            const auto dirty = std::make_shared<DirtyRegion>();
            const auto random = std::make_shared<generator::Random>(2);
            const auto edit = [=](float amount) {
              *dirty = value_or_throw(raise_ground(land->terrain, *crater, amount));
              const GridRect& cells = dirty->cells;
              for (std::int32_t row = cells.row; row <= cells.row + cells.rows; ++row) {
                for (std::int32_t x = cells.column; x <= cells.column + cells.columns; ++x) {
                  land->square.heights[static_cast<std::size_t>(row) * map_size + x] =
                      *land->terrain.sample_height(x, row);
                }
              }
            };
            // The last crater is filled in first, so that the map stays as it was.
            const auto dig = [=] {
              if (dirty->cells.columns > 0) {
                edit(3);
                repair(*land, *dirty);
              }
              crater->x = random->uniform(0, map_size - 1);
              crater->y = random->uniform(0, map_size - 1);
              edit(-3);
            };
            return Runner{.run = [=](std::size_t) { repair(*land, *dirty); }, .reset = dig};
          }};
}

void add_scene(Rows& rows, const std::string& scene, const Lazy<generator::Heightmap>& map,
               float max_slope, bool has_unreachable_goals) {
  const Lazy land([=] { return Land(*map, max_slope); });
  const Lazy ground([=] { return land->build(); });
  const Lazy peer([=] { return RecastGround(land->square, land->settings); });
  const auto timed = [](const char* name, auto work) {
    return Entrant{name, [=] { return Runner{.run = [=](std::size_t) { work(); }}; }};
  };
  rows.push_back(
      {.work = "walkable-build",
       .scene = scene,
       .ours = timed("ours", [=] { return land->build(); }),
       .peers = {timed("Recast", [=] { return RecastGround(land->square, land->settings); })},
       .target = 50});

  const auto ours = [](const Land& dug) {
    return [built = std::make_shared<WalkableGround>(dug.build())](const Land&,
                                                                   const DirtyRegion& dirty) {
      if (const Result<void> done = built->repair(dirty); !done) {
        throw std::runtime_error(done.error().message);
      }
    };
  };
  const auto theirs = [](const Land& dug) {
    return
        [built = std::make_shared<RecastGround>(dug.square, dug.settings)](
            const Land& now, const DirtyRegion& dirty) { built->repair(now.square, dirty.cells); };
  };
  rows.push_back({.work = "walkable-repair",
                  .scene = scene,
                  .ours = repairer("ours", map, max_slope, ours),
                  .peers = {repairer("Recast", map, max_slope, theirs)},
                  .target = 20});

  for (const bool is_reachable : {true, false}) {
    const Lazy trips([=] { return random_trips(*land, *ground, *peer, is_reachable); });
    const auto router = [=](const char* name, auto make) {
      return Entrant{name, [=] {
                       return query_runner(trips->size(), trips->size(),
                                           [=, length = make()](std::size_t index) {
                                             return length((*trips)[index][0], (*trips)[index][1]);
                                           });
                     }};
    };
    const auto search = [=] {
      return [made = std::make_shared<RouteSearch>(value_or_throw(RouteSearch::make(*ground)))](
                 const Vec3d& start, const Vec3d& goal) {
        return static_cast<float>(made->find(start, goal).length);
      };
    };
    const auto detour = [=] {
      return [=](const Vec3d& start, const Vec3d& goal) { return peer->route_length(start, goal); };
    };
    if (is_reachable || has_unreachable_goals) {
      rows.push_back({.work = is_reachable ? "route" : "route-unreachable",
                      .scene = scene,
                      .ours = router("ours", search),
                      .peers = {router("Detour", detour)},
                      .target = is_reachable ? 2.0 : 100.0});
    }
  }

  const auto bytes = [=] { return static_cast<double>(ground->memory_bytes()) / (512 * 512); };
  rows.push_back({.work = "walkable-memory",
                  .scene = scene,
                  .ours = {"ours", [=] { return Runner{.figure = bytes}; }},
                  .peers = {},
                  .limit = 1,
                  .unit = "B"});
}

/// A build of ten times the cells, against ten builds of the usual map.
void add_scaling(Rows& rows) {
  const auto builder = [](const char* name, std::int32_t size, int builds) {
    return Entrant{name, [=] {
                     const auto land = std::make_shared<Land>(generator::fractal(size, size), 45);
                     return Runner{.run = [=](std::size_t) {
                       for (int count = 0; count < builds; ++count) {
                         land->build();
                       }
                     }};
                   }};
  };
  rows.push_back({.work = "walkable-build",
                  .scene = "open-1620",
                  .ours = builder("ours", 1620, 1),
                  .peers = {builder("ten of 513", map_size, 10)},
                  .target = 0.8});
}

const Registration navigation_rows([](Rows& rows) {
  const Lazy hills([] { return generator::fractal(map_size, map_size); });
  add_scene(rows, "open-513", hills, 45, false);
  add_scene(rows, "island-513", Lazy([] { return generator::island(); }), 45, true);
  add_scene(rows, "broken-513", hills, 35, true);
  add_scaling(rows);
});

}  // namespace
}  // namespace terrain::bench
