// A state as bytes: a version, and then each field in turn, least significant byte first.
#include <bit>

#include "base/point.hpp"
#include "terrain/character.hpp"

namespace terrain {
namespace {

constexpr std::uint32_t format_version = 1;

template <class Value>
using BitsOf =
    std::conditional_t<sizeof(Value) == 8, std::uint64_t,
                       std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint8_t>>;

/// Stands for the plane of a character that is on a prop, whose id then stands for the triangle.
constexpr std::int32_t on_a_prop = -2;

/// The one list of fields, for writing and for reading.
template <class State, class Visit>
void visit_fields(State& state, Visit visit) {
  const auto visit_vector = [&](auto& vector) {
    for (int axis = 0; axis < 3; ++axis) {
      visit(vector.data()[axis]);
    }
  };
  visit_vector(state.position);
  visit_vector(state.velocity);
  visit_vector(state.drift);
  visit_vector(state.ground_normal);
  visit(state.plane);
  visit(state.triangle);
  visit(state.landing_speed);
  visit(state.material);
  visit(state.stance);
  visit(state.status);
  visit(state.underground);
  visit(state.carried);
  visit(state.blocked);
  visit(state.crushed);
  visit(state.landed);
}

}  // namespace

CharacterBytes to_bytes(const CharacterState& state) noexcept {
  CharacterBytes bytes = {};
  std::size_t next = 0;
  const auto write = [&]<class Value>(Value value) {
    if constexpr (std::is_floating_point_v<Value>) {
      value += 0;  // −0 equals 0, so it has to be written alike.
    }
    const std::uint64_t bits = std::bit_cast<BitsOf<Value>>(value);
    for (std::size_t index = 0; index < sizeof value; ++index) {
      bytes[next++] = static_cast<std::byte>(bits >> (8 * index));
    }
  };
  write(format_version);
  CharacterState packed = state;
  if (state.prop) {
    packed.plane = on_a_prop;
    packed.triangle = state.prop.index | std::uint64_t{state.prop.generation} << 32;
  }
  visit_fields(packed, write);
  return bytes;
}

Answer<CharacterState> character_from_bytes(std::span<const std::byte> bytes) noexcept {
  if (bytes.size() != CharacterBytes().size()) {
    return Status::invalid;
  }
  CharacterState state;
  std::size_t next = sizeof format_version;
  bool is_finite = true;
  visit_fields(state, [&]<class Value>(Value& value) {
    std::uint64_t bits = 0;
    for (std::size_t index = 0; index < sizeof value; ++index) {
      bits |= std::to_integer<std::uint64_t>(bytes[next++]) << (8 * index);
    }
    if constexpr (std::is_floating_point_v<Value>) {
      value = std::bit_cast<Value>(static_cast<BitsOf<Value>>(bits));
      is_finite = is_finite && detail::is_finite(value);
    } else {
      value = static_cast<Value>(bits);
    }
  });
  if (state.plane == on_a_prop) {
    state.prop = {static_cast<std::uint32_t>(state.triangle),
                  static_cast<std::uint32_t>(state.triangle >> 32)};
    state.plane = -1;
    state.triangle = 0;
  }
  // Writing it again checks the version and the flags.
  const CharacterBytes again = to_bytes(state);
  const bool is_sound = is_finite && state.stance <= Stance::diving &&
                        state.status <= Status::invalid && state.plane >= -1 &&
                        std::equal(again.begin(), again.end(), bytes.begin());
  return is_sound ? Answer<CharacterState>(state) : Status::invalid;
}

}  // namespace terrain
