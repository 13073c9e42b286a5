// Bytes that are filled in place, again and again, without being cleared in between.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

namespace terrain::cli {

class ByteBuffer {
 public:
  /// This many bytes past the end may be touched, so that short copies can have a fixed size.
  static constexpr std::size_t slack = 32;

  std::string_view view() const { return {bytes_.data(), size_}; }
  std::size_t size() const { return size_; }

  /// The end of the bytes, with room for `count` more. `end_at` says how many were used.
  char* room_for(std::size_t count) {
    if (bytes_.size() < size_ + count + slack) {
      bytes_.resize(size_ + count + slack);
    }
    return bytes_.data() + size_;
  }

  void end_at(const char* end) { size_ = static_cast<std::size_t>(end - bytes_.data()); }
  void keep_first(std::size_t count) { size_ = count; }

  void append(std::string_view text) {
    end_at(std::copy(text.begin(), text.end(), room_for(text.size())));
  }

  void assign(std::string_view text) {
    size_ = 0;
    append(text);
  }

 private:
  std::vector<char> bytes_;
  std::size_t size_ = 0;
};

}  // namespace terrain::cli
