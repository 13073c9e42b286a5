#include "grid/edits/page.hpp"

#include <algorithm>

namespace terrain::detail {
namespace {

constexpr PlaceMask first_column = 0x0101010101010101;

struct LayerChannel {
  explicit LayerChannel(Content content) {
    const int number = static_cast<int>(content) - static_cast<int>(Content::first_layer);
    layer = number / most_channels;
    channel = number % most_channels;
  }

  std::int32_t layer;
  std::int32_t channel;
};

PlaceMask places_in_tile(const GridRect& cells, PageKey key) {
  return places_within(key, places_of(key.content, cells));
}

/// The least rectangle around some places.
GridRect rect_around(PageKey key, PlaceMask places) {
  PlaceMask folded = places;
  for (const int shift : {32, 16, 8}) {
    folded |= folded >> shift;
  }
  const auto columns = static_cast<std::uint8_t>(folded);
  const int column = std::countr_zero(columns);
  const int row = std::countr_zero(places) / page_width;
  return {key.places().column + column, key.places().row + row,
          page_width - std::countl_zero(columns) - column,
          page_width - std::countl_zero(places) / page_width - row};
}

}  // namespace

PlaceMask places_within(PageKey key, const GridRect& rect) {
  const GridRect part = relative_to(key.places(), intersection(key.places(), rect));
  if (is_empty(part)) {
    return 0;
  }
  const PlaceMask one_row = ((PlaceMask{1} << part.columns) - 1) << part.column;
  const PlaceMask rows = first_column >> (page_width * (page_width - part.rows));
  return one_row * rows << (page_width * part.row);
}

PlaceMask places_that_differ(const Page& one, const Page& other) {
  PlaceMask places = 0;
  for (std::size_t index = 0; index < one.size(); ++index) {
    places |= static_cast<PlaceMask>(one[index] != other[index]) << index;
  }
  return places;
}

void copy_places(const Patch& from, Page& to) {
  for_each_place(from.places, [&](std::size_t index) { to[index] = from.values[index]; });
}

GridRect places_of(Content content, const GridRect& cells) {
  return is_by_cell(content) ? cells : samples_of(cells);
}

TileIndex owner_of(const Grid& grid, PageKey key) {
  return {std::min(key.places().column, grid.x.cells - 1) >> grid.tile_shift(),
          std::min(key.places().row, grid.y.cells - 1) >> grid.tile_shift()};
}

GridRect cells_with(const Grid& grid, PageKey key, PlaceMask places) {
  const GridRect rect = rect_around(key, places);
  return is_by_cell(key.content) ? rect : intersection(cells_touching(rect), grid.all_cells());
}

Page read_page(const Tile& tile, const GridRect& cells, PageKey key) {
  Page page = {};
  const auto read = [&](auto value_at) {
    for_each_place(
        key, places_in_tile(cells, key), cells,
        [&](std::size_t index, int column, int row) { page[index] = value_at(column, row); });
  };
  if (key.content == Content::heights) {
    read([&](int column, int row) { return bits_of(tile.value_at(column, row)); });
  } else if (key.content == Content::holes) {
    if (!tile.holes.unused()) {
      read([&](int column, int row) { return tile.holes.halves(column, row); });
    }
  } else if (key.content == Content::materials) {
    if (!tile.materials.unused()) {
      read([&](int column, int row) { return *tile.materials.at(column, row); });
    }
  } else if (const LayerChannel of(key.content); of.channel < tile.layers[of.layer].channels()) {
    read([&](int column, int row) {
      return bits_of(tile.layers[of.layer].at(column, row)[of.channel]);
    });
  }
  return page;
}

Page void_page(const GridRect& cells, PageKey key) {
  Page page = {};
  if (key.content == Content::heights) {
    for_each_place(places_in_tile(cells, key),
                   [&](std::size_t index) { page[index] = bits_of(no_height); });
  }
  return page;
}

void reserve_patch(Tile& tile, const GridRect& cells, PageKey key, const Patch& patch) {
  if (key.content == Content::heights) {
    return;
  }
  // What has no room reads as 0.
  const PlaceMask places =
      patch.places & places_in_tile(cells, key) & places_that_differ(patch.values, Page{});
  if (places == 0) {
    return;
  }
  if (key.content == Content::holes) {
    for_each_place(key, places, cells,
                   [&](std::size_t, int column, int row) { tile.holes.reserve(column, row); });
  } else if (key.content == Content::materials) {
    tile.materials.reserve(1);
  } else {
    const LayerChannel of(key.content);
    tile.layers[of.layer].reserve(of.channel + 1);
  }
}

void write_patch(Tile& tile, const GridRect& cells, PageKey key, const Patch& patch) noexcept {
  const PlaceMask places = patch.places & places_in_tile(cells, key);
  if (places == 0) {
    return;
  }
  const auto write = [&](auto set) {
    for_each_place(key, places, cells, [&](std::size_t index, int column, int row) {
      set(column, row, patch.values[index]);
    });
  };
  if (key.content == Content::heights) {
    write([&](int column, int row, std::uint32_t bits) {
      tile.set_value(column, row, float_of(bits));
    });
    tile.update_bounds_around(relative_to(cells, rect_around(key, places)));
  } else if (key.content == Content::holes) {
    write([&](int column, int row, unsigned cut) { tile.holes.set_halves(column, row, cut); });
  } else if (key.content == Content::materials) {
    if (!tile.materials.unused()) {
      write([&](int column, int row, std::uint32_t material) {
        *tile.materials.at(column, row) = static_cast<MaterialId>(material);
      });
    }
  } else if (const LayerChannel of(key.content); of.channel < tile.layers[of.layer].channels()) {
    write([&](int column, int row, std::uint32_t bits) {
      tile.layers[of.layer].at(column, row)[of.channel] = float_of(bits);
    });
  }
}

}  // namespace terrain::detail
