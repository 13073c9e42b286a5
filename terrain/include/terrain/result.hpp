// How operations that can fail report it. Nothing in the library throws, prints or aborts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace terrain {

enum class ErrorCode : std::uint8_t {
  invalid_argument,  ///< A setting or an argument makes no sense.
  io,                ///< The system could not read or write a file.
  bad_data,          ///< The data is damaged, ambiguous or of a kind that we do not read.
  too_large,         ///< The input is past a stated limit.
  out_of_memory,
};

/// A place in a message that names an option, as C++ spells it: `LoadOptions::raw_size`.
struct OptionMention {
  std::string_view name;   ///< The same in every language, such as "raw_size". Static text.
  std::size_t offset = 0;  ///< In bytes, from the start of the message.
  std::size_t length = 0;
  bool asks_value = false;  ///< The reader is told to set it, so may be shown what it takes.
};

struct Error {
  ErrorCode code = ErrorCode::invalid_argument;
  std::string message;  ///< The place, the cause and the way out, fit to show to a user.
  std::vector<OptionMention> options = {};  ///< In the message's order.

  /// The message with `spell(mention)` for each option, for a program with names of its own.
  template <class Spell>
  std::string message_with(Spell spell) const {
    std::string text;
    std::size_t copied = 0;
    for (const OptionMention& mention : options) {
      text.append(message, copied, mention.offset - copied).append(spell(mention));
      copied = mention.offset + mention.length;
    }
    return text.append(message, copied);
  }
};

/// A value, or the error that prevented it. Test it before you dereference it.
template <class T, class E = Error>
class [[nodiscard]] Result {
 public:
  Result(T value) : content_(std::in_place_index<0>, std::move(value)) {}
  Result(E error) : content_(std::in_place_index<1>, std::move(error)) {}

  bool has_value() const noexcept { return content_.index() == 0; }
  explicit operator bool() const noexcept { return has_value(); }

  T* operator->() noexcept { return std::get_if<0>(&content_); }
  const T* operator->() const noexcept { return std::get_if<0>(&content_); }
  T& operator*() & noexcept { return *operator->(); }
  const T& operator*() const& noexcept { return *operator->(); }
  T&& operator*() && noexcept { return std::move(*operator->()); }

  /// Only for a result that has no value.
  const E& error() const noexcept { return *std::get_if<1>(&content_); }

 private:
  std::variant<T, E> content_;
};

/// Success, or an error.
template <class E>
class [[nodiscard]] Result<void, E> {
 public:
  Result() = default;
  Result(E error) : error_(std::move(error)) {}

  explicit operator bool() const noexcept { return !error_; }
  const E& error() const noexcept { return *error_; }

 private:
  std::optional<E> error_;
};

/// Why a batch was refused. Its text is static, because queries never allocate.
struct BatchError {
  std::string_view message;
};

/// How many elements of a batch had no answer. A refused batch writes nothing.
using BatchResult = Result<std::size_t, BatchError>;

}  // namespace terrain
