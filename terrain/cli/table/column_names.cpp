#include "table/column_names.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "failure.hpp"
#include "table/column_label.hpp"
#include "table/record.hpp"

namespace terrain::cli {
namespace {

using Synonyms = std::vector<std::string_view>;

/// A column is looked for by its plain name, and failing that by its bare one.
struct Names {
  Synonyms plain;
  Synonyms bare_only = {};
};

struct Pair {
  Names east;
  Names north;
  /// What a target's two coordinates may be called besides tx and ty.
  Synonyms target_east = {};
  Synonyms target_north = {};
};

const Pair& degree_names() {
  static const Pair names = {
      {{"lon", "lng", "long", "longitude"}},
      {{"lat", "latitude"}},
      {"tlon", "tlng", "tlong", "tlongitude", "targetlon", "targetlng", "targetlongitude"},
      {"tlat", "tlatitude", "targetlat", "targetlatitude"}};
  return names;
}

/// In order of preference.
std::vector<Names> height_names() {
  return {{{"z"}}, {{"elevation", "elev", "altitude", "alt"}, {"ele", "pointz", "zcoord"}}};
}

/// The ways in which a table may name the two horizontal inputs.
std::vector<Pair> pairs_for(const InputSchema& schema) {
  const Pair own = {{{"x"}}, {{schema.north()}}};
  if (!schema.geographic) {
    return {own};
  }
  if (schema.y_up) {
    return {own, degree_names()};  // North is −z, so a column of northings is not one of z.
  }
  return {{{{"x"}, {"pointx", "xcoord"}}, {{"y"}, {"pointy", "ycoord"}}},
          degree_names(),
          {{{"easting"}, {"east"}},
           {{"northing"}, {"north"}},
           {"teasting", "targeteasting"},
           {"tnorthing", "targetnorthing"}}};
}

/// For one input, in order of preference.
std::vector<Names> names_for(const InputSchema& schema, std::string_view input, const Pair& pair) {
  if (input == "x" || input == schema.north()) {
    return {input == "x" ? pair.east : pair.north};
  }
  if (input == "tx" || (input.starts_with('t') && input.substr(1) == schema.north())) {
    Names names = {input == "tx" ? pair.target_east : pair.target_north};
    names.plain.push_back(input);
    return {names};
  }
  if (input == "tz" && !schema.y_up) {
    return {{{"tz", "targetz"}},
            {{"televation", "telev", "taltitude", "talt", "targetelevation", "targetelev",
              "targetaltitude", "targetalt"}}};
  }
  const bool is_own = pair.east.plain.front() == "x";
  if (input != schema.up() || !schema.geographic || (schema.y_up && is_own)) {
    return {{{input}}};
  }
  return height_names();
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

/// A header's names in both forms.
class HeaderNames {
 public:
  explicit HeaderNames(std::span<const std::string_view> fields) {
    for (const std::string_view field : fields) {
      plain_.push_back(plain_name(field));
      bare_.push_back(bare_name(field));
    }
  }

  /// The inputs that it has under this pair of names.
  HeaderMatch match(const InputSchema& schema, const Pair& pair) const {
    HeaderMatch match;
    for (const std::string& input : schema.names) {
      const std::vector<Names> choices = names_for(schema, input, pair);
      std::optional<std::size_t> column;
      for (const Names& names : choices) {
        column = column ? column : find_column(plain_, names.plain, match.ambiguity);
      }
      match.is_loose = match.is_loose || (!column && (input == "x" || input == schema.north()));
      for (Names names : choices) {
        names.plain.insert(names.plain.end(), names.bare_only.begin(), names.bare_only.end());
        column = column ? column : find_column(bare_, names.plain, match.ambiguity);
      }
      match.positions.push_back(column);
    }
    return match;
  }

  std::string pair_in(const InputSchema& schema, const HeaderMatch& match) const {
    const auto name_of = [&](std::string_view input) {
      return plain_[match.positions[schema.find(input).value_or(0)].value_or(0)];
    };
    return name_of("x") + "," + name_of(schema.north());
  }

 private:
  std::vector<std::string> plain_;
  std::vector<std::string> bare_;
};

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

/// Among the first `count` inputs.
std::optional<std::size_t> first_missing(const HeaderMatch& match, std::size_t count) {
  const auto missing = std::ranges::find(match.positions, std::optional<std::size_t>());
  const auto input = static_cast<std::size_t>(missing - match.positions.begin());
  return input < count ? std::optional(input) : std::nullopt;
}

/// Such as "lat or latitude".
std::string listed(const std::vector<Names>& choices) {
  Synonyms all;
  for (const Names& names : choices) {
    all.insert(all.end(), names.plain.begin(), names.plain.end());
  }
  std::string text(all.front());
  for (std::size_t index = 1; index < all.size(); ++index) {
    text.append(index + 1 == all.size() ? " or " : ", ").append(all[index]);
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
  if (chosen_.empty()) {
    return match_known(fields);
  }
  HeaderMatch match = match_chosen({fields.begin(), fields.end()});
  return first_missing(match, chosen_.size()) ? std::nullopt : std::optional(std::move(match));
}

HeaderMatch ColumnNames::match_chosen(const std::vector<std::string>& header) const {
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
  }
  return match;
}

// Plain names come before bare ones, so that "north,east" beside "x,y" may be a velocity.
std::optional<HeaderMatch> ColumnNames::match_known(
    std::span<const std::string_view> fields) const {
  const HeaderNames header(fields);
  std::optional<HeaderMatch> found;
  for (const Pair& pair : pairs_for(schema_)) {
    HeaderMatch match = header.match(schema_, pair);
    if (first_missing(match, required())) {
      continue;
    }
    if (!found || (found->is_loose && !match.is_loose)) {
      found = std::move(match);
    } else if (found->is_loose == match.is_loose) {
      found->ambiguity = "both " + header.pair_in(schema_, *found) + " and " +
                         header.pair_in(schema_, match) + " are coordinates";
    }
  }
  if (!found && schema_.geographic && !schema_.y_up) {
    // As surveyors write them. Either letter may mean much else, so any other pair comes first.
    HeaderMatch initials = header.match(schema_, {{{"e"}}, {{"n"}}});
    if (!first_missing(initials, required())) {
      return initials;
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

std::string ColumnNames::not_found(std::span<const std::string_view> fields) const {
  if (chosen_by_name()) {
    const HeaderMatch match = match_chosen({fields.begin(), fields.end()});
    std::vector<std::string> missing;
    for (std::size_t input = 0; input < chosen_.size(); ++input) {
      if (!match.positions[input]) {
        missing.push_back(chosen_[input]);
      }
    }
    return (missing.size() == 1 ? "found no column named " : "found no columns named ") +
           joined_names(missing.empty() ? chosen_ : missing);
  }
  const HeaderNames header(fields);
  for (const Pair& pair : pairs_for(schema_)) {
    const HeaderMatch match = header.match(schema_, pair);
    const auto found = std::ranges::count_if(std::span(match.positions).first(required()),
                                             [](auto column) { return column.has_value(); });
    if (static_cast<std::size_t>(found) + 1 == required()) {
      const std::string& input = schema_.names[first_missing(match, required()).value_or(0)];
      return "found no column named " + listed(names_for(schema_, input, pair));
    }
  }
  std::string text =
      "found no columns named " + joined_names(std::span(schema_.names).first(required()));
  if (!schema_.geographic) {
    return text;
  }
  return text + (schema_.y_up ? " (or lon,lat)" : " (or lon,lat, or easting,northing)");
}

bool names_degrees(std::string_view east, std::string_view north) {
  const auto is_angle = [](std::string_view name) {
    const std::string bare = bare_name(name);
    return std::ranges::count(degree_names().east.plain, bare) +
               std::ranges::count(degree_names().north.plain, bare) >
           0;
  };
  return is_angle(east) && is_angle(north);
}

bool names_height(std::string_view name) {
  const std::string bare = bare_name(name);
  return std::ranges::any_of(height_names(), [&](const Names& names) {
    return std::ranges::count(names.plain, bare) + std::ranges::count(names.bare_only, bare) > 0;
  });
}

}  // namespace terrain::cli
