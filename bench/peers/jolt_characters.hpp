// Jolt's `CharacterVirtual` behind our interface, with z up. It is driven as Jolt's own character
// sample drives it: gravity is added to the velocity before each `ExtendedUpdate`, and a contact
// listener keeps an idle character from sliding. Its world holds nothing but the height field.
#pragma once

#include "peers/jolt_ground.hpp"
#include "terrain/character.hpp"

namespace terrain::bench {

class JoltCharacters {
 public:
  JoltCharacters(const JoltGround& ground, const CharacterSettings& settings);

  /// Characters are numbered from 0, in the order in which they are added.
  void add(const CharacterState& state);
  void step(std::size_t character, const CharacterInput& input, double dt);
  /// The position, velocity, stance and ground normal.
  CharacterState state_of(std::size_t character) const;

 private:
  struct World;
  std::shared_ptr<World> world_;
};

}  // namespace terrain::bench
