// Records stored field by field, so that a plain loop over them has one record in each SIMD lane.
#pragma once

#include <hwy/base.h>

#include <cstddef>
#include <cstring>
#include <utility>

/// Put before a loop over columns whose turns are independent. GCC cannot always prove that they
/// are, and other compilers check at run time.
#if HWY_COMPILER_GCC && !HWY_COMPILER_CLANG
#define TERRAIN_EACH_IN_A_LANE _Pragma("GCC ivdep")
#else
#define TERRAIN_EACH_IN_A_LANE
#endif

namespace terrain::detail {

/// Room for `capacity` records, which are unset at first. Every field of a record is a `Field`.
template <class Record, class Field, std::size_t capacity>
class Columns {
 public:
  static constexpr std::size_t field_count = sizeof(Record) / sizeof(Field);

  HWY_INLINE Record operator[](std::size_t index) const {
    Record record;
    get(index, reinterpret_cast<std::byte*>(&record), EachField());
    return record;
  }

  HWY_INLINE void set(std::size_t index, const Record& record) {
    put(index, reinterpret_cast<const std::byte*>(&record), EachField());
  }

  /// One field of every record, by its place in the record.
  const Field* column(std::size_t field) const { return columns_[field]; }

  /// The same by its name.
  HWY_INLINE const Field* column(Field Record::*member) const {
    const Record record{};
    const auto address = [](const auto& object) {
      return reinterpret_cast<const std::byte*>(&object);
    };
    return columns_[(address(record.*member) - address(record)) / sizeof(Field)];
  }

 private:
  using EachField = std::make_index_sequence<field_count>;

  // Field by field: GCC takes a `std::bit_cast` of a whole record through memory.

  static HWY_INLINE Field read(const std::byte* bytes) {
    Field value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }

  static HWY_INLINE void write(Field value, std::byte* bytes) {
    std::memcpy(bytes, &value, sizeof value);
  }

  template <std::size_t... field>
  HWY_INLINE void get(std::size_t index, std::byte* record,
                      std::index_sequence<field...> /*each*/) const {
    (write(columns_[field][index], record + field * sizeof(Field)), ...);
  }

  template <std::size_t... field>
  HWY_INLINE void put(std::size_t index, const std::byte* record,
                      std::index_sequence<field...> /*each*/) {
    ((columns_[field][index] = read(record + field * sizeof(Field))), ...);
  }

  alignas(64) Field columns_[field_count][capacity];
};

}  // namespace terrain::detail
