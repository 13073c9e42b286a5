// The conditions under which the scenarios are played.
#pragma once

#include <gtest/gtest.h>

#include "character/scenarios.hpp"
#include "support/assertions.hpp"

namespace terrain::test {

inline constexpr double gravity = 9.81;

/// A plane is the same on any grid.
inline const std::vector<Conditions> on_planes = conditions_for({0, 37, 200}, {0.1, 1, 10});
/// A straight edge is exact along the grid's lines, and ragged across them.
inline const std::vector<Conditions> on_exact_edges = conditions_for({0, 90}, {0.1, 1, 10});
inline const std::vector<Conditions> on_any_edges = conditions_for({0, 37, 200}, {0.1, 1});
inline const std::vector<Conditions> on_fine_cells = conditions_for({0, 37, 200}, {0.1});
inline const std::vector<Conditions> at_every_rate = conditions_for({0, 90}, {1});

template <class Check>
void under(const std::vector<Conditions>& all, Check check) {
  for (const Conditions& conditions : all) {
    SCOPED_TRACE(conditions.name());
    check(conditions);
    if (testing::Test::HasFailure()) {
      return;
    }
  }
}

}  // namespace terrain::test
