// The count of the rows that got no answer.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "map.hpp"
#include "table/schema.hpp"

namespace terrain::cli {

class MissReport {
 public:
  MissReport(const Map& map, const InputSchema& inputs);

  std::uint64_t rows() const { return rows_; }
  void add(const Columns& rows, std::span<const Status> statuses);
  /// To standard error, if there is anything to say. When every row missed and none was over the
  /// map, the likely cause is another coordinate system, so it sets the points' extent beside the
  /// map's.
  void print(const std::string& table_name) const;

 private:
  void cover(double x, double y);

  const Map& map_;
  Extent map_extent_;
  std::size_t required_;
  std::vector<std::size_t> horizontal_inputs_;
  std::uint64_t rows_ = 0;
  std::uint64_t misses_ = 0;
  std::uint64_t without_coordinates_ = 0;
  std::map<Status, std::uint64_t> by_status_;
  std::optional<Extent> missed_extent_;
  bool any_over_the_map_ = false;
};

}  // namespace terrain::cli
