// A* from gate to gate, with patches in its open list, as in Block A* (Yap and others, 2011).
//
// A patch's turn takes all the gates by which it has been entered more cheaply since its last turn,
// and passes their costs on to its neighbours. That is more arithmetic than a turn for each gate,
// but has a fraction of the branches and of the work on the heap.
#pragma once

#include "navigation/search/patch_crossing.hpp"
#include "navigation/search/patch_search.hpp"

namespace terrain::detail::navigation {

class GateSearch {
 public:
  /// A way across a patch. It starts where the one before ends, which is a gate of this patch too.
  struct Leg {
    static constexpr std::uint32_t no_gate = 0xFFFFFFFF;  ///< It is the start, or the goal.

    const Patch* patch = nullptr;
    std::uint32_t from = no_gate;
    std::uint32_t to = no_gate;
  };

  explicit GateSearch(const WalkMap& map) : map_(map) {}
  /// Takes the room for any search of the map as it is now. A search goes on if the patches that it
  /// has opened are as they were.
  void fit();
  /// Forgets the search.
  void clear() { pages_.clear(); }
  bool has_been_near(const ChangedPatches& changed) const;

  /// Returns the work done. There must be a way, and the anchors must last until the search is
  /// done.
  std::size_t start(const Anchor& from, const Anchor& to, PatchSearch& local);
  /// Gives one patch its turn, and adds to `work`. False if the best way is known, and so are the
  /// costs of the gates on all ways that cost less than `limit`.
  bool advance(std::size_t& work, float limit = 0);

  /// Traces the best way, whose legs `next_leg` then gives from the first to the last, once.
  void trace();
  Leg next_leg();

  /// The patches that the search has opened.
  std::size_t patch_count() const { return pages_.size(); }
  const Patch& patch(std::size_t number) const { return *pages_[number].patch; }
  /// From the start to a gate of an opened patch, or infinity.
  float cost_to(const Patch& patch, std::uint32_t gate) const {
    return costs_[pages_[page_of_patch_[patch.index]].first + gate];
  }

 private:
  /// A gate, as an opened patch lists it.
  using Id = std::uint32_t;
  static constexpr Id none = 0xFFFFFFFF;

  /// For the gates of one block.
  struct Block {
    std::uint32_t page = 0;
    /// A bit for each that waits for its patch's turn.
    std::uint32_t waiting = 0;
  };

  struct Page {
    const Patch* patch = nullptr;
    Id first = 0;
    float key = infinity;  ///< The least estimate among the gates that wait.
  };

  std::uint32_t open(const Patch& patch);
  const Page& page_of(Id id) const { return pages_[blocks_[id / GateLabels::block].page]; }
  std::span<const Entry> take_entries(const Page& page);
  void leave(const Page& page, std::span<const std::uint32_t> gates);

  const WalkMap& map_;
  const Anchor* start_ = nullptr;
  const Anchor* goal_ = nullptr;
  float estimate_scale_x_ = 0;
  float estimate_scale_y_ = 0;
  float best_cost_ = infinity;
  Id last_gate_ = none;

  std::vector<Page> pages_;
  std::vector<std::uint32_t> page_of_patch_;  ///< By index. It is stale unless that page agrees.
  // By id. Between turns, twins have the same cost and the same parent.
  std::vector<float> costs_;
  std::vector<Id> parents_;
  std::vector<Block> blocks_;
  Id ids_in_use_ = 0;
  std::vector<float> costs_to_goal_;  ///< For each gate of its patch.
  // Of the patch whose turn it is.
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> cheaper_;
  OpenList open_;

  Id leg_from_ = none;
  Id leg_to_ = none;
};

}  // namespace terrain::detail::navigation
