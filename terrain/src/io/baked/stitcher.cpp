#include "io/baked/stitcher.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "grid/grid.hpp"
#include "io/baked/format.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

template <class Sample>
Result<Terrain> terrain_of(const Layout& layout, std::span<const float> values) {
  Buffer<Sample> samples(values.size());
  std::ranges::transform(values, samples.begin(),
                         [void_value = layout.nodata.value_or(no_height)](float value) {
                           return static_cast<Sample>(is_nan(value) ? void_value : value);
                         });
  return Terrain::from_samples(layout, std::span<const Sample>(samples));
}

}  // namespace

std::uint64_t Stitcher::bytes_needed(const Mosaic& mosaic, std::int32_t tile_cells) {
  std::uint64_t widest_band = 0;
  for (const Piece& piece : mosaic.pieces) {
    const GridRect band = {0, 0, piece.place.columns, std::min(tile_cells + 1, piece.place.rows)};
    widest_band = std::max(widest_band, piece.reads_rows_alone ? bytes_in(band, piece.type) : 0);
  }
  // A tile is held as floats, as samples, as a terrain and as a record.
  const GridRect tile =
      intersection({0, 0, tile_cells + 1, tile_cells + 1}, all_samples(mosaic.layout));
  return widest_band + bytes_in(tile, SampleType::f32) + 4 * bytes_in(tile, mosaic.type);
}

const Stitcher::Band& Stitcher::band_for(std::size_t piece, const GridRect& part) {
  for (const Band& band : bands_) {
    if (band.piece == piece && contains(band.place, part)) {
      return band;
    }
  }
  Piece& map = mosaic_.pieces[piece];
  const GridRect place = map.reads_rows_alone
                             ? GridRect{map.place.column, part.row, map.place.columns, part.rows}
                             : map.place;
  std::erase_if(bands_, [&](const Band& band) { return band.piece == piece; });
  std::uint64_t held = bytes_in(place, map.type);
  for (const Band& band : bands_) {
    held += bytes_in(band.place, mosaic_.pieces[band.piece].type);
  }
  // Each row of tiles passes over the same maps, so the newest is the last to be needed again.
  for (; held > budget_ && !bands_.empty(); bands_.pop_back()) {
    held -= bytes_in(bands_.back().place, mosaic_.pieces[bands_.back().piece].type);
  }
  bands_.push_back({piece, place, map.read_rows(place.row - map.place.row, place.rows)});
  return bands_.back();
}

void Stitcher::note_mismatch(std::size_t piece, const GridRect& tile, GridRect sample, double gap) {
  // A sample on a seam between tiles is met twice, and counts towards the later tile.
  const Layout& world = mosaic_.layout;
  if ((sample.column == tile.column + tile.columns - 1 && sample.column != world.columns - 1) ||
      (sample.row == tile.row + tile.rows - 1 && sample.row != world.rows - 1)) {
    return;
  }
  const std::size_t kept = *std::ranges::find_if(pieces_in_row_, [&](std::size_t other) {
    return contains(mosaic_.pieces[other].place, sample);
  });
  SeamMismatch& seam = mismatches_[{kept, piece}];
  if (++seam.samples == 1 || gap > seam.greatest_gap) {
    const Layout there = layout_of(world, sample);
    seam = {mosaic_.pieces[kept].name,
            mosaic_.pieces[piece].name,
            seam.samples,
            gap,
            there.origin_x,
            there.origin_y};
  }
}

void Stitcher::lay(std::size_t piece, const GridRect& tile, bool is_first) {
  const GridRect part = intersection(mosaic_.pieces[piece].place, tile);
  const Band& band = band_for(piece, part);
  const Rows<float> laid = rows_of(values_.data(), tile).from(relative_to(tile, part));
  const auto value_of = [void_value = band.samples.layout.nodata.value_or(no_height)](float value) {
    return value == void_value ? no_height : value;
  };
  const auto lay_values = [&](auto values) {
    const auto given = rows_of(values.data(), band.place).from(relative_to(band.place, part));
    if (is_first) {
      for (std::int32_t row = 0; row < part.rows; ++row) {
        std::transform(given[row], given[row] + part.columns, laid[row], value_of);
      }
      return;
    }
    for_each_in(relative_to(part, part), [&](std::int32_t column, std::int32_t row) {
      const float value = value_of(given[row][column]);
      float& earlier = laid[row][column];
      if (is_nan(earlier)) {
        earlier = value;
      } else if (earlier != value && !is_nan(value)) {
        note_mismatch(piece, tile, {part.column + column, part.row + row, 1, 1},
                      std::abs((double{value} - earlier) * mosaic_.layout.height_scale));
      }
    });
  };
  std::visit(lay_values, band.samples.values);
}

std::optional<Terrain> Stitcher::cut(const GridRect& samples) {
  const auto overlaps = [&](std::size_t piece, const GridRect& area) {
    return !is_empty(intersection(mosaic_.pieces[piece].place, area));
  };
  if (std::exchange(tile_row_, samples.row) != samples.row) {
    pieces_in_row_.clear();
    for (std::size_t piece = 0; piece < mosaic_.pieces.size(); ++piece) {
      if (overlaps(piece, {0, samples.row, mosaic_.layout.columns, samples.rows})) {
        pieces_in_row_.push_back(piece);
      }
    }
  }
  std::erase_if(bands_, [&](const Band& band) {
    const std::int32_t end = band.place.row + band.place.rows;
    const bool is_passed = band.place.column + band.place.columns <= samples.column;
    const bool serves_next_row =
        !mosaic_.pieces[band.piece].reads_rows_alone && end >= samples.row + samples.rows;
    return end <= samples.row || (is_passed && !serves_next_row);
  });

  const Piece* first = nullptr;
  for (const std::size_t piece : pieces_in_row_) {
    if (overlaps(piece, samples)) {
      if (first == nullptr) {
        first = &mosaic_.pieces[piece];
        values_.assign(static_cast<std::size_t>(area_of(samples)), no_height);
      }
      lay(piece, samples, first == &mosaic_.pieces[piece]);
    }
  }
  if (first == nullptr) {
    return std::nullopt;
  }
  Result<Terrain> tile = with_sample_type(mosaic_.type, [&]<class Sample>(Sample) {
    return terrain_of<Sample>(layout_of(mosaic_.layout, samples), values_);
  });
  if (!tile) {
    refuse_in(first->name, tile.error().code, tile.error());
  }
  return std::move(*tile);
}

std::vector<SeamMismatch> Stitcher::mismatches() const {
  std::vector<SeamMismatch> seams;
  seams.reserve(mismatches_.size());
  for (const auto& entry : mismatches_) {
    seams.push_back(entry.second);
  }
  std::ranges::stable_sort(seams, std::greater(), &SeamMismatch::greatest_gap);
  return seams;
}

}  // namespace terrain::detail
