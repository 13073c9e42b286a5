// How a command stops early. Only `run` catches these.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "terrain/result.hpp"

namespace terrain::cli {

enum class ExitStatus : std::uint8_t { done = 0, bad_data = 1, bad_usage = 2 };

class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, ExitStatus status = ExitStatus::bad_data)
      : std::runtime_error(message), status_(status) {}

  /// `place` goes in front of the message.
  explicit Failure(const Error& error, const std::string& place = "")
      : Failure(place + error.message, error.code == ErrorCode::invalid_argument
                                           ? ExitStatus::bad_usage
                                           : ExitStatus::bad_data) {
    options_ = error.options;
    for (OptionMention& mention : options_) {
      mention.offset += place.size();
    }
  }

  ExitStatus status() const noexcept { return status_; }
  /// Where the message names options as C++ does. The command line respells them.
  const std::vector<OptionMention>& options() const noexcept { return options_; }

 private:
  ExitStatus status_;
  std::vector<OptionMention> options_;
};

/// Whoever read our output has seen enough, as `head` does. That is no error.
class ClosedPipe : public std::exception {};

template <class T>
T value_of(Result<T> result) {
  if (!result) {
    throw Failure(result.error());
  }
  return *std::move(result);
}

inline void check(const Result<void>& result) {
  if (!result) {
    throw Failure(result.error());
  }
}

inline void check(const BatchResult& result) {
  if (!result) {
    throw Failure(std::string(result.error().message));
  }
}

}  // namespace terrain::cli
