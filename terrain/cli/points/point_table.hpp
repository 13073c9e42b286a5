// A command's input, whether it is a table or a GPX, GeoJSON or KML file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "points/point_mapping.hpp"
#include "system/output.hpp"
#include "table/table_reader.hpp"

namespace terrain::cli {

/// What a command does with its points.
enum class PointUse : std::uint8_t {
  each,      ///< It answers where they are.
  reaching,  ///< It also answers from beside the map, with the map's nearest point.
  route,     ///< It joins them. Of a file that has lines, the lone points are left out.
};

class PointTable final : private Source {
 public:
  /// Reads as far as the first row. Only rows of text or numbers may become the `output`.
  PointTable(const Map& map, File& file, InputSchema schema, ReadOptions options, PointUse use,
             const Output& output);

  TableReader& reader() { return *reader_; }
  const PointMapping& mapping() const { return *mapping_; }
  /// The bytes that the reader will get, if that is known.
  std::optional<std::uint64_t> size() const { return size_; }
  /// The line of a GPX, GeoJSON or KML file that a row is a vertex of.
  std::optional<std::size_t> line_of(std::size_t row) const {
    return row < lines_.size() ? lines_[row] : std::nullopt;
  }

 private:
  void read_ahead();
  /// Puts a table in the place of the file's bytes, and returns the points' system.
  std::string convert_features(const InputSchema& schema, ReadOptions& options, PointUse use);

  std::size_t read_some(std::span<char> bytes) override;
  bool is_ready() const override;

  File& file_;
  std::optional<std::uint64_t> size_;
  std::string ahead_;  ///< The reader gets this before the rest of the file.
  std::size_t handed_over_ = 0;
  bool has_ended_ = false;
  std::vector<std::optional<std::size_t>> lines_;
  std::optional<TableReader> reader_;
  std::optional<PointMapping> mapping_;
};

}  // namespace terrain::cli
