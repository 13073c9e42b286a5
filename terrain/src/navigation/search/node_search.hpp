// Dijkstra's search, or A* if it has a goal, over single cells and the nodes of roadmaps. It serves
// short routes, flow fields, and the patches that a wavefront cannot.
//
// A cell has sixteen neighbours: a king's moves and a knight's. That overstates a length by 2.7% at
// most. Each move is a run of steps across open sides.
#pragma once

#include "navigation/ground/walk_map.hpp"
#include "navigation/search/anchor.hpp"
#include "navigation/search/open_list.hpp"

namespace terrain::detail::navigation {

class NodeSearch {
 public:
  /// A node among those of the patches that the search has opened.
  using Id = std::uint32_t;
  static constexpr Id none = 0xFFFFFFFF;

  enum class Range : std::uint8_t { one_patch, everywhere };

  explicit NodeSearch(const WalkMap& map);
  /// Takes the room for this many patches of cells, and for what one more `advance` can open. After
  /// a repair, a search goes on from here if the patches that it has opened are as they were.
  void reserve(std::size_t patches);
  /// Only a hint, for a search that may allocate.
  void reserve_nodes(std::size_t patches) { nodes_.reserve(patches << page_shift); }
  /// Whether the room that `reserve` took lasts for another `advance`.
  bool has_room() const { return pages_.size() + pages_of_a_move() <= room_; }
  /// Forgets the search.
  void clear();

  /// The least cost in the opened patches that are near a change, if there are any.
  std::optional<float> least_cost_near(const ChangedPatches& changed) const;
  /// Forgets those patches, and finds the others by their new numbers.
  void close_patches_near(const ChangedPatches& changed);

  /// With a corridor it keeps to those patches, which must have no roadmap. The list must last.
  void start(const Anchor& source, Heading heading, Range range, const Anchor* goal = nullptr,
             std::span<const Patch* const> corridor = {});
  /// Starts from one more anchor, at a cost. False if that makes it no cheaper.
  bool add_source(const Anchor& source, float cost);
  /// Settles one node. False if none is left that costs at most `limit`, or could better the way
  /// to the goal.
  bool advance(float limit = infinity);
  /// Gives back the room that only `advance` needs.
  void finish();

  /// Infinity for a node that has not been reached.
  float cost_of(Id id) const { return id == none ? infinity : nodes_[id].cost; }
  Id find(const Patch& patch, NodeIndex node) const;
  /// The node at which the way to one began.
  Id source_of(Id id) const;
  /// For each node, whether that is one of these.
  std::vector<bool> reached_from(std::span<const Id> sources) const;
  /// The link by which an anchor is best reached, and the cost with it.
  std::pair<Id, float> best_link(const Anchor& anchor) const;

  /// Calls `visit(spot, is_drop)` for the points from a node to the source, until it returns false.
  /// `is_drop` is about the way from the point before. Returns whether it came to the source.
  template <class Visit>
  bool trace(Id id, Visit visit) const {
    for (bool is_drop = false; id != none; id = nodes_[id].parent) {
      for (const Spot& spot : spots_back_from(id)) {
        if (!visit(spot, is_drop)) {
          return false;
        }
      }
      is_drop = nodes_[id].move == dropped;
    }
    return true;
  }

  std::size_t memory_bytes() const;

 private:
  // A node's `move` is the sides that were crossed, two bits each, after a leading 1. Or:
  static constexpr std::uint8_t linked = 1;
  static constexpr std::uint8_t dropped = 0;

  struct Node {
    float cost = infinity;
    Id parent = none;
    std::uint8_t exits = 0;  ///< A bit for each side that leads to another cell.
    std::uint8_t move = linked;
    MaterialId material = 0;
    bool is_settled = false;
  };

  /// A patch has as many pages as its nodes need, in a row.
  struct Page {
    const Patch* patch = nullptr;  ///< Null if it has been closed.
    Id first = 0;                  ///< The patch's node 0.
  };
  static constexpr int page_shift = 2 * patch_shift;

  const Page& page_of(Id id) const { return pages_[id >> page_shift]; }
  std::size_t pages_of_a_move() const;
  void index_pages();
  float key_of(Id id) const;
  bool may_enter(const Patch& patch) const;
  Id open(const Patch& patch);
  void fill_cells(const Patch& patch, Node* nodes) const;
  Spot spot_of(Id id) const;
  ShortList<Spot, 3> spots_back_from(Id id) const;

  Id step(Id id, Side side);
  void reach(Id id, Id parent, float cost, std::uint8_t move);
  void expand_cell(Id id);
  void expand_roadmap_node(Id id);
  void cross_gate(Id id, const Patch& patch, std::uint32_t gate);

  const WalkMap& map_;
  std::array<float, 2> straight_lengths_;  ///< Along x and y. Likewise for a knight's longer side.
  std::array<float, 2> knight_lengths_;
  float diagonal_length_;

  Heading heading_ = Heading::outwards;
  Range range_ = Range::one_patch;
  std::span<const Patch* const> corridor_;
  const Anchor* goal_ = nullptr;
  float goal_cost_ = infinity;
  float estimate_scale_ = 0;

  std::size_t room_ = 0;  ///< In pages.
  std::vector<Node> nodes_;
  std::vector<Page> pages_;
  std::vector<Id> first_of_patch_;  ///< By a patch's index. It is stale unless that page agrees.
  OpenList open_;
};

}  // namespace terrain::detail::navigation
