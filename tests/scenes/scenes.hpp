// Fixed runs of the library whose every bit must be the same on every platform.
//
// To add one, write a function that feeds its results to a Digest, declare it here, and give it a
// row in scenes.cpp. Its inputs must be the same everywhere too: take them from `Random`, one call
// a statement, and use neither libm's trigonometry nor Eigen's sums.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace terrain::test {

class Digest;

struct Scene {
  std::string_view name;
  void (*play)(Digest& digest);
  std::uint64_t golden_hash = 0;
};

std::span<const Scene> every_scene();

void play_heights(Digest& digest);
void play_inlined(Digest& digest);
void play_batches(Digest& digest);
void play_degrees(Digest& digest);
void play_meshes(Digest& digest);
void play_closest_points(Digest& digest);
void play_regions(Digest& digest);
void play_rays(Digest& digest);
void play_sweeps(Digest& digest);
void play_viewsheds(Digest& digest);
void play_arcs_and_scans(Digest& digest);
void play_long_walk(Digest& digest);
void play_prop_casts(Digest& digest);
void play_village_walk(Digest& digest);
void play_balls(Digest& digest);
void play_edits(Digest& digest);
void play_routes(Digest& digest);
void play_crowds(Digest& digest);

}  // namespace terrain::test
