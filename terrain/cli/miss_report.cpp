#include "miss_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace terrain::cli {
namespace {

std::string_view miss_phrase(Status status) {
  switch (status) {
    case Status::outside:
      return "outside the map";
    case Status::hole:
      return "over a hole or void";
    case Status::clear:
      return "hit nothing";
    case Status::too_far:
      return "beyond --max-distance";
    default:
      return name_of(status);
  }
}

}  // namespace

MissReport::MissReport(const Map& map, const InputSchema& inputs)
    : map_(map), map_extent_(map.terrain().extent()), required_(inputs.required()) {
  for (const std::string& axis : map.horizontal_axes()) {
    const auto input = std::find(inputs.names.begin(), inputs.names.end(), axis);
    if (input != inputs.names.end()) {
      horizontal_inputs_.push_back(input - inputs.names.begin());
    }
  }
}

void MissReport::add(const Columns& rows, std::span<const Status> statuses) {
  rows_ += statuses.size();
  if (std::count(statuses.begin(), statuses.end(), Status::ok) == std::ssize(statuses)) {
    return;
  }
  for (std::size_t row = 0; row < statuses.size(); ++row) {
    if (statuses[row] == Status::ok) {
      continue;
    }
    ++misses_;
    bool finite = true;
    for (std::size_t input = 0; input < required_; ++input) {
      finite = finite && std::isfinite(rows[input][row]);
    }
    ++(finite ? by_status_[statuses[row]] : without_coordinates_);
    if (finite && horizontal_inputs_.size() == 2) {
      cover(rows[horizontal_inputs_[0]][row], rows[horizontal_inputs_[1]][row]);
    }
  }
}

void MissReport::cover(double x, double y) {
  any_over_the_map_ = any_over_the_map_ || (x >= map_extent_.min_x && x <= map_extent_.max_x &&
                                            y >= map_extent_.min_y && y <= map_extent_.max_y);
  const Extent known = missed_extent_.value_or(Extent{x, y, x, y});
  missed_extent_ = Extent{std::min(known.min_x, x), std::min(known.min_y, y),
                          std::max(known.max_x, x), std::max(known.max_y, y)};
}

void MissReport::print(const std::string& table_name) const {
  if (rows_ == 0) {
    fmt::print(stderr, "terrain: {}: the table has no rows\n", table_name);
  }
  if (misses_ == 0) {
    return;
  }
  std::vector<std::string> causes;
  for (const auto& [status, count] : by_status_) {
    causes.push_back(fmt::format("{} {}", count, miss_phrase(status)));
  }
  if (without_coordinates_ > 0) {
    causes.push_back(fmt::format("{} with an empty or non-finite number", without_coordinates_));
  }
  fmt::print(stderr, "terrain: {} of {} {} missed: {}\n", misses_, rows_,
             rows_ == 1 ? "row" : "rows", fmt::join(causes, ", "));
  if (misses_ == rows_ && missed_extent_ && !any_over_the_map_) {
    fmt::print(stderr,
               "  the points span {}\n  the map spans   {}{}\n"
               "  points are not reprojected, so they must be in the map's coordinates\n",
               map_.describe(*missed_extent_), map_.describe(map_extent_),
               map_.layout().units == Units::degrees ? " (degrees)" : "");
  }
}

}  // namespace terrain::cli
