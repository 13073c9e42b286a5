#pragma once

#include "terrain/geotiff.hpp"

namespace terrain::detail {

/// Throws a `Refusal`.
std::string write_geotiff(const Layout& layout, const NextRows& next_rows);

}  // namespace terrain::detail
