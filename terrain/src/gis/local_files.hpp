// Opening with GDAL what is on this machine, and nothing else. Call these inside `with_gdal`.
#pragma once

#include <string>
#include <vector>

#include "gis/gdal.hpp"
#include "io/byte_source.hpp"

namespace terrain::detail {

/// Bytes that GDAL can open by name, while this lasts.
class MemoryFile {
 public:
  /// Some formats are known by `file_name`. The bytes are not copied.
  MemoryFile(Bytes bytes, const std::string& file_name);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

/// Null if GDAL knows no such format. Refuses a file that it cannot open, and one that stands for
/// data on a server.
/// `sources` receives the rasters behind a VRT at any depth, which GDAL lists only to the first.
Dataset open_local_raster(const std::string& name, std::vector<std::string>& sources);

/// Refuses a file that is not XML, which GDAL would pass over in silence.
void require_xml(const std::string& name);

}  // namespace terrain::detail
