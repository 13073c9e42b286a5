#include "io/readers/text_scanner.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

/// Room for the largest double written out in full.
constexpr std::size_t longest_word = 512;
constexpr std::size_t scan_buffer_bytes = std::size_t{1} << 16;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

bool is_blank(char letter) {
  constexpr char dos_end_of_file = '\x1a';
  return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == dos_end_of_file;
}

bool ends_word(char letter) { return is_blank(letter) || letter == '#'; }

/// Microsoft's C library has a # after the point, in 1.#QNAN and 1.#INF, and that is no comment.
bool is_last_of_word(char letter, char next) {
  return is_blank(next) || (next == '#' && letter != '.');
}

/// Returns the end of the number, or `first` if there is none.
template <class Real>
const char* parse_real(const char* first, const char* last, char decimal_mark, Real& number) {
  const bool has_plus = last - first > 1 && first[0] == '+' && first[1] != '-';
  const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
  const auto result = fast_float::from_chars_advanced(first + has_plus, last, number, options);
  return result.ec == std::errc::invalid_argument ? first : result.ptr;
}

}  // namespace

TextScanner::TextScanner(ByteSource& source) : source_(&source), buffer_(scan_buffer_bytes) {
  refill();
  if (std::string_view(buffer_.data(), end_).starts_with(byte_order_mark)) {
    next_ = byte_order_mark.size();
  }
}

void TextScanner::refill() {
  const std::size_t kept = end_ - next_;
  std::memmove(buffer_.data(), buffer_.data() + next_, kept);
  const auto count = static_cast<std::size_t>(
      std::min<std::uint64_t>(buffer_.size() - kept, source_->size() - loaded_));
  source_->read(loaded_, std::as_writable_bytes(std::span(buffer_).subspan(kept, count)));
  loaded_ += count;
  next_ = 0;
  end_ = kept + count;
}

void TextScanner::go_to(Mark mark) {
  loaded_ = mark.offset;
  line_ = mark.line;
  next_ = end_ = 0;
  refill();
}

/// Afterwards the buffer holds all of the word, unless that is too long to be a number.
inline bool TextScanner::skip_to_word() {
  for (bool in_comment = false;; ++next_) {
    if (end_ - next_ <= longest_word && loaded_ < source_->size()) [[unlikely]] {
      refill();
    }
    if (next_ == end_) {
      return false;
    }
    const char letter = buffer_[next_];
    if (!ends_word(letter) && !in_comment) {
      return true;
    }
    if (letter == '\n' || letter == '\r') {
      const bool is_pair = letter == '\r' && next_ + 1 < end_ && buffer_[next_ + 1] == '\n';
      line_ += is_pair ? 0 : 1;
      in_comment = false;
    } else if (letter == '#') {
      in_comment = true;
    }
  }
}

std::string_view TextScanner::peek() {
  skip_to_word();
  const std::string_view rest(buffer_.data() + next_, std::min(end_ - next_, longest_word));
  const auto end = std::adjacent_find(rest.begin(), rest.end(), is_last_of_word);
  const std::string_view word(rest.begin(), end == rest.end() ? end : end + 1);
  if (word.size() == longest_word) {
    refuse_data("line ", line_, ": ", excerpt(word), " is too long to be a number or a keyword");
  }
  return word;
}

std::string_view TextScanner::take() {
  const std::string_view word = peek();
  next_ += word.size();
  return word;
}

inline const char* TextScanner::parse(float& number) {
  const char* const first = buffer_.data() + next_;
  const char* const last = buffer_.data() + std::min(end_, next_ + longest_word);
  const char* end = parse_real(first, last, decimal_mark_.value_or('.'), number);
  if (!decimal_mark_) {
    // The first number with a point or a comma settles which of them this file uses.
    if (end != last && *end == ',') {
      decimal_mark_ = ',';
      end = parse_real(first, last, ',', number);
    } else if (std::find(first, end, '.') != end) {
      decimal_mark_ = '.';
    }
  }
  return end;
}

inline const char* TextScanner::parse(std::uint16_t& number) {
  const char* const first = buffer_.data() + next_;
  const char* const last = buffer_.data() + std::min(end_, next_ + longest_word);
  const auto result = std::from_chars(first, last, number);
  return result.ec == std::errc{} ? result.ptr : first;
}

template <class Number>
std::size_t TextScanner::take_each(std::span<Number> into) {
  std::size_t count = 0;
  for (; count < into.size() && skip_to_word(); ++count) {
    const auto end = static_cast<std::size_t>(parse(into[count]) - buffer_.data());
    if (end == next_ || (end != end_ && !is_last_of_word(buffer_[end - 1], buffer_[end]))) {
      break;
    }
    next_ = end;
  }
  return count;
}

std::size_t TextScanner::take_numbers(std::span<float> into) { return take_each(into); }
std::size_t TextScanner::take_numbers(std::span<std::uint16_t> into) { return take_each(into); }

void TextScanner::refuse_word(std::string_view expected) {
  const std::string_view word = peek();
  if (word.empty()) {
    refuse_data("the file is truncated: it ends on line ", line_, ", before ", expected);
  }
  refuse_data("line ", line_, ": expected ", expected, ", and found ", excerpt(word));
}

bool means_missing(std::string_view word) {
  const std::string text = lower_case(word.substr(word.starts_with('-') ? 1 : 0));
  return text == "null" || text == "na" || text.starts_with("1.#qnan") ||
         text.starts_with("1.#ind") || text.starts_with("1.#snan");
}

std::optional<double> parse_number(std::string_view word) {
  const char* const last = word.data() + word.size();
  const char decimal_mark = word.find(',') != std::string_view::npos ? ',' : '.';
  double number = 0;
  if (word.empty() || parse_real(word.data(), last, decimal_mark, number) != last) {
    return std::nullopt;
  }
  return number;
}

std::optional<std::int64_t> as_count(std::optional<double> number) {
  // Far beyond any limit, and yet an integer.
  constexpr double greatest = 1e18;
  if (!number || !(*number >= 0) || *number != std::floor(*number)) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(std::min(*number, greatest));
}

std::string_view from_first_word(std::string_view text) {
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  while (!text.empty() && ends_word(text[0])) {
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
  return text;
}

}  // namespace terrain::detail
