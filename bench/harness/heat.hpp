// Times the entrants of some rows against each other.
#pragma once

#include <optional>

#include "harness/row.hpp"

namespace terrain::bench {

struct Effort {
  int rounds = 5;
  double seconds_per_turn = 0.015;
};

struct Score {
  std::string row;  ///< The work, the scene and our entrant.
  std::string peer;
  std::string unit;
  double our_figure = 0;
  double peer_figure = 0;
  double target = 0;
  double limit = 0;
  std::optional<double> agreement = {};  ///< The least share of answers that a peer confirms.
};

/// In each round every entrant has one turn, so that a drift in the machine's speed reaches all
/// alike. An entrant's best turn counts.
std::vector<Score> run_heat(std::span<const Row> rows, const Effort& effort);

}  // namespace terrain::bench
