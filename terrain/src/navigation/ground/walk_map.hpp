// The storage behind a `WalkableGround`: patches, seen as one lattice.
#pragma once

#include "navigation/ground/components.hpp"
#include "navigation/ground/passes.hpp"
#include "navigation/ground/patch.hpp"
#include "navigation/ground/watchers.hpp"
#include "terrain/navigation.hpp"

namespace terrain::detail::navigation {

constexpr float least_material_cost = 0.01F;
constexpr float greatest_material_cost = 100;

class WalkMap {
 public:
  /// For arguments that have been checked. It has no patches yet.
  WalkMap(const Terrain& walked, const CharacterSettings& chosen, const NavigationOptions& options,
          const Lattice& cells);
  WalkMap(const WalkMap&) = delete;
  WalkMap& operator=(const WalkMap&) = delete;
  ~WalkMap() { watchers.hand_over_to(nullptr); }

  const Grid& grid() const { return terrain.grid(); }
  /// Null if there are no props.
  const PropStore* props() const {
    return environment.props == nullptr ? nullptr : environment.props->store();
  }
  UpAxis up() const { return grid().layout.up; }
  GridRect all_patches() const { return {0, 0, patch_columns_, patch_rows_}; }

  /// Where there is none, and in a ring around the map, it is one with nothing free.
  const Patch& patch(std::int32_t column, std::int32_t row) const {
    return *table_[slot_of(column, row)];
  }
  const Patch& patch_of_cell(std::int32_t column, std::int32_t row) const {
    return patch(column >> patch_shift, row >> patch_shift);
  }
  const Patch& patch_at(const Spot& spot) const {
    return patch_of_cell(cell_of(spot.x), cell_of(spot.y));
  }
  const Patch& neighbour(const Patch& of, Side side) const {
    return patch(of.column + step_x(side), of.row + step_y(side));
  }
  bool exists(const Patch& candidate) const { return &candidate != &nothing_; }

  bool is_free(std::int32_t column, std::int32_t row, int half) const {
    return ((patch_of_cell(column, row).free[half][row & patch_mask] >> (column & patch_mask)) &
            1U) != 0;
  }
  /// Whether the half that holds this side of a cell is free.
  bool reaches(std::int32_t column, std::int32_t row, Side side) const {
    const int anti = lattice.anti_bit(column, row);
    return is_free(column, row,
                   side == south || side == north ? int{side == north} : int{side == west} ^ anti);
  }
  bool is_open(std::int32_t column, std::int32_t row, Side side) const {
    return reaches(column, row, side) &&
           reaches(column + step_x(side), row + step_y(side), opposite(side));
  }

  /// Of a cell of the lattice that is on the map.
  MaterialId material(std::int32_t column, std::int32_t row) const;
  /// Of a unit of length in a free cell.
  float cost_in(std::int32_t column, std::int32_t row) const {
    const Patch& owner = patch_of_cell(column, row);
    return owner.has_one_cost() ? owner.least_cost
                                : std::min(costs[material(column, row)], owner.greatest_cost);
  }

  // For repairs.

  /// The patch in a place, which is made if there is none.
  Patch& edit(std::int32_t column, std::int32_t row);
  /// Gives up the patch in a place, if there is one.
  std::unique_ptr<Patch> remove(std::int32_t column, std::int32_t row) noexcept;
  /// Numbers the patches, and their regions, row by row.
  void renumber();

  std::span<const std::unique_ptr<Patch>> patches() const { return patches_; }
  std::uint32_t gate_count() const { return gate_count_; }
  std::uint32_t region_count() const { return region_count_; }
  struct Counts {
    std::size_t gates = 0;
    std::size_t nodes = 0;  ///< Of a roadmap.
  };
  const Counts& most_in_a_patch() const { return most_in_a_patch_; }
  /// Of a unit of length anywhere.
  float least_cost() const { return least_cost_; }
  bool has_one_cost() const { return has_one_cost_; }
  std::size_t memory_bytes() const;

  const Terrain& terrain;
  const CharacterSettings settings;
  const Environment environment;
  const Body body;
  const Lattice lattice;
  std::array<float, 256> costs = {};
  bool costs_differ = false;
  double lowest_floor;  ///< Any ground below this is too deep under water.
  double max_drop;

  Components components;
  Passes passes;
  std::uint64_t revision = 0;
  /// The terrain's cells that wait for a repair, because one has failed.
  GridRect unrepaired;
  mutable Watchers watchers;

 private:
  std::size_t slot_of(std::int32_t column, std::int32_t row) const {
    return static_cast<std::size_t>(std::ptrdiff_t{row + 1} * (patch_columns_ + 2) + column + 1);
  }

  std::int32_t patch_columns_;
  std::int32_t patch_rows_;
  Patch nothing_;
  std::vector<Patch*> table_;
  std::vector<std::unique_ptr<Patch>> patches_;
  bool is_sorted_ = true;
  std::uint32_t gate_count_ = 0;
  std::uint32_t region_count_ = 0;
  Counts most_in_a_patch_;
  float least_cost_ = 1;
  bool has_one_cost_ = true;
};

/// Why a map answers nothing, or `ok`.
inline Status state_of(const WalkMap* map) {
  if (map == nullptr) {
    return Status::invalid;
  }
  return is_empty(map->unrepaired) ? Status::ok : Status::outdated;
}

}  // namespace terrain::detail::navigation
