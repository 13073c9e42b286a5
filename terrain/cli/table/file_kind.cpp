#include "table/file_kind.hpp"

#include <array>

namespace terrain::cli {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view within;  ///< Something that must follow, somewhere.
  std::string_view verdict;
};

constexpr std::string_view workbook = "it is a spreadsheet workbook; save the sheet as CSV";
constexpr std::string_view archive = "it is a compressed archive; unpack the table first";
constexpr std::string_view utf16 = "the table is UTF-16 text; save it as UTF-8";

constexpr std::array<Signature, 14> signatures = {{
    {"\xff\xfe", "", utf16},
    {"\xfe\xff", "", utf16},
    {"PK\3\4", "xl/", workbook},
    {"PK\3\4", "[Content_Types].xml", workbook},
    {"PK\3\4", "opendocument.spreadsheet", workbook},
    {"\xd0\xcf\x11\xe0", "", workbook},
    {"PK\3\4", "", archive},
    {"\x1f\x8b\x08", "", archive},
    {"BZh", "1AY&SY", archive},
    {"\xfd\x37zXZ", "", archive},
    {"\x28\xb5\x2f\xfd", "", archive},
    {"7z\xbc\xaf", "", archive},
    {"SQLite format 3", "", "it is a GeoPackage or another database; export it as CSV or GeoJSON"},
    {"\0\0\x27\x0a\0\0"sv, "", "it is a shapefile; export it as CSV or GeoJSON"},
}};

}  // namespace

std::optional<std::string_view> why_not_text(std::string_view start) {
  for (const Signature& signature : signatures) {
    if (start.starts_with(signature.start) && start.find(signature.within) != start.npos) {
      return signature.verdict;
    }
  }
  return std::nullopt;
}

}  // namespace terrain::cli
