// Takes a table's rows into the map's coordinates and units, and brings the answers back.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "map.hpp"
#include "points/point_system.hpp"
#include "table/block.hpp"
#include "table/table_reader.hpp"

namespace terrain::cli {

/// Any number of threads may share one.
class PointMapping {
 public:
  /// `system` is the table's, if it was stated. With `reaches`, the command would answer a point
  /// from however far away, so a point that is nowhere near a real map is made a miss. Refuses a
  /// table that cannot be put on this map.
  PointMapping(const Map& map, const TableReader& table, const std::optional<std::string>& system,
               bool reaches);

  const PointSystem& system() const { return system_; }
  /// Whether the table's positions are longitudes and latitudes.
  bool is_in_degrees() const;
  /// How long the unit of the table's heights is, as `step_length` measures. 1 if it states none.
  double level_unit() const;
  /// Whether the header has a column of heights in another unit than the map's.
  bool has_foreign_heights() const;

  /// Converts `block.rows`. If that changes them, `block.given` keeps what they were.
  void to_map(Block& block) const;
  /// Converts the positions and heights among the answers.
  void from_map(std::span<const OutputColumn> columns, Answers& answers) const;
  /// Gives the rows that `to_map` could not place their status.
  void mark_unplaced(Block& block) const;

  /// Refuses a table whose first row lies on the map both as it stands and as GPS coordinates.
  void check_first_row(const Block& block) const;
  /// Why a point, as the table gives it, may have missed the map. Empty if nothing suggests itself.
  std::string likely_mistake(double x, double y) const;

 private:
  /// The columns of two inputs, such as x and y or dx and dy.
  struct Pair {
    std::size_t x;
    std::size_t y;
  };

  std::optional<Pair> pair_named(const std::string& prefix) const;
  void choose_system(const std::optional<std::string>& system);
  /// The metres in the unit that the header, or else the system, gives an input.
  std::optional<double> unit_of(const std::string& input) const;
  /// Refuses a height that may as well be in the unit of its system's ground as in the map's.
  void require_clear_height_unit() const;
  /// From that unit to that of the map's heights.
  double scale_of(const std::string& input) const;
  void move_pairs(Columns& rows) const;
  bool is_stray(double given_x, double given_y, double x, double y) const;

  const Map& map_;
  const TableReader& table_;
  std::optional<Pair> point_;
  PointSystem system_;
  bool is_stated_ = false;  ///< By an option, by the file, or by the columns' names.
  bool drops_strays_ = false;
  double height_scale_ = 1;  ///< From the unit of the table's z to the map's.
  double rise_scale_ = 1;    ///< Likewise for dz.
};

}  // namespace terrain::cli
