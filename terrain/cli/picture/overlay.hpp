// Dots and lines on top of a picture.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "picture/legend.hpp"

namespace terrain::cli {

/// Each kind of mark has a layer of its own, so that their order in a table does not matter and
/// any number of them take the same memory. Marks at NaN or beyond the picture are left out.
class Overlay {
 public:
  explicit Overlay(const Frame& frame);

  void add_point(Spot spot);
  /// From a point to where it met the ground.
  void add_link(Spot from, Spot to);
  void add_path_step(Spot from, Spot to);
  void add_path_end(Spot spot);
  void add_observer(Spot spot);
  void add_route_step(Spot from, Spot to);
  /// Of a route, or of the ground that can be reached.
  void add_start(Spot spot);

  void draw_on(Picture& picture) const;
  /// An entry for each kind of mark that has been added.
  const std::vector<LegendEntry>& legend() const { return legend_; }

 private:
  /// From the bottom up.
  enum Layer : std::uint8_t { halo, line, route, point, contact, start, observer, layer_count };

  void list(std::string_view label, Layer layer, LegendEntry::Mark mark);

  /// Covers the pixels within `radius` of the segment, on a halo that sets it off from the ground.
  void stroke(Layer layer, Spot from, Spot to, double radius);

  Raster<std::array<std::uint8_t, layer_count>> coverage_;
  std::vector<LegendEntry> legend_;
  double pen_;  ///< In pixels. Marks grow with the picture.
};

}  // namespace terrain::cli
