// The bytes of a map, in a file or in memory, and the numbers in them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.hpp"

namespace terrain::detail {

using Bytes = std::span<const std::byte>;

class ByteSource {
 public:
  /// A pipe has no random access, so it is held in memory, up to `longest_pipe` bytes.
  ByteSource(const std::filesystem::path& path, std::uint64_t longest_pipe);
  ByteSource(Bytes bytes, std::string_view name);
  /// What was unpacked from an archive.
  ByteSource(Buffer<std::byte> bytes, const std::string& member);

  /// The name by which GDAL can open the same file. Empty if it is only in memory.
  const std::string& gdal_name() const { return gdal_name_; }
  std::size_t held_bytes() const { return held_.size(); }

  /// Without its directories, in lower case.
  const std::string& file_name() const { return file_name_; }
  /// With its dot, in lower case.
  std::string_view extension() const;
  std::uint64_t size() const { return size_; }

  /// Refuses a file that has fewer than `bytes` bytes.
  void require(std::uint64_t bytes) const;
  /// Fills `into`, or refuses the file.
  void read(std::uint64_t offset, std::span<std::byte> into);
  /// The first `count` bytes, or all that there are.
  std::string head(std::size_t count);
  /// The whole file, which stays in memory from then on.
  Bytes whole();

  template <std::size_t Count>
  std::array<std::byte, Count> read(std::uint64_t offset) {
    std::array<std::byte, Count> bytes{};
    read(offset, bytes);
    return bytes;
  }

 private:
  void drain_pipe(std::uint64_t longest);

  std::string gdal_name_;
  std::string file_name_;
  std::ifstream file_;  ///< Closed once `memory_` has the content.
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
  Buffer<std::byte> held_;
  Bytes memory_;
};

/// The path in UTF-8.
std::string path_text(const std::filesystem::path& path);
std::filesystem::path path_from_text(const std::string& text);
/// Whether a name of GDAL's is that of a file in an archive.
bool is_member(std::string_view gdal_name);
std::string lower_case(std::string_view text);

template <class T>
T unaligned(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
T number_at(Bytes bytes, std::size_t offset, std::endian order) {
  std::array<std::byte, sizeof(T)> copy{};
  std::memcpy(copy.data(), &bytes[offset], sizeof(T));
  if (order != std::endian::native) {
    std::reverse(copy.begin(), copy.end());
  }
  return unaligned<T>(copy.data());
}

template <class T>
T little_endian(Bytes bytes, std::size_t offset) {
  return number_at<T>(bytes, offset, std::endian::little);
}

template <class T>
T big_endian(Bytes bytes, std::size_t offset) {
  return number_at<T>(bytes, offset, std::endian::big);
}

inline int byte_at(Bytes bytes, std::size_t offset) { return std::to_integer<int>(bytes[offset]); }

}  // namespace terrain::detail
