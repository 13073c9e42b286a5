#include "harness/heat.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "terrain/simd.hpp"

namespace terrain::bench {
namespace {

constexpr std::size_t answers_to_check = 2048;

/// Keeps the time of Google Benchmark's last run, in place of printing it.
class Stopwatch final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    nanoseconds_ = runs.back().GetAdjustedRealTime();
  }
  double nanoseconds() const { return nanoseconds_; }

 private:
  double nanoseconds_ = 0;
};

void use_simd_target(std::string_view name) {
  if (const Result<void> capped = cap_simd_target(name); !capped) {
    throw std::runtime_error(capped.error().message);
  }
}

class Contestant {
 public:
  explicit Contestant(Runner runner) : runner_(std::move(runner)) {}

  void take_turn(double seconds) {
    const std::string usual_target(simd_target());
    use_simd_target(runner_.simd_target.empty() ? usual_target : runner_.simd_target);
    best_ = std::min(best_, runner_.figure ? runner_.figure() : nanoseconds_per_query(seconds));
    use_simd_target(usual_target);
  }

  double best() const { return best_; }

  /// The answers to the first queries of the pool, if the runner gives any.
  const std::vector<Outcome>& answers() {
    if (runner_.outcome && answers_.empty()) {
      next_ = 0;
      while (answers_.size() < std::min(answers_to_check, runner_.pool)) {
        if (runner_.reset) {
          runner_.reset();
        }
        run_next_chunk();
        for (std::size_t i = 0; i < runner_.chunk; ++i) {
          answers_.push_back(runner_.outcome(i));
        }
      }
    }
    return answers_;
  }

 private:
  void run_next_chunk() {
    if (next_ + runner_.chunk > runner_.pool) {
      next_ = 0;
    }
    runner_.run(next_);
    next_ += runner_.chunk;
  }

  void iterate(benchmark::State& state) {
    for ([[maybe_unused]] const auto iteration : state) {
      if (runner_.reset) {
        state.PauseTiming();
        runner_.reset();
        state.ResumeTiming();
      }
      run_next_chunk();
      benchmark::ClobberMemory();
    }
  }

  double nanoseconds_per_query(double seconds) {
    // The turn before has filled the caches with another's data. A lone job has nothing to warm.
    const double warm_up_seconds = runner_.pool > 1 ? seconds : 0;
    benchmark::ClearRegisteredBenchmarks();
    benchmark::RegisterBenchmark("turn", [this](benchmark::State& state) { iterate(state); })
        ->MinWarmUpTime(warm_up_seconds)
        ->MinTime(seconds)
        ->UseRealTime();
    Stopwatch stopwatch;
    benchmark::RunSpecifiedBenchmarks(&stopwatch);
    return stopwatch.nanoseconds() / static_cast<double>(runner_.chunk);
  }

  Runner runner_;
  std::size_t next_ = 0;
  double best_ = std::numeric_limits<double>::infinity();
  std::vector<Outcome> answers_;
};

using Contestants = std::map<std::string, Contestant>;

bool agree(const Outcome& a, const Outcome& b, float tolerance) {
  if (std::isnan(a.value) || std::isnan(b.value)) {
    return std::isnan(a.value) && std::isnan(b.value);
  }
  const auto near = [=](float x, float y) { return std::abs(x - y) <= tolerance; };
  return near(a.value, b.value) &&
         std::equal(a.normal.begin(), a.normal.end(), b.normal.begin(), near);
}

double share_that_agree(std::span<const Outcome> a, std::span<const Outcome> b, float tolerance) {
  const std::size_t count = std::min(a.size(), b.size());
  double agreed = 0;
  for (std::size_t i = 0; i < count; ++i) {
    agreed += agree(a[i], b[i], tolerance) ? 1 : 0;
  }
  return count == 0 ? 0 : agreed / static_cast<double>(count);
}

Score score_of(const Row& row, Contestants& contestants) {
  Contestant& ours = contestants.at(row.ours.name);
  Score score{.row = row.work + " " + row.scene + " " + row.ours.name,
              .peer = {},
              .unit = row.unit,
              .our_figure = ours.best(),
              .target = row.target,
              .limit = row.limit};
  for (const Entrant& entrant : row.peers) {
    Contestant& peer = contestants.at(entrant.name);
    if (score.peer.empty() || peer.best() < score.peer_figure) {
      score.peer = entrant.name;
      score.peer_figure = peer.best();
    }
    if (row.tolerance > 0) {
      const double share = share_that_agree(ours.answers(), peer.answers(), row.tolerance);
      score.agreement = std::min(score.agreement.value_or(1), share);
    }
  }
  return score;
}

}  // namespace

std::vector<Score> run_heat(std::span<const Row> rows, const Effort& effort) {
  Contestants contestants;
  const auto enter = [&](const Entrant& entrant) {
    if (!contestants.contains(entrant.name)) {
      contestants.emplace(entrant.name, entrant.prepare());
    }
  };
  for (const Row& row : rows) {
    enter(row.ours);
    std::for_each(row.peers.begin(), row.peers.end(), enter);
  }

  for (int round = 0; round < effort.rounds; ++round) {
    for (auto& [name, contestant] : contestants) {
      contestant.take_turn(effort.seconds_per_turn);
    }
  }

  std::vector<Score> scores;
  for (const Row& row : rows) {
    scores.push_back(score_of(row, contestants));
  }
  return scores;
}

}  // namespace terrain::bench
