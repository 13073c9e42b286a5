#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

namespace terrain::test {

/// A file in a temporary directory of its own, which goes when it does.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& name, const std::string& bytes = {})
      : path_(std::filesystem::temp_directory_path() /
              ("terrain-io-" + std::to_string(std::random_device{}())) / name) {
    std::filesystem::create_directory(path_.parent_path());
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove_all(path_.parent_path(), ignored);
  }

  const std::filesystem::path& path() const { return path_; }

  std::string bytes() const {
    std::ostringstream content;
    content << std::ifstream(path_, std::ios::binary).rdbuf();
    return content.str();
  }

 private:
  std::filesystem::path path_;
};

}  // namespace terrain::test
