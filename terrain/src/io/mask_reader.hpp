// A mask image, read as the holes or the materials of any rectangle of a terrain's cells.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/message.hpp"
#include "io/map_source.hpp"
#include "terrain/edits.hpp"
#include "terrain/masks.hpp"

namespace terrain::detail {

enum class MaskKind : std::uint8_t { holes, materials };

class MaskReader {
 public:
  /// `where` is a path or bytes. Every refusal names the mask. `channel` is the option
  /// through which the caller picks its channel.
  template <class Where>
  MaskReader(const Where& where, MaskKind kind, const Layout& world, const MaskOptions& options,
             OptionName channel)
      : MaskReader(open(where, {.channel = options.channel}), kind, world,
                   options.row_zero_on_top.value_or(world.row_zero_on_top), channel) {}

  const std::vector<std::filesystem::path>& files() const { return file_->header.files; }

  /// Sets all of `part`, which stands for the world's cells from (column, row) on.
  void apply(Terrain& part, std::int32_t column, std::int32_t row);

 private:
  enum class Pixels : std::uint8_t { per_cell, per_sample, per_triangle };

  static Result<SourcePointer> open(const std::filesystem::path& path, const LoadOptions& options);
  static Result<SourcePointer> open(Bytes bytes, const LoadOptions& options);
  MaskReader(Result<SourcePointer> file, MaskKind kind, const Layout& world, bool row_zero_on_top,
             OptionName channel);

  /// The byte for each pixel of a rectangle: 1 for a hole, or a material.
  std::vector<std::uint8_t> read(const GridRect& pixels);
  std::vector<Hole> holes_of(const GridRect& cells);

  SourcePointer file_;
  OptionName channel_;
  MaskKind kind_;
  Diagonal diagonal_;
  bool reversed_;
  Pixels pixels_ = Pixels::per_cell;
  std::optional<MapSamples> band_;  ///< The rows that were read last.
  std::int32_t band_row_ = 0;
  std::int32_t band_rows_ = 0;
};

/// The masks that the options name.
std::vector<MaskReader> open_masks(const LoadOptions& options, const Layout& world);

}  // namespace terrain::detail
