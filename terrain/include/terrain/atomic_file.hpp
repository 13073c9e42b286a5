// A file that appears whole or not at all. Everything that the library and the tool write is one.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

#include "terrain/result.hpp"

namespace terrain {

/// Writes a draft in the target's folder, which takes the target's place on `commit`, with its
/// owner and permissions. Until then an earlier file stays whole, and may be read. Errors name the
/// path, and after one the file can no longer be committed.
class AtomicFile {
 public:
  /// Follows symbolic links, which stay. Refuses to replace anything but a writable regular file.
  static Result<AtomicFile> open(const std::filesystem::path& path) noexcept;

  AtomicFile(AtomicFile&& other) noexcept;
  AtomicFile& operator=(AtomicFile&& other) noexcept;
  /// Discards what has not been committed.
  ~AtomicFile();

  Result<void> write(std::span<const std::byte> bytes) noexcept;
  /// Goes back to the start, to fill in a header.
  Result<void> rewind() noexcept;
  /// Returns once the content and its name are on the disk.
  Result<void> commit() noexcept;

  /// What a killed process would leave behind, for a signal handler to remove. It is empty where
  /// the system allows a draft without a name, as Linux does.
  const std::filesystem::path& draft_path() const noexcept;

 private:
  class Draft;
  explicit AtomicFile(std::unique_ptr<Draft> draft) noexcept;

  std::unique_ptr<Draft> draft_;
};

}  // namespace terrain
