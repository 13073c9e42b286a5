// Where a command's result goes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "system/file.hpp"

namespace terrain::cli {

/// A regular file is written under another name in its folder, and takes its place on `commit`.
/// Until then any earlier file stays whole, and may even be the command's input. Symbolic links
/// are followed. Devices, pipes and standard output ("-") are written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::string& name);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Discards what has not been committed.
  ~OutputFile();

  const File& file() const { return *file_; }
  void write(std::string_view bytes) { file_->write(bytes); }
  void commit();

 private:
  void open_draft(const std::string& name);

  std::optional<File> file_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty when we write directly, and after `commit`.
};

/// Makes an interrupt discard the uncommitted `OutputFile`, and turns the signals for a closed
/// pipe and a file size limit into errors of the write.
void handle_signals();

}  // namespace terrain::cli
