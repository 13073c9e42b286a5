#include "streaming/tile_worker.hpp"

#include <algorithm>
#include <utility>

#include "base/guarded.hpp"
#include "grid/tile_source.hpp"

namespace terrain::detail {
namespace {

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
constexpr bool platform_has_threads = false;
#else
constexpr bool platform_has_threads = true;
#endif

}  // namespace

TileWorker::TileWorker(TileSource source, bool use_thread) : source_(std::move(source)) {
  if (use_thread && platform_has_threads) {
    thread_ = std::thread([this] { run(); });
  }
}

TileWorker::~TileWorker() {
  if (has_thread()) {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }
}

void TileWorker::order(const std::vector<TileIndex>& tiles, std::size_t allowance) {
  const std::lock_guard lock(mutex_);
  // With this much room, the worker never has to allocate to hand a tile over.
  ready_.reserve(ready_.size() + tiles.size() + (in_hand_ ? 1 : 0));
  orders_.assign(tiles.begin(), tiles.end());
  std::erase_if(orders_, [&](TileIndex index) {
    return index == in_hand_ || std::ranges::count(ready_, index, &Delivery::index) > 0;
  });
  allowance_ = allowance;
  if (has_work()) {
    changed_.notify_all();
  }
}

std::vector<Delivery> TileWorker::collect() {
  const std::lock_guard lock(mutex_);
  std::vector<Delivery> collected(std::make_move_iterator(ready_.begin()),
                                  std::make_move_iterator(ready_.end()));
  ready_.clear();
  allowance_ -= std::min(allowance_, std::exchange(ready_bytes_, 0));
  return collected;
}

void TileWorker::discard(Terrain tile) {
  if (has_thread()) {
    const std::lock_guard lock(mutex_);
    discarded_.push_back(std::move(tile));
    changed_.notify_all();
  }
}

void TileWorker::finish() {
  std::unique_lock lock(mutex_);
  while (has_work() || in_hand_) {
    if (has_thread()) {
      changed_.wait(lock);
    } else {
      prepare_next(lock);
    }
  }
}

void TileWorker::work_once() {
  std::unique_lock lock(mutex_);
  if (has_work()) {
    prepare_next(lock);
  }
}

void TileWorker::prepare_next(std::unique_lock<std::mutex>& lock) {
  const TileIndex index = orders_.front();
  orders_.pop_front();
  in_hand_ = index;
  lock.unlock();
  Result<Terrain> tile = guarded([&] { return take_tile(source_, index); });
  lock.lock();
  ready_bytes_ += tile ? tile->memory_bytes() : 0;
  ready_.push_back({index, std::move(tile)});
  in_hand_.reset();
}

void TileWorker::run() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (!discarded_.empty()) {
      // First, because the next tile may have been promised their room.
      std::vector<Terrain> doomed = std::exchange(discarded_, {});
      lock.unlock();
      doomed.clear();
      lock.lock();
    } else if (has_work()) {
      prepare_next(lock);
      changed_.notify_all();
    } else {
      changed_.wait(lock);
    }
  }
}

}  // namespace terrain::detail
