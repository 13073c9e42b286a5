#include "sight/mask_file.hpp"

#include <fmt/format.h>

#include "failure.hpp"
#include "system/file.hpp"

namespace terrain::cli {

MaskFile::MaskFile(const std::string& path, const Map& map)
    : mask_({.path = path, .options = {}}), row_(mask_.layout().columns) {
  const Layout& own = mask_.layout();
  if (own.columns != map.layout().columns || own.rows != map.layout().rows) {
    throw Failure(fmt::format(
        "{}: a viewshed has a pixel for each of the map's {}x{} samples, but this has {}x{}", path,
        map.layout().columns, map.layout().rows, own.columns, own.rows));
  }
}

std::span<const std::uint8_t> MaskFile::next() {
  const Layout& layout = mask_.layout();
  const std::int32_t row = layout.row_zero_on_top ? top_ : layout.rows - 1 - top_;
  ++top_;
  const Extent extent = mask_.terrain().extent();
  const double y = layout.origin_y + row * layout.spacing_y;
  mask_.load_area({extent.min_x, y - layout.spacing_y, extent.max_x, y + layout.spacing_y},
                  "the viewshed");
  for (std::int32_t column = 0; column < layout.columns; ++column) {
    row_[column] = mask_.terrain().sample_height(column, row).value_or(0) > 0 ? 255 : 0;
  }
  return row_;
}

}  // namespace terrain::cli
