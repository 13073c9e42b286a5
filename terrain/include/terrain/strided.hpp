// The arrays that batch queries read and write.
#pragma once

#include <cstddef>
#include <ranges>
#include <type_traits>

namespace terrain {

/// A view of elements that lie a fixed number of bytes apart. It owns nothing.
template <class T>
class Strided {
  using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;

 public:
  Strided() = default;

  /// A span, vector or array.
  template <std::ranges::contiguous_range Range>
  Strided(
      Range&& range) noexcept requires std::is_convertible_v<decltype(std::ranges::data(range)), T*>
      : Strided(std::ranges::data(range), std::ranges::size(range),
                sizeof(*std::ranges::data(range))) {}

  /// `count` elements, starting at `first`. A view of `Vec3` may start at any three adjacent
  /// floats, such as those of your own vector type.
  Strided(std::conditional_t<std::is_const_v<T>, const void*, void*> first, std::size_t count,
          std::size_t stride_in_bytes) noexcept
      : first_(static_cast<Byte*>(first)), size_(count), stride_(stride_in_bytes) {}

  /// A writable view is also a readable one.
  operator Strided<const T>() const noexcept requires(!std::is_const_v<T>) {
    return {first_, size_, stride_};
  }

  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  std::size_t stride() const noexcept { return stride_; }

  T& operator[](std::size_t index) const noexcept {
    return *reinterpret_cast<T*>(first_ + index * stride_);
  }

 private:
  Byte* first_ = nullptr;
  std::size_t size_ = 0;
  std::size_t stride_ = sizeof(T);
};

/// One member of each struct in a span, vector or array: `strided(units, &Unit::x)`.
template <std::ranges::contiguous_range Range, class Member, class Struct>
auto strided(Range&& structs, Member Struct::*member) noexcept {
  auto* const first = std::ranges::data(structs);
  using View = Strided<std::remove_reference_t<decltype(first->*member)>>;
  const std::size_t count = std::ranges::size(structs);
  return count == 0 ? View() : View(&(first->*member), count, sizeof(*first));
}

}  // namespace terrain
