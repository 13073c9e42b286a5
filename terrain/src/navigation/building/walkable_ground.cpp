// The entry points that build and repair, and what they refuse.
#include "base/guarded.hpp"
#include "navigation/building/repair.hpp"

namespace terrain {

namespace navigation = detail::navigation;

namespace {

using detail::invalid_argument;
using navigation::WalkMap;

constexpr double highest_drop_in_radii = 100;
/// A place for each patch of the map is kept, attached or not: 128 MiB of them at most.
constexpr std::int64_t most_patches = std::int64_t{1} << 24;
constexpr std::int64_t longest_side = std::int64_t{1} << 28;

Result<void> check_options(const CharacterSettings& settings, const NavigationOptions& options) {
  if (options.max_water_depth && !(*options.max_water_depth >= 0)) {
    return invalid_argument("max_water_depth must be 0 or more");
  }
  if (!(options.max_drop >= 0 && options.max_drop <= highest_drop_in_radii * settings.radius)) {
    return invalid_argument("max_drop must be from 0 to 100 times the radius");
  }
  if (options.max_drop > 0 && settings.gravity == 0) {
    return invalid_argument("max_drop must be 0 for a character with no gravity");
  }
  if (options.material_costs.size() > std::size_t{std::numeric_limits<MaterialId>::max()} + 1) {
    return invalid_argument("material_costs has more than 256 values, one for each material");
  }
  for (std::size_t material = 0; material < options.material_costs.size(); ++material) {
    const float cost = options.material_costs[material];
    if (!(cost >= navigation::least_material_cost && cost <= navigation::greatest_material_cost) &&
        cost != detail::infinity) {
      return invalid_argument("the cost of material " + std::to_string(material) + " is " +
                              detail::text_of(cost) +
                              ", and must be from 0.01 to 100, or infinity");
    }
  }
  return {};
}

Result<void> repair_within(WalkMap& map, std::span<const GridRect> changes) {
  try {
    navigation::repair(map, changes);
    return {};
  } catch (const navigation::TooManyGates& crowded) {
    const detail::Vector place = map.lattice.place_of(crowded.corner);
    return Error{ErrorCode::too_large,
                 "over 4096 ways between props lead out of the square that starts at (" +
                     detail::text_of(place.x) + ", " + detail::text_of(place.y) +
                     "); use fewer and larger props there"};
  }
}

Result<void> repair_cells(WalkMap* map, auto list_changes) noexcept {
  return detail::guarded([&]() -> Result<void> {
    if (map == nullptr) {
      return invalid_argument("the walkable ground has been moved from");
    }
    return list_changes(*map);
  });
}

/// The cells under an extent, or the nearest ones.
GridRect cells_under(const detail::Grid& grid, const Extent& extent) {
  const auto cell = [](const detail::Axis& axis, double coordinate) {
    return static_cast<std::int32_t>(std::clamp(axis.to_cells(coordinate), 0.0, axis.length - 1));
  };
  const std::int32_t column = cell(grid.x, extent.min_x);
  const std::int32_t row = cell(grid.y, extent.min_y);
  return {column, row, cell(grid.x, extent.max_x) - column + 1,
          cell(grid.y, extent.max_y) - row + 1};
}

}  // namespace

Result<WalkableGround> WalkableGround::build(const Terrain& terrain,
                                             const CharacterSettings& settings,
                                             const NavigationOptions& options) noexcept {
  return detail::guarded([&]() -> Result<WalkableGround> {
    if (const std::string_view fault =
            why_invalid(terrain, settings, {}, {}, 0, options.environment);
        !fault.empty()) {
      return invalid_argument(std::string(fault));
    }
    if (const Result<void> checked = check_options(settings, options); !checked) {
      return checked.error();
    }
    const detail::Grid& grid = terrain.grid();
    const Environment& environment = options.environment;
    const navigation::Lattice lattice(grid, settings.radius,
                                      environment.props != nullptr || environment.water_level);
    if (std::max(lattice.columns, lattice.rows) > longest_side ||
        (lattice.columns / navigation::patch_cells + 1) *
                (lattice.rows / navigation::patch_cells + 1) >
            most_patches) {
      return Error{ErrorCode::too_large, "walkable ground for this map and radius would have " +
                                             std::to_string(lattice.columns) + " by " +
                                             std::to_string(lattice.rows) +
                                             " cells, and the limit is 17 billion"};
    }
    auto map = std::make_unique<WalkMap>(terrain, settings, options, lattice);
    std::vector<GridRect> attached;
    detail::for_each_in(grid.all_tiles(), [&](std::int32_t column, std::int32_t row) {
      if (terrain.is_attached({column, row})) {
        attached.push_back(grid.cells_of({column, row}));
      }
    });
    if (const Result<void> built = repair_within(*map, attached); !built) {
      return built.error();
    }
    return WalkableGround(std::move(map));
  });
}

WalkableGround::WalkableGround(std::unique_ptr<WalkMap> map) noexcept : map_(std::move(map)) {}
WalkableGround::WalkableGround(WalkableGround&& other) noexcept = default;
WalkableGround::~WalkableGround() = default;

WalkableGround& WalkableGround::operator=(WalkableGround&& other) noexcept {
  std::unique_ptr<WalkMap> next = std::move(other.map_);
  const std::unique_ptr<WalkMap> old = std::exchange(map_, std::move(next));
  if (old && map_) {
    map_->revision = std::max(map_->revision, old->revision) + 1;
    old->watchers.hand_over_to(map_.get());
  }
  return *this;
}

Result<void> WalkableGround::repair(const DirtyRegion& edit) noexcept {
  return repair_cells(map_.get(), [&](WalkMap& map) -> Result<void> {
    if (!detail::is_empty(edit.cells) && !detail::contains(map.grid().all_cells(), edit.cells)) {
      return invalid_argument("the region to repair is not within the terrain's cells");
    }
    return repair_within(map, {&edit.cells, 1});
  });
}

Result<void> WalkableGround::repair(const PropChange& change) noexcept {
  return repair_cells(map_.get(), [&](WalkMap& map) -> Result<void> {
    if (map.environment.props == nullptr) {
      return invalid_argument("the walkable ground was built with no props in its environment");
    }
    for (const Extent& extent : {change.before, change.after}) {
      if (!(extent.min_x <= extent.max_x && extent.min_y <= extent.max_y)) {
        return invalid_argument("an extent of the prop's change is inside out, or holds a NaN");
      }
    }
    return repair_within(map, std::array{cells_under(map.grid(), change.before),
                                         cells_under(map.grid(), change.after)});
  });
}

Result<void> WalkableGround::repair(std::span<const TileIndex> tiles) noexcept {
  return repair_cells(map_.get(), [&](WalkMap& map) -> Result<void> {
    std::vector<GridRect> changes;
    for (const TileIndex& tile : tiles) {
      if (!map.grid().has_tile(tile)) {
        return invalid_argument("the terrain has no " + detail::text_of(tile));
      }
      changes.push_back(map.grid().cells_of(tile));
    }
    return repair_within(map, changes);
  });
}

std::uint64_t WalkableGround::revision() const noexcept { return map_ ? map_->revision : 0; }
std::size_t WalkableGround::memory_bytes() const noexcept {
  return map_ ? map_->memory_bytes() : 0;
}

const Terrain& WalkableGround::terrain() const noexcept { return map_->terrain; }
const CharacterSettings& WalkableGround::settings() const noexcept { return map_->settings; }
const Environment& WalkableGround::environment() const noexcept { return map_->environment; }

bool WalkableGround::operator==(const WalkableGround& other) const noexcept {
  return map_ && other.map_ ? navigation::hold_the_same_ground(*map_, *other.map_)
                            : map_ == other.map_;
}

}  // namespace terrain
