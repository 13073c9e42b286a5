// The files beside a map that say where it lies, or what its values mean. GDAL reads them. We only
// look whether there are any, so that a plain picture is opened without GDAL.
#pragma once

#include <string>
#include <vector>

#include "io/byte_source.hpp"

namespace terrain::detail {

/// Each name is empty if there is no such file.
struct Sidecars {
  explicit Sidecars(const ByteSource& map);

  /// Whether GDAL has to open the map itself to read them. A projection can be read alone.
  bool need_dataset() const { return !world_file.empty() || !auxiliary.empty() || !mask.empty(); }

  std::string world_file;
  std::string auxiliary;  ///< An .aux.xml file, if it holds more than statistics.
  std::string mask;
  std::string projection;          ///< The text of a .prj file.
  std::vector<std::string> names;  ///< Of all that there are.
};

/// Whether a header beside the file describes its samples, as in ENVI's and ESRI's formats.
bool has_header_beside(const ByteSource& map);

}  // namespace terrain::detail
