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

/// An open map file, for one thread at a time.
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
  const MapInfo& info() const noexcept;
  const Layout& layout() const noexcept;
  SampleType sample_type() const noexcept;

  Result<MapSamples> read() noexcept;

  /// Whether `read_rows` costs only what it returns, as in TIFF and in uncompressed binary
  /// formats. In the others each call decodes the whole file.
  bool reads_rows_alone() const noexcept;
  /// Rows `first` to `first + count − 1` of the layout, with a layout of their own. Only an even
  /// `first` keeps an alternating diagonal in step with the whole.
  Result<MapSamples> read_rows(std::int32_t first, std::int32_t count) noexcept;

 private:
  struct State;

  explicit MapFile(std::unique_ptr<State> state) noexcept;

  std::unique_ptr<State> state_;
};

}  // namespace terrain
