#include "gis/geotiff_writer.hpp"
#include "grid/placement.hpp"
#include "io/catching.hpp"

terrain::Result<std::string> terrain::geotiff_of(const Layout& layout,
                                                 const NextRows& next_rows) noexcept {
  return detail::catching([&]() -> Result<std::string> {
    detail::value_or_refuse(detail::check_layout(layout));
    return detail::write_geotiff(layout, next_rows);
  });
}
