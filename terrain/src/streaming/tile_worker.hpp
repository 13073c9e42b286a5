// Prepares tiles and destroys them, off the game's thread if there is another.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "terrain/grid.hpp"

namespace terrain::detail {

struct Delivery {
  TileIndex index;
  Result<Terrain> tile;
};

class TileWorker {
 public:
  TileWorker(TileSource source, bool use_thread);
  TileWorker(const TileWorker&) = delete;
  TileWorker& operator=(const TileWorker&) = delete;
  ~TileWorker();

  bool has_thread() const { return thread_.joinable(); }

  /// Replaces the orders that have not been started. Work pauses while the tiles that wait to be
  /// collected take `allowance` bytes or more.
  void order(const std::vector<TileIndex>& tiles, std::size_t allowance);
  std::vector<Delivery> collect();
  void discard(Terrain tile);

  /// Returns once work has ended or paused. Without a thread, this is when the work is done.
  void finish();
  /// Without a thread: prepares the next tile.
  void work_once();

 private:
  bool has_work() const { return !orders_.empty() && ready_bytes_ < allowance_; }
  void prepare_next(std::unique_lock<std::mutex>& lock);
  void run();

  TileSource source_;
  std::mutex mutex_;  ///< Guards all that follows, and is never held during the work itself.
  std::condition_variable changed_;
  std::deque<TileIndex> orders_;
  std::optional<TileIndex> in_hand_;
  std::vector<Delivery> ready_;
  std::vector<Terrain> discarded_;
  std::size_t ready_bytes_ = 0;
  std::size_t allowance_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace terrain::detail
