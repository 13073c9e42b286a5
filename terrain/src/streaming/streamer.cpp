// Which tiles to hold. Each call stamps the wanted tiles from a clock, the nearest last, so one
// number orders every tile by need: first those wanted now, and then by how lately they were.
#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/guarded.hpp"
#include "grid/edits/ledger.hpp"
#include "grid/tile_source.hpp"
#include "streaming/tile_worker.hpp"
#include "streaming/wanted_tiles.hpp"
#include "terrain/streaming.hpp"

namespace terrain {
namespace {

using detail::Grid;
using detail::SampleCoding;

/// Notes a change in `list`, unless it only undoes one in `opposite`.
void note_change(TileIndex index, std::vector<TileIndex>& list, std::vector<TileIndex>& opposite) {
  if (std::erase(opposite, index) == 0) {
    list.push_back(index);
  }
}

/// The host's source, which the worker shares with the world's edits, one call at a time.
struct SharedSource {
  TileSource source;
  std::mutex mutex;
};

}  // namespace

class TileStreamer::State {
 public:
  State(TileSource source, const StreamingOptions& options)
      : options_(options),
        shared_(std::make_shared<SharedSource>()),
        source_(std::make_shared<const TileSource>([shared = shared_](TileIndex index) {
          const std::lock_guard lock(shared->mutex);
          return shared->source(index);
        })),
        worker_([this](TileIndex index) { return prepare(index); }, options.use_thread) {
    shared_->source = std::move(source);
  }

  double radius() const { return options_.radius; }

  Result<StreamingStatus> serve(Terrain& world, std::span<const TileIndex> tiles, bool waits) {
    if (auto checked = check_call(world.grid(), tiles); !checked) {
      return checked.error();
    }
    if (std::exchange(changes_told_, false)) {
      attached_.clear();
      detached_.clear();
    }
    follow_edits(world.grid());
    want(tiles);
    StreamingStatus status = step(world);
    if (!waits && !worker_.has_thread() && status.pending > 0) {
      worker_.work_once();
      status = step(world);
    }
    while (waits && status.pending > 0) {
      worker_.finish();
      status = step(world);
    }

    if (!failures_.empty()) {
      Error failure = std::move(failures_.front());
      failures_.pop_front();
      return failure;
    }
    status.attached = attached_;
    status.detached = detached_;
    changes_told_ = true;
    return status;
  }

 private:
  struct Record {
    std::uint64_t need = 0;
    std::size_t bytes = 0;                      ///< When it was last seen, or 0.
    std::optional<std::size_t> unedited_bytes;  ///< What it would take if nothing had been edited.
    bool failed = false;
    std::optional<Terrain> ready;  ///< Only during a step.
  };

  struct Room {
    std::size_t bytes = 0;
    std::size_t unedited_bytes = 0;
  };

  Record& record_of(TileIndex index) { return records_[grid_->slot_of(index)]; }

  /// On the worker's thread.
  Result<Terrain> prepare(TileIndex index) const {
    Result<Terrain> tile = (*source_)(index);
    // `attach` would do this itself, but on the game's thread, during a frame.
    if (tile && world_stores_floats_ && tile->grid().has_cell(0, 0)) {
      tile->grid().widen();
    }
    return tile;
  }

  Result<void> check_call(const Grid& grid, std::span<const TileIndex> tiles) {
    if (grid_ != nullptr && grid_ != &grid) {
      return detail::invalid_argument("a streamer serves one world; start another for this one");
    }
    grid_ = &grid;
    for (const TileIndex index : tiles) {
      if (!grid.has_tile(index)) {
        return detail::invalid_argument("the world has no " + detail::text_of(index));
      }
    }
    return {};
  }

  void follow_edits(Grid& grid) {
    if (!grid.is_tiled()) {
      return;
    }
    detail::Ledger& ledger = grid.ledger();
    if (ledger.streamers_source.lock() != source_) {
      const bool knows_bounds =
          ledger.own_source && detail::read_the_same_file(*ledger.own_source, shared_->source);
      if (!knows_bounds) {
        forget_source(grid);
      }
      ledger.streamers_source = source_;
    }
    const bool stored_floats = world_stores_floats_.exchange(grid.coding().is_float());
    if (voids_filled_ != ledger.voids_filled || stored_floats != grid.coding().is_float()) {
      find_other_tiles();
      voids_filled_ = ledger.voids_filled;
    }
  }

  /// Tiles that we did not attach are ours to drop if an earlier streamer or an edit brought them.
  void find_other_tiles() {
    games_tiles_.clear();
    detail::for_each_in(grid_->all_tiles(), [&](std::int32_t column, std::int32_t row) {
      const TileIndex index = {column, row};
      const detail::Tile* const tile = grid_->tile(grid_->slot_of(index));
      if (tile == nullptr) {
        return;
      }
      std::optional<std::size_t>& unedited = record_of(index).unedited_bytes;
      if (can_drop(index)) {
        held_[place_in_line(index)] = index;
      } else {
        games_tiles_.push_back(index);
      }
      if (!unedited) {
        // An earlier look would have found it otherwise.
        const bool was_void = can_drop(index) && voids_filled_.has_value();
        unedited = was_void ? 0 : unedited_bytes(index, *tile, grid_->coding());
      }
    });
  }

  bool can_drop(TileIndex index) const {
    const std::size_t slot = grid_->slot_of(index);
    return grid_->is_tiled() && grid_->tile(slot) != nullptr &&
           grid_->ledger().is_replaceable[slot];
  }

  /// A tile that we have never wanted has no need yet, so its slot breaks the tie.
  std::pair<std::uint64_t, std::size_t> place_in_line(TileIndex index) {
    return {record_of(index).need, grid_->slot_of(index)};
  }

  void want(std::span<const TileIndex> tiles) {
    const std::uint64_t last_call = std::exchange(call_, clock_);
    clock_ += tiles.size();
    wanted_.clear();
    for (const TileIndex index : tiles) {
      Record& record = record_of(index);
      if (record.need > call_) {
        continue;  // Named twice.
      }
      record.failed = record.failed && record.need > last_call;
      auto held = held_.extract(place_in_line(index));
      record.need = clock_ - wanted_.size();
      if (held) {
        held.key() = place_in_line(index);
        held_.insert(std::move(held));
      }
      wanted_.push_back(index);
    }
  }

  std::size_t bare_bytes(TileIndex index, const SampleCoding& coding) const {
    const GridRect samples = detail::samples_of(grid_->cells_of(index));
    return detail::Tile::bare_bytes(samples.columns, samples.rows, coding);
  }

  /// Floats that the game asked for do not count as memory that edits added.
  SampleCoding unedited_coding() const {
    const detail::Ledger& ledger = grid_->ledger();
    return {grid_->layout, ledger.prefers_steps ? ledger.source_type : grid_->coding().type};
  }

  std::size_t unedited_bytes(TileIndex index, const detail::Tile& tile,
                             const SampleCoding& stored) const {
    return tile.memory_bytes() - bare_bytes(index, stored) + bare_bytes(index, unedited_coding());
  }

  /// What edits have added to an attached tile: floats in place of 16 bits, holes or layers.
  std::size_t growth_of(TileIndex index) {
    const detail::Tile* const tile = grid_->tile(grid_->slot_of(index));
    const std::size_t bytes = tile == nullptr ? 0 : tile->memory_bytes();
    return bytes - std::min(bytes, record_of(index).unedited_bytes.value_or(bytes));
  }

  /// What edits have added to all the tiles that are wanted or are the game's.
  std::size_t growth_of_needed_tiles() {
    if (!growth_) {
      std::size_t sum = 0;
      for (const TileIndex index : wanted_) {
        sum += can_drop(index) ? growth_of(index) : 0;
      }
      for (const TileIndex index : games_tiles_) {
        sum += can_drop(index) ? 0 : growth_of(index);
      }
      growth_ = sum;
    }
    return *growth_;
  }

  void fail(Record& record, const Error& error) {
    record.failed = true;
    failures_.push_back(error);
  }

  void receive(detail::Delivery& delivery) {
    Record& record = record_of(delivery.index);
    const Result<void> fits = delivery.tile
                                  ? check_fit(*grid_, delivery.index, delivery.tile->grid())
                                  : delivery.tile.error();
    if (!fits) {
      fail(record, fits.error());
      return;
    }
    Grid& alone = delivery.tile->grid();
    record.unedited_bytes = alone.tile(0)->is_blank()
                                ? 0
                                : unedited_bytes(delivery.index, *alone.tile(0), alone.coding());
    lay_edits_over(*grid_, delivery.index, alone);
    const detail::Tile& tile = *alone.tile(0);
    record.bytes = tile.is_blank() ? 0 : tile.memory_bytes();
    record.ready = std::move(*delivery.tile);
  }

  /// Detaches tiles that are needed less than `need`, until `more` would fit. Whatever edits have
  /// added pushes out only the tiles that are not wanted, so it never costs a player their ground.
  bool make_room(Terrain& world, const Room& more, std::uint64_t need) {
    const auto fits = [&] { return world.memory_bytes() + more.bytes <= options_.memory_budget; };
    const auto fits_but_for_edits = [&] {
      const std::size_t added = grid_->ledger().edit_bytes() + growth_of_needed_tiles();
      return world.memory_bytes() - added + more.unedited_bytes <= options_.memory_budget;
    };
    while (!fits() && !held_.empty() && held_.begin()->first.first < need) {
      if (held_.begin()->first.first > call_ && fits_but_for_edits()) {
        break;
      }
      const TileIndex index = held_.begin()->second;
      if (can_drop(index)) {
        if (growth_ && record_of(index).need > call_) {
          *growth_ -= growth_of(index);
        }
        Result<Terrain> tile = world.detach(index);
        if (!tile) {
          throw std::bad_alloc();
        }
        note_change(index, detached_, attached_);
        worker_.discard(std::move(*tile));
      }
      held_.erase(held_.begin());
    }
    return fits() || (grid_->is_tiled() && fits_but_for_edits());
  }

  void attach(Terrain& world, TileIndex index, Record& record) {
    if (const Result<void> done = world.attach(index, std::move(*record.ready)); !done) {
      fail(record, done.error());
      return;
    }
    record.ready.reset();
    world.grid().ledger().is_replaceable[grid_->slot_of(index)] = true;
    held_[place_in_line(index)] = index;
    if (growth_) {
      *growth_ += growth_of(index);
    }
    note_change(index, attached_, detached_);
  }

  /// A tile that has yet to arrive is taken to have samples, and all that it had last time.
  Room room_with(const Room& promised, TileIndex index, const Record& record) const {
    const std::size_t least = record.ready ? 0 : bare_bytes(index, grid_->coding());
    const std::size_t least_unedited = record.ready ? 0 : bare_bytes(index, unedited_coding());
    return {promised.bytes + std::max(record.bytes, least),
            promised.unedited_bytes + std::max(record.unedited_bytes.value_or(0), least_unedited)};
  }

  StreamingStatus step(Terrain& world) {
    std::vector<detail::Delivery> deliveries = worker_.collect();
    for (detail::Delivery& delivery : deliveries) {
      receive(delivery);
    }
    growth_.reset();
    make_room(world, {}, clock_ + 1);  // The game may have edited tiles, or attached some.

    StreamingStatus status;
    std::vector<TileIndex> orders;
    Room promised;
    for (const TileIndex index : wanted_) {
      if (world.is_attached(index)) {
        continue;
      }
      Record& record = record_of(index);
      const Room with_it = room_with(promised, index, record);
      if (record.failed) {
        // Counted below.
      } else if (status.over_budget > 0 || !make_room(world, with_it, record.need)) {
        ++status.over_budget;
      } else if (record.ready) {
        attach(world, index, record);
      } else {
        orders.push_back(index);
        promised = with_it;
      }
      status.failed += record.failed ? 1 : 0;
    }

    for (const detail::Delivery& delivery : deliveries) {
      if (auto unwanted = std::exchange(record_of(delivery.index).ready, std::nullopt)) {
        worker_.discard(std::move(*unwanted));
      }
    }
    worker_.order(orders, promised.bytes);
    status.pending = orders.size();
    return status;
  }

  StreamingOptions options_;
  const Grid* grid_ = nullptr;
  std::unordered_map<std::size_t, Record> records_;  ///< By slot, of every tile ever wanted.
  std::map<std::pair<std::uint64_t, std::size_t>, TileIndex> held_;  ///< Ours to drop, by need.
  std::optional<std::uint64_t> voids_filled_;  ///< When we last looked for tiles to hold.
  std::vector<TileIndex> games_tiles_;         ///< The others that we found then.
  std::vector<TileIndex> wanted_;
  std::optional<std::size_t> growth_;  ///< Of the needed tiles, once a step has asked for it.
  std::uint64_t clock_ = 0;
  std::uint64_t call_ = 0;  ///< The clock when this call began.

  // What the caller has yet to hear.
  std::deque<Error> failures_;
  std::vector<TileIndex> attached_;
  std::vector<TileIndex> detached_;
  bool changes_told_ = false;

  std::atomic<bool> world_stores_floats_ = false;
  std::shared_ptr<SharedSource> shared_;
  std::shared_ptr<const TileSource> source_;  ///< The world may use it for as long as we live.
  detail::TileWorker worker_;
};

Result<TileStreamer> TileStreamer::start(TileSource source,
                                         const StreamingOptions& options) noexcept {
  return detail::guarded([&]() -> Result<TileStreamer> {
    if (!source) {
      return detail::invalid_argument("a streamer needs a source of tiles");
    }
    if (!(options.radius >= 0)) {
      return detail::invalid_argument("the streaming radius is " + detail::text_of(options.radius) +
                                      "; it must be 0 or more");
    }
    try {
      return TileStreamer(std::make_unique<State>(std::move(source), options));
    } catch (const std::system_error& failure) {
      return Error{ErrorCode::io, "cannot start the worker thread: " + failure.code().message() +
                                      "; set use_thread to false to do without"};
    }
  });
}

TileStreamer::TileStreamer(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
TileStreamer::TileStreamer(TileStreamer&& other) noexcept = default;
TileStreamer& TileStreamer::operator=(TileStreamer&& other) noexcept = default;
TileStreamer::~TileStreamer() = default;

Result<StreamingStatus> TileStreamer::update(Terrain& world,
                                             Strided<const Vec3d> positions) noexcept {
  return detail::guarded([&] {
    return state_->serve(world, detail::tiles_around(world, positions, state_->radius()), false);
  });
}

Result<StreamingStatus> TileStreamer::wait(Terrain& world,
                                           Strided<const Vec3d> positions) noexcept {
  return detail::guarded([&] {
    return state_->serve(world, detail::tiles_around(world, positions, state_->radius()), true);
  });
}

Result<StreamingStatus> TileStreamer::wait_for_tiles(Terrain& world,
                                                     std::span<const TileIndex> tiles) noexcept {
  return detail::guarded([&] { return state_->serve(world, tiles, true); });
}

}  // namespace terrain
