#include "io/mosaic/mosaic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "base/option_names.hpp"
#include "gis/systems.hpp"
#include "grid/rectangles.hpp"
#include "io/georeferencing.hpp"
#include "io/map_plan.hpp"
#include "io/mosaic/tile_names.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

/// How far from the world's grid a map's samples may stand, in cells. Headers round their numbers.
constexpr double lattice_tolerance = 0.01;

template <class... Parts>
[[noreturn]] void refuse_piece(const Piece& piece, const Parts&... parts) {
  refuse_in(piece.name, ErrorCode::bad_data, parts...);
}

Piece open_piece(const MapPath& path, const LoadOptions& options) {
  const SourcePointer file = open_file(path, options);
  value_or_pass_on(reporting(file->header.name, [&]() -> Result<void> {
    check_planned(file->header.layout, options);
    return {};
  }));
  return {file->header, path, options, all_samples(file->header.layout)};
}

bool is_same_step(double one, double other, std::int32_t samples) {
  return std::abs(one / other - 1) * samples <= lattice_tolerance;
}

/// How far a map's first sample stands from the nearest of another's, in cells.
double misalignment(double one, double other, double spacing) {
  return std::abs(std::remainder((one - other) / spacing, 1));
}

std::string system_name_of(const Georeference& place) {
  return place.system_name.empty() ? "not stated" : place.system_name;
}

/// What keeps two maps from meaning the same by their coordinates and their values.
std::optional<Error> difference_in_meaning(const Layout& ours, const Layout& theirs) {
  if (ours.georeference) {
    const Georeference& here = *ours.georeference;
    const Georeference& there = *theirs.georeference;
    const bool is_same =
        here.system.empty() || there.system.empty()
            ? here.system_name == there.system_name
            : here.system == there.system || is_same_system(here.system, there.system);
    if (!is_same) {
      return phrase("its coordinate system is ", system_name_of(here), ", and the other's is ",
                    system_name_of(there));
    }
    if (!here.system.empty() &&
        (ours.units == Units::unknown) != (theirs.units == Units::unknown)) {
      return phrase("the heights of only one are in a known length: its are in \"",
                    here.height_unit.name, "\", and the other's in \"", there.height_unit.name,
                    "\"");
    }
    constexpr double same_unit = 1e-5;  // The two feet differ by a fifth of this.
    if (std::abs(here.height_unit.metres / there.height_unit.metres - 1) > same_unit) {
      return phrase("the unit of its heights is ", here.height_unit.metres,
                    " m, and the other's is ", there.height_unit.metres, " m");
    }
  }
  if (ours.height_scale != theirs.height_scale || ours.height_offset != theirs.height_offset) {
    return phrase("its heights have the scale ", ours.height_scale, " and offset ",
                  ours.height_offset, ", not ", theirs.height_scale, " and ", theirs.height_offset);
  }
  return std::nullopt;
}

std::optional<Error> difference_in_grid(const Layout& ours, const Layout& theirs) {
  if (!is_same_step(ours.spacing_x, theirs.spacing_x, ours.columns) ||
      !is_same_step(ours.spacing_y, theirs.spacing_y, ours.rows)) {
    return phrase("its spacing is ", ours.spacing_x, ",", ours.spacing_y, ", not ",
                  theirs.spacing_x, ",", theirs.spacing_y);
  }
  const double off = std::max(misalignment(ours.origin_x, theirs.origin_x, theirs.spacing_x),
                              misalignment(ours.origin_y, theirs.origin_y, theirs.spacing_y));
  if (ours.georeference && off > lattice_tolerance) {
    return phrase("its samples stand ", off, " of a cell off the other's grid");
  }
  return std::nullopt;
}

/// Copernicus, ALOS and DTED tiles keep their rows, and have fewer columns nearer the poles.
bool differs_in_width_alone(const Layout& ours, const Layout& theirs) {
  return ours.units == Units::degrees &&
         !is_same_step(ours.spacing_x, theirs.spacing_x, ours.columns) &&
         is_same_step(ours.spacing_y, theirs.spacing_y, ours.rows) &&
         misalignment(ours.origin_y, theirs.origin_y, theirs.spacing_y) <= lattice_tolerance;
}

/// The mosaic on whose grid a map lies, which may be a new one.
Mosaic& mosaic_for(const Piece& piece, std::vector<Mosaic>& mosaics, const LoadOptions& options) {
  if (!mosaics.empty()) {
    const Piece& first = mosaics.front().pieces.front();
    if (piece.info.georeferenced != first.info.georeferenced) {
      refuse_piece(piece, "it cannot join ", first.name, ": only one is georeferenced");
    }
    for (Mosaic& mosaic : mosaics) {
      if (!difference_in_grid(piece.layout, mosaic.layout) &&
          !difference_in_meaning(piece.layout, mosaic.layout)) {
        return mosaic;
      }
    }
    std::optional<Error> cause = difference_in_meaning(piece.layout, first.layout);
    if (!cause && !differs_in_width_alone(piece.layout, first.layout)) {
      cause = difference_in_grid(piece.layout, first.layout);
    }
    if (cause && !(options.metric && piece.info.georeferenced)) {
      refuse_piece(piece, "it cannot join ", first.name, ": ", *cause,
                   piece.info.georeferenced
                       ? phrase("; ", option::metric, " resamples them onto one grid")
                       : phrase());
    }
  }
  return mosaics.emplace_back(Mosaic{piece.layout, piece.type, {}});
}

std::int32_t checked_offset(const Piece& piece, double samples) {
  if (!(samples <= 1 << 29)) {
    refuse_piece(piece, "it lies ", samples, " samples from another map, too far to join it");
  }
  return static_cast<std::int32_t>(samples);
}

/// Where each map starts along x. Those on both sides of the date line join across it.
std::vector<double> western_edges(const std::vector<Piece>& pieces, Units units) {
  std::vector<double> own;
  std::vector<double> eastwards;
  for (const Piece& piece : pieces) {
    own.push_back(piece.layout.origin_x);
    eastwards.push_back(own.back() + (own.back() < 0 ? 360 : 0));
  }
  const auto span_of = [](const auto& edges) {
    return std::ranges::max(edges) - std::ranges::min(edges);
  };
  return units == Units::degrees && span_of(eastwards) < span_of(own) / 2 - 1 ? eastwards : own;
}

void place_by_origin(std::vector<Piece>& pieces, Layout& world) {
  const std::vector<double> wests = western_edges(pieces, world.units);
  world.origin_x = std::ranges::min(wests);
  for (const Piece& piece : pieces) {
    world.origin_y = std::min(world.origin_y, piece.layout.origin_y);
  }
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    Piece& piece = pieces[index];
    piece.place.column =
        checked_offset(piece, std::round((wests[index] - world.origin_x) / world.spacing_x));
    piece.place.row = checked_offset(
        piece, std::round((piece.layout.origin_y - world.origin_y) / world.spacing_y));
  }
}

/// The bits of the values in a strip of a map, so that voids compare equal.
std::vector<std::uint32_t> strip_of(Piece& piece, const GridRect& strip) {
  const MapSamples samples = piece.read(strip);
  piece.source.reset();
  std::vector<std::uint32_t> bits;
  const auto gather = [&](auto values) {
    for (const float value : values) {
      bits.push_back(std::bit_cast<std::uint32_t>(value));
    }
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
    const std::optional<TileIndex> place = place_in_name(piece.path.path);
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
  // Where the options are to place the world, its units wait for them.
  if (georeferenced && !(options.map.crs && (options.map.spacing || options.map.origin))) {
    settle_units(world, *world.georeference);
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

MapSamples Piece::read(const GridRect& samples) {
  if (!source) {
    source = open_file(path, options);
    if (source->header.layout != layout || source->header.type != type) {
      refuse_in(name, ErrorCode::io, "the file changed while it was being read");
    }
  }
  return value_or_pass_on(
      reporting(name, [&]() -> Result<MapSamples> { return source->read(samples); }));
}

std::vector<Mosaic> plan_mosaics(std::span<const MapPath> maps, const BakeOptions& options) {
  LoadOptions reading = options.map;
  reading.cache_bytes /= 4;  // A tile may lie on the corners of four.
  // An origin is the whole world's, and must not pass for that of a tile that has lost its name.
  if (!reading.crs) {
    reading.origin.reset();
  }
  std::vector<Mosaic> mosaics;
  for (const MapPath& path : maps) {
    Piece piece = open_piece(path, reading);
    mosaic_for(piece, mosaics, options.map).pieces.push_back(std::move(piece));
  }
  for (Mosaic& mosaic : mosaics) {
    arrange(mosaic, options);
  }
  return mosaics;
}

}  // namespace terrain::detail
