// A* from gate to gate, which crosses a patch in one move.
#pragma once

#include "navigation/search/patch_search.hpp"

namespace terrain::detail::navigation {

class GateSearch {
 public:
  /// A gate, as the patch that it leads into lists it.
  struct Entry {
    const Patch* patch = nullptr;
    std::uint32_t gate = 0;
  };

  explicit GateSearch(const WalkMap& map) : map_(map) {}
  /// Takes the room for the map as it is, and some to spare, unless it has enough.
  void fit();

  /// Returns the work done. There must be a way, and the anchors must last until the search is
  /// done.
  std::size_t start(const Anchor& from, const Anchor& to, PatchSearch& local);
  /// Settles one gate. False if the best way is known.
  bool advance();

  /// The gates of that way, from the last to the first.
  void list_entries(std::vector<Entry>& entries) const;
  /// The same gate, as the patch on its other side lists it.
  Entry twin_of(const Entry& entry) const;

 private:
  using Id = std::uint32_t;
  static constexpr Id none = 0xFFFFFFFF;

  /// Of two twins, only the one that is entered waits in the open list. The one that is left keeps
  /// the same cost, to turn worse ways down.
  enum class Role : std::uint8_t { left, entered, settled };
  struct Visit {
    const Patch* patch = nullptr;
    Id parent = none;
    Role role = Role::left;
  };

  void open(const Patch& patch);
  void leave_by(const Patch& patch, std::uint32_t gate, float cost, Id parent);

  const WalkMap& map_;
  const Anchor* goal_ = nullptr;
  float estimate_scale_x_ = 0;
  float estimate_scale_y_ = 0;
  float best_cost_ = infinity;
  Id last_gate_ = none;

  // For each gate of the map, which twins have apart. They are set when its patch is opened.
  std::vector<float> costs_;
  std::vector<Visit> visits_;
  std::vector<std::uint64_t> opened_in_;  ///< For each patch, the number of a search.
  std::uint64_t searches_ = 0;
  std::vector<float> costs_to_goal_;  ///< For each gate of its patch.
  OpenList open_;
};

}  // namespace terrain::detail::navigation
