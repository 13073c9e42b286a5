// cross_island [COUNT [SEED]]: sends a crowd across the island from four sides, at 60 Hz. It fails
// unless all arrive, on their feet and without overlapping.
#include <cstdio>
#include <string>

#include "crowds/throng.hpp"

int main(int count, char** arguments) try {
  using namespace terrain::test;
  Throng throng(island());
  cross_island(throng, count > 1 ? std::stoi(arguments[1]) : 2000,
               count > 2 ? std::stoull(arguments[2]) : 1);
  const Journey journey = throng.run(1200, 1.0 / 60);
  std::printf(
      "%zu of %zu arrived in %.0f s; deepest overlap %.6f; steps off their feet %zu, lost %zu, "
      "squeezing %zu\n",
      journey.arrived, throng.members.size(), journey.seconds, journey.deepest_overlap,
      journey.off_their_feet, journey.lost, journey.squeezing);
  const bool is_sound = journey.off_their_feet == 0 && journey.deepest_overlap < 0.001;
  return journey.arrived == throng.members.size() && is_sound ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "cross_island: %s\n", error.what());
  return 2;
}
