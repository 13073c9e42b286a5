#include "navigation/building/repair.hpp"

#include "navigation/building/drops.hpp"
#include "navigation/building/free_halves.hpp"
#include "navigation/building/linker.hpp"
#include "navigation/building/pass_finder.hpp"
#include "navigation/building/stops.hpp"
#include "navigation/search/anchoring.hpp"
#include "navigation/walking/standing.hpp"

namespace terrain::detail::navigation {
namespace {

GridRect grown(const GridRect& rect, std::int32_t margin) {
  return {rect.column - margin, rect.row - margin, rect.columns + 2 * margin,
          rect.rows + 2 * margin};
}

GridRect joined(const GridRect& one, const GridRect& other) {
  if (is_empty(one) || is_empty(other)) {
    return is_empty(one) ? other : one;
  }
  const std::int32_t column = std::min(one.column, other.column);
  const std::int32_t row = std::min(one.row, other.row);
  return {column, row, std::max(one.column + one.columns, other.column + other.columns) - column,
          std::max(one.row + one.rows, other.row + other.rows) - row};
}

/// The cells of a grid whose own are 2^`finer` times as fine, and 2^`coarser` times as coarse.
GridRect rescaled(const GridRect& cells, int finer, int coarser) {
  const std::int32_t factor = 1 << finer;
  return squares_over(
      {cells.column * factor, cells.row * factor, cells.columns * factor, cells.rows * factor},
      coarser);
}

bool are_the_same(const Patch& one, const Patch& other) {
  return one.column == other.column && one.row == other.row && one.free == other.free &&
         one.least_cost == other.least_cost && one.greatest_cost == other.greatest_cost &&
         one.crossing_unit == other.crossing_unit && one.crossings == other.crossings &&
         one.gates == other.gates && one.first_gate_on == other.first_gate_on &&
         one.regions == other.regions && one.is_near_missing_tile == other.is_near_missing_tile &&
         one.drops == other.drops && are_equal(one.roadmap, other.roadmap);
}

/// How far from itself it looks for the foot and the top of a steep face.
double reach_of_the_controller(const WalkMap& map) { return 4 * highest_step(map); }

/// How far away a change can matter to a straight way, past what the lattice spreads it by: to a
/// lip, and to what the controller feels for.
double reach_of_a_change(const WalkMap& map) {
  const bool rehearses = map.environment.props != nullptr || map.max_drop > 0;
  return map.lattice.clearance + (rehearses ? prop_reach(map) + reach_of_the_controller(map) : 0);
}

/// Goes over the patches for what each holds, then for its drops, and then for its gates and the
/// ways between them, since each of those depends on the stage before in the neighbours. Passes
/// come last.
class Repair {
 public:
  explicit Repair(WalkMap& map)
      : map_(map),
        lattice_(map.lattice),
        // Where the foot of a drop changes in a patch farther off, its gates tell.
        reach_(cells_reached(reach_of_a_change(map) + longest_drop(map))),
        linker_(map) {}

  void run(std::span<const GridRect> changes) {
    linker_.changed = cells_near(changes, cells_reached(reach_of_a_change(map_)));
    places_ = patches_over(cells_near(changes, reach_));
    std::vector<bool> has_changed;
    for (const TileIndex& place : places_) {
      has_changed.push_back(survey(place) || !is_empty(lost_work));
    }
    if (map_.max_drop > 0) {
      for_each_patch([&](Patch& patch, std::size_t /*index*/) {
        patch.drops.clear();
        find_drops(map_, patch, patch.drops);
        patch.drops.shrink_to_fit();
      });
    }
    for_each_patch([&](Patch& patch, std::size_t index) { link(patch, has_changed[index]); });
    // The list grows if a neighbour turns out to be behind, for a drop or an untold edit.
    // NOLINTNEXTLINE(modernize-loop-convert)
    for (std::size_t index = 0; index < places_.size(); ++index) {
      relink_neighbours(places_[index]);
    }
    // On narrow cells, a pass along the border is rehearsed.
    const std::int32_t felt = lattice_.halo > 0 ? cells_in(reach_of_the_controller(map_)) : 0;
    renew_passes(patches_over(cells_near(changes, reach_ + felt + margin_of_passes(lattice_) + 1)));
    if (!changed_.empty() || !is_empty(lost_work)) {
      ++map_.revision;
      map_.renumber();
      map_.components.update(map_);
      map_.passes.update(map_);
      map_.watchers.tell_of_repair(is_empty(lost_work) ? ChangedPatches(changed_)
                                                       : ChangedPatches::all());
    }
  }

  GridRect lost_work;

 private:
  std::int32_t cells_in(double length) const {
    const double cells = std::ceil(length / std::min(lattice_.pitch_x, lattice_.pitch_y));
    return static_cast<std::int32_t>(std::min(cells, 0x1p28));
  }

  /// The halo spreads a change, and a gate depends on the cell across its border.
  std::int32_t cells_reached(double length) const { return lattice_.halo + 1 + cells_in(length); }

  /// The lattice's cells within so many of a change or of lost work.
  std::vector<GridRect> cells_near(std::span<const GridRect> changes, std::int32_t reach) const {
    std::vector<GridRect> cells(changes.begin(), changes.end());
    cells.push_back(lost_work);
    std::erase_if(cells, [](const GridRect& change) { return is_empty(change); });
    for (GridRect& change : cells) {
      change = grown(rescaled(change, lattice_.halvings, lattice_.doublings), reach);
    }
    return cells;
  }

  /// Row by row.
  std::vector<TileIndex> patches_over(std::span<const GridRect> cells) const {
    std::vector<TileIndex> places;
    for (const GridRect& rect : cells) {
      for_each_in(intersection(squares_over(rect, patch_shift), map_.all_patches()),
                  [&](std::int32_t column, std::int32_t row) {
                    places.push_back({column, row});
                  });
    }
    std::ranges::sort(places, {},
                      [](TileIndex place) { return std::pair(place.row, place.column); });
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return places;
  }

  /// Whether any of the tiles within a margin of a patch are attached, and whether any are not.
  std::pair<bool, bool> tiles_near(const TileIndex& place, std::int32_t margin) const {
    const Grid& grid = map_.grid();
    const GridRect own = {place.column * patch_cells, place.row * patch_cells, patch_cells,
                          patch_cells};
    const GridRect cells = intersection(
        rescaled(grown(own, margin), lattice_.doublings, lattice_.halvings), grid.all_cells());
    std::pair<bool, bool> found;
    for_each_in(squares_over(cells, grid.tile_shift()), [&](std::int32_t column, std::int32_t row) {
      (grid.is_attached(grid.slot_of({column, row})) ? found.first : found.second) = true;
    });
    return found;
  }

  /// Finds a patch's free halves and its costs, and tells whether its crossings may have changed.
  bool survey(const TileIndex& place) {
    const bool existed = map_.exists(map_.patch(place.column, place.row));
    if (!tiles_near(place, 0).first) {
      if (existed) {
        changed_.push_back(place);
        removed_.push_back(map_.remove(place.column, place.row));
      }
      return false;
    }
    Patch& patch = map_.edit(place.column, place.row);
    const auto state = [&] {
      return std::tuple(patch.free, patch.least_cost, patch.greatest_cost,
                        patch.is_near_missing_tile);
    };
    const auto before = state();
    patch.set_free(find_free_halves(map_, place.column, place.row));
    patch.is_near_missing_tile = tiles_near(place, reach_).second;
    if (map_.costs_differ) {
      measure_costs(patch);
    }
    return !existed || state() != before || !patch.has_one_cost();
  }

  void measure_costs(Patch& patch) const {
    float least = infinity;
    float greatest = 0;
    for_each_in({0, 0, patch_cells, patch_cells}, [&](int column, int row) {
      if ((((patch.free[0][row] | patch.free[1][row]) >> column) & 1U) != 0) {
        const float cost = map_.costs[map_.material(patch.column * patch_cells + column,
                                                    patch.row * patch_cells + row)];
        least = std::min(least, cost);
        greatest = std::max(greatest, cost);
      }
    });
    patch.least_cost = greatest > 0 ? least : 1;
    patch.greatest_cost = greatest > 0 ? greatest : 1;
  }

  /// Patches that do not exist are passed over.
  template <class Visit>
  void for_each_patch(Visit visit) {
    for (std::size_t index = 0; index < places_.size(); ++index) {
      const auto [column, row] = places_[index];
      if (map_.exists(map_.patch(column, row))) {
        visit(map_.edit(column, row), index);
      }
    }
  }

  void link(Patch& patch, bool has_changed) {
    if (linker_.link(patch, has_changed)) {
      changed_.push_back({patch.column, patch.row});
    }
  }

  void relink_neighbours(TileIndex place) {
    const Patch& patch = map_.patch(place.column, place.row);
    for (const Side side : all_sides) {
      const Patch& next = map_.patch(place.column + step_x(side), place.row + step_y(side));
      const Side back = opposite(side);
      bool agrees = patch.first_gate_on[side + 1] - patch.first_gate_on[side] ==
                    next.first_gate_on[back + 1] - next.first_gate_on[back];
      for (auto gate = patch.first_gate_on[side]; agrees && gate < patch.first_gate_on[side + 1];
           ++gate) {
        agrees = patch.spot_of_gate(gate) == next.spot_of_gate(patch.twin_in(next, side, gate));
      }
      if (!agrees) {
        places_.push_back({next.column, next.row});
        link(map_.edit(next.column, next.row), true);
      }
    }
  }

  Locale locale_at(const Pass& pass, int end) const {
    const std::optional<Spot> spot = end_of(map_, pass, end);
    return spot ? locale_of(map_, anchor_at(map_, *spot, 1)) : Locale{};
  }

  void renew_passes(std::span<const TileIndex> owners) {
    bool has_changed = false;
    // An old pass may end in a patch whose regions have new numbers.
    for (const TileIndex& place : places_) {
      map_.passes.for_each_near(place, [&](const Pass& pass) {
        for (const int end : {0, 1}) {
          const Vertex cell = pass.cell(end);
          has_changed |= TileIndex{cell.column >> patch_shift, cell.row >> patch_shift} == place &&
                         map_.passes.set_locale(pass, end, locale_at(pass, end));
        }
      });
    }
    std::vector<Pass> passes;
    for (const auto& [column, row] : owners) {
      if (const Patch& patch = map_.patch(column, row); map_.exists(patch)) {
        find_passes(map_, patch, passes);
      }
    }
    for (Pass& pass : passes) {
      pass.locales = {locale_at(pass, 0), locale_at(pass, 1)};
    }
    if (map_.passes.replace(owners, passes) || has_changed) {
      changed_.insert(changed_.end(), owners.begin(), owners.end());
    }
  }

  WalkMap& map_;
  const Lattice& lattice_;
  std::int32_t reach_;  ///< How many of the lattice's cells away a change can matter.
  Linker linker_;
  std::vector<TileIndex> places_;
  std::vector<TileIndex> changed_;
  std::vector<std::unique_ptr<Patch>> removed_;  ///< They last until the watchers have been told.
};

}  // namespace

void repair(WalkMap& map, std::span<const GridRect> changes) {
  const GridRect lost_work = map.unrepaired;
  for (const GridRect& change : changes) {
    map.unrepaired = joined(map.unrepaired, change);
  }
  Repair work(map);
  work.lost_work = lost_work;
  work.run(changes);
  map.unrepaired = {};
}

bool hold_the_same_ground(const WalkMap& one, const WalkMap& other) {
  return one.lattice == other.lattice && one.costs == other.costs &&
         std::equal(
             one.patches().begin(), one.patches().end(), other.patches().begin(),
             other.patches().end(),
             [](const auto& mine, const auto& theirs) { return are_the_same(*mine, *theirs); }) &&
         one.components == other.components && one.passes == other.passes;
}

}  // namespace terrain::detail::navigation
