// The truly shortest way over ground of one cost, if it is shorter than a bound.
//
// Gates are up to 11 cells apart, so a search over them can pass an obstacle on the side that is a
// few cells longer. That is too much of a short route. A shortest way is straight but where it
// wraps round a tip of the diamond at a blocked vertex:
//
//                 ___o___
//         ___----   /#\  `--__        This is A* over those tips, with a test of sight for each way
//                  o###o      `--     that is tangent at both ends. It keeps to the tips that the
//                  #####              gates' costs leave a chance, and mostly ends with no way.
#pragma once

#include "navigation/search/gate_search.hpp"

namespace terrain::detail::navigation {

class CornerSearch {
 public:
  /// Takes all the memory that it will need.
  explicit CornerSearch(const WalkMap& map);

  /// How much gates are taken to overstate a way of this cost, at most.
  static float error_of_gates(const WalkMap& map, double cost, float unit_cost);

  /// `gates` must have searched from `from` for all ways within that error of `bound`, which is a
  /// cost at `unit_cost` for each unit of length. It must last until this search is done.
  void start(const GateSearch& gates, const Spot& from, const Spot& to, float bound,
             float unit_cost);
  /// Lists the tips of one patch, or goes on from one tip, and adds to `work`. False if it is done.
  bool advance(std::size_t& work);

  bool has_found() const { return has_found_; }
  /// Appends the way without its first point. It knows nothing of props.
  void append_way(Path& path) const;

  static constexpr std::size_t most_tips = 2048;

 private:
  struct Tip {
    Spot spot;
    float inward_x = 0;  ///< Towards its vertex, along an axis. Both are 0 at an end of the way.
    float inward_y = 0;
    /// A bit for each eighth of a turn, from 0 to 3, in which a tangent's normal may lie.
    std::uint8_t normals = 0b1111;
    std::uint16_t parent = 0;
  };

  /// A place by which ways from `from` enter a patch, and the least that their length can be there.
  struct Source {
    float x;
    float y;
    float length;
  };

  bool list_sources(const Patch& patch);
  void list_tips(const Patch& patch);
  void offer(const Tip& tip);
  void add(const Tip& tip, float rest);
  std::size_t go_on_from(std::size_t number);

  const WalkMap& map_;
  const GateSearch* gates_ = nullptr;
  Spot from_;
  Spot to_;
  float unit_cost_ = 1;
  float bound_ = 0;  ///< As a length, like all that follows.
  std::size_t patches_listed_ = 0;
  ShortList<Source, 4 * patch_cells> sources_;
  bool has_found_ = false;

  // The search goes backwards, from tip 0 at `to` to tip 1 at `from`.
  std::vector<Tip> tips_;
  std::vector<float> xs_;  ///< From `to`.
  std::vector<float> ys_;
  std::vector<float> rests_;    ///< At least this much is left from there to `from`.
  std::vector<float> lengths_;  ///< What a way there must beat.
  std::vector<float> bids_;
  std::vector<std::uint16_t> waiting_;
};

}  // namespace terrain::detail::navigation
