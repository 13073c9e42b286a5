// The bytes of `changes_since`, as docs/change-format.md sets them out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "grid/edits/ledger.hpp"

namespace terrain::detail {

struct PageChange {
  PageKey key;
  std::uint32_t check = 0;  ///< `check_of` the page before the change.
  Patch patch;
};

struct Changes {
  std::uint64_t from_revision = 0;
  std::uint64_t to_revision = 0;
  Stamp stamp;
  std::vector<PageChange> pages;  ///< In the order of their keys.
};

std::uint32_t check_of(const Page& page);

std::vector<std::byte> encode_changes(const Grid& grid, const Changes& changes);
/// Refuses whatever `encode_changes` cannot have written for a grid with this layout.
Result<Changes> decode_changes(const Grid& grid, std::span<const std::byte> bytes);

}  // namespace terrain::detail
