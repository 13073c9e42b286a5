// What a file is, by its first bytes, when it is given as a table and is none.
#pragma once

#include <optional>
#include <string_view>

namespace terrain::cli {

/// What it is and what to do about it, or nothing if it may be text.
std::optional<std::string_view> why_not_text(std::string_view start);

}  // namespace terrain::cli
