// Terrains with props and a kind of character, for the tests of navigation. Everything here is in
// map coordinates, (x, y, height), whichever axis is up.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "generator/random.hpp"
#include "terrain/navigation.hpp"

namespace terrain::test {

using generator::Random;

template <class T>
T or_throw(Result<T> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

/// Walkable ground refers to a world, which must stay in place from then on.
struct World {
  World(std::string world_name, Terrain ground);

  WalkableGround build() const;

  /// From map coordinates to the world's, and back.
  Vec3d swap_up(const Vec3d& point) const;
  /// In the world's coordinates: the terrain at a place, or a height above it.
  Vec3d at(double x, double y, double above = 0) const;
  /// Over a random place, on the terrain or above the first floor or two of any props.
  Vec3d random_position(Random& random) const;

  /// A box whose length is turned from x by `turn`, and tipped up by `tilt`. Both are the tangents
  /// of half the angle, which needs no trigonometry.
  PropChange add_box(const Vec3d& centre, const Vec3d& size, double turn = 0, double tilt = 0);
  PropChange add_cylinder(const Vec3d& centre, double radius, double height);

  std::string name;
  Terrain terrain;
  Props props;
  CharacterSettings settings;
  std::optional<double> water_level;
  std::vector<float> material_costs;
  float max_drop = 0;
  bool has_props = false;
};

/// A square of this size, whose heights are a function of x and y.
World world_of(std::string name, double size, double spacing,
               const std::function<double(double x, double y)>& height, Layout layout = {});
World level_world(double size, double spacing = 1, Layout layout = {});

/// The generator's hills, which break into islands of walkable ground under a low slope limit.
World hills(std::int32_t cells, double spacing, std::uint64_t seed, Layout layout = {});
/// Steep hills 16 m wide on cells of 0.25 m, with heights in steps of 1/16 m, as an 8-bit map has.
World crags(std::uint64_t seed);
/// Gentle hills, cut into level steps of this height.
World terraces(std::int32_t cells, double spacing, double step, Layout layout = {});

/// Houses with doors and upper floors, stairs, ramps, bridges, paving, fences, trees and rocks.
void build_village(World& world, const Extent& area, Random& random);

/// The worlds of the trial that need no files, each about this many cells wide.
std::vector<World> generated_worlds(std::int32_t cells);

}  // namespace terrain::test
