#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "harness/table.hpp"
#include "terrain/simd.hpp"

namespace terrain::bench {
namespace {

constexpr const char* usage = R"(Arguments: [--quick] [--list] [WORD...]

Runs the rows and peers whose names hold every WORD. Commas give alternatives, and a WORD
that starts with ^ leaves them out: "ray,sphere warm ^Embree".

  --quick  Fewer and shorter rounds, for tuning
  --list   Print the rows' names

TERRAIN_SIMD=scalar|sse4|avx2|avx512 caps the SIMD target.
)";

Rows& registered_rows() {
  static Rows rows;
  return rows;
}

std::string full_name(const Row& row, const std::string& peer) {
  return row.work + " " + row.scene + " " + row.ours.name + " " + peer;
}

bool matches(const std::string& name, const std::string& word) {
  const bool excludes = word.starts_with('^');
  std::istringstream alternatives(word.substr(excludes ? 1 : 0));
  for (std::string alternative; std::getline(alternatives, alternative, ',');) {
    if (name.find(alternative) != std::string::npos) {
      return !excludes;
    }
  }
  return excludes;
}

/// Keeps the peers whose full names match, and the rows that have one left.
void keep_matches(Rows& rows, const std::string& word) {
  Rows selected;
  for (Row& row : rows) {
    const bool matches_alone = row.peers.empty() && matches(full_name(row, ""), word);
    std::erase_if(row.peers,
                  [&](const Entrant& peer) { return !matches(full_name(row, peer.name), word); });
    if (matches_alone || !row.peers.empty()) {
      selected.push_back(std::move(row));
    }
  }
  rows = std::move(selected);
}

void print_names(const Rows& rows) {
  for (const Row& row : rows) {
    std::string peers;
    for (const Entrant& peer : row.peers) {
      peers += (peers.empty() ? "" : ",") + peer.name;
    }
    fmt::print("{}\n", full_name(row, peers));
  }
}

/// Drops each heat's rows when it is done, and with them its queries.
std::vector<Score> run_rows(Rows& rows, const Effort& effort) {
  std::vector<Score> scores;
  while (!rows.empty()) {
    const auto end = std::find_if(rows.begin(), rows.end(), [&](const Row& row) {
      return row.work != rows.front().work || row.scene != rows.front().scene;
    });
    for (const Score& score : run_heat({rows.begin(), end}, effort)) {
      print_score(score);
      scores.push_back(score);
    }
    rows.erase(rows.begin(), end);
  }
  return scores;
}

void print_table(Rows& rows, const Effort& effort) {
  if (const char* name = std::getenv("TERRAIN_SIMD")) {
    if (const Result<void> capped = cap_simd_target(name); !capped) {
      throw std::runtime_error(capped.error().message);
    }
  }
  fmt::print("SIMD target {}, one thread, best of {} rounds.\n\n", simd_target(), effort.rounds);
  print_table_head();
  const std::vector<Score> scores = run_rows(rows, effort);
  print_summary(scores);
  if (const auto score = std::find_if(scores.begin(), scores.end(), is_disputed);
      score != scores.end()) {
    throw std::runtime_error("the answers disagree in the row " + score->row);
  }
}

int run_command(const std::vector<std::string>& arguments) {
  Rows rows = std::move(registered_rows());
  Effort effort;
  bool lists = false;
  for (const std::string& argument : arguments) {
    if (argument == "--quick") {
      effort = {.rounds = 3, .seconds_per_turn = 0.005};
    } else if (argument == "--list") {
      lists = true;
    } else if (argument.starts_with('-')) {
      fmt::print("{}", usage);
      return argument == "--help" ? 0 : 2;
    } else {
      keep_matches(rows, argument);
    }
  }
  if (rows.empty()) {
    throw std::runtime_error("no row matches; --list prints their names");
  }

  if (lists) {
    print_names(rows);
  } else {
    print_table(rows, effort);
  }
  return 0;
}

}  // namespace

Registration::Registration(void (*add_rows)(Rows&)) { add_rows(registered_rows()); }

}  // namespace terrain::bench

int main(int argc, char** argv) {
  try {
    return terrain::bench::run_command({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
