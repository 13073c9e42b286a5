#include "harness/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace terrain::bench {
namespace {

/// Jolt stores heights up to 9 mm off, which moves the contact of a few grazing casts a long way.
constexpr double least_agreement = 0.95;

constexpr const char* line_format =
    "| {:<44} | {:>10} | {:<16} | {:>10} | {:>7} | {:<15} | {:>6} |\n";

bool has_target(const Score& score) { return score.target > 0 || score.limit > 0; }

/// 1 or more where the target is met.
double share_of_target(const Score& score) {
  return score.limit > 0 ? score.limit / score.our_figure
                         : score.peer_figure / score.our_figure / score.target;
}

std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value, value < 10 ? 2 : value < 100 ? 1 : 0);
}

std::string figure_text(double figure, std::string unit) {
  if (unit == "ns") {
    for (const char* larger : {"us", "ms"}) {
      if (figure >= 1e4) {
        figure /= 1e3;
        unit = larger;
      }
    }
  }
  return three_digits(figure) + " " + unit;
}

std::string target_text(const Score& score) {
  if (!has_target(score)) {
    return "";
  }
  const std::string target = score.limit > 0 ? fmt::format("{} {}", score.limit, score.unit)
                                             : fmt::format("{:.3g}x", score.target);
  return share_of_target(score) >= 1 ? target : target + " missed";
}

}  // namespace

void print_table_head() {
  fmt::print(line_format, "Work", "Ours", "Peer", "Peer's", "Ratio", "Target", "Agree");
  fmt::print(line_format, "---", "---:", "---", "---:", "---:", "---", "---:");
}

void print_score(const Score& score) {
  const bool has_peer = !score.peer.empty();
  fmt::print(line_format, score.row, figure_text(score.our_figure, score.unit), score.peer,
             has_peer ? figure_text(score.peer_figure, score.unit) : "",
             has_peer ? three_digits(score.peer_figure / score.our_figure) + "x" : "",
             target_text(score),
             score.agreement ? fmt::format("{:.1f}%", 100 * *score.agreement) : "");
  std::fflush(stdout);
}

void print_summary(std::vector<Score> scores) {
  std::erase_if(scores, [](const Score& score) { return !has_target(score); });
  const std::size_t met =
      std::erase_if(scores, [](const Score& score) { return share_of_target(score) >= 1; });
  fmt::print("\n{} of {} targets met.\n", met, met + scores.size());

  std::sort(scores.begin(), scores.end(),
            [](const Score& a, const Score& b) { return share_of_target(a) < share_of_target(b); });
  for (const Score& score : scores) {
    fmt::print("- {:.2f} of the target: {}, against {}\n", share_of_target(score), score.row,
               score.peer);
  }
}

bool is_disputed(const Score& score) { return score.agreement.value_or(1) < least_agreement; }

}  // namespace terrain::bench
