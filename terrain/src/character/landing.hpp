// Changing stance off the ground. A stance is taken only if it will last a moment, so that bumps
// and ledges do not make an animation flicker.
#pragma once

#include "character/motion.hpp"

namespace terrain::detail {

/// What a character that flies on freely comes to within the next moments.
struct Outlook {
  enum class Kind : std::uint8_t {
    open_air,      ///< It gets well clear of the ground.
    steep_ground,  ///< It stays close to a slope.
    floor,         ///< It is about to come down on walkable ground.
  };

  Kind kind = Kind::open_air;
  Barrier ground;        ///< Under it after one moment, unless it is in the open air.
  bool is_down = false;  ///< Whether it has reached that ground by then.
};

/// It looks further ahead to begin a slide than to go on with one, so that a slide lasts.
constexpr int moments_to_begin = 3;
constexpr int moments_to_go_on = 1;

Outlook look_ahead(Surroundings& world, const Vector& position, const Vector& velocity,
                   int moments);

/// Whether it is fast enough to pass a ledge or a bump before anyone could see it stop there.
bool is_passing(const Body& body, const Vector& velocity);

/// How fast a velocity closes in on a barrier, which may be moving.
double speed_into(const Surroundings& world, const Barrier& barrier, const Vector& velocity);

/// Reports an impact with the ground, if a fall of the character's radius is no harder.
void note_jolt(const Body& body, Motion& motion, double speed);

/// Puts it on its feet. What it has of drift goes on as a skid.
void land(const Surroundings& world, Motion& motion, const Footing& footing,
          const Vector& velocity);

}  // namespace terrain::detail
