// A viewshed as a picture of the whole map, made a band of rows at a time, so that a map which is
// larger than the memory has one too.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sight/sight_options.hpp"
#include "system/progress_bar.hpp"
#include "terrain/viewshed.hpp"

namespace terrain::cli {

/// An observer as an option gives it.
struct Viewpoint {
  std::string option;
  double x = 0;
  double y = 0;
  std::optional<std::string> system;
};

class ViewshedRows {
 public:
  /// Refuses an observer that has no view.
  ViewshedRows(const Map& map, const Viewpoint& from, const SightOptions& sight);

  const Observer& observer() const { return observer_; }

  /// The picture's next rows, from its top.
  std::span<const std::uint8_t> next();
  /// For a pixel of the picture.
  bool is_beyond_radius(std::int32_t column, std::int32_t row) const;

 private:
  /// Loads the tiles between the observer and these samples. False if they do not fit.
  bool load_wedge(const GridRect& samples) const;
  /// Copies the view of these samples into the band, which starts at the picture's row `top_`.
  void fill(const GridRect& samples);

  const Map& map_;
  Observer observer_;
  ViewOptions options_;
  GridRect in_view_;
  std::int32_t widest_;  ///< Of a window whose tiles may fit, in samples.
  std::int32_t top_ = 0;
  std::vector<std::uint8_t> band_;
  std::vector<std::uint8_t> window_;
  ProgressBar progress_;
};

}  // namespace terrain::cli
