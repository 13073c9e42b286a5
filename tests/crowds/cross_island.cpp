// cross_island [COUNT [SEED]]: sends a crowd across the island from four sides, at 30 Hz. It fails
// unless all arrive on their feet, and no two ever overlap.
#include <cstdio>
#include <string>

#include "crowds/throng.hpp"

int main(int count, char** arguments) try {
  using namespace terrain::test;
  Throng throng(island());
  cross_island(throng, count > 1 ? std::stoi(arguments[1]) : 2000,
               count > 2 ? std::stoull(arguments[2]) : 1);
  const Journey journey = throng.run(3600, 1.0 / 30);
  std::printf(
      "%zu of %zu arrived in %.0f s; deepest overlap %.6f; steps off their feet %zu, lost %zu, "
      "squeezing %zu\n",
      journey.arrived, throng.members.size(), journey.seconds, journey.deepest_overlap,
      journey.off_their_feet, journey.lost, journey.squeezing);
  for (std::size_t member = 0; member < throng.members.size(); ++member) {
    if (throng.members[member].activity != terrain::Activity::arrived) {
      std::printf("member %zu is at %.3f, %.3f\n", member, throng.place_of(member).x(),
                  throng.place_of(member).y());
    }
  }
  const bool kept_apart = journey.squeezing == 0 && journey.deepest_overlap <= rounding;
  return journey.arrived == throng.members.size() && journey.off_their_feet == 0 && kept_apart ? 0
                                                                                               : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "cross_island: %s\n", error.what());
  return 2;
}
