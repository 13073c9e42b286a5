// The benchmark's ground as a temporary file, written by GDAL where it has a writer.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace terrain::bench {

enum class Depth { u8, rgb, u16, i16, f32 };

struct FileKind {
  std::string name;
  std::string file_name;
  std::string writer;  ///< A GDAL driver, or "TGA", "TGA-RLE", "HDR" or "EXR".
  Depth depth = Depth::u16;
  std::vector<std::string> options = {};
  int side = 4097;
};

class WrittenMap {
 public:
  explicit WrittenMap(const FileKind& kind);
  WrittenMap(const WrittenMap&) = delete;
  WrittenMap& operator=(const WrittenMap&) = delete;
  ~WrittenMap();

  const std::string& path() const { return path_; }

 private:
  std::filesystem::path directory_;
  std::string path_;
};

}  // namespace terrain::bench
