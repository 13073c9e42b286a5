// A file that appears whole or not at all.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>

namespace terrain::detail {

/// Writes a draft in the target's folder, which takes the target's place on `commit`. Where the
/// system allows, the draft has no name until then, so that a killed process leaves nothing.
class AtomicFile {
 public:
  /// Follows symbolic links. Refuses to replace anything but a writable regular file.
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::span<const std::byte> bytes);
  void rewind();
  /// Returns once the new content is on the disk.
  void commit();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty while the draft has no name.
  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace terrain::detail
