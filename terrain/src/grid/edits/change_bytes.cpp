#include "grid/edits/change_bytes.hpp"

#include <bit>
#include <cmath>
#include <string>

#include "base/guarded.hpp"

namespace terrain::detail {
namespace {

using Bytes = std::span<const std::byte>;

constexpr std::uint32_t signature = 0x48435489;  // The bytes 0x89, 'T', 'C', 'H'.
constexpr std::uint32_t version = 1;
constexpr std::size_t header_bytes = 48;
constexpr std::size_t checksum_bytes = 8;

/// FNV-1a, 64 bits, over numbers as their little-endian bytes.
class Fnv {
 public:
  void add(std::uint64_t number, std::size_t bytes) {
    for (std::size_t index = 0; index < bytes; ++index) {
      hash_ = (hash_ ^ ((number >> (8 * index)) & 0xFFU)) * 0x100000001B3;
    }
  }

  std::uint64_t value() const { return hash_; }

 private:
  std::uint64_t hash_ = 0xCBF29CE484222325;
};

std::uint64_t checksum_of(Bytes bytes) {
  Fnv hash;
  for (const std::byte byte : bytes) {
    hash.add(std::to_integer<std::uint64_t>(byte), 1);
  }
  return hash.value();
}

/// Neither the tiling nor the storage is part of it, since copies may differ in those.
std::uint64_t hash_of(const Layout& layout) {
  Fnv hash;
  hash.add(static_cast<std::uint32_t>(layout.columns), 4);
  hash.add(static_cast<std::uint32_t>(layout.rows), 4);
  for (const double number : {layout.spacing_x, layout.spacing_y, layout.origin_x, layout.origin_y,
                              layout.height_scale, layout.height_offset}) {
    hash.add(std::bit_cast<std::uint64_t>(number + 0.0), 8);  // One zero stands for both.
  }
  hash.add(static_cast<std::uint8_t>(layout.diagonal), 1);
  hash.add(static_cast<std::uint8_t>(layout.up), 1);
  hash.add(bits_of(layout.nodata.value_or(no_height)), 4);
  return hash.value();
}

std::size_t value_bytes(Content content) { return is_by_cell(content) ? 1 : 4; }

/// Past the end it gives zeros, and says so afterwards.
class Reader {
 public:
  explicit Reader(Bytes bytes) : rest_(bytes) {}

  bool is_at_end() const { return rest_.empty(); }
  bool ran_out() const { return ran_out_; }

  std::uint64_t take(std::size_t bytes) {
    if (bytes > rest_.size()) {
      ran_out_ = true;
      rest_ = {};
      return 0;
    }
    std::uint64_t number = 0;
    for (std::size_t index = 0; index < bytes; ++index) {
      number |= std::to_integer<std::uint64_t>(rest_[index]) << (8 * index);
    }
    rest_ = rest_.subspan(bytes);
    return number;
  }

 private:
  Bytes rest_;
  bool ran_out_ = false;
};

bool is_sound(const Grid& grid, Content content, std::uint32_t bits) {
  const float value = float_of(bits);
  if (content == Content::heights) {
    return is_nan(value) ? bits == bits_of(value)
                         : value != grid.coding().void_value &&
                               std::abs(grid.coding().height_of(value)) <= greatest_length;
  }
  if (content == Content::holes) {
    return bits <= 3;
  }
  return content == Content::materials || std::isfinite(value);
}

/// False if it makes no sense.
bool read_change(const Grid& grid, Reader& reader, PageChange& change) {
  const std::uint64_t row = reader.take(4);
  const std::uint64_t column = reader.take(4);
  const auto content = static_cast<Content>(reader.take(1));
  const GridRect all = places_of(content, grid.all_cells());
  if (content > last_content || column * page_width >= static_cast<std::uint64_t>(all.columns) ||
      row * page_width >= static_cast<std::uint64_t>(all.rows)) {
    return false;
  }
  change.key = {static_cast<std::int32_t>(row), static_cast<std::int32_t>(column), content};
  change.check = static_cast<std::uint32_t>(reader.take(4));
  change.patch.places = reader.take(8);
  bool sound = (change.patch.places & ~places_within(change.key, all)) == 0;
  for_each_place(change.patch.places, [&](std::size_t index) {
    change.patch.values[index] = static_cast<std::uint32_t>(reader.take(value_bytes(content)));
    sound = sound && is_sound(grid, content, change.patch.values[index]);
  });
  return sound && !reader.ran_out();
}

Error bad_data(const std::string& message) { return {ErrorCode::bad_data, message}; }

}  // namespace

std::uint32_t check_of(const Page& page) {
  // A saved file drops a layer that is all zeros, and with it their signs.
  constexpr auto negative_zero = std::bit_cast<std::uint32_t>(-0.0F);
  Fnv hash;
  for (const std::uint32_t value : page) {
    hash.add(value == negative_zero ? 0 : value, 4);
  }
  return static_cast<std::uint32_t>(hash.value() >> 32U);
}

std::vector<std::byte> encode_changes(const Grid& grid, const Changes& changes) {
  std::vector<std::byte> bytes;
  const auto put = [&](std::uint64_t number, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
      bytes.push_back(static_cast<std::byte>(number >> (8 * index)));
    }
  };
  put(signature, 4);
  put(version, 4);
  put(hash_of(grid.layout), 8);
  put(changes.from_revision, 8);
  put(changes.to_revision, 8);
  put(changes.stamp.start, 8);
  put(changes.stamp.count, 8);
  for (const PageChange& change : changes.pages) {
    put(static_cast<std::uint32_t>(change.key.row), 4);
    put(static_cast<std::uint32_t>(change.key.column), 4);
    put(static_cast<std::uint8_t>(change.key.content), 1);
    put(change.check, 4);
    put(change.patch.places, 8);
    for_each_place(change.patch.places, [&](std::size_t index) {
      put(change.patch.values[index], value_bytes(change.key.content));
    });
  }
  put(checksum_of(bytes), checksum_bytes);
  return bytes;
}

Result<Changes> decode_changes(const Grid& grid, Bytes bytes) {
  if (Reader(bytes).take(4) != signature) {
    return bad_data("the bytes are not a terrain's changes, or their start is damaged");
  }
  if (bytes.size() < header_bytes + checksum_bytes ||
      checksum_of(bytes.first(bytes.size() - checksum_bytes)) !=
          Reader(bytes.last(checksum_bytes)).take(checksum_bytes)) {
    return bad_data("the changes are damaged or cut short: they do not match their checksum");
  }
  Reader reader(bytes.first(bytes.size() - checksum_bytes).subspan(4));
  if (const std::uint64_t theirs = reader.take(4); theirs != version) {
    return bad_data("the changes are of version " + std::to_string(theirs) +
                    " of their format, and this build reads version " + std::to_string(version));
  }
  if (reader.take(8) != hash_of(grid.layout)) {
    return bad_data("the changes are for another map: its size, place or scale differs");
  }
  Changes changes;
  changes.from_revision = reader.take(8);
  changes.to_revision = reader.take(8);
  changes.stamp.start = reader.take(8);
  changes.stamp.count = reader.take(8);
  while (!reader.is_at_end()) {
    PageChange change;
    if (!read_change(grid, reader, change) ||
        (!changes.pages.empty() && change.key <= changes.pages.back().key)) {
      return bad_data("the changes are damaged: page " + std::to_string(changes.pages.size()) +
                      " of them makes no sense");
    }
    changes.pages.push_back(change);
  }
  return changes;
}

}  // namespace terrain::detail
