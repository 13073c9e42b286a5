// A map whose samples are read when they are asked for. Sources are stacked as the map needs:
//
//   file ─► joined, on one grid ─► resampled, onto one grid ─► closed round the globe
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/buffer.hpp"
#include "grid/rectangles.hpp"
#include "io/byte_source.hpp"
#include "terrain/map_file.hpp"

namespace terrain::detail {

/// What a map is, apart from its samples.
struct MapHeader {
  std::string name;  ///< As messages show it.
  MapInfo info;
  /// The options move it once the source is made, so sources go by its size alone.
  Layout layout;
  SampleType type = SampleType::u16;
  /// Whether a part costs less than the whole.
  bool reads_parts = true;
  /// The widest run of samples that is decoded at once, where that is not the whole map.
  std::int32_t block_columns = 0;
  std::vector<std::filesystem::path> files = {};  ///< All that are read.
};

/// For one thread at a time.
class MapSource {
 public:
  virtual ~MapSource() = default;

  /// A rectangle within the map, without its layout.
  virtual MapSamples read(const GridRect& samples) = 0;
  /// False if all of these are void because no file has them.
  virtual bool covers(const GridRect& /*samples*/) const { return true; }
  /// The memory that it keeps for later reads.
  virtual std::size_t held_bytes() const { return 0; }
  /// Lets go of that, and of its files, if it can get them back.
  virtual void close_files() {}

  MapHeader header;
};

using SourcePointer = std::unique_ptr<MapSource>;

/// A file on the disk, or in an archive.
struct MapPath {
  std::filesystem::path path;  ///< A member's is its archive's, and then its own.
  std::string member = {};     ///< GDAL's name for a member.
};

/// The maps that a path stands for: those in a folder or an archive, in the order of their names.
std::vector<MapPath> maps_at(const std::filesystem::path& path);

/// Heights need a cell between them, while a mask may be one pixel wide or high.
enum class FileRole : std::uint8_t { heights, mask };

/// One file. If it is georeferenced, it stands where it says, whatever the options.
SourcePointer open_file(const MapPath& path, const LoadOptions& options,
                        FileRole role = FileRole::heights);
SourcePointer open_file(Bytes bytes, std::string_view name, const LoadOptions& options,
                        FileRole role);

/// Refuses to set aside memory for more samples than `limit`.
void check_sample_count(const GridRect& samples, std::uint64_t limit);

template <class Sample>
MapSamples unset_samples(std::uint64_t count) {
  auto storage = std::make_shared<Buffer<Sample>>(static_cast<std::size_t>(count));
  return {{}, std::span<Sample>(*storage), storage};
}

/// Copies the samples that two rectangles of one map have in common.
void copy_overlap(const MapSamples& from, const GridRect& from_place, MapSamples& into,
                  const GridRect& into_place);

}  // namespace terrain::detail
