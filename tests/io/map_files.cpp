#include "io/map_files.hpp"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <sstream>

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace terrain::test {
namespace {

Picture row_of(const Picture& picture, int row) {
  const int length = picture.columns * picture.channels;
  const auto first = picture.values.begin() + row * length;
  return {picture.columns, 1, {first, first + length}, picture.channels};
}

Picture blue_first(Picture picture) {
  for (std::size_t i = 0; picture.channels >= 3 && i < picture.values.size();
       i += picture.channels) {
    std::swap(picture.values[i], picture.values[i + 2]);
  }
  return picture;
}

Picture as_rgb(const Picture& grey) {
  Picture rgb{grey.columns, grey.rows, {}, 3};
  for (const double value : grey.values) {
    rgb.values.insert(rgb.values.end(), 3, value);
  }
  return rgb;
}

void append_to(void* file, void* data, int size) {
  static_cast<File*>(file)->append(static_cast<const char*>(data), size);
}

File text_rows(const Picture& picture) {
  std::ostringstream text;
  text.precision(9);
  for (std::size_t i = 0; i < picture.values.size(); ++i) {
    text << picture.values[i] << ((i + 1) % (picture.columns * picture.channels) == 0 ? '\n' : ' ');
  }
  return text.str();
}

File pgm_header(const char* magic, const Picture& picture, int highest) {
  std::ostringstream text;
  text << magic << "\n# a comment\n" << picture.columns << ' ' << picture.rows << '\n' << highest;
  return text.str() + '\n';
}

struct TiffEntry {
  int type;
  std::size_t count;
  File bytes = {};
};

template <class Values>
TiffEntry tiff_entry(const Values& values) {
  using Value = typename Values::value_type;
  if constexpr (std::is_same_v<Value, char>) {
    return {2, values.size() + 1, values + '\0'};
  } else if constexpr (std::is_same_v<Value, double>) {
    return {12, values.size(), float_rows({0, 0, values}, 64)};
  } else {
    TiffEntry entry{sizeof(Value) == 2 ? 3 : 4, values.size()};
    for (const Value value : values) {
      entry.bytes += integer_bytes(value, sizeof value);
    }
    return entry;
  }
}

File tiff_directory(const TiffTags& tags, std::size_t offset) {
  File directory = integer_bytes(std::ssize(tags), 2);
  File long_values;
  const std::size_t after = offset + 2 + 12 * tags.size() + 4;
  for (const auto& [tag, values] : tags) {
    TiffEntry entry = std::visit([](const auto& list) { return tiff_entry(list); }, values);
    directory +=
        integer_bytes(tag, 2) + integer_bytes(entry.type, 2) + integer_bytes(entry.count, 4);
    if (entry.bytes.size() <= 4) {
      entry.bytes.resize(4);
      directory += entry.bytes;
    } else {
      directory += integer_bytes(after + long_values.size(), 4);
      long_values += entry.bytes;
    }
  }
  return directory + integer_bytes(0, 4) + long_values;
}

}  // namespace

File integer_bytes(std::int64_t value, int bytes, Order order) {
  File file;
  for (int i = 0; i < bytes; ++i) {
    file += static_cast<char>(value >> 8 * (order == Order::little ? i : bytes - 1 - i));
  }
  return file;
}

File integer_rows(const Picture& picture, int bits, Order order) {
  File file;
  for (std::size_t i = 0; i < picture.values.size(); ++i) {
    const auto value = static_cast<std::int64_t>(picture.values[i]);
    if (bits >= 8) {
      file += integer_bytes(value, bits / 8, order);
      continue;
    }
    const std::size_t bit = i % picture.columns * bits % 8;
    file.append(bit == 0 ? 1 : 0, '\0');
    file.back() = static_cast<char>(file.back() | value << (8 - bits - bit));
  }
  return file;
}

File float_rows(const Picture& picture, int bits, Order order) {
  File file;
  for (const double value : picture.values) {
    file += bits == 64
                ? integer_bytes(std::bit_cast<std::int64_t>(value), 8, order)
                : integer_bytes(std::bit_cast<std::int32_t>(static_cast<float>(value)), 4, order);
  }
  return file;
}

File deflated(const File& bytes) {
  uLongf size = compressBound(static_cast<uLong>(bytes.size()));
  File packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(bytes.data()), static_cast<uLong>(bytes.size()));
  packed.resize(size);
  return packed;
}

File png_chunk(const std::string& type, const File& data) {
  const File covered = type + data;
  const uLong checksum =
      crc32(0, reinterpret_cast<const Bytef*>(covered.data()), static_cast<uInt>(covered.size()));
  return integer_bytes(std::ssize(data), 4, Order::big) + covered +
         integer_bytes(static_cast<std::int64_t>(checksum), 4, Order::big);
}

File png(const Picture& picture, int bits, const File& chunks) {
  File rows;
  for (int row = 0; row < picture.rows; ++row) {
    rows += '\0';
    rows += integer_rows(row_of(picture, row), bits, Order::big);
  }
  const int colour_type = (chunks.find("PLTE") != File::npos ? 3 : 0) +
                          (picture.channels >= 3 ? 2 : 0) + (picture.channels % 2 == 0 ? 4 : 0);
  const File header = integer_bytes(picture.columns, 4, Order::big) +
                      integer_bytes(picture.rows, 4, Order::big) + integer_bytes(bits, 1) +
                      integer_bytes(colour_type, 4);
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + chunks +
         png_chunk("IDAT", deflated(rows)) + png_chunk("IEND", "");
}

File jpeg(const Picture& picture) {
  File file;
  stbi_write_jpg_to_func(append_to, &file, picture.columns, picture.rows, picture.channels,
                         integer_rows(picture, 8).data(), 100);
  return file;
}

File hdr(const Picture& picture) {
  File file;
  const std::vector<float> values(picture.values.begin(), picture.values.end());
  stbi_write_hdr_to_func(append_to, &file, picture.columns, picture.rows, picture.channels,
                         values.data());
  return file;
}

File bmp(const Picture& picture, int bits, const std::vector<int>& greys, bool top_down) {
  File palette;
  for (const int grey : greys) {
    palette += integer_bytes(grey * 0x010101, 4);
  }
  File rows;
  for (int i = 0; i < picture.rows; ++i) {
    const Picture row = row_of(picture, top_down ? i : picture.rows - 1 - i);
    rows += integer_rows(blue_first(row), bits / picture.channels);
    rows.resize((rows.size() + 3) / 4 * 4);
  }
  const std::int64_t offset = 54 + std::ssize(palette);
  return "BM" + integer_bytes(offset + std::ssize(rows), 8) + integer_bytes(offset, 4) +
         integer_bytes(40, 4) + integer_bytes(picture.columns, 4) +
         integer_bytes(top_down ? -picture.rows : picture.rows, 4) + integer_bytes(1, 2) +
         integer_bytes(bits, 2) + File(16, '\0') + integer_bytes(std::ssize(greys), 8) + palette +
         rows;
}

File tga(const Picture& picture, int bits, bool run_length, bool top_down) {
  const int kind = (picture.channels >= 3 ? 2 : 3) + (run_length ? 8 : 0);
  const int pixel_bytes = bits / 8 * picture.channels;
  File file = integer_bytes(kind << 16, 4) + File(8, '\0') + integer_bytes(picture.columns, 2) +
              integer_bytes(picture.rows, 2) + integer_bytes(8 * pixel_bytes, 1) +
              integer_bytes((top_down ? 32 : 0) + (picture.channels % 2 == 0 ? 8 : 0), 1);
  for (int i = 0; i < picture.rows; ++i) {
    const Picture row = row_of(picture, top_down ? i : picture.rows - 1 - i);
    const File pixels = integer_rows(blue_first(row), bits);
    const auto pixel = [&](int column) { return pixels.substr(column * pixel_bytes, pixel_bytes); };
    for (int column = 0; run_length && column < picture.columns;) {
      // A run, or else up to three pixels as they are.
      int count = 1;
      while (count < 128 && column + count < picture.columns &&
             pixel(column + count) == pixel(column)) {
        ++count;
      }
      const bool repeats = count > 1;
      count = repeats ? count : std::min(3, picture.columns - column);
      file += integer_bytes((repeats ? 128 : 0) + count - 1, 1);
      file += pixels.substr(column * pixel_bytes, (repeats ? 1 : count) * pixel_bytes);
      column += count;
    }
    file += run_length ? "" : pixels;
  }
  return file;
}

File binary_pgm(const Picture& picture, int highest) {
  return pgm_header(picture.channels == 3 ? "P6" : "P5", picture, highest) +
         integer_rows(picture, highest > 255 ? 16 : 8, Order::big);
}

File text_pgm(const Picture& picture, int highest) {
  return pgm_header(picture.channels == 3 ? "P3" : "P2", picture, highest) + text_rows(picture);
}

File esri_ascii(const Picture& picture, const std::string& header) {
  std::ostringstream text;
  text << "ncols " << picture.columns << "\nnrows " << picture.rows << '\n' << header;
  return text.str() + text_rows(picture);
}

File tiff(const Picture& picture, int bits, Number number, TiffTags tags,
          std::vector<File> blocks) {
  if (blocks.empty()) {
    blocks = {number == Number::real ? float_rows(picture, bits) : integer_rows(picture, bits)};
  }
  File pixels;
  Longs offsets;
  Longs lengths;
  for (const File& block : blocks) {
    offsets.push_back(block.empty() ? 0 : static_cast<std::uint32_t>(8 + pixels.size()));
    lengths.push_back(static_cast<std::uint32_t>(block.size()));
    pixels += block;
  }
  const auto shorts = [](int count, int value) {
    return Shorts(count, static_cast<std::uint16_t>(value));
  };
  const bool tiled = tags.contains(tile_width);
  tags.emplace(image_width, Longs{static_cast<std::uint32_t>(picture.columns)});
  tags.emplace(image_length, Longs{static_cast<std::uint32_t>(picture.rows)});
  tags.emplace(258, shorts(picture.channels, bits));
  tags.emplace(photometric, shorts(1, picture.channels >= 3 ? 2 : 1));
  tags.emplace(tiled ? 324 : 273, offsets);
  tags.emplace(277, shorts(1, picture.channels));
  tags.emplace(tiled ? 325 : 279, lengths);
  tags.emplace(339, shorts(picture.channels, static_cast<int>(number)));
  return "II" + integer_bytes(42, 2) + integer_bytes(8 + std::ssize(pixels), 4) + pixels +
         tiff_directory(tags, 8 + pixels.size());
}

File with_tiff_mask(File file, const Picture& mask) {
  const auto number_at = [&](std::size_t place) {
    return static_cast<std::uint8_t>(file[place]) +
           256U * static_cast<std::uint8_t>(file[place + 1]);
  };
  const auto longs = [](std::int64_t value) { return Longs{static_cast<std::uint32_t>(value)}; };
  const File pixels = integer_rows(mask, 1);
  const TiffTags tags = {{254, longs(4)},
                         {image_width, longs(mask.columns)},
                         {image_length, longs(mask.rows)},
                         {photometric, Shorts{4}},
                         {273, longs(std::ssize(file))},
                         {279, longs(std::ssize(pixels))}};
  const std::size_t link = number_at(4) + 2 + 12 * number_at(number_at(4));
  file += pixels;
  file.replace(link, 4, integer_bytes(std::ssize(file), 4));
  return file + tiff_directory(tags, file.size());
}

Shorts geo_key_directory(const std::map<int, int>& keys) {
  Shorts directory = {1, 1, 0, static_cast<std::uint16_t>(keys.size())};
  for (const auto& [key, value] : keys) {
    for (const int number : {key, 0, 1, value}) {
      directory.push_back(static_cast<std::uint16_t>(number));
    }
  }
  return directory;
}

std::vector<NamedFile> in_every_format(const Picture& picture) {
  std::vector<int> ramp(256);
  std::generate(ramp.begin(), ramp.end(), [level = 0]() mutable { return level++; });
  return {
      {"8.png", png(picture, 8)},
      {"16.png", png(picture, 16)},
      {"rgb.png", png(as_rgb(picture), 8)},
      {"a.jpg", jpeg(picture), 2},
      {"a.hdr", hdr(picture)},
      {"8.bmp", bmp(picture, 8, ramp)},
      {"top-down.bmp", bmp(picture, 8, ramp, true)},
      {"24.bmp", bmp(as_rgb(picture), 24)},
      {"8.tga", tga(picture)},
      {"16.tga", tga(picture, 16)},
      {"top-down.tga", tga(picture, 8, false, true)},
      {"24.tga", tga(as_rgb(picture))},
      {"run-length.tga", tga(picture, 8, true)},
      {"run-length-16.tga", tga(picture, 16, true)},
      {"run-length-24.tga", tga(as_rgb(picture), 8, true, true)},
      {"8.pgm", binary_pgm(picture, 255)},
      {"16.pgm", binary_pgm(picture, 65535)},
      {"a.ppm", binary_pgm(as_rgb(picture), 255)},
      {"text.pgm", text_pgm(picture, 255)},
#ifdef TERRAIN_WITH_TIFF
      {"16.tif", tiff(picture, 16, Number::whole)},
      {"deflate.tif", compressed_tiff(picture, 8, 3, true)},
#endif
#ifdef TERRAIN_WITH_OPENEXR
      {"a.exr", exr(picture)},
      {"tiled.exr", exr(picture, {.tiled = true})},
#endif
  };
}

}  // namespace terrain::test
