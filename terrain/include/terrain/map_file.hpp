// The steps of `load`, for tools that want a file's header alone, or its samples and no terrain.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "terrain/layout.hpp"
#include "terrain/load.hpp"
#include "terrain/result.hpp"

namespace terrain {

/// The alternatives are in the order of `SampleType`.
using SampleSpan =
    std::variant<std::span<std::uint16_t>, std::span<std::int16_t>, std::span<float>>;

/// What `Terrain::from_samples` takes.
struct MapSamples {
  Layout layout;
  SampleSpan values;              ///< Row 0 first.
  std::shared_ptr<void> storage;  ///< Keeps `values` alive.
};

struct TiledMap {
  Terrain world;     ///< With no tile attached.
  TileSource tiles;  ///< Reads only what a tile needs. Any number of threads may call it.
};

/// An open map file, or a folder or an archive of them, for one thread at a time.
class MapFile {
 public:
  /// Reads the header alone, unless a MuJoCo or Bullet preset needs the range of the samples.
  static Result<MapFile> open(const std::filesystem::path& path,
                              const LoadOptions& options = {}) noexcept;
  /// `bytes` must outlive the result.
  static Result<MapFile> open(std::span<const std::byte> bytes, const LoadOptions& options = {},
                              std::string_view name = {}) noexcept;

  MapFile(MapFile&& other) noexcept;
  MapFile& operator=(MapFile&& other) noexcept;
  ~MapFile();

  /// The path or the name, as messages show it.
  const std::string& name() const noexcept;
  const LoadOptions& options() const noexcept;
  /// All that are read: the map, its tiles or sources, and the files beside them.
  const std::vector<std::filesystem::path>& files() const noexcept;
  const MapInfo& info() const noexcept;
  const Layout& layout() const noexcept;
  SampleType sample_type() const noexcept;

  Result<MapSamples> read() noexcept;

  /// Whether a part costs less than the whole. A PNG, for one, can only be decoded whole.
  bool reads_rows_alone() const noexcept;
  /// A rectangle of samples, with a layout of its own. Only one that starts at an even column and
  /// row keeps an alternating diagonal in step with the whole.
  Result<MapSamples> read(const GridRect& samples) noexcept;
  /// Likewise for rows `first` to `first + count − 1`.
  Result<MapSamples> read_rows(std::int32_t first, std::int32_t count) noexcept;

 private:
  struct State;

  explicit MapFile(std::unique_ptr<State> state) noexcept;

  friend Result<TiledMap> in_tiles(MapFile file, std::int32_t tile_cells) noexcept;

  std::unique_ptr<State> state_;
};

/// The whole of an open map, as `load_map` gives it.
Result<LoadedMap> load_map(MapFile file) noexcept;

/// An open map of any size, for a `TileStreamer`. `tile_cells` is a power of two from 16 to 16384.
Result<TiledMap> in_tiles(MapFile file, std::int32_t tile_cells) noexcept;

}  // namespace terrain
