// What a query returns: a value, or the reason that there is none.
#pragma once

#include <cstdint>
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
};

/// The enumerator's own name, such as "outside".
std::string_view name_of(Status status) noexcept;

/// Tests and dereferences like `std::optional`, and tells why it is empty.
template <class T>
class [[nodiscard]] Answer {
 public:
  Answer() noexcept : Answer(Status::outside) {}
  Answer(Status miss) noexcept : value_{}, status_(static_cast<Word>(miss)) {}
  Answer(const T& value) noexcept : value_(value), status_(static_cast<Word>(Status::ok)) {}

  Status status() const noexcept { return static_cast<Status>(status_); }
  bool has_value() const noexcept { return status_ == static_cast<Word>(Status::ok); }
  explicit operator bool() const noexcept { return has_value(); }

  const T& operator*() const noexcept { return value_; }
  const T* operator->() const noexcept { return &value_; }
  T value_or(const T& fallback) const noexcept { return has_value() ? value_ : fallback; }

 private:
  /// Leaves an `Answer<float>` no padding, which compilers would spend instructions on.
  using Word = std::uint32_t;

  T value_;
  Word status_;
};

}  // namespace terrain
