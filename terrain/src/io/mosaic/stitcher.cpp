#include "io/mosaic/stitcher.hpp"

#include <algorithm>
#include <cmath>

#include "base/option_names.hpp"
#include "grid/placement.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

bool overlap(const GridRect& one, const GridRect& other) {
  return !is_empty(intersection(one, other));
}

template <class Sample>
MapSamples narrowed(std::span<const float> values, float void_value) {
  MapSamples samples = unset_samples<Sample>(values.size());
  std::ranges::transform(
      values, std::get<std::span<Sample>>(samples.values).begin(),
      [=](float value) { return static_cast<Sample>(std::isnan(value) ? void_value : value); });
  return samples;
}

}  // namespace

Stitcher::Stitcher(Mosaic mosaic, const LoadOptions& options, SeamLog* seams)
    : mosaic_(std::move(mosaic)),
      max_samples_(options.max_samples),
      budget_(options.cache_bytes),
      seams_(seams) {
  header = {mosaic_.pieces.front().name, mosaic_.pieces.front().info, mosaic_.layout, mosaic_.type};
  for (const Piece& piece : mosaic_.pieces) {
    header.block_columns = std::max(header.block_columns, piece.block_columns);
    header.files.insert(header.files.end(), piece.files.begin(), piece.files.end());
    header.info.has_vertical_scale =
        header.info.has_vertical_scale && piece.info.has_vertical_scale;
  }
}

const std::vector<std::size_t>& Stitcher::pieces_along(const GridRect& samples) const {
  const GridRect band = {0, samples.row, mosaic_.layout.columns, samples.rows};
  if (std::exchange(band_, band) != band) {
    pieces_in_band_.clear();
    for (std::size_t piece = 0; piece < mosaic_.pieces.size(); ++piece) {
      if (overlap(mosaic_.pieces[piece].place, band)) {
        pieces_in_band_.push_back(piece);
      }
    }
  }
  return pieces_in_band_;
}

bool Stitcher::covers(const GridRect& samples) const {
  return std::ranges::any_of(pieces_along(samples), [&](std::size_t piece) {
    return overlap(mosaic_.pieces[piece].place, samples);
  });
}

std::size_t Stitcher::held_bytes() const {
  std::size_t bytes = 0;
  for (const std::size_t piece : open_) {
    bytes += mosaic_.pieces[piece].source->held_bytes();
  }
  return bytes;
}

void Stitcher::close_files() {
  for (const std::size_t piece : std::exchange(open_, {})) {
    mosaic_.pieces[piece].source.reset();
  }
}

void Stitcher::close_surplus(const GridRect& tile) {
  constexpr std::size_t most_open = 32;  // Each takes a file descriptor, or several.
  while (open_.size() > most_open || (open_.size() > 1 && held_bytes() > budget_)) {
    auto surplus = std::ranges::find_if(open_, [&](std::size_t piece) {
      return std::ranges::count(pieces_along(tile), piece) == 0;
    });
    // Each row of tiles passes over the same files, so the one just left is needed again last.
    surplus = surplus != open_.end() ? surplus : open_.end() - 2;
    mosaic_.pieces[*surplus].source.reset();
    open_.erase(surplus);
  }
}

void Stitcher::note_mismatch(std::size_t piece, const GridRect& tile, GridRect sample, double gap) {
  const std::size_t kept = *std::ranges::find_if(pieces_along(tile), [&](std::size_t other) {
    return contains(mosaic_.pieces[other].place, sample);
  });
  const Layout there = layout_of(header.layout, sample);
  SeamMismatch found = {mosaic_.pieces[kept].name,
                        mosaic_.pieces[piece].name,
                        1,
                        gap,
                        there.origin_x,
                        there.origin_y};
  if (seams_ == nullptr) {
    refuse_data(found.kept, " and ", found.dropped, " disagree by ", gap, " at ", found.x, ",",
                found.y, "; take one of them out, or bake them with ",
                with_value(option::seam_tolerance));
  }
  // A sample on a seam between tiles is met twice, and counts towards the later tile.
  const Layout& world = mosaic_.layout;
  if ((sample.column == tile.column + tile.columns - 1 && sample.column != world.columns - 1) ||
      (sample.row == tile.row + tile.rows - 1 && sample.row != world.rows - 1)) {
    return;
  }
  SeamMismatch& seam = (*seams_)[{found.kept, found.dropped}];
  found.samples = ++seam.samples;
  if (found.samples == 1 || gap > seam.greatest_gap) {
    seam = std::move(found);
  }
}

void Stitcher::lay(std::size_t piece, const GridRect& tile, std::span<float> values,
                   bool is_first) {
  Piece& map = mosaic_.pieces[piece];
  const GridRect part = intersection(map.place, tile);
  std::erase(open_, piece);
  const MapSamples samples = map.read(relative_to(map.place, part));
  open_.push_back(piece);
  close_surplus(tile);

  const Rows<float> laid = rows_of(values.data(), tile).from(relative_to(tile, part));
  const auto value_of = [void_value = map.layout.nodata.value_or(no_height)](float value) {
    return value == void_value ? no_height : value;
  };
  const auto lay_values = [&](auto read) {
    const auto given = rows_of(read.data(), part);
    if (is_first) {
      for (std::int32_t row = 0; row < part.rows; ++row) {
        std::transform(given[row], given[row] + part.columns, laid[row], value_of);
      }
      return;
    }
    for_each_in(relative_to(part, part), [&](std::int32_t column, std::int32_t row) {
      const float value = value_of(given[row][column]);
      float& earlier = laid[row][column];
      if (std::isnan(earlier)) {
        earlier = value;
      } else if (earlier != value && !std::isnan(value)) {
        note_mismatch(piece, tile, {part.column + column, part.row + row, 1, 1},
                      std::abs((double{value} - earlier) * mosaic_.layout.height_scale));
      }
    });
  };
  std::visit(lay_values, samples.values);
}

MapSamples Stitcher::read(const GridRect& samples) {
  check_sample_count(samples, max_samples_);
  MapSamples floats =
      unset_samples<float>(area_of(samples));  // A float holds any sample, or a void.
  const std::span<float> values = std::get<std::span<float>>(floats.values);
  std::ranges::fill(values, no_height);
  bool is_first = true;
  for (const std::size_t piece : pieces_along(samples)) {
    if (overlap(mosaic_.pieces[piece].place, samples)) {
      lay(piece, samples, values, std::exchange(is_first, false));
    }
  }
  if (mosaic_.type == SampleType::f32) {
    return floats;
  }
  const float void_value = mosaic_.layout.nodata.value_or(0);
  return mosaic_.type == SampleType::i16 ? narrowed<std::int16_t>(values, void_value)
                                         : narrowed<std::uint16_t>(values, void_value);
}

}  // namespace terrain::detail
