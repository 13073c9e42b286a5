// What a picture's colours and marks mean, and how large it is on the ground.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "picture/canvas.hpp"

namespace terrain::cli {

struct LegendEntry {
  enum class Mark : std::uint8_t { area, line, dot };

  std::string label;            ///< In ASCII.
  std::vector<Colour> colours;  ///< One, or several that are blended from left to right.
  Mark mark = Mark::area;
};

/// A map's unit of height and of `Frame::pixel_size`, as labels write it.
class LengthUnit {
 public:
  explicit LengthUnit(const Layout& layout);

  /// Such as "20 km", or "20" on a map that states no unit.
  std::string distance(double length) const;
  /// Such as "0 to 120 m".
  std::string heights(double lowest, double highest) const;

 private:
  std::string suffix_;
};

/// Draws the entries over a scale bar, in the lower left corner. A picture of which that would take
/// over half the width or the height gets the bar alone, or failing that nothing.
void draw_legend(const std::vector<LegendEntry>& entries, const Frame& frame,
                 const LengthUnit& unit, Picture& picture);

}  // namespace terrain::cli
