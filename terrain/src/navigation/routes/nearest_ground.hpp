// The open ground that is nearest to a position, found patch by patch in growing rings.
#pragma once

#include "navigation/routes/place.hpp"
#include "navigation/search/wavefront.hpp"

namespace terrain::detail::navigation {

class NearestGround {
 public:
  /// With a start, which must be anchored and last, only what can be reached from there counts.
  NearestGround(const WalkMap& map, const Vector& position, double max_distance,
                const Place* start);

  /// Looks at one patch, and adds to `work`. False if none is left that could be nearer.
  bool advance(std::size_t& work);

  const std::optional<Spot>& nearest() const { return nearest_; }
  /// Seen from above.
  bool is_nearer(const Spot& one, const Spot& other) const {
    return map_.lattice.distance(one, target_) < map_.lattice.distance(other, target_);
  }

 private:
  bool counts(const Patch& patch, std::uint32_t region) const;
  double distance_to_square(double x, double y, double size) const;
  void add_ends_of_passes(const Patch& patch, CellSet& cells) const;
  void search_cells(const Patch& patch);
  void search_roadmap(const Patch& patch);
  bool nudge(const Patch& patch, double step);
  double distance_to(const Spot& spot) const;
  bool offer_if_anchored(const Spot& spot);
  void offer(const Spot& spot);

  const WalkMap& map_;
  const Place* start_;
  Spot target_;
  double height_;
  double best_distance_;
  std::optional<Spot> nearest_;

  // The rings go round the patch that is nearest to the target.
  TileIndex middle_;
  std::int32_t ring_ = 0;
  std::int32_t place_in_ring_ = 0;
};

}  // namespace terrain::detail::navigation
