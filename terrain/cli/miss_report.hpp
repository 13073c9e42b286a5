// The count of the rows that got no answer.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "map.hpp"
#include "points/point_mapping.hpp"

namespace terrain::cli {

class MissReport {
 public:
  MissReport(const Map& map, const InputSchema& inputs, const PointMapping& mapping);

  std::uint64_t rows() const { return rows_; }
  void add(const Block& block);
  /// To standard error, if there is anything to say. When every row missed and none was over the
  /// map, the likely cause is another coordinate system, so it sets the points' extent beside the
  /// map's, and names the likely mistake.
  void print(const std::string& table_name) const;

 private:
  void cover(const Block& block, std::size_t row);

  const Map& map_;
  const PointMapping& mapping_;
  Extent map_extent_;
  std::size_t required_;
  std::vector<std::size_t> horizontal_inputs_;
  std::uint64_t rows_ = 0;
  std::uint64_t misses_ = 0;
  std::uint64_t without_coordinates_ = 0;
  std::map<Status, std::uint64_t> by_status_;
  std::optional<Extent> missed_extent_;  ///< As the table gives them.
  std::pair<double, double> first_missed_;
  std::uint64_t past_the_pole_ = 0;
  bool any_over_the_map_ = false;
};

}  // namespace terrain::cli
