// Many rays traced together, with the same bits as one at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/columns.hpp"
#include "collision/ray/ray.hpp"

namespace terrain::detail {

/// A ray's place in its bundle.
using Slot = std::int32_t;

/// A cell that a ray has come to, with the last two as in `Cell`.
struct CellMet {
  std::int32_t column;
  std::int32_t row;
  std::int32_t anti;
  std::int32_t cut;
};

struct RayBundle {
  /// More would spread the wait for the slowest ray wider, but outgrow the first-level cache.
  static constexpr std::size_t capacity = 128;

  /// Loops over lanes run to a multiple of this, which fills the widest vector.
  static constexpr std::size_t granule = 16;
  static constexpr std::size_t padded(std::size_t count) {
    return (count + granule - 1) / granule * granule;
  }

  /// Some slots, in order.
  struct List {
    /// Takes no branch, since none could be predicted.
    void add_if(bool condition, std::size_t slot) {
      slots[count] = static_cast<Slot>(slot);
      count += static_cast<std::size_t>(condition);
    }
    const Slot* begin() const { return slots; }
    const Slot* end() const { return slots + count; }

    std::size_t count = 0;
    Slot slots[capacity + granule];  ///< With room for a whole vector at the end.
  };

  HWY_INLINE Location location(std::size_t slot) const {
    const CellMet cell = cells[slot];
    return location_on(rays[slot], {cell.column, cell.row, static_cast<int>(halves[slot])},
                       fractions[slot]);
  }

  /// Set up to `padded(count)`, though to anything at all where a slot is not traced.
  Columns<Ray, double, capacity> rays;
  std::size_t count = 0;
  List traced;  ///< None of them is vertical, or on a grid line.

  // What `trace` gives: a status for each slot that is traced, and the hit of each that is `ok`.
  // The other hits are set too, up to `padded(count)`, but mean nothing.
  Status statuses[capacity];
  double fractions[capacity];
  double halves[capacity];
  Columns<CellMet, std::int32_t, capacity> cells;
};

void trace(const Grid& grid, RayBundle& bundle);

}  // namespace terrain::detail
