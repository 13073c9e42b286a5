// A stream of bytes that may arrive in pieces.
#pragma once

#include <cstddef>
#include <span>

namespace terrain::cli {

class Source {
 public:
  virtual ~Source() = default;

  /// Waits for at least one byte, and returns how many it stored: 0 at the end.
  virtual std::size_t read_some(std::span<char> bytes) = 0;
  /// Whether `read_some` is known to return without waiting.
  virtual bool is_ready() const = 0;
};

}  // namespace terrain::cli
