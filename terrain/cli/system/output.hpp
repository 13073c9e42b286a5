// Where a command's result goes.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "system/file.hpp"
#include "terrain/atomic_file.hpp"

namespace terrain::cli {

/// A regular file is an `AtomicFile`, which appears on `commit`. Devices, pipes and standard
/// output ("-") are written directly.
class Output {
 public:
  /// Refuses to write to any of the `inputs`, under whatever name.
  Output(const std::string& name, std::span<const std::filesystem::path> inputs);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// Discards what has not been committed.
  ~Output();

  /// Refuses to replace this table, or to write into it.
  void require_apart_from(const File& table) const;
  /// Refuses only the latter: a table may be replaced by its own answers.
  void require_not_into(const File& table) const;

  bool is_terminal() const { return stream_ && stream_->is_terminal(); }
  void write(std::string_view bytes);
  void commit();

 private:
  std::string name_;
  std::optional<FileIdentity> identity_;  ///< Of the regular file that is there already.
  std::optional<File> stream_;
  std::optional<AtomicFile> file_;
  std::filesystem::path draft_;  ///< A copy that stays still for the signal handler.
};

/// Makes an interrupt discard the uncommitted `Output`, and turns the signals for a closed pipe
/// and a file size limit into errors of the write.
void handle_signals();

}  // namespace terrain::cli
