// Puts an error's message together, and records where it names options.
#pragma once

#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>

#include "terrain/result.hpp"

namespace terrain::detail {

/// option_names.hpp lists them.
struct OptionName {
  std::string_view name;
  std::string_view in_cpp;
  bool asks_value = false;
};

/// For advice to set the option, where the tool adds what it takes: `--raw-size COLSxROWS`.
constexpr OptionName with_value(OptionName option) { return {option.name, option.in_cpp, true}; }

template <class... Parts>
std::string joined(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(12);
  (text << ... << parts);
  return text.str();
}

template <class Part>
void append_part(Error& error, const Part& part) {
  const std::size_t offset = error.message.size();
  if constexpr (std::is_same_v<Part, OptionName>) {
    error.options.push_back({part.name, offset, part.in_cpp.size(), part.asks_value});
    error.message += part.in_cpp;
  } else if constexpr (std::is_same_v<Part, Error>) {
    for (const OptionMention& mention : part.options) {
      error.options.emplace_back(mention).offset += offset;
    }
    error.message += part.message;
  } else if constexpr (std::is_convertible_v<Part, std::string_view>) {
    error.message += part;
  } else {
    error.message += joined(part);
  }
}

/// Each part is text, a number, an `OptionName`, or another `Error`, whose options are kept.
template <class... Parts>
Error error_of(ErrorCode code, const Parts&... parts) {
  Error error{code, {}};
  (append_part(error, parts), ...);
  return error;
}

/// A part of a message, for one that is chosen by a condition.
template <class... Parts>
Error phrase(const Parts&... parts) {
  return error_of({}, parts...);
}

}  // namespace terrain::detail
