// Files inside zip, tar and gzip archives, by GDAL's names for them, such as /vsizip/{a.zip}/b.tif.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/buffer.hpp"

namespace terrain::detail {

/// The paths within the archive, at any depth. Empty if it cannot be read.
std::vector<std::string> list_archive(const std::string& archive);

/// The first `longest` bytes, or all that there are. Nothing if there is no such file.
std::optional<Buffer<std::byte>> unpack(const std::string& member, std::uint64_t longest);

}  // namespace terrain::detail
