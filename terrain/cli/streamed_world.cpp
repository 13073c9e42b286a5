#include "streamed_world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "failure.hpp"

namespace terrain::cli {
namespace {

// Shares of --memory. The rest is for the program itself, and for the tile that is being read.
constexpr double tiles_if_all_fit = 0.9;
constexpr double tiles_otherwise = 0.5;
constexpr double rows_otherwise = 0.35;

std::size_t share_of(std::size_t memory, double share) {
  return static_cast<std::size_t>(static_cast<double>(memory) * share);
}

/// Row by row.
std::vector<bool> attached_tiles(const Terrain& world) {
  std::vector<bool> attached;
  for (TileIndex tile; tile.row < world.tile_counts().row; ++tile.row) {
    for (tile.column = 0; tile.column < world.tile_counts().column; ++tile.column) {
      attached.push_back(world.is_attached(tile));
    }
  }
  return attached;
}

/// Generous, and wrong only at the cost of speed: bounds add a third at most to the file's bytes.
/// Void tiles take no room in either.
bool fits_whole(std::uint64_t stored_bytes, const Terrain& world, const std::vector<bool>& is_free,
                std::size_t memory) {
  constexpr double bytes_for_each_tile = 2048;
  const auto file_bytes = static_cast<double>(stored_bytes);
  const auto tiles = static_cast<double>(std::count(is_free.begin(), is_free.end(), false));
  const GridRect largest = world.tile_samples({0, 0});
  const double sample_bytes = (world.sample_type() == SampleType::f32 ? 4.0 : 2.0) *
                              std::min(tiles * largest.columns * largest.rows,
                                       1.0 * world.layout().columns * world.layout().rows);
  return std::max(file_bytes, sample_bytes) * 4 / 3 + tiles * bytes_for_each_tile +
             static_cast<double>(world.memory_bytes()) <=
         static_cast<double>(memory) * tiles_if_all_fit;
}

/// The tiles of several rectangles, each once, in the order in which they were added. Free ones
/// are left out.
class TileList {
 public:
  TileList(const std::vector<bool>& is_free, TileIndex counts)
      : is_free_(is_free), counts_(counts) {}

  std::span<const TileIndex> tiles() const { return tiles_; }

  void add(const GridRect& tiles) {
    for (std::int32_t row = tiles.row; row < tiles.row + tiles.rows; ++row) {
      for (std::int32_t column = tiles.column; column < tiles.column + tiles.columns; ++column) {
        if (!is_free_[row * counts_.column + column] && known_.emplace(column, row).second) {
          tiles_.push_back({column, row});
        }
      }
    }
  }

 private:
  const std::vector<bool>& is_free_;
  TileIndex counts_;
  std::vector<TileIndex> tiles_;
  std::set<std::pair<std::int32_t, std::int32_t>> known_;
};

/// The part of a track that can pass over the map, pressed onto it where it runs beside it.
class Course {
 public:
  Course(const Track& track, const Extent& map) : track_(track), map_(map) {
    // Outside these fractions, the track is beyond a border.
    const auto include = [&](double start, double delta, double low, double high) {
      if (delta != 0) {
        const double at_low = std::clamp((low - start) / delta, 0.0, 1.0);
        const double at_high = std::clamp((high - start) / delta, 0.0, 1.0);
        first_ = std::max(first_, std::min(at_low, at_high));
        last_ = std::min(last_, std::max(at_low, at_high));
      }
    };
    include(track.x, track.dx, map.min_x, map.max_x);
    include(track.y, track.dy, map.min_y, map.max_y);
  }

  /// The point at a share of the way.
  std::pair<double, double> at(double share) const {
    const double fraction = first_ + share * (last_ - first_);
    return {std::clamp(track_.x + fraction * track_.dx, map_.min_x, map_.max_x),
            std::clamp(track_.y + fraction * track_.dy, map_.min_y, map_.max_y)};
  }

  /// The box around a stretch of the way.
  Extent around(double from, double to, double margin) const {
    const auto [x0, y0] = at(from);
    const auto [x1, y1] = at(to);
    return {std::min(x0, x1) - margin, std::min(y0, y1) - margin, std::max(x0, x1) + margin,
            std::max(y0, y1) + margin};
  }

 private:
  Track track_;
  Extent map_;
  double first_ = 0;
  double last_ = 1;
};

}  // namespace

StreamedWorld::StreamedWorld(std::string path, TiledMap map, std::uint64_t stored_bytes,
                             std::size_t memory)
    : path_(std::move(path)),
      terrain_(std::move(map.world)),
      is_free_(attached_tiles(terrain_)),
      memory_(memory),
      room_for_rows_(fits_whole(stored_bytes, terrain_, is_free_, memory)
                         ? 0
                         : share_of(memory, rows_otherwise)),
      streamer_(value_of(TileStreamer::start(
          std::move(map.tiles),
          {.memory_budget =
               share_of(memory, room_for_rows_ == 0 ? tiles_if_all_fit : tiles_otherwise),
           .use_thread = false}))) {}

bool StreamedWorld::load(std::span<const TileIndex> tiles) {
  return value_of(streamer_.wait_for_tiles(terrain_, tiles)).over_budget == 0;
}

void StreamedWorld::refuse(const std::string& purpose, const std::string& advice) const {
  throw Failure(
      fmt::format("{}: {} needs more tiles at once than fit in {:.4g} MiB; give more "
                  "--memory, {}or bake with a smaller --tile",
                  path_, purpose, static_cast<double>(memory_) / (1 << 20),
                  advice.empty() ? "" : advice + ", "));
}

bool StreamedWorld::load_areas(std::span<const Extent> areas) {
  TileList list(is_free_, terrain_.tile_counts());
  for (const Extent& area : areas) {
    list.add(terrain_.tiles_in(area));
  }
  return load(list.tiles());
}

TileIndex StreamedWorld::tile_nearest(double x, double y) const {
  const Layout& layout = terrain_.layout();
  const auto tile_at = [&](double offset, double width, std::int32_t count) {
    const double tiles = offset / width;
    return tiles > 0 ? static_cast<std::int32_t>(std::min(tiles, count - 1.0)) : 0;
  };
  const TileIndex counts = terrain_.tile_counts();
  const GridRect first = terrain_.tile_samples({0, 0});
  return {tile_at(x - layout.origin_x, layout.spacing_x * (first.columns - 1), counts.column),
          tile_at(y - layout.origin_y, layout.spacing_y * (first.rows - 1), counts.row)};
}

std::vector<StreamedWorld::Missed> StreamedWorld::missed_by_tile(
    const TrackOf& track_of, std::span<const AskedRows> blocks) const {
  const TileIndex counts = terrain_.tile_counts();
  const auto for_each_missed = [&](auto visit) {
    for (std::uint32_t block = 0; block < blocks.size(); ++block) {
      const std::vector<Status>& statuses = blocks[block].answers->statuses;
      for (std::uint32_t row = 0; row < statuses.size(); ++row) {
        if (statuses[row] == Status::not_loaded) {
          const Track track = track_of(*blocks[block].rows, row);
          const TileIndex tile = tile_nearest(track.x, track.y);
          visit(Missed{static_cast<std::uint32_t>(tile.row * counts.column + tile.column), block,
                       row});
        }
      }
    }
  };
  // A counting sort.
  std::vector<std::size_t> starts(static_cast<std::size_t>(counts.column * counts.row) + 1);
  for_each_missed([&](const Missed& row) { ++starts[row.tile + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Missed> missed(starts.back());
  for_each_missed([&](const Missed& row) { missed[starts[row.tile]++] = row; });
  return missed;
}

void StreamedWorld::ask_again(const Query& query, std::span<const AskedRows> blocks,
                              std::span<const Missed> missed) {
  rows_.reshape(blocks.front().rows->columns(), missed.size());
  answers_.reshape(blocks.front().answers->values.columns(), missed.size());
  for (std::size_t index = 0; index < missed.size(); ++index) {
    const Columns& rows = *blocks[missed[index].block].rows;
    for (std::size_t column = 0; column < rows_.columns(); ++column) {
      rows_[column][index] = rows[column][missed[index].row];
    }
  }
  query(terrain_, rows_, answers_);
  for (std::size_t index = 0; index < missed.size(); ++index) {
    Answers& answers = *blocks[missed[index].block].answers;
    answers.statuses[missed[index].row] = answers_.statuses[index];
    for (std::size_t column = 0; column < answers_.values.columns(); ++column) {
      answers.values[column][missed[index].row] = answers_.values[column][index];
    }
  }
}

void StreamedWorld::widen(const Track& track, const std::function<bool()>& is_answered) {
  const Course course(track, terrain_.extent());
  const GridRect spanned = terrain_.tiles_in(course.around(0, 1, 0));
  const std::int32_t stretches = std::max(1, 2 * (spanned.columns + spanned.rows) - 4);
  const Extent map = terrain_.extent();
  const double across_map = std::max(map.max_x - map.min_x, map.max_y - map.min_y);
  double margin = 2 * std::max(terrain_.layout().spacing_x, terrain_.layout().spacing_y);

  // Further along the track first, since most casts end early, and then further to the sides.
  TileList list(is_free_, terrain_.tile_counts());
  for (std::int32_t reach = 1;;) {
    const std::size_t known = list.tiles().size();
    for (std::int32_t stretch = 0; stretch < reach; ++stretch) {
      list.add(terrain_.tiles_in(
          course.around(1.0 * stretch / stretches, (stretch + 1.0) / stretches, margin)));
    }
    if (list.tiles().size() > known) {
      const bool fitted = load(list.tiles());
      if (is_answered()) {
        return;
      }
      if (!fitted) {
        break;
      }
    }
    if (reach == stretches && margin > across_map) {
      break;
    }
    margin *= reach == stretches ? 1.5 : 1;
    reach = std::min(2 * reach, stretches);
  }
  refuse(fmt::format("the row at {:.12g},{:.12g}", track.x, track.y), "");
}

void StreamedWorld::complete(const Query& query, const TrackOf& track_of,
                             std::span<const AskedRows> blocks) {
  constexpr std::ptrdiff_t most_at_once = 4096;
  const auto columns = static_cast<std::uint32_t>(terrain_.tile_counts().column);
  const std::vector<Missed> missed = missed_by_tile(track_of, blocks);
  for (auto first = missed.begin(); first != missed.end();) {
    const auto end = std::find_if(first, first + std::min(most_at_once, missed.end() - first),
                                  [&](const Missed& row) { return row.tile != first->tile; });
    const TileIndex home = {static_cast<std::int32_t>(first->tile % columns),
                            static_cast<std::int32_t>(first->tile / columns)};
    load({&home, 1});
    ask_again(query, blocks, {first, end});

    for (; first != end; ++first) {
      const AskedRows& block = blocks[first->block];
      const Status& status = block.answers->statuses[first->row];
      const auto is_answered = [&] {
        ask_again(query, blocks, {first, 1});
        return status != Status::not_loaded;
      };
      // The rows before it may have loaded all that it needs.
      if (status == Status::not_loaded && !is_answered()) {
        widen(track_of(*block.rows, first->row), is_answered);
      }
    }
  }
}

}  // namespace terrain::cli
