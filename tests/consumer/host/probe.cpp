// Prints hashes of the library's answers, which the host's flags must not change, and fails if a
// coordinate that is not finite gets an answer. It does no inexact arithmetic of its own.
#include <stb_image.h>

#include <bit>
#include <cinttypes>
#include <cstdio>
#include <terrain/terrain.hpp>
#include <vector>

namespace {

using terrain::Terrain;
using terrain::Vec3;

/// FNV-1a, a float at a time.
class Hash {
 public:
  void add(float value) { bits_ = (bits_ ^ std::bit_cast<std::uint32_t>(value)) * 0x100000001b3; }
  void add(const Vec3& vector) {
    add(vector.x());
    add(vector.y());
    add(vector.z());
  }
  void add(const terrain::Surface& surface) {
    add(surface.height);
    add(surface.normal);
  }
  void add(const terrain::GroundPoint<float>& ground) {
    add(ground.point);
    add(ground.normal);
    add(ground.distance);
  }
  void add(const terrain::Hit<float>& hit) {
    add(hit.fraction);
    add(hit.point);
    add(hit.normal);
  }
  template <class T>
  void add(const terrain::Answer<T>& answer) {
    add(static_cast<float>(answer.status()));
    if (answer) {
      add(*answer);
    }
  }

  void print(const char* name) const { std::printf("%s %016" PRIx64 "\n", name, bits_); }

 private:
  std::uint64_t bits_ = 0xcbf29ce484222325;
};

/// From 0 to 512, scattered, and exact.
float coordinate(std::uint32_t index) {
  return static_cast<float>((index * index * 2654435761U) >> 8) * 0x1p-15F;
}

bool print_hashes(const Terrain& island) {
  std::vector<float> xs;
  std::vector<float> ys;
  for (std::uint32_t i = 0; i < 4000; i += 2) {
    xs.push_back(coordinate(i));
    ys.push_back(coordinate(i + 1));
  }
  std::vector<float> heights(xs.size());
  std::vector<Vec3> normals(xs.size());
  const terrain::BatchResult misses = terrain::surfaces_at(island, xs, ys, heights, normals);

  const auto print = [&](const char* name, auto ask) {
    Hash hash;
    for (std::size_t i = 0; i < xs.size(); ++i) {
      hash.add(ask(i));
    }
    hash.print(name);
  };
  const auto sky = [&](std::size_t i) { return Vec3(xs[i], ys[i], 125); };
  const Vec3 down(7, -3, -130);
  print("batch", [&](std::size_t i) { return terrain::Surface{heights[i], normals[i]}; });
  print("surface", [&](std::size_t i) { return surface_at(island, xs[i], ys[i]); });
  print("slope", [&](std::size_t i) { return slope_at(island, xs[i], ys[i]); });
  print("rest", [&](std::size_t i) { return rest_at(island, xs[i], ys[i], 0.3F); });
  print("ground", [&](std::size_t i) { return ground(island, {xs[i], ys[i], 20}); });
  print("ray", [&](std::size_t i) { return raycast(island, sky(i), down); });
  print("sphere", [&](std::size_t i) { return cast_sphere(island, sky(i), 0.3F, down); });
  print("capsule", [&](std::size_t i) {
    return cast_capsule(island, sky(i), {xs[i] + 1, ys[i], 126}, 0.3F, down);
  });
  return misses && *misses == 0;
}

bool is_missed_by_every_query(const Terrain& island, float x, float y) {
  const std::vector<float> xs(37, x);
  const std::vector<float> ys(37, y);
  std::vector<float> heights(37);
  const terrain::BatchResult misses = terrain::heights_at(island, xs, ys, heights);
  return misses && *misses == heights.size() && !height_at(island, x, y) &&
         !height_at(island, double{x}, double{y}) && !surface_at(island, x, y) &&
         !rest_at(island, x, y, 0.3F) && !ground(island, {x, y, 0}) &&
         !raycast(island, {x, y, 200}, {0, 0, -300}) &&
         !raycast(island, {100, 100, 200}, {x, y, -300}) &&
         !cast_sphere(island, {x, y, 200}, 0.3F, {0, 0, -300}) &&
         !line_of_sight(island, {100, 100, 200}, {x, y, 200});
}

bool misses_what_is_not_finite(const Terrain& island) {
  // Volatile, because a compiler may assume that -ffast-math code makes no such constants.
  for (const volatile std::uint32_t bits : {0x7fc00000U, 0xffc00000U, 0x7f800000U, 0xff800000U}) {
    const auto value = std::bit_cast<float>(std::uint32_t{bits});
    if (!is_missed_by_every_query(island, value, 9) ||
        !is_missed_by_every_query(island, 9, value)) {
      std::fprintf(stderr, "the float with the bits %08" PRIx32 " got an answer\n", bits);
      return false;
    }
  }
  return true;
}

/// The host's stb_image flips its images, and the library's must not.
bool keeps_its_rows(const Terrain& island, const char* path) {
  int columns = 0;
  int rows = 0;
  stbi_us* const flipped = stbi_load_16(path, &columns, &rows, nullptr, 1);
  const bool is_kept = flipped != nullptr &&
                       *island.sample_height(200, 150) == flipped[(rows - 1 - 150) * columns + 200];
  stbi_image_free(flipped);
  if (!is_kept) {
    std::fputs("the host's stb_image and the library's disagree\n", stderr);
  }
  return is_kept;
}

/// Prints where a georeferenced map starts, or why this build cannot tell.
void print_place(const char* path) {
  if (const auto map = terrain::load(path)) {
    std::printf("%s at %.0f\n", map->layout().georeference->system_name.c_str(),
                map->layout().origin_x);
  } else {
    std::puts(map.error().message.c_str());
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 3 && std::string_view(argv[1]) == "--place") {
    print_place(argv[2]);
    return 0;
  }
  stbi_set_flip_vertically_on_load(1);
  const char* const path = argc == 2 ? argv[1] : "";
  const auto unscaled = terrain::load(path);
  const auto island = terrain::load(path, {.height_range = terrain::Interval{0, 120}});
  if (!island) {
    std::fprintf(stderr, "%s\n", island.error().message.c_str());
    return 1;
  }
  // Without exceptions of its own, the host still gets an error and not an abort.
  const auto missing = terrain::load("no such map.png");
  std::puts(missing ? "a missing map was loaded" : missing.error().message.c_str());
  return !missing && unscaled && keeps_its_rows(*unscaled, path) && print_hashes(*island) &&
                 misses_what_is_not_finite(*island)
             ? 0
             : 1;
}
