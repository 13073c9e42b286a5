#include "table/pipeline.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "failure.hpp"
#include "table/record.hpp"
#include "table/row_parser.hpp"

namespace terrain::cli {
namespace {

class Pipeline {
 public:
  Pipeline(TableReader& table, const BlockStep& work, const BlockStep& deliver)
      : table_(table), work_(work), deliver_(deliver), lines_(count_heading_lines(table)) {}

  void run(unsigned threads) {
    std::vector<std::thread> others;
    others.reserve(threads);
    try {
      while (others.size() + 1 < threads) {
        others.emplace_back([this] { serve(); });
      }
    } catch (const std::system_error&) {
      // The threads that did start share the work.
    }
    serve();
    for (std::thread& thread : others) {
      thread.join();
    }
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  static std::uint64_t count_heading_lines(const TableReader& table) {
    return count_lines(whole_lines(table.heading().text, true));
  }

  void serve() noexcept {
    try {
      RowParser parser(table_);
      Block block;
      while (const auto turn = take(block)) {
        parser.parse(block);
        work_(block);
        if (!wait_for(*turn)) {
          return;
        }
        deliver(block);
      }
    } catch (...) {
      const std::lock_guard lock(turn_mutex_);
      failure_ = failure_ ? failure_ : std::current_exception();
      turn_changed_.notify_all();
    }
  }

  std::optional<std::uint64_t> take(Block& block) {
    const std::lock_guard lock(read_mutex_);
    // Nothing could wake a thread that waits for input, so none waits while a block may yet fail.
    if (!table_.next(block, [this] { return wait_for(taken_); })) {
      return std::nullopt;
    }
    return taken_++;
  }

  /// Until `count` blocks are delivered. False if the run has failed.
  bool wait_for(std::uint64_t count) {
    std::unique_lock lock(turn_mutex_);
    turn_changed_.wait(lock, [&] { return delivered_ == count || failure_; });
    return !failure_;
  }

  void deliver(Block& block) {
    deliver_(block);
    lines_ += block.lines;
    if (!block.error.empty()) {
      throw Failure(table_.name() + ":" + std::to_string(lines_ + 1) + ": " + block.error);
    }
    const std::lock_guard lock(turn_mutex_);
    ++delivered_;
    turn_changed_.notify_all();
  }

  TableReader& table_;
  const BlockStep& work_;
  const BlockStep& deliver_;
  std::uint64_t lines_;  ///< Belongs to the thread whose turn it is.

  std::mutex read_mutex_;
  std::uint64_t taken_ = 0;

  std::mutex turn_mutex_;
  std::condition_variable turn_changed_;
  std::uint64_t delivered_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void for_each_block(TableReader& table, unsigned threads, const BlockStep& work,
                    const BlockStep& deliver) {
  Pipeline(table, work, deliver).run(threads);
}

}  // namespace terrain::cli
