// Whether a table writes 1.5 or 1,5.
#pragma once

#include <optional>
#include <string_view>

#include "table/heading.hpp"

namespace terrain::cli {

/// The mark that the coordinates of these records use. Nothing if they hold no number yet.
std::optional<char> find_decimal_mark(std::string_view records, const InputSchema& schema,
                                      const Heading& heading);

}  // namespace terrain::cli
