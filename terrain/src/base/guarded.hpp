// Turns failures inside the library into the errors that its interface returns.
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <new>
#include <string>
#include <utility>

#include "terrain/result.hpp"

namespace terrain::detail {

inline Error invalid_argument(std::string message) {
  return {ErrorCode::invalid_argument, std::move(message)};
}

/// The shortest text that reads back as the same number.
template <std::floating_point Number>
std::string text_of(Number value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

/// Runs `work`, which returns a `Result` and may run out of memory.
template <class Work>
auto guarded(Work&& work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    // Short enough for a string to hold without allocating.
    return Error{ErrorCode::out_of_memory, "out of memory"};
  }
}

}  // namespace terrain::detail
