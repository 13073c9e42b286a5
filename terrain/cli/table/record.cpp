#include "table/record.hpp"

#include <algorithm>
#include <array>

namespace terrain::cli {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

constexpr std::array<std::string_view, 7> spreadsheet_errors = {
    "#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};

bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

bool separates(char byte, char separator) {
  return separator == blanks ? is_blank(byte) : byte == separator;
}

/// The first byte from `at` on for which `stop` holds, or the end.
std::size_t find_from(std::string_view text, std::size_t at, auto stop) {
  while (at < text.size() && !stop(text[at])) {
    ++at;
  }
  return at;
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = text.find('"', opening + 1);
  while (at != nowhere && at + 1 < text.size() && text[at + 1] == '"') {
    at = text.find('"', at + 2);
  }
  return at;
}

/// Whether the last quote of `text` could open a field, or be the second of a pair within one.
bool may_leave_quote_open(std::string_view text, char separator) {
  const std::size_t quote = text.rfind('"');
  const char before = quote > 0 ? text[quote - 1] : '\n';
  return before == '"' || before == separator || is_blank(before) || is_line_end(before);
}

}  // namespace

void Record::split(std::string_view lines, char separator) {
  fields.clear();
  stray_quote = false;
  // An open quote in a comment must not reach into the rows below.
  const bool comment = is_comment(lines);
  const std::string_view scope = comment ? first_line(lines) : lines;
  const auto starts_field = [&](char byte) {
    return !is_blank(byte) || (byte == '\t' && separator == '\t');
  };
  const auto ends_field = [&](char byte) {
    return is_line_end(byte) || separates(byte, separator);
  };
  const auto ends_record = [&](std::size_t at) {
    return at == scope.size() || is_line_end(scope[at]);
  };

  std::size_t at = 0;
  for (;; ++at) {
    const std::size_t start = at = find_from(scope, at, starts_field);
    if (ends_record(at) && separator == blanks) {
      break;
    }
    const bool quoted = !ends_record(at) && scope[at] == '"';
    const std::size_t closing = quoted ? closing_quote(scope, start) : start;
    if (closing == nowhere) {
      at = scope.size();
      break;
    }
    at = find_from(scope, closing, ends_field);
    std::string_view field = without_blanks(scope.substr(start, at - start));
    if (quoted && start + field.size() == closing + 1) {
      field = without_blanks(field.substr(1, field.size() - 2));
    } else if (quoted && first_line(field) != field) {
      stray_quote = true;
    }
    fields.push_back(field);
    if (ends_record(at)) {
      break;
    }
  }
  text = lines.substr(0, at);
  size = at + first_line_size(lines.substr(at));
  complete = at < lines.size();
}

std::string_view first_line(std::string_view lines) {
  return lines.substr(0, find_from(lines, 0, is_line_end));
}

std::size_t first_line_size(std::string_view lines) {
  const std::size_t length = first_line(lines).size();
  return std::min(lines.size(), length + (lines.substr(length).starts_with("\r\n") ? 2 : 1));
}

std::size_t count_lines(std::string_view lines) {
  std::size_t count = 0;
  for (; !lines.empty(); lines.remove_prefix(first_line_size(lines))) {
    ++count;
  }
  return count;
}

std::string_view whole_lines(std::string_view text, bool final) {
  if (!final && text.ends_with('\r')) {
    text.remove_suffix(1);
  }
  while (!text.empty() && !is_line_end(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string_view whole_records(std::string_view lines, char separator) {
  Record record;
  for (std::size_t at = 0, quote = 0; (quote = lines.find('"', at)) != nowhere;) {
    const std::size_t line_end = find_from(lines, quote, is_line_end);
    if (line_end < lines.size() && !may_leave_quote_open(lines.substr(0, line_end), separator)) {
      at = line_end;
      continue;
    }
    at += whole_lines(lines.substr(at, quote - at), true).size();
    record.split(lines.substr(at), separator);
    if (!record.complete) {
      return lines.substr(0, at);
    }
    at += record.size;
  }
  return lines;
}

std::string_view without_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return lowered;
}

bool is_spreadsheet_error(std::string_view field) {
  return std::ranges::count(spreadsheet_errors, field) > 0;
}

bool is_comment(std::string_view text) {
  text.remove_prefix(find_from(text, 0, [](char byte) { return byte != ' '; }));
  return text.starts_with('#') &&
         std::none_of(spreadsheet_errors.begin(), spreadsheet_errors.end(),
                      [&](std::string_view error) { return text.starts_with(error); });
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 120;
  constexpr std::string_view hex_digits = "0123456789abcdef";
  std::string result = "\"";
  for (const char byte : text.substr(0, longest)) {
    const auto code = static_cast<unsigned char>(byte);
    if ((code < ' ' && byte != '\t') || code == 0x7f) {
      result += {'\\', 'x', hex_digits[code / 16], hex_digits[code % 16]};
    } else {
      result += byte;
    }
  }
  return result + (text.size() > longest ? "\"..." : "\"");
}

}  // namespace terrain::cli
