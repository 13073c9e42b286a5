// One trial of the loader. An input is a file, and then two bytes that choose its name and options.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <vector>

#include "terrain/load.hpp"
#include "terrain/map_file.hpp"

namespace terrain::test {

inline LoadOptions options_by_bits(unsigned bits) {
  LoadOptions options{.flip_rows = (bits & 1U) != 0, .max_samples = 1 << 15};
  if ((bits & 2U) != 0) {
    options.up = UpAxis::y;
  }
  if ((bits & 4U) != 0) {
    options.nodata = 7;
  }
  const unsigned detail = bits >> 6U;
  switch (bits >> 3U & 7U) {
    case 1:
      options.channel = static_cast<Channel>(detail);
      break;
    case 2:
      options.encoding = static_cast<Encoding>(detail & 1U);
      break;
    case 3:
      options.height_range = Interval{-5, 100};
      break;
    case 4:
      options.preset = Preset{.engine = detail < 2 ? Engine::mujoco : Engine::raylib,
                              .size = std::array{3.0, 4.0, 5.0}};
      break;
    case 5:
      options.raw_type = static_cast<RawType>(detail + 1);
      break;
    default:
      break;
  }
  return options;
}

inline void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

inline std::span<const std::byte> bytes_of(const MapSamples& samples) {
  return std::visit([](auto values) { return std::as_bytes(values); }, samples.values);
}

/// Returns libFuzzer's verdict, which keeps inputs of other formats out of the corpus.
inline int try_map(std::span<const std::uint8_t> input, std::initializer_list<MapFormat> formats) {
  constexpr int keep = 0;
  constexpr int discard = -1;
  if (input.size() < 2) {
    return discard;
  }
  constexpr std::array<const char*, 4> names = {"map", "map.tga", "map.raw", "N01W002.hgt"};
  const char* const name = names[input[input.size() - 2] % names.size()];
  const LoadOptions options = options_by_bits(input.back());
  // A copy, so that AddressSanitizer guards the file's own end.
  const std::vector<std::uint8_t> copy(input.begin(), input.end() - 2);
  const auto bytes = std::as_bytes(std::span(copy));

  Result<MapFile> file = MapFile::open(bytes, options, name);
  if (!file) {
    require(file.error().message.starts_with(name));
    return keep;
  }
  if (std::find(formats.begin(), formats.end(), file->info().format) == formats.end()) {
    return discard;
  }
  const Result<MapSamples> whole = file->read();
  if (!whole) {
    require(whole.error().message.starts_with(name));
    return keep;
  }

  // The last row alone must be the last row of the whole, which also finds samples left unset.
  const Result<MapSamples> row = file->read_rows(whole->layout.rows - 1, 1);
  require(row.has_value());
  const std::span<const std::byte> tail = bytes_of(*whole).last(bytes_of(*row).size());
  require(std::memcmp(tail.data(), bytes_of(*row).data(), tail.size()) == 0);

  const Result<LoadedMap> map = load_map(bytes, options, name);
  require(map ? map->terrain.layout() == whole->layout : map.error().message.starts_with(name));
  return keep;
}

}  // namespace terrain::test
