#include "io/baked/georeference_bytes.hpp"

#include <type_traits>

#include "io/baked/zstd_frames.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

using Length = std::uint32_t;

/// The fields in the file's order. A new member stops the bindings from compiling, so it cannot be
/// left out of files by accident.
template <class Place, class Visit>
void visit_fields(Place& place, Visit&& visit) {
  auto& [system, system_name, x, y, ground_unit, height_unit, ellipsoid, pixel_is_area, stretch] =
      place;
  auto& [extent, columns, rows, steps] = stretch;
  static_assert(sizeof x == 16 && sizeof ellipsoid == 16 && sizeof extent == 32 &&
                sizeof steps[0] == 12);
  visit(system);
  visit(system_name);
  visit(x);
  visit(y);
  for (auto* unit : {&ground_unit, &height_unit}) {
    auto& [name, metres, is_angle] = *unit;
    visit(name);
    visit(metres);
    visit(is_angle);
  }
  visit(ellipsoid);
  visit(pixel_is_area);
  visit(extent);
  visit(columns);
  visit(rows);
  visit(steps);
}

template <class Field>
void append_field(const Field& field, Buffer<std::byte>& out) {
  Bytes bytes;
  if constexpr (std::is_trivially_copyable_v<Field>) {
    bytes = std::as_bytes(std::span(&field, 1));
  } else {
    append_field(static_cast<Length>(field.size()), out);
    bytes = std::as_bytes(std::span(field));
  }
  out.resize(out.size() + bytes.size());
  std::ranges::copy_backward(bytes, out.end());
}

bool take_bytes(Bytes& in, std::span<std::byte> into) {
  if (in.size() < into.size()) {
    return false;
  }
  std::ranges::copy(in.first(into.size()), into.begin());
  in = in.subspan(into.size());
  return true;
}

template <class Field>
bool take_field(Bytes& in, Field& field) {
  if constexpr (std::is_same_v<Field, bool>) {
    std::uint8_t byte = 0;
    const bool is_there = take_field(in, byte);
    field = byte == 1;
    return is_there && byte <= 1;
  } else if constexpr (std::is_trivially_copyable_v<Field>) {
    return take_bytes(in, std::as_writable_bytes(std::span(&field, 1)));
  } else {
    Length length = 0;
    if (!take_field(in, length) || length > in.size() / sizeof field[0]) {
      return false;
    }
    field.resize(length);
    return take_bytes(in, std::as_writable_bytes(std::span(field)));
  }
}

}  // namespace

Buffer<std::byte> encode_georeference(const Georeference& place, bool compress) {
  Buffer<std::byte> stored;
  append_field(Length{0}, stored);
  visit_fields(place, [&](const auto& field) { append_field(field, stored); });
  if (stored.size() > longest_georeference) {
    refuse(ErrorCode::too_large, "the georeference takes ", stored.size(),
           " bytes, and a file has room for ", longest_georeference);
  }
  if (!compress) {
    return stored;
  }
  const Bytes fields = Bytes(stored).subspan(sizeof(Length));
  Buffer<std::byte> packed;
  append_field(static_cast<Length>(fields.size()), packed);
  FrameWriter().append(fields, Effort::thorough, packed);
  return packed.size() < stored.size() ? packed : stored;
}

std::optional<Georeference> decode_georeference(Bytes stored) {
  Length unpacked_bytes = 0;
  if (!take_field(stored, unpacked_bytes) || unpacked_bytes > longest_georeference) {
    return std::nullopt;
  }
  Buffer<std::byte> unpacked(unpacked_bytes);
  if (unpacked_bytes > 0 && !(FrameReader().take(stored, unpacked) && stored.empty())) {
    return std::nullopt;
  }
  Bytes fields = unpacked_bytes > 0 ? Bytes(unpacked) : stored;
  Georeference place;
  bool is_whole = true;
  visit_fields(place, [&](auto& field) { is_whole = is_whole && take_field(fields, field); });
  return is_whole && fields.empty() ? std::optional(std::move(place)) : std::nullopt;
}

}  // namespace terrain::detail
