// A crowd in a test world, and a watch over what it must never do. Places are in map coordinates.
#pragma once

#include <deque>

#include "navigation/worlds.hpp"
#include "terrain/crowd.hpp"

namespace terrain::test {

/// What rounding a velocity to floats may bring two closer by.
constexpr double rounding = 1e-5;

enum class Guide : std::uint8_t { field, route };

struct Journey {
  std::size_t arrived = 0;
  double seconds = 0;          ///< Until all had, or the time was up.
  double deepest_overlap = 0;  ///< Between any two, at any step.
  // Summed over members and steps.
  std::size_t off_their_feet = 0;
  std::size_t lost = 0;
  std::size_t squeezing = 0;
};

class Throng {
 public:
  explicit Throng(World place, const CrowdSettings& chosen = {});
  Throng(const Throng&) = delete;
  Throng& operator=(const Throng&) = delete;

  /// Orders that any number of members may be given.
  CrowdMember bound_for(double x, double y, Guide guide);
  void add(double x, double y, const CrowdMember& orders);
  /// Adds members in rows of `across` along y, centred on `y`. Each row is `pitch` farther in x.
  void add_block(double x, double y, int count, int across, double pitch,
                 const CrowdMember& orders);
  /// Adds members at random places from which the goal can be reached, each with its own speed.
  void scatter(int count, const Extent& area, const CrowdMember& orders, Random& random);

  /// Steps until all who have a goal have arrived.
  Journey run(double most_seconds, double dt = 1.0 / 30);

  Vec3d place_of(std::size_t member) const { return world.swap_up(states[member].position); }
  double distance(std::size_t member, double x, double y) const;
  double deepest_overlap() const;

  World world;
  WalkableGround ground;
  CrowdSettings settings;
  std::deque<FlowField> fields;
  std::vector<CharacterState> states;
  std::vector<CrowdMember> members;
};

/// Level ground 64 wide, parted at x = 32 by props with an opening at y = 32.
World wall_with_opening(double width, double thickness, Layout layout = {});
/// The same, where the wall is a chasm 8 wide and the opening a bridge of terrain.
World chasm_with_bridge(int width, Layout layout = {});

/// Sends members from each of four shores of the island to the opposite one. Every other one finds
/// its own route.
void cross_island(Throng& throng, int count, std::uint64_t seed);
World island();

}  // namespace terrain::test
