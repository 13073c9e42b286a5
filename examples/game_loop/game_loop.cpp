// Ten seconds of a game without graphics: a herd runs across the island, a ranger watches it, and
// a ball is thrown.
//
//   game_loop heightmap_data/island.png
#include <cmath>
#include <cstdio>
#include <terrain/terrain.hpp>
#include <vector>

namespace {

using terrain::Status;
using terrain::Terrain;
using terrain::Vec3;

constexpr int ticks_per_second = 60;
constexpr float dt = 1.0F / ticks_per_second;

struct Deer {
  float x, y, z;
  float speed_x, speed_y;
};

std::vector<Deer> make_herd() {
  std::vector<Deer> herd;
  for (int i = 0; i < 1000; ++i) {
    const auto heading = static_cast<float>(i);
    const auto speed = static_cast<float>(3 + i % 9);
    herd.push_back({215, 310, 0, speed * std::cos(heading), speed * std::sin(heading)});
  }
  return herd;
}

void move_herd(const Terrain& island, std::vector<Deer>& herd) {
  for (Deer& deer : herd) {
    deer.x += deer.speed_x * dt;
    deer.y += deer.speed_y * dt;
  }
  // One call reads and writes the game's own structs. It counts the deer that are off the map.
  const terrain::BatchResult strays = terrain::heights_at(
      island, terrain::strided(herd, &Deer::x), terrain::strided(herd, &Deer::y),
      terrain::strided(herd, &Deer::z), {.fallback = 0});
  if (strays && *strays > 0) {
    std::erase_if(herd, [&](const Deer& deer) {
      return terrain::height_at(island, deer.x, deer.y).status() == Status::outside;
    });
  }
}

int count_in_sight(const Terrain& island, const Vec3& eye, const std::vector<Deer>& herd) {
  int count = 0;
  for (const Deer& deer : herd) {
    count += terrain::line_of_sight(island, eye, {deer.x, deer.y, deer.z + 1}) ? 1 : 0;
  }
  return count;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: game_loop heightmap_data/island.png\n", stderr);
    return 2;
  }
  const auto island = terrain::load(argv[1], {.height_range = terrain::Interval{0, 120}});
  if (!island) {
    std::fprintf(stderr, "%s\n", island.error().message.c_str());
    return 1;
  }

  // A spawn point from the level editor need not be on the ground.
  const auto ranger = terrain::ground(*island, {200, 320, 15});
  if (!ranger) {
    std::fputs("the ranger has no ground to stand on\n", stderr);
    return 1;
  }
  const Vec3 eye = ranger->point + Vec3(0, 0, 1.7F);
  terrain::BallState ball = {.position = eye.cast<double>(), .velocity = {4, -2, 12}};
  int bounces = 0;
  std::vector<Deer> herd = make_herd();

  for (int tick = 1; tick <= 10 * ticks_per_second; ++tick) {
    move_herd(*island, herd);
    ball = terrain::move_ball(*island, {.radius = 0.2F}, ball, dt);
    bounces += ball.bounced ? 1 : 0;
    if (tick % ticks_per_second == 0) {
      std::printf(
          "%2d s: %4d of %zu deer in sight; the ball has bounced %d times, and moves at %.1f m/s\n",
          tick / ticks_per_second, count_in_sight(*island, eye, herd), herd.size(), bounces,
          ball.velocity.norm());
    }
  }
  return 0;
}
