// Words and numbers between white space, from a file of any size in constant memory.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/byte_source.hpp"

namespace terrain::detail {

/// A comment runs from # to the end of its line.
class TextScanner {
 public:
  /// Skips a byte order mark.
  explicit TextScanner(ByteSource& source);

  /// The next word, which stays valid until the next call. Empty at the end.
  std::string_view peek();
  std::string_view take();

  /// Takes numbers until `into` is full or the next word is none. Returns how many.
  std::size_t take_numbers(std::span<float> into);
  std::size_t take_numbers(std::span<std::uint16_t> into);

  /// Of the word last taken or peeked at, from 1.
  std::int64_t line() const { return line_; }
  /// In the file, of the first byte not yet scanned.
  std::uint64_t offset() const { return loaded_ - (end_ - next_); }

  /// A place to come back to.
  struct Mark {
    std::uint64_t offset = 0;
    std::int64_t line = 1;
  };

  Mark mark() const { return {offset(), line_}; }
  void go_to(Mark mark);

  /// Refuses the file, showing the next word where `expected` should be.
  [[noreturn]] void refuse_word(std::string_view expected);

 private:
  bool skip_to_word();
  void refill();
  template <class Number>
  std::size_t take_each(std::span<Number> into);
  const char* parse(float& number);
  const char* parse(std::uint16_t& number);

  ByteSource* source_;
  std::vector<char> buffer_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::uint64_t loaded_ = 0;
  std::int64_t line_ = 1;
  std::optional<char> decimal_mark_;
};

/// Whether a word is how some program writes a value that is missing, such as null or 1.#QNAN.
bool means_missing(std::string_view word);
/// The number that is the whole of `word`, with a decimal point or a decimal comma.
std::optional<double> parse_number(std::string_view word);
/// Nothing unless the number is whole and not negative.
std::optional<std::int64_t> as_count(std::optional<double> number);

/// `text` from its first word on.
std::string_view from_first_word(std::string_view text);

}  // namespace terrain::detail
