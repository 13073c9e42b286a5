// From files and options to one map that stands where it should.
#pragma once

#include <span>

#include "io/map_source.hpp"
#include "io/mosaic/stitcher.hpp"
#include "terrain/bake.hpp"

namespace terrain::detail {

/// Each path is a file, a folder or an archive. Without `seams` to note them in, reading samples
/// on which two files disagree is refused.
SourcePointer open_map(std::span<const std::filesystem::path> paths, const BakeOptions& options,
                       SeamLog* seams = nullptr, FileRole role = FileRole::heights);
SourcePointer open_map(Bytes bytes, std::string_view name, const LoadOptions& options,
                       FileRole role = FileRole::heights);

/// A rectangle of samples, as a terrain of its own.
Terrain read_terrain(MapSource& map, const GridRect& samples, const Allocator& allocator = {});

}  // namespace terrain::detail
