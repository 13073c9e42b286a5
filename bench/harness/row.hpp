// A row of the table: our way of doing some work, against a peer's.
//
// To add rows, write a function that appends them, name it in a `Registration`, and list the file
// in CMakeLists.txt. comparison/build_rows.cpp is a short example.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace terrain::bench {

constexpr float no_answer = std::numeric_limits<float>::quiet_NaN();

/// One answer, in a form that every contestant can give.
struct Outcome {
  float value = no_answer;           ///< A length.
  std::array<float, 3> normal = {};  ///< Zero where it is not compared.
};

/// A contestant that is ready to start. It cycles through a pool of queries, too many for the
/// branch predictor to learn, and its time is reported per query.
struct Runner {
  std::size_t pool = 1;
  std::size_t chunk = 1;
  /// Answers `chunk` queries of the pool, starting at this one.
  std::function<void(std::size_t first)> run = {};
  /// An answer of the last chunk. Without this, the runner's answers are not checked.
  std::function<Outcome(std::size_t index)> outcome = {};
  /// If given, is called before every chunk with the clock stopped.
  std::function<void()> reset = {};
  /// If given, replaces `run`: returns a figure of the runner's own measuring, in the row's unit.
  std::function<double()> figure = {};
  /// If given, the SIMD target to run on.
  std::string simd_target = {};
};

struct Entrant {
  std::string name;
  std::function<Runner()> prepare;
};

/// Rows that follow each other with the same work and scene are timed in turns, and an entrant's
/// name stands for one runner among them.
struct Row {
  std::string work;
  std::string scene;
  Entrant ours;
  std::vector<Entrant> peers;  ///< The fastest one counts.
  double target = 0;           ///< The least ratio of the peer's figure to ours, if any.
  double limit = 0;            ///< The most that our own figure may be, if any.
  float tolerance = 0;         ///< Between our answers and the peers'. With 0 they may differ.
  std::string unit = "ns";
};

using Rows = std::vector<Row>;

/// At namespace scope, adds a file's rows to its executable.
struct Registration {
  explicit Registration(void (*add_rows)(Rows&));
};

/// A runner from `answer(query)`, which takes an index into the pool. Each result is built in
/// place, because copying a freshly written struct stalls for longer than a height query takes.
/// `outcome(result, query)` is not timed.
template <class Ask, class Convert>
Runner query_runner(std::size_t pool, std::size_t chunk, Ask answer, Convert outcome) {
  using Value = decltype(answer(pool));
  static_assert(std::is_trivially_destructible_v<Value>);
  const auto results = std::make_shared<std::vector<Value>>(chunk);
  const auto last_first = std::make_shared<std::size_t>();
  const auto run = [=](std::size_t first) {
    *last_first = first;
    for (Value& result : *results) {
      new (&result) Value(answer(first++));
    }
  };
  return {.pool = pool, .chunk = chunk, .run = run, .outcome = [=](std::size_t index) {
            return outcome((*results)[index], *last_first + index);
          }};
}

/// The same where `answer` returns an `Outcome`, or just its value.
template <class Ask>
Runner query_runner(std::size_t pool, std::size_t chunk, Ask answer) {
  return query_runner(pool, chunk, answer,
                      [](const auto& result, std::size_t /*query*/) { return Outcome{result}; });
}

}  // namespace terrain::bench
