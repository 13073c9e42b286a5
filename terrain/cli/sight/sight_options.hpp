// What `sight`, `viewshed` and `render` ask alike about a line of sight.
#pragma once

#include <optional>

#include "command.hpp"

namespace terrain::cli {

/// Heights are over the ground, in the unit of the map's own.
struct SightOptions {
  double eye_on(const Layout& map) const;
  double curvature_on(const Map& map) const;

  std::optional<double> eye;
  std::optional<double> target;
  std::optional<double> refraction;
  bool flat = false;
  std::optional<double> radius;
};

void add_sight_options(Options& options, SightOptions& sight);

}  // namespace terrain::cli
