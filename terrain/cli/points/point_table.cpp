#include "points/point_table.hpp"

#include <algorithm>
#include <utility>

#include "failure.hpp"
#include "points/feature_table.hpp"

namespace terrain::cli {

PointTable::PointTable(const Map& map, File& file, InputSchema schema, ReadOptions options,
                       PointUse use, const Output& output)
    : file_(file), size_(file.size()) {
  output.require_not_into(file_);
  if (options.format == TableFormat::text) {
    read_ahead();
  }
  if (is_point_file(std::as_bytes(std::span(ahead_)))) {
    output.require_apart_from(file_);
    const std::string system = convert_features(schema, options, use);
    options.system = options.system.value_or(system);
  }
  reader_.emplace(static_cast<Source&>(*this), file_.name(), std::move(schema), options);
  mapping_.emplace(map, *reader_, options.system, use == PointUse::reaching);
}

void PointTable::read_ahead() {
  constexpr std::size_t step = std::size_t{1} << 16;
  const std::size_t known = ahead_.size();
  ahead_.resize(known + step);
  ahead_.resize(known + file_.read_some(std::span(ahead_).subspan(known)));
  has_ended_ = ahead_.size() == known;
}

std::string PointTable::convert_features(const InputSchema& schema, ReadOptions& options,
                                         PointUse use) {
  while (!has_ended_) {
    read_ahead();
  }
  PointFile features = value_of(read_points(std::as_bytes(std::span(ahead_)), file_.name()));
  const auto is_lone = [](const FilePoint& point) { return !point.line; };
  if (use == PointUse::route && !std::ranges::all_of(features.points, is_lone)) {
    std::erase_if(features.points, is_lone);
  }
  for (const FilePoint& point : features.points) {
    lines_.push_back(point.line);
  }
  FeatureTable table = table_of(features, schema);
  ahead_ = std::move(table.text);
  size_ = ahead_.size();
  if (options.columns.empty()) {
    options.columns = std::move(table.columns);
  }
  options.decimal_mark = '.';
  return features.system;
}

std::size_t PointTable::read_some(std::span<char> bytes) {
  if (handed_over_ == ahead_.size() && !has_ended_) {
    return file_.read_some(bytes);
  }
  const std::size_t count = ahead_.copy(bytes.data(), bytes.size(), handed_over_);
  handed_over_ += count;
  return count;
}

bool PointTable::is_ready() const {
  return handed_over_ < ahead_.size() || has_ended_ || file_.is_ready();
}

}  // namespace terrain::cli
