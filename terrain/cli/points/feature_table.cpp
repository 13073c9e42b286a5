#include "points/feature_table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "table/number_reading.hpp"
#include "table/number_writing.hpp"
#include "table/record.hpp"
#include "terrain/coordinates.hpp"

namespace terrain::cli {
namespace {

void append_field(std::string& row, std::string text) {
  // A spreadsheet would run it as a formula.
  if (text.find_first_of("=+-@\t\r") == 0 && !number_in(text)) {
    text.insert(0, 1, '\'');
  }
  const bool needs_quotes = text.find_first_of(",;\t\"\r\n") != std::string::npos;
  row += needs_quotes ? ",\"" : ",";
  for (const char letter : text) {
    row.append(letter == '"' ? 2 : 1, letter);
  }
  row += needs_quotes ? "\"" : "";
}

std::string header_of(const std::vector<std::string>& axes, const PointFile& file) {
  std::string header;
  for (const std::string& axis : axes) {
    append_field(header, axis);
  }
  std::set<std::string> taken(axes.begin(), axes.end());
  for (const std::string& field : file.fields) {
    std::string name = field;
    for (int number = 2; !taken.insert(lower_case(name)).second; ++number) {
      name = field + '_' + std::to_string(number);
    }
    append_field(header, name);
  }
  return header.substr(1) + '\n';
}

/// Attributes may be named like coordinates too, so the inputs are not left to be guessed.
std::vector<std::string> columns_for(const InputSchema& schema,
                                     const std::vector<std::string>& axes) {
  const bool has_height = axes.size() == 3;
  std::vector<std::string> columns;
  for (const std::string& input : schema.names) {
    if (input == "x" || input == schema.north()) {
      columns.push_back(axes[input == "x" ? 0 : 1]);
    } else if (input == schema.up() && has_height) {
      columns.push_back(axes[2]);
    } else if (columns.size() < schema.required()) {
      columns.push_back(input == schema.up() ? "elevation" : input);
    }
  }
  return columns;
}

}  // namespace

FeatureTable table_of(const PointFile& file, const InputSchema& schema) {
  std::vector<std::string> axes = {"x", "y", "z"};
  if (file.system == wgs84) {
    axes = {"lon", "lat", "ele_m"};
  }
  const auto has_height = [](const FilePoint& point) { return !std::isnan(point.position.z()); };
  axes.resize(std::ranges::any_of(file.points, has_height) ? 3 : 2);

  FeatureTable table = {header_of(axes, file), columns_for(schema, axes)};
  for (const FilePoint& point : file.points) {
    std::array<FieldText, 3> texts{};
    write_doubles({point.position.data(), 3}, '.', texts.data());
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      table.text.append(axis == 0 ? "" : ",").append(texts[axis].view());
    }
    const std::vector<std::string>& record = file.records[point.record];
    for (std::size_t field = 0; field < file.fields.size(); ++field) {
      append_field(table.text, field < record.size() ? record[field] : "");
    }
    table.text += '\n';
  }
  return table;
}

}  // namespace terrain::cli
