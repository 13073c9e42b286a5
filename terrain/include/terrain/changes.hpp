// Edits as data: to send to other copies of a terrain, and to undo.
//
//   server:   mark ── edits ──► changes_since ──► bytes
//   client:                                       bytes ──► apply_changes
//
// Copies may differ in their tiling, in the tiles that they have attached, and in their storage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "terrain/edits.hpp"

namespace terrain {

/// A moment in one terrain's life. While it or a copy lives, the terrain keeps what was then in
/// each place that is edited, once however often that happens. With no mark it keeps no history.
struct Mark {
  std::shared_ptr<const void> token;  ///< For the library's own use.
};

/// Marks the present. Like an edit, it needs the terrain to itself. While a mark lives, an edit
/// where no tile is attached reads the earlier ground from the world's source.
Result<Mark> mark(Terrain& terrain) noexcept;

/// What differs between the mark and now, in a format that is the same on every platform.
Result<std::vector<std::byte>> changes_since(const Terrain& terrain, const Mark& mark) noexcept;

/// Makes a copy that stands where the sender stood at its mark the same as the sender, in every
/// bit. Bytes that are damaged, for another map or for another revision are `bad_data`, and change
/// nothing. Returns what to draw again, in regions of about 64×64 cells at most.
Result<std::vector<DirtyRegion>> apply_changes(Terrain& terrain,
                                               std::span<const std::byte> changes) noexcept;

/// Puts back the ground and the revision of a mark. Every mark stays valid, so undoing to a later
/// one redoes.
Result<std::vector<DirtyRegion>> undo_to(Terrain& terrain, const Mark& mark) noexcept;

/// A hash of the edits that led here, in their order. It is 0 for a terrain as it was made or
/// loaded, and equal on copies that have made or applied the same edits.
std::uint64_t revision(const Terrain& terrain) noexcept;

/// For a copy that was loaded from a saved file: gives it the revision that the saver had, so that
/// it can apply what follows.
Result<void> set_revision(Terrain& terrain, std::uint64_t revision) noexcept;

}  // namespace terrain
