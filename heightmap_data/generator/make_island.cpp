// make_island FILE.png: writes the island as 16-bit grey, which stb_image_write cannot.
#include <zlib.h>

#include <cstdio>
#include <fstream>
#include <string>

#include "generator/island.hpp"

namespace {

using terrain::generator::Heightmap;

std::string big_endian(std::uint64_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) {
    text += static_cast<char>(value >> (8 * bytes));
  }
  return text;
}

const Bytef* bytes_of(const std::string& text) {
  return reinterpret_cast<const Bytef*>(text.data());
}

std::string chunk(const char* type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size(), 4) + body + big_endian(crc32_z(0, bytes_of(body), body.size()), 4);
}

/// Each row in PNG's "Sub" filter: every byte less the same byte of the sample before.
std::string filtered_rows(const Heightmap& map) {
  std::string rows;
  for (std::size_t i = 0; i < map.samples.size(); ++i) {
    const bool starts_row = i % map.layout.columns == 0;
    const int before = starts_row ? 0 : map.samples[i - 1];
    rows += starts_row ? "\1" : "";
    rows += static_cast<char>((map.samples[i] >> 8) - (before >> 8));
    rows += static_cast<char>(map.samples[i] - before);
  }
  return rows;
}

bool write_png(const Heightmap& map, const char* path) {
  const std::string rows = filtered_rows(map);
  uLongf size = compressBound(static_cast<uLong>(rows.size()));
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, bytes_of(rows),
                static_cast<uLong>(rows.size()), Z_BEST_COMPRESSION) != Z_OK) {
    return false;
  }
  packed.resize(size);

  const std::string header = big_endian(map.layout.columns, 4) + big_endian(map.layout.rows, 4) +
                             big_endian(16, 1) + big_endian(0, 4);  // Grey, and no interlace.
  std::ofstream file(path, std::ios::binary);
  file << "\x89PNG\r\n\x1a\n"
       << chunk("IHDR", header) << chunk("IDAT", packed) << chunk("IEND", "");
  return file.flush().good();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: make_island FILE.png\n", stderr);
    return 2;
  }
  if (!write_png(terrain::generator::island(), argv[1])) {
    std::perror(argv[1]);
    return 1;
  }
  return 0;
}
