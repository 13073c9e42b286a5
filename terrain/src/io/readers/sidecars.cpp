#include "io/readers/sidecars.hpp"

#include "io/readers/text_scanner.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {

std::optional<Units> projection_units(const ByteSource& source) {
  const std::string text = lower_case(source.sidecar({".prj", ".PRJ"}));
  const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  if (has("projcs[") || has("projcrs[") || has("local_cs[")) {
    return Units::uniform;
  }
  if (has("geogcs[") || has("geogcrs[") || has("geographic")) {
    return Units::degrees;
  }
  return has("projection") ? std::optional(Units::uniform) : std::nullopt;
}

std::optional<std::array<double, 6>> world_file(const ByteSource& source) {
  const std::string text = source.sidecar({".tfw", ".TFW", ".tifw", ".wld"});
  if (text.empty()) {
    return std::nullopt;
  }
  ByteSource words(std::as_bytes(std::span(text)), "");
  TextScanner scanner(words);
  std::array<double, 6> numbers{};
  for (double& number : numbers) {
    const std::string_view word = scanner.take();
    const std::optional<double> value = parse_number(word);
    if (!value) {
      refuse_data("its world file has ", excerpt(word), " where it needs one of six numbers");
    }
    number = *value;
  }
  return numbers;
}

std::string auxiliary_band(const ByteSource& source, int band) {
  const std::string xml = source.sidecar({"*.aux.xml"});
  const std::size_t start = xml.find(joined("<PAMRasterBand band=\"", band + 1, '"'));
  return start == xml.npos ? "" : xml.substr(start, xml.find("</PAMRasterBand>", start) - start);
}

}  // namespace terrain::detail
