// The unit in which edits are remembered, sent and undone: 8×8 values of one kind.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>

#include "grid/grid.hpp"

namespace terrain::detail {

constexpr int page_shift = 3;
constexpr std::int32_t page_width = 1 << page_shift;

/// A kind of value. Each channel of a layer is one. The bytes of changes hold these numbers.
enum class Content : std::uint8_t { heights, holes, materials, first_layer };

constexpr std::int32_t most_channels = 4;

constexpr Content layer_content(std::int32_t layer, std::int32_t channel) {
  return static_cast<Content>(static_cast<int>(Content::first_layer) + most_channels * layer +
                              channel);
}

constexpr Content last_content = layer_content(layer_count - 1, most_channels - 1);

/// Whether there is a value for each cell, not for each sample.
constexpr bool is_by_cell(Content content) {
  return content == Content::holes || content == Content::materials;
}

/// Pages are counted from the grid's first corner, so they never straddle a seam.
struct PageKey {
  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in the comparison that the compiler writes.
  auto operator<=>(const PageKey&) const = default;

  GridRect places() const {
    return {column * page_width, row * page_width, page_width, page_width};
  }
  /// By whole pages, given in places.
  PageKey moved_by(std::int32_t columns, std::int32_t rows) const {
    return {row + rows / page_width, column + columns / page_width, content};
  }
  PageKey heights() const { return {row, column, Content::heights}; }

  std::int32_t row = 0;
  std::int32_t column = 0;
  Content content = Content::heights;
};

/// Row by row, and 0 beyond the borders. Holes and materials are their numbers, and the rest are
/// the bits of floats. A height is its sample's own value, whatever type stores that.
using Page = std::array<std::uint32_t, std::size_t{page_width} * page_width>;

/// Bit 8r + c stands for the place (c,r) of a page.
using PlaceMask = std::uint64_t;

/// Some of a page's values.
struct Patch {
  PlaceMask places = 0;
  Page values = {};
};

/// One NaN stands for every void.
inline std::uint32_t bits_of(float value) {
  return is_nan(value) ? 0x7FC00000U : std::bit_cast<std::uint32_t>(value);
}

inline float float_of(std::uint32_t bits) { return std::bit_cast<float>(bits); }

/// Calls `visit(index)` for each place, in order.
template <class Visit>
void for_each_place(PlaceMask places, Visit&& visit) {
  for (; places != 0; places &= places - 1) {
    visit(static_cast<std::size_t>(std::countr_zero(places)));
  }
}

/// The same with `visit(index, column, row)`, counted from the first corner of `frame`.
template <class Visit>
void for_each_place(PageKey key, PlaceMask places, const GridRect& frame, Visit&& visit) {
  const GridRect page = relative_to(frame, key.places());
  for_each_place(places, [&](std::size_t index) {
    const auto place = static_cast<std::int32_t>(index);
    visit(index, page.column + place % page_width, page.row + place / page_width);
  });
}

/// The places of a page that lie within a rectangle.
PlaceMask places_within(PageKey key, const GridRect& rect);
PlaceMask places_that_differ(const Page& one, const Page& other);
void copy_places(const Patch& from, Page& to);

/// The samples or cells of these cells, whichever have this content.
GridRect places_of(Content content, const GridRect& cells);
/// The tile that holds all of a page. Those before it hold its first column or row too, if that is
/// on their seam.
TileIndex owner_of(const Grid& grid, PageKey key);

/// The cells that have any of some places of a page, of which there must be one.
GridRect cells_with(const Grid& grid, PageKey key, PlaceMask places);

// In these, `cells` are those of the world that the tile covers.

Page read_page(const Tile& tile, const GridRect& cells, PageKey key);
/// What that gives for a tile that is all void.
Page void_page(const GridRect& cells, PageKey key);
/// Makes room for the tile's part of a patch. It may throw, and changes no value.
void reserve_patch(Tile& tile, const GridRect& cells, PageKey key, const Patch& patch);
void write_patch(Tile& tile, const GridRect& cells, PageKey key, const Patch& patch) noexcept;

}  // namespace terrain::detail
