#include "io/readers/sidecars.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "gis/archives.hpp"

namespace terrain::detail {
namespace {

struct Sidecar {
  std::string name;
  std::string text;
};

std::optional<std::string> text_in(const std::string& name) {
  constexpr std::size_t longest = std::size_t{1} << 20;
  if (is_member(name)) {
    const auto bytes = unpack(name, longest);
    return bytes ? std::optional(ByteSource(*bytes, name).head(longest)) : std::nullopt;
  }
  const std::filesystem::path path = path_from_text(name);
  std::error_code absent;
  return is_regular_file(path, absent) ? std::optional(ByteSource(path, 0).head(longest))
                                       : std::nullopt;
}

/// The first of these that there is, with its ending in either case.
Sidecar find(const std::string& stem, std::initializer_list<std::string> endings) {
  for (std::string ending : endings) {
    for (int spelling = 0; spelling < 2 && !stem.empty(); ++spelling) {
      if (std::optional<std::string> text = text_in(stem + ending)) {
        return {stem + ending, std::move(*text)};
      }
      std::ranges::transform(ending, ending.begin(), [](char letter) {
        return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
      });
    }
  }
  return {};
}

/// The name without its extension. What lies beside a gzipped file is not gzipped.
std::string stem_of(const ByteSource& map) {
  constexpr std::string_view gzipped = "/vsigzip/";
  std::string name = map.gdal_name();
  if (name.starts_with(gzipped)) {
    name = name.substr(gzipped.size(), name.rfind('.') - gzipped.size());
  }
  return name.substr(0, name.size() - std::min(name.size(), map.extension().size()));
}

}  // namespace

Sidecars::Sidecars(const ByteSource& map) {
  const std::string stem = stem_of(map);
  const std::string own(map.extension().size() > 1 ? map.extension() : ".wld");
  world_file = find(stem, {own.substr(0, 2) + own.back() + 'w', own + 'w', ".wld"}).name;
  mask = find(map.gdal_name(), {".msk"}).name;
  const Sidecar system = find(stem, {".prj"});
  projection = system.text;

  // GIS programs leave their statistics beside whatever they have shown.
  constexpr auto meanings =
      std::to_array<std::string_view>({"<SRS", "<GeoTransform", "<GCP", "<NoData", "<Scale",
                                       "<Offset", "<UnitType", "<GeodataXform"});
  const Sidecar notes = find(map.gdal_name(), {".aux.xml"});
  if (std::ranges::any_of(meanings,
                          [&](auto tag) { return notes.text.find(tag) != std::string::npos; })) {
    auxiliary = notes.name;
  }
  names = {world_file, mask, system.name, notes.name};
  std::erase(names, "");
}

bool has_header_beside(const ByteSource& map) {
  const Sidecar header = find(stem_of(map), {".hdr", std::string(map.extension()) + ".hdr"});
  return !header.name.empty() && !header.text.starts_with("#?");  // That is a Radiance picture.
}

}  // namespace terrain::detail
