// The lines, fields and quotes of a text table. A record is a line, or several where a quoted
// field holds line breaks. Lines end in LF, CRLF or CR.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace terrain::cli {

inline constexpr std::size_t max_record_bytes = std::size_t{1} << 20;

/// As a separator, it stands for any run of spaces and tabs.
inline constexpr char blanks = ' ';

constexpr bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

struct Record {
  std::vector<std::string_view> fields;  ///< Without their quotes and the blanks around them.
  std::string_view text;                 ///< Without its line end.
  std::size_t size = 0;                  ///< With its line end.
  bool complete = false;                 ///< False if the text ran out first.
  /// A quote was opened by mistake, and has swallowed lines.
  bool stray_quote = false;

  /// Splits the first record of `lines`. Quotes count only at the start of a field.
  void split(std::string_view lines, char separator);
};

/// The first line, without its end.
std::string_view first_line(std::string_view lines);
/// The size of the first line with its end.
std::size_t first_line_size(std::string_view lines);
std::size_t count_lines(std::string_view lines);

/// The longest start of `text` that ends with a line. A CR at the very end may be half of a CRLF,
/// so it ends a line only if the text is `final`.
std::string_view whole_lines(std::string_view text, bool final);
/// The longest start of `lines` that ends with a record.
std::string_view whole_records(std::string_view lines, char separator);

std::string_view without_blanks(std::string_view text);
std::string lower_case(std::string_view text);
/// Such as "#N/A" or "#VALUE!".
bool is_spreadsheet_error(std::string_view field);
/// Whether the text starts with "#", other than as those do.
bool is_comment(std::string_view text);

/// A user's text for a message: in quotes, cut short, and with control characters spelled out.
std::string excerpt(std::string_view text);

}  // namespace terrain::cli
