// Little-endian numbers, end to end.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

namespace terrain::detail {

class PackedBytes {
  static_assert(std::endian::native == std::endian::little);

 public:
  /// Starts again, with room for exactly `size` bytes.
  void start(std::size_t size) {
    bytes_.resize(size);
    end_ = bytes_.data();
  }

  template <class... Values>
  void add(Values... values) {
    char* end = end_;
    ((std::memcpy(end, &values, sizeof values), end += sizeof values), ...);
    end_ = end;
  }

  std::string_view view() const { return bytes_; }

 private:
  std::string bytes_;
  char* end_ = nullptr;
};

}  // namespace terrain::detail
