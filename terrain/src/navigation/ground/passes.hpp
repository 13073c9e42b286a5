// Passes: trails that join open ground to other open ground, where the lattice shows no way.
//
// No search over cells or gates knows of them. Those find the ways within an *area*: a component,
// or a pocket of cells that leads to no gate. A route from one area to another is put together
// from such ways and from passes.
#pragma once

#include <algorithm>
#include <span>

#include "navigation/ground/components.hpp"
#include "navigation/ground/patch.hpp"
#include "navigation/ground/trail.hpp"

namespace terrain::detail::navigation {

/// Within a patch: a region, or a pocket by its first cell.
struct Locale {
  static constexpr std::uint16_t first_pocket = 0xF000;
  static constexpr std::uint16_t nowhere = 0xFFFF;

  bool is_region() const { return code < first_pocket; }
  bool operator==(const Locale&) const = default;

  std::uint16_t code = nowhere;
};

/// Its ends are numbered 0 and 1. It belongs to the patch of its first end.
struct Pass {
  /// The free cell at one end.
  Vertex cell(int end) const {
    return (end == 0 ? trail.start : trail.end()).cell_with_corner(corners[end]);
  }
  /// Unless an end has no link to its roadmap, or an edit that is yet to be told has closed it.
  bool is_usable() const { return locales[0] != Locale{} && locales[1] != Locale{}; }
  bool operator==(const Pass&) const = default;

  Trail trail;
  std::array<std::uint8_t, 2> corners = {};  ///< Of the cells, at which the trail ends.
  /// Steps along the border are rehearsed one by one, and a follower that aimed past them would
  /// meet the ground at another angle.
  Course::Stops stops = Course::Stops::at_bends;
  std::array<Locale, 2> locales = {};
};

/// The open ground at one end of a pass, unless that has been closed.
std::optional<Spot> end_of(const WalkMap& map, const Pass& pass, int end);
/// From that end to the other, for a pass that is usable.
Course course_of(const WalkMap& map, const Pass& pass, int end);

class Passes {
 public:
  /// Components keep their numbers, and the pockets that have a pass follow them.
  using Area = Components::Id;

  std::span<const Pass> all() const { return passes_; }
  /// Visits those of a patch and of the eight around it, which are all that can enter it.
  template <class Visit>
  void for_each_near(TileIndex patch, Visit visit) const {
    for (const std::int32_t row : {patch.row - 1, patch.row, patch.row + 1}) {
      std::ranges::for_each(of_patches({patch.column, row}, 1), visit);
    }
  }

  /// Puts new passes in the place of those of some patches. Both are in order, row by row. Returns
  /// whether any differ but for their locales.
  bool replace(std::span<const TileIndex> patches, std::span<const Pass> passes);
  /// For one of these passes. Returns whether that changes it.
  bool set_locale(const Pass& pass, int end, Locale locale);
  /// For a map whose components are up to date.
  void update(const WalkMap& map);

  std::size_t area_count() const { return first_pocket_ + pockets_.size(); }
  /// None for a pocket that has no pass.
  std::optional<Area> area_of(const WalkMap& map, const Patch& patch, Locale locale) const;
  Area area_of(const WalkMap& map, const Pass& pass, int end) const;
  bool is_component(Area area) const { return area < first_pocket_; }

  /// As for components, but by way of passes too.
  bool leads(const WalkMap& map, Area from, Area to) const;
  bool may_leave(const WalkMap& map, Area area) const;
  bool may_be_entered(const WalkMap& map, Area area) const;

  std::size_t memory_bytes() const;
  bool operator==(const Passes&) const = default;

 private:
  /// Those that belong to a patch, or to one at most so many columns from it.
  std::span<const Pass> of_patches(TileIndex patch, std::int32_t columns = 0) const;

  std::vector<Pass> passes_;  ///< Patch by patch, row by row.
  Area first_pocket_ = 0;
  std::vector<std::uint64_t> pockets_;  ///< Their patches and locales, in order.
  Components joined_;                   ///< Its regions are areas. Unused if there is no pass.
};

}  // namespace terrain::detail::navigation
