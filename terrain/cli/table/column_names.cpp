#include "table/column_names.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "failure.hpp"
#include "table/record.hpp"

namespace terrain::cli {
namespace {

using Synonyms = std::vector<std::string_view>;
/// One way to name the inputs: the synonyms of each.
using Naming = std::vector<Synonyms>;

std::vector<Naming> namings_of(const InputSchema& schema, const std::vector<std::string>& header) {
  const bool has_z = std::find(header.begin(), header.end(), "z") != header.end();
  Naming own;
  for (const std::string& name : schema.names) {
    own.push_back(schema.geographic && name == "z" && !has_z
                      ? Synonyms{"elevation", "elev", "altitude", "alt"}
                      : Synonyms{name});
  }
  if (!schema.geographic) {
    return {own};
  }
  std::vector<Naming> namings(3, own);
  namings[1][0] = {"lon", "lng", "long", "longitude"};
  namings[1][1] = {"lat", "latitude"};
  namings[2][0] = {"easting"};
  namings[2][1] = {"northing"};
  return namings;
}

/// The first column with one of the names. A second one makes the match ambiguous.
std::optional<std::size_t> find_column(const std::vector<std::string>& header,
                                       const Synonyms& names, std::string& ambiguity) {
  const auto first = std::find_first_of(header.begin(), header.end(), names.begin(), names.end());
  if (first == header.end()) {
    return std::nullopt;
  }
  const auto second = std::find_first_of(first + 1, header.end(), names.begin(), names.end());
  if (second != header.end()) {
    ambiguity = "columns " + std::to_string(first - header.begin() + 1) + " (" + *first + ") and " +
                std::to_string(second - header.begin() + 1) + " (" + *second + ") mean the same";
  }
  return first - header.begin();
}

std::optional<std::size_t> column_number(std::string_view choice) {
  std::size_t number = 0;
  const char* const end = choice.data() + choice.size();
  const auto result = std::from_chars(choice.data(), end, number);
  return result.ec == std::errc() && result.ptr == end ? std::optional(number) : std::nullopt;
}

std::string joined_names(std::span<const std::string> names) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "" : ",") + name;
  }
  return text;
}

}  // namespace

ColumnNames::ColumnNames(InputSchema schema, std::vector<std::string> chosen)
    : schema_(std::move(schema)), chosen_(std::move(chosen)) {
  if (!chosen_.empty() && (chosen_.size() < required() || chosen_.size() > schema_.names.size())) {
    throw Failure("--columns takes one name or number for each of " +
                      joined_names(std::span(schema_.names).first(required())),
                  ExitStatus::bad_usage);
  }
  for (std::string& choice : chosen_) {
    choice = without_blanks(choice);
    const std::size_t number = column_number(choice).value_or(1);
    if (number == 0 || number > max_record_bytes) {
      throw Failure("--columns counts from 1, and a table has no column " + choice,
                    ExitStatus::bad_usage);
    }
  }
}

bool ColumnNames::chosen_by_number() const {
  return !chosen_.empty() && std::all_of(chosen_.begin(), chosen_.end(), column_number);
}

std::optional<HeaderMatch> ColumnNames::match(std::span<const std::string_view> fields) const {
  if (chosen_by_number()) {
    return std::nullopt;
  }
  std::vector<std::string> header(fields.begin(), fields.end());
  if (!chosen_.empty()) {
    return match_chosen(header);
  }
  std::transform(header.begin(), header.end(), header.begin(), plain_name);
  return match_known(header);
}

std::optional<HeaderMatch> ColumnNames::match_chosen(const std::vector<std::string>& header) const {
  std::vector<std::string> plain(header.size());
  std::transform(header.begin(), header.end(), plain.begin(), plain_name);
  HeaderMatch match{Positions(schema_.names.size())};
  for (std::size_t input = 0; input < chosen_.size(); ++input) {
    const std::string& choice = chosen_[input];
    auto& position = match.positions[input];
    // The exact spelling comes first, which tells "X" from "x", and "x (m)" from "x (ft)".
    if (const auto number = column_number(choice)) {
      position = *number - 1;
    } else if (position = find_column(header, {choice}, match.ambiguity); !position) {
      position = find_column(plain, {plain_name(choice)}, match.ambiguity);
    }
    if (!position) {
      return std::nullopt;
    }
  }
  return match;
}

std::optional<HeaderMatch> ColumnNames::match_known(const std::vector<std::string>& header) const {
  std::optional<HeaderMatch> found;
  const auto pair_in = [&](const HeaderMatch& match) {
    return header[match.positions[0].value_or(0)] + "," + header[match.positions[1].value_or(0)];
  };
  for (const Naming& naming : namings_of(schema_, header)) {
    HeaderMatch match;
    bool complete = true;
    for (std::size_t input = 0; input < naming.size(); ++input) {
      match.positions.push_back(find_column(header, naming[input], match.ambiguity));
      complete = complete && (match.positions.back() || input >= required());
    }
    if (complete && found) {
      found->ambiguity = "both " + pair_in(*found) + " and " + pair_in(match) + " are coordinates";
    } else if (complete) {
      found = std::move(match);
    }
  }
  return found;
}

Positions ColumnNames::by_position() const {
  Positions positions(schema_.names.size());
  const bool numbered = chosen_by_number();
  for (std::size_t input = 0; input < (numbered ? chosen_.size() : required()); ++input) {
    positions[input] = numbered ? column_number(chosen_[input]).value_or(1) - 1 : input;
  }
  return positions;
}

std::string ColumnNames::not_found() const {
  const std::span<const std::string> own = std::span(schema_.names).first(required());
  std::string text = "found no columns named ";
  text += joined_names(chosen_.empty() ? own : chosen_);
  return chosen_.empty() && schema_.geographic ? text + " (or lon,lat, or easting,northing)" : text;
}

std::string plain_name(std::string_view name) {
  if (name.ends_with(')') || name.ends_with(']')) {
    name = without_blanks(name.substr(0, name.find_last_of("([")));
  }
  return lower_case(name);
}

}  // namespace terrain::cli
