// How a reader gives up: it throws a `Refusal`, which the interface turns back into an error.
#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/guarded.hpp"
#include "base/message.hpp"
#include "io/byte_source.hpp"
#include "terrain/result.hpp"

namespace terrain::detail {

class Refusal : public std::exception {
 public:
  explicit Refusal(Error error) : error_(std::move(error)) {}

  const Error& error() const noexcept { return error_; }
  ErrorCode code() const noexcept { return error_.code; }
  const char* what() const noexcept override { return error_.message.c_str(); }

 private:
  Error error_;
};

/// One whose message names its own file, which may not be the file in hand.
class NamedRefusal : public Refusal {
 public:
  using Refusal::Refusal;
};

/// The parts are those of `error_of`. They leave out the file's name.
template <class... Parts>
[[noreturn]] void refuse(ErrorCode code, const Parts&... parts) {
  throw Refusal(error_of(code, parts...));
}

template <class... Parts>
[[noreturn]] void refuse_in(std::string_view name, ErrorCode code, const Parts&... parts) {
  throw NamedRefusal(error_of(code, name, ": ", parts...));
}

template <class Thrown = Refusal, class T>
T value_or_refuse(Result<T> result) {
  if (!result) {
    throw Thrown(result.error());
  }
  if constexpr (!std::is_void_v<T>) {
    return std::move(*result);
  }
}

/// For a result whose error names its file already.
template <class T>
T value_or_pass_on(Result<T> result) {
  return value_or_refuse<NamedRefusal>(std::move(result));
}

template <class... Parts>
[[noreturn]] void refuse_data(const Parts&... parts) {
  refuse(ErrorCode::bad_data, parts...);
}

template <class... Parts>
[[noreturn]] void refuse_option(const Parts&... parts) {
  refuse(ErrorCode::invalid_argument, parts...);
}

/// Text from a file, without the bytes that could upset a terminal.
inline std::string printable(std::string_view text) {
  std::string shown(text);
  for (char& letter : shown) {
    letter = letter >= ' ' && letter <= '~' ? letter : '?';
  }
  return shown;
}

/// The start of such text, in quotes.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = printable(text.substr(0, longest));
  shown.insert(shown.begin(), '"');
  return shown + (text.size() > longest ? "...\"" : "\"");
}

/// Runs `work`, which returns a `Result`, and puts `name` in front of whatever it throws.
template <class Work>
auto reporting(std::string_view name, Work&& work) noexcept -> decltype(work()) {
  return guarded([&]() -> decltype(work()) {
    const auto named = [&](ErrorCode code, const auto& cause) {
      return error_of(code, name.empty() ? "map in memory" : name, ": ", cause);
    };
    try {
      return work();
    } catch (const NamedRefusal& refusal) {
      return refusal.error();
    } catch (const Refusal& refusal) {
      return named(refusal.code(), refusal.error());
    } catch (const std::bad_alloc&) {
      return named(ErrorCode::out_of_memory, "out of memory");
    } catch (const std::exception& failure) {
      return named(ErrorCode::bad_data, failure.what());
    }
  });
}

/// Likewise with a path's text for the name, which `work` is given.
template <class Work>
auto reporting_path(const std::filesystem::path& path, Work&& work) noexcept {
  return reporting("path", [&] {
    const std::string name = path.empty() ? "\"\"" : path_text(path);
    return reporting(name, [&] { return work(name); });
  });
}

}  // namespace terrain::detail
