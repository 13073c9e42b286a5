// What a command reads from a table and adds to it, and how those numbers are held in between.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/answer.hpp"

namespace terrain::cli {

struct InputSchema {
  std::vector<std::string> names;
  /// How many of the last names a table may lack. Without a header, only `--columns` finds them.
  std::size_t optional = 0;
  /// Whether x, y and z also go by a map's names, such as longitude, northing and elevation.
  bool geographic = false;
  bool y_up = false;
  /// Without a header, a number after the required inputs is the first optional one.
  bool takes_next_column = false;

  std::size_t required() const { return names.size() - optional; }
  /// The names of the axis that latitudes lie along, and of the vertical one.
  std::string_view north() const { return y_up ? "z" : "y"; }
  std::string_view up() const { return y_up ? "y" : "z"; }

  std::optional<std::size_t> find(std::string_view name) const {
    const auto found = std::find(names.begin(), names.end(), name);
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
  }
};

enum class ValueKind : std::uint8_t {
  float32,  ///< Printed with the digits that a float needs.
  float64,
  whole,  ///< Printed without decimals, whatever the precision.
  word,   ///< An index into `words`, which binary output writes as it is.
};

/// Marks the answers that go back into the table's own system and unit.
enum class Measure : std::uint8_t { other, east, north, height };

struct OutputColumn {
  std::string name;
  ValueKind kind = ValueKind::float64;
  std::vector<std::string_view> words = {};
  Measure measure = Measure::other;
};

enum class TableFormat : std::uint8_t { text, f32, f64 };

constexpr std::size_t value_bytes(TableFormat format) {
  return format == TableFormat::f32 ? sizeof(float) : sizeof(double);
}

struct ReadOptions {
  TableFormat format = TableFormat::text;
  /// `--columns`: a name or a number from 1 for each input.
  std::vector<std::string> columns = {};
  /// `--points-crs`. By default, what the file or the columns' names say, or else the map's.
  std::optional<std::string> system = std::nullopt;
  /// By default, the one that the first rows use.
  std::optional<char> decimal_mark = std::nullopt;
  /// About how much of the table a block holds. This size keeps a block's work in the cache.
  std::size_t block_bytes = std::size_t{128} << 10;
};

struct WriteOptions {
  std::optional<TableFormat> format = std::nullopt;  ///< By default, that of the input.
  std::optional<int> precision = std::nullopt;       ///< Decimals. By default numbers round-trip.
  bool new_only = false;
  bool in_degrees = false;  ///< Positions are angles, which need more decimals than lengths.
};

/// A block of rows, as one array of numbers for each column. NaN stands for an empty field.
class Columns {
 public:
  /// Leaves the values unspecified.
  void reshape(std::size_t columns, std::size_t rows) {
    columns_ = columns;
    rows_ = rows;
    stride_ = rows;
    if (values_.size() < columns * rows) {
      values_.resize(columns * rows);
    }
  }

  void keep_first(std::size_t rows) { rows_ = rows; }

  /// A copy without the spare room that a block keeps for its next rows.
  Columns trimmed() const {
    Columns copy;
    copy.reshape(columns_, rows_);
    for (std::size_t column = 0; column < columns_; ++column) {
      std::ranges::copy((*this)[column], copy[column].begin());
    }
    return copy;
  }

  std::size_t columns() const { return columns_; }
  std::size_t rows() const { return rows_; }

  std::span<double> operator[](std::size_t column) {
    return {values_.data() + column * stride_, rows_};
  }
  std::span<const double> operator[](std::size_t column) const {
    return {values_.data() + column * stride_, rows_};
  }

 private:
  std::vector<double> values_;
  std::size_t columns_ = 0;
  std::size_t rows_ = 0;
  std::size_t stride_ = 0;
};

/// What a query makes of a block of rows. It writes every value and status.
struct Answers {
  Columns values;
  std::vector<Status> statuses;

  void reshape(std::size_t columns, std::size_t rows) {
    values.reshape(columns, rows);
    statuses.resize(rows);
  }
};

}  // namespace terrain::cli
