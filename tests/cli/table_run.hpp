// Runs a table in memory through the tool's reader and writer, with 10·x + y as the query.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include "failure.hpp"
#include "table/pipeline.hpp"
#include "table/row_writer.hpp"

namespace terrain::cli::test {

/// Hands over `piece` bytes at a time, as a slow pipe does.
class PiecewiseSource final : public Source {
 public:
  PiecewiseSource(std::string_view bytes, std::size_t piece) : bytes_(bytes), piece_(piece) {}

  std::size_t read_some(std::span<char> into) override {
    const std::size_t count = bytes_.copy(into.data(), std::min(into.size(), piece_));
    bytes_.remove_prefix(count);
    return count;
  }

  bool is_ready() const override { return piece_ == std::string_view::npos; }

 private:
  std::string_view bytes_;
  std::size_t piece_;
};

struct TableSetup {
  ReadOptions read = {};
  WriteOptions write = {};
  std::size_t piece = std::string_view::npos;
  unsigned threads = 1;
};

struct TableOutcome {
  std::string output;
  std::string error;
};

inline TableOutcome add_sums(std::string_view input, const TableSetup& setup = {}) {
  TableOutcome outcome;
  try {
    PiecewiseSource source(input, setup.piece);
    TableReader table(source, "t.csv", {.names = {"x", "y"}, .geographic = true}, setup.read);
    const RowWriter writer(table, {{"sum"}}, setup.write);
    outcome.output = writer.heading();
    const auto work = [&](Block& block) {
      block.answers.reshape(1, block.rows.rows());
      for (std::size_t row = 0; row < block.rows.rows(); ++row) {
        // The weight tells the two columns apart.
        const double sum = 10 * block.rows[0][row] + block.rows[1][row];
        block.answers.values[0][row] = std::isfinite(sum) ? sum : std::nan("");
      }
      writer.write(block);
    };
    for_each_block(table, setup.threads, work,
                   [&](Block& block) { outcome.output += block.output.view(); });
  } catch (const Failure& failure) {
    outcome.error = failure.what();
  }
  return outcome;
}

}  // namespace terrain::cli::test
