// Many rays traced together, with the same bits as one at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/columns.hpp"
#include "collision/ray/ray.hpp"

namespace terrain::detail {

/// A ray's place in its bundle.
using Slot = std::int32_t;

/// A cell that a ray has come to. `anti` and `cut` mean what they do in `Cell`.
struct CellMet {
  std::int32_t column = 0;
  std::int32_t row = 0;
  std::int32_t anti = 0;
  std::int32_t cut = 0;
};

struct RayBundle {
  /// More would spread the wait for the slowest ray wider, but outgrow the first-level cache.
  static constexpr std::size_t capacity = 128;

  /// Fewer rays than this are done sooner one by one.
  static constexpr std::size_t fewest_together = 12;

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

  /// For a slot that was traced.
  HWY_INLINE Status status(std::size_t slot) const {
    static constexpr Status statuses[] = {Status::clear, Status::not_loaded, Status::ok};
    return statuses[static_cast<int>(reached_missing_tile[slot]) +
                    2 * static_cast<int>(is_hit(slot))];
  }
  bool is_hit(std::size_t slot) const { return fractions[slot] < RayHit::never; }

  // Every array is set up to `padded(count)`.

  std::size_t count = 0;
  /// 1 or 0. No ray that is traced is vertical. The others may be anything.
  std::int32_t is_traced[capacity];
  Columns<Ray, double, capacity> rays;

  // What `trace` gives.
  bool reached_missing_tile[capacity];
  double fractions[capacity];  ///< `RayHit::never` for a miss, and then the rest means nothing.
  double halves[capacity];
  Columns<CellMet, std::int32_t, capacity> cells;
};

void trace(const Grid& grid, RayBundle& bundle);

}  // namespace terrain::detail
