#include "io/baked/mosaic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "grid/option_names.hpp"
#include "grid/rectangles.hpp"
#include "io/baked/tile_names.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

/// How far from the world's grid a map's samples may stand, in cells. Headers round their numbers.
constexpr double lattice_tolerance = 0.01;

template <class... Parts>
[[noreturn]] void refuse_piece(const Piece& piece, const Parts&... parts) {
  refuse_in(piece.name, ErrorCode::bad_data, parts...);
}

Piece open_piece(const std::filesystem::path& path, const LoadOptions& options) {
  MapFile file = value_or_pass_on(MapFile::open(path, options));
  return {path,
          options,
          file.name(),
          file.layout(),
          file.sample_type(),
          file.info(),
          file.reads_rows_alone(),
          all_samples(file.layout()),
          std::move(file)};
}

void require_alike(const Piece& piece, const Piece& first) {
  const Layout& ours = piece.layout;
  const Layout& theirs = first.layout;
  const auto require = [&](bool same, const auto&... difference) {
    if (!same) {
      refuse_piece(piece, "it cannot join ", first.name, ": ", difference...);
    }
  };
  require(piece.info.georeferenced == first.info.georeferenced, "only one is georeferenced");
  require(ours.units == theirs.units, "only one is in degrees");
  require(std::abs(ours.spacing_x / theirs.spacing_x - 1) * ours.columns <= lattice_tolerance &&
              std::abs(ours.spacing_y / theirs.spacing_y - 1) * ours.rows <= lattice_tolerance,
          "its spacing is ", ours.spacing_x, ",", ours.spacing_y, ", not ", theirs.spacing_x, ",",
          theirs.spacing_y, "; resample one of them");
  require(ours.height_scale == theirs.height_scale && ours.height_offset == theirs.height_offset,
          "its heights have the scale ", ours.height_scale, " and offset ", ours.height_offset,
          ", not ", theirs.height_scale, " and ", theirs.height_offset);
}

std::int32_t checked_offset(const Piece& piece, double samples) {
  if (!(samples <= 1 << 29)) {
    refuse_piece(piece, "it lies ", samples, " samples from another map, too far to join it");
  }
  return static_cast<std::int32_t>(samples);
}

void place_by_origin(std::vector<Piece>& pieces, Layout& world) {
  for (const Piece& piece : pieces) {
    world.origin_x = std::min(world.origin_x, piece.layout.origin_x);
    world.origin_y = std::min(world.origin_y, piece.layout.origin_y);
  }
  for (Piece& piece : pieces) {
    const auto offset_of = [&](double samples) {
      const double nearest = std::round(samples);
      if (std::abs(samples - nearest) > lattice_tolerance) {
        refuse_piece(piece, "its samples stand ", std::abs(samples - nearest),
                     " of a cell off the other maps' grid; resample it onto that grid");
      }
      return checked_offset(piece, nearest);
    };
    piece.place.column = offset_of((piece.layout.origin_x - world.origin_x) / world.spacing_x);
    piece.place.row = offset_of((piece.layout.origin_y - world.origin_y) / world.spacing_y);
  }
}

/// The bits of the values in a strip of a map, so that voids compare equal.
std::vector<std::uint32_t> strip_of(Piece& piece, const GridRect& strip) {
  const MapSamples samples = piece.read_rows(strip.row, strip.rows);
  std::vector<std::uint32_t> bits;
  const auto gather = [&](auto values) {
    for_each_in(strip, [&](std::int32_t column, std::int32_t row) {
      const float value = rows_of(values.data(), piece.place)[row - strip.row][column];
      bits.push_back(std::bit_cast<std::uint32_t>(value));
    });
  };
  std::visit(gather, samples.values);
  return bits;
}

/// Maps by column and row.
using NamedPieces = std::map<std::pair<std::int64_t, std::int64_t>, Piece*>;

enum class Seams : std::uint8_t { level, matching, different };

/// Judges by the first seam that is not level, since level ones look the same either way.
Seams compare_edges(const NamedPieces& named) {
  constexpr std::int32_t longest_strip = 256;
  for (const auto& [place, piece] : named) {
    for (const int down : {0, 1}) {
      const auto next = named.find({place.first + 1 - down, place.second + down});
      if (next == named.end()) {
        continue;
      }
      const GridRect both = intersection(piece->place, next->second->place);
      const GridRect near = down == 1 ? GridRect{0, 0, both.columns, 1}
                                      : GridRect{0, 0, 1, std::min(both.rows, longest_strip)};
      const GridRect far = {(piece->place.columns - 1) * (1 - down), (piece->place.rows - 1) * down,
                            near.columns, near.rows};
      const std::vector<std::uint32_t> edge = strip_of(*piece, far);
      if (edge != strip_of(*next->second, near)) {
        return Seams::different;
      }
      if (std::ranges::adjacent_find(edge, std::not_equal_to()) != edge.end()) {
        return Seams::matching;
      }
    }
  }
  return Seams::level;
}

/// Engines cut tiles of an odd width, which repeat their edges, and pictures are cut into tiles of
/// an even one, which abut. Where the edges themselves leave that in doubt, only the user knows.
bool edges_repeat(const NamedPieces& named, std::int32_t width) {
  if (width > 2 && std::has_single_bit(static_cast<std::uint32_t>(width - 1))) {
    return true;
  }
  const bool is_odd = width % 2 == 1;
  if (compare_edges(named) == (is_odd ? Seams::level : Seams::matching)) {
    refuse_option("the maps' edges are alike, which could be by chance; say whether each map ",
                  "repeats its neighbours' edges with ", with_value(option::edges));
  }
  return is_odd;
}

NamedPieces read_names(std::vector<Piece>& pieces, bool y_counts_back) {
  NamedPieces named;
  for (Piece& piece : pieces) {
    const std::optional<TileIndex> place = place_in_name(piece.path);
    if (!place) {
      refuse_piece(piece, "it is not georeferenced, and its name does not say where it lies; ",
                   "name such maps like island_x0_y1.png");
    }
    const std::int64_t row = place->row;
    const auto [entry, is_new] =
        named.try_emplace({place->column, y_counts_back ? -row : row}, &piece);
    if (!is_new) {
      refuse_piece(piece, "its name puts it in the same place as ", entry->second->name);
    }
  }
  return named;
}

void place_by_name(std::vector<Piece>& pieces, const BakeOptions& options) {
  const bool mirrored = !pieces.front().info.row_zero_on_top;
  const NamedPieces named = read_names(pieces, mirrored != options.flip_name_y);
  std::map<std::int64_t, std::int32_t> widths;
  std::map<std::int64_t, std::int32_t> heights;
  for (const auto& [place, piece] : named) {
    const std::int32_t columns =
        widths.try_emplace(place.first, piece->place.columns).first->second;
    const std::int32_t rows = heights.try_emplace(place.second, piece->place.rows).first->second;
    if (piece->place != GridRect{0, 0, columns, rows}) {
      refuse_piece(*piece, "it has ", piece->place.columns, "x", piece->place.rows,
                   " samples, where the maps in its column and row leave room for ", columns, "x",
                   rows);
    }
  }

  const bool shared =
      options.shared_edges ? *options.shared_edges : edges_repeat(named, widths.begin()->second);
  // A column or row with no map at all is as wide as the one before it.
  const auto start_of = [&](const auto& sizes, std::int64_t index) {
    double start = 0;
    for (auto size = sizes.begin(); size->first < index; ++size) {
      const auto repeats = static_cast<double>(std::next(size)->first - size->first);
      start += repeats * (size->second - (shared ? 1 : 0));
    }
    return start;
  };
  for (const auto& [place, piece] : named) {
    piece->place.column = checked_offset(*piece, start_of(widths, place.first));
    piece->place.row = checked_offset(*piece, start_of(heights, place.second));
  }
}

/// Coverage can change only on a row where some map starts or ends.
bool leaves_gaps(const Mosaic& mosaic) {
  std::vector<GridRect> places;
  std::set<std::int32_t> rows = {0};
  for (const Piece& piece : mosaic.pieces) {
    places.push_back(piece.place);
    rows.insert({piece.place.row, piece.place.row + piece.place.rows});
  }
  rows.erase(mosaic.layout.rows);
  std::ranges::sort(places, {}, &GridRect::column);
  return std::ranges::any_of(rows, [&](std::int32_t row) {
    std::int32_t covered = 0;
    for (const GridRect& place : places) {
      if (row >= place.row && row < place.row + place.rows && place.column <= covered) {
        covered = std::max(covered, place.column + place.columns);
      }
    }
    return covered < mosaic.layout.columns;
  });
}

/// What the option `spacing` does to one georeferenced map, done to the whole.
void respace(Layout& world, Spacing spacing) {
  const auto mirror = [&] {
    if (world.up == UpAxis::y) {
      world.origin_y = -(world.origin_y + (world.rows - 1) * world.spacing_y);
    }
  };
  mirror();
  if (std::exchange(world.units, Units::uniform) == Units::degrees) {
    world.origin_x = world.origin_y = 0;
  }
  world.spacing_x = spacing.x;
  world.spacing_y = spacing.y;
  mirror();
}

void arrange(Mosaic& mosaic, const BakeOptions& options) {
  Layout& world = mosaic.layout;
  const bool georeferenced = mosaic.pieces.front().info.georeferenced;
  if (georeferenced) {
    place_by_origin(mosaic.pieces, world);
  } else {
    place_by_name(mosaic.pieces, options);
  }
  for (const Piece& piece : mosaic.pieces) {
    world.columns = std::max(world.columns, piece.place.column + piece.place.columns);
    world.rows = std::max(world.rows, piece.place.row + piece.place.rows);
  }
  if (georeferenced && options.map.flip_rows) {
    for (Piece& piece : mosaic.pieces) {
      piece.place.row = world.rows - piece.place.row - piece.place.rows;
    }
  }
  if (georeferenced && options.map.spacing) {
    respace(world, *options.map.spacing);
  }
  if (const auto& origin = options.map.origin) {
    world.origin_x = origin->x;
    world.origin_y = origin->y;
  }

  const bool alike = std::ranges::all_of(mosaic.pieces, [&](const Piece& piece) {
    return piece.type == mosaic.type && piece.layout.nodata == world.nodata;
  });
  if (!alike || (!world.nodata && leaves_gaps(mosaic))) {
    mosaic.type = SampleType::f32;
    world.nodata.reset();
  }
}

}  // namespace

MapSamples Piece::read_rows(std::int32_t first, std::int32_t count) {
  if (kept_open) {
    return value_or_pass_on(kept_open->read_rows(first, count));
  }
  MapFile file = value_or_pass_on(MapFile::open(path, options));
  if (file.layout() != layout || file.sample_type() != type) {
    refuse_in(name, ErrorCode::io, "the file changed while it was being baked");
  }
  return value_or_pass_on(file.read_rows(first, count));
}

Mosaic plan_mosaic(std::span<const std::filesystem::path> maps, const BakeOptions& options) {
  Mosaic mosaic;
  std::vector<Piece>& pieces = mosaic.pieces;
  pieces.push_back(open_piece(maps.front(), options.map));
  if (maps.size() > 1) {
    // These two would hide where each map lies, so `arrange` applies them.
    LoadOptions placing = options.map;
    placing.origin.reset();
    placing.spacing = pieces.front().info.georeferenced ? std::nullopt : placing.spacing;
    pieces.clear();
    for (const std::filesystem::path& path : maps) {
      pieces.push_back(open_piece(path, placing));
      pieces.back().kept_open.reset();
      require_alike(pieces.back(), pieces.front());
    }
  }
  for (const Piece& piece : pieces) {
    if (!piece.info.has_vertical_scale) {
      refuse_in(piece.name, ErrorCode::invalid_argument, "baking needs true heights, and this ",
                "file has no vertical scale; give ", with_value(option::height_range), " or ",
                with_value(option::height_scale));
    }
  }
  mosaic.layout = pieces.front().layout;
  mosaic.type = pieces.front().type;
  if (maps.size() > 1) {
    arrange(mosaic, options);
  }
  return mosaic;
}

}  // namespace terrain::detail
