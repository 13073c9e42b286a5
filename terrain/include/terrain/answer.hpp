// What a query returns: a value, or the reason that there is none.
#pragma once

#include <array>
#include <cassert>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string_view>

namespace terrain {

enum class Status : std::uint8_t {
  ok,
  outside,     ///< Beyond the map's borders. So are NaN, infinite and huge coordinates.
  hole,        ///< Over a hole, or over a triangle that touches a void sample.
  not_loaded,  ///< The answer depends on a tile that is not attached.
  clear,       ///< A cast or an overlap test touched nothing.
  too_far,     ///< The ground is beyond the greatest distance that was asked for.
  invalid,     ///< The question makes no sense: a negative radius, or a cast on a map in degrees.

  // Of navigation.
  in_prop,        ///< A prop leaves a character no room there.
  too_steep,      ///< A character cannot stand on that slope.
  too_deep,       ///< The water is deeper than a route may lead.
  forbidden,      ///< The ground's material has an infinite cost.
  obstructed,     ///< The straight way is not free.
  unreachable,    ///< No route leads there.
  unfinished,     ///< A search has spent its budget, and can go on.
  outdated,       ///< The walkable ground has changed since, or its last repair failed.
  out_of_memory,  ///< A search needed more room than it had, and could not get it.
};

/// The enumerator's own name, such as "outside".
std::string_view name_of(Status status) noexcept;

/// What every length, height and direction of a miss reads as.
inline constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

namespace detail {

/// The value of a miss. A struct has its own `missing`, and counts and ids have no NaN.
template <class T>
T missing() noexcept {
  if constexpr (std::floating_point<T>) {
    return no_number;
  } else if constexpr (std::same_as<T, std::array<float, 4>>) {
    return {no_number, no_number, no_number, no_number};
  } else if constexpr (requires { typename T::Scalar; }) {
    return T(no_number, no_number, no_number);
  } else if constexpr (requires { T::missing(); }) {
    return T::missing();
  } else {
    return T{};
  }
}

}  // namespace detail

/// Tests and dereferences like `std::optional`, and tells why it is empty. Dereferencing a miss
/// fails an assertion, or gives NaN where those are off.
template <class T>
class [[nodiscard]] Answer {
 public:
  Answer() noexcept : Answer(Status::outside) {}
  Answer(Status miss) noexcept : value_(detail::missing<T>()), status_(static_cast<Word>(miss)) {}
  Answer(const T& value) noexcept : value_(value), status_(static_cast<Word>(Status::ok)) {}

  Status status() const noexcept { return static_cast<Status>(status_); }
  bool has_value() const noexcept { return status_ == static_cast<Word>(Status::ok); }
  explicit operator bool() const noexcept { return has_value(); }

  const T& operator*() const noexcept { return *operator->(); }
  const T* operator->() const noexcept {
    assert(has_value() && "this query missed: test its answer first, or use value_or");
    return &value_;
  }
  /// The value, whose numbers are NaN after a miss.
  const T& value_or_nan() const noexcept { return value_; }
  T value_or(const T& fallback) const noexcept { return has_value() ? value_ : fallback; }

 private:
  /// Leaves an `Answer<float>` no padding, which compilers would spend instructions on.
  using Word = std::uint32_t;

  T value_;
  Word status_;
};

}  // namespace terrain
