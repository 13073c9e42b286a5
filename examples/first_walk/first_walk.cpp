// From a heightmap to a walking character. docs/guide.md goes through it step by step.
//
//   first_walk heightmap_data/island.png
#include <array>
#include <cstdio>
#include <terrain/terrain.hpp>

namespace {

using terrain::Vec3d;

void report(int tick, const terrain::CharacterState& hiker) {
  if (hiker.landed) {
    std::printf("%5.2f s: landed at %.1f m/s\n", tick / 60.0, hiker.landing_speed);
  }
  if (tick % 120 == 0) {
    const Vec3d& at = hiker.position;
    std::printf("%5.2f s: %s at %.2f, %.2f, %.2f%s\n", tick / 60.0,
                terrain::name_of(hiker.stance).data(), at.x(), at.y(), at.z(),
                hiker.blocked ? ", blocked" : "");
  }
}

void plant_feet(const terrain::Terrain& land, const terrain::CharacterState& hiker) {
  const std::array<Vec3d, 2> soles = {hiker.position + Vec3d(0.15, 0.3, 0),
                                      hiker.position + Vec3d(-0.15, -0.3, 0)};
  std::array<terrain::Foothold, 2> feet;
  if (const auto drop = terrain::place_feet(land, hiker.position, soles, feet)) {
    std::printf("feet at heights %.2f and %.2f, pelvis %.2f lower\n", feet[0].target.z(),
                feet[1].target.z(), *drop);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: first_walk heightmap_data/island.png\n", stderr);
    return 2;
  }
  const auto land = terrain::load(argv[1], {.height_range = terrain::Interval{0, 120}});
  if (!land) {
    std::fprintf(stderr, "%s\n", land.error().message.c_str());
    return 1;
  }

  const terrain::CharacterSettings settings;
  const auto start = terrain::place_character(*land, settings, 215, 310);
  if (!start) {
    std::fprintf(stderr, "no ground there: %s\n", terrain::name_of(start.status()).data());
    return 1;
  }

  terrain::CharacterState hiker = *start;
  for (int tick = 1; tick <= 600; ++tick) {
    const terrain::CharacterInput input = {.velocity = {3, -4, 0}, .jump = tick == 150};
    hiker = terrain::move_character(*land, settings, hiker, input, 1.0 / 60);
    report(tick, hiker);
  }
  plant_feet(*land, hiker);
  return 0;
}
