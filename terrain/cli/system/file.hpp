// An open file, pipe or device. It has no buffer, so that a typed line can be answered at once.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "system/source.hpp"

namespace terrain::cli {

/// The tool's arguments and messages are UTF-8 on every system.
std::filesystem::path path_of(std::string_view name);
std::string text_of(const std::filesystem::path& path);

/// The same for every name of a file: through links, "..", or another case.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t number = 0;

  bool operator==(const FileIdentity&) const = default;
};

/// Nothing unless the path leads to a regular file that we can read.
std::optional<FileIdentity> identity_of(const std::filesystem::path& path);

/// Every error is thrown as a `Failure` that names the file.
class File final : public Source {
 public:
  /// "-" is standard input.
  static File for_reading(const std::string& name);
  /// Writes after whatever the file holds already. "-" is standard output.
  static File for_appending(const std::string& name);
  static File standard_error();

  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File() override;

  const std::string& name() const { return name_; }
  bool is_terminal() const;
  /// Only a regular file has these.
  std::optional<std::uint64_t> size() const;
  std::optional<FileIdentity> identity() const;

  std::size_t read_some(std::span<char> bytes) override;
  bool is_ready() const override { return is_ready_within({}); }
  bool is_ready_within(std::chrono::milliseconds patience) const;
  /// Writes all of it, or throws. `ClosedPipe` means that the reader has gone.
  void write(std::string_view bytes);
  /// Some file systems report a full disk only here.
  void close();

 private:
  friend std::optional<FileIdentity> identity_of(const std::filesystem::path& path);
  File(int descriptor, std::string name, bool owned);

  int descriptor_;
  std::string name_;
  bool owned_;
};

}  // namespace terrain::cli
