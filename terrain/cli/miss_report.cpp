#include "miss_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

/// Makes the map's extent comparable with that of the points.
std::string remark_on_extent(const Map& map, const PointSystem& points) {
  if (map.layout().units == Units::degrees) {
    return " (degrees)";
  }
  if (points.is_maps_own()) {
    return "";
  }
  const Extent extent = map.terrain().extent();
  double x = (extent.min_x + extent.max_x) / 2;
  double y = (extent.min_y + extent.max_y) / 2;
  points.from_map({&x, 1}, {&y, 1});
  return std::isfinite(x + y)
             ? fmt::format(" (in its own coordinates; in theirs its middle is {:.8g},{:.8g})", x, y)
             : " (in its own coordinates)";
}

}  // namespace

MissReport::MissReport(const Map& map, const InputSchema& inputs, const PointMapping& mapping)
    : map_(map),
      mapping_(mapping),
      map_extent_(map.terrain().extent()),
      required_(inputs.required()) {
  for (const std::string& axis : map.horizontal_axes()) {
    const auto input = std::find(inputs.names.begin(), inputs.names.end(), axis);
    if (input != inputs.names.end()) {
      horizontal_inputs_.push_back(input - inputs.names.begin());
    }
  }
}

void MissReport::add(const Block& block) {
  const Columns& rows = block.as_given();
  const std::vector<Status>& statuses = block.answers.statuses;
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
      cover(block, row);
    }
  }
}

void MissReport::cover(const Block& block, std::size_t row) {
  const double map_x = block.rows[horizontal_inputs_[0]][row];
  const double map_y = block.rows[horizontal_inputs_[1]][row];
  any_over_the_map_ =
      any_over_the_map_ || (map_x >= map_extent_.min_x && map_x <= map_extent_.max_x &&
                            map_y >= map_extent_.min_y && map_y <= map_extent_.max_y);
  const double x = block.as_given()[horizontal_inputs_[0]][row];
  const double y = block.as_given()[horizontal_inputs_[1]][row];
  first_missed_ = missed_extent_ ? first_missed_ : std::pair(x, y);
  const bool in_degrees = mapping_.is_in_degrees();
  past_the_pole_ +=
      in_degrees && std::abs(y) > 90 && std::abs(y) <= 360 && std::abs(x) <= 90 ? 1 : 0;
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
    fmt::print(stderr, "  the points span {}\n  the map spans   {}{}\n",
               map_.describe(*missed_extent_), map_.describe(map_extent_),
               remark_on_extent(map_, mapping_.system()));
    if (const std::string mistake =
            mapping_.likely_mistake(first_missed_.first, first_missed_.second);
        !mistake.empty()) {
      fmt::print(stderr, "  {}\n", mistake);
    }
  } else if (past_the_pole_ > 0) {
    fmt::print(stderr,
               "  {} with a latitude past 90: if latitude and longitude are swapped, the other "
               "rows are wrong too\n",
               past_the_pole_);
  }
}

}  // namespace terrain::cli
