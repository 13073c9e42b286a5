// A hash of every bit of a query's answer, padding aside, for "the same bits" in one comparison.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "generator/random.hpp"
#include "terrain/casts.hpp"
#include "terrain/character.hpp"
#include "terrain/proximity.hpp"

namespace terrain::test {

class Digest {
 public:
  std::uint64_t value() const { return state_; }

  /// To teach it another type, declare `void add_to(Digest&, const T&)` in terrain::test.
  template <class... Values>
  Digest& add(const Values&... values) {
    (add_one(values), ...);
    return *this;
  }

 private:
  template <class T>
  void add_one(const T& value) {
    if constexpr (std::is_same_v<T, float>) {
      add_one(std::bit_cast<std::uint32_t>(value));
    } else if constexpr (std::is_same_v<T, double>) {
      add_one(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      state_ = generator::scramble(state_ + 1) ^ static_cast<std::uint64_t>(value);
    } else {
      add_to(*this, value);
    }
  }

  std::uint64_t state_ = 0;
};

template <class... Values>
std::uint64_t digest(const Values&... values) {
  return Digest().add(values...).value();
}

template <class Scalar>
void add_to(Digest& digest, const Vector3<Scalar>& vector) {
  digest.add(vector.x(), vector.y(), vector.z());
}

template <class T>
void add_to(Digest& digest, const Answer<T>& answer) {
  digest.add(answer.status());
  if (answer) {
    digest.add(*answer);
  }
}

inline void add_to(Digest& digest, const Sight& sight) { digest.add(sight.status); }

inline void add_to(Digest& digest, const HeightRange& range) {
  digest.add(range.lowest, range.highest);
}

inline void add_to(Digest& digest, const Surface& surface) {
  digest.add(surface.height, surface.normal, surface.triangle, surface.material);
}

inline void add_to(Digest& digest, const Triangle& triangle) {
  digest.add(triangle.corners[0], triangle.corners[1], triangle.corners[2], triangle.id,
             triangle.material);
}

inline void add_to(Digest& digest, const CharacterState& state) {
  digest.add(state.position, state.velocity, state.drift, state.ground_normal, state.plane,
             state.triangle, state.material, state.stance, state.underground, state.carried,
             state.status, state.blocked, state.crushed, state.landed, state.landing_speed);
}

template <class Scalar>
void add_to(Digest& digest, const GroundPoint<Scalar>& ground) {
  digest.add(ground.point, ground.normal, ground.distance, ground.triangle, ground.material);
}

template <class Scalar>
void add_to(Digest& digest, const Overlap<Scalar>& overlap) {
  digest.add(overlap.point, overlap.normal, overlap.depth, overlap.triangle, overlap.material);
}

template <class Scalar>
void add_to(Digest& digest, const Hit<Scalar>& hit) {
  digest.add(hit.fraction, hit.point, hit.normal, hit.triangle, hit.material, hit.started_inside);
}

}  // namespace terrain::test
