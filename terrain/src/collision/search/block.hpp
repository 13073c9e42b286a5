// A batch is answered in blocks. A kernel takes a block with one query in each SIMD lane, settles
// the plain ones, and leaves the rest to be asked singly.
#pragma once

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "collision/search/contact.hpp"
#include "terrain/strided.hpp"

namespace terrain::detail {

constexpr std::size_t block_size = 64;
/// Fewer queries than this are quicker to ask singly.
constexpr std::size_t least_block = 8;

/// A bit for each query of a block.
using QuerySet = std::uint64_t;

constexpr QuerySet first_queries(std::size_t count) {
  return count == block_size ? ~QuerySet{0} : (QuerySet{1} << count) - 1;
}

constexpr bool has_query(QuerySet set, std::size_t query) { return ((set >> query) & 1U) != 0; }

template <class Visit>
void for_each_query(QuerySet set, Visit visit) {
  for (; set != 0; set &= set - 1) {
    visit(static_cast<std::size_t>(std::countr_zero(set)));
  }
}

/// Reads an element of a batch, and asks for the one a block later. Blocks are read in bursts,
/// which the processor's own prefetcher does not keep up with.
template <class T>
HWY_INLINE T& read_ahead(const Strided<T>& view, std::size_t index) {
  // As an integer, because it may lie past the end, which a prefetch does not mind.
  const std::uintptr_t later =
      reinterpret_cast<std::uintptr_t>(&view[index]) + block_size * view.stride();
  hwy::Prefetch(reinterpret_cast<const char*>(later));  // NOLINT(performance-no-int-to-ptr)
  return view[index];
}

template <class T>
struct alignas(64) PerQuery : std::array<T, block_size> {};

template <class T>
struct PointPerQuery {
  Point<T> operator[](std::size_t query) const { return {x[query], y[query], z[query]}; }

  void set(std::size_t query, const Point<T>& point) {
    x[query] = point.x;
    y[query] = point.y;
    z[query] = point.z;
  }

  /// Kernels read whole vectors, so what follows the last query must be defined.
  void pad_from(std::size_t count) {
    constexpr std::size_t widest_vector = 16;
    for (; count % widest_vector != 0; ++count) {
      set(count, {});
    }
  }

  PerQuery<T> x;
  PerQuery<T> y;
  PerQuery<T> z;
};

/// What a kernel found. A query that is in neither set has to be asked singly.
struct BlockContacts {
  /// For a query that is `touching`.
  Contact contact(const Grid& grid, std::size_t query) const {
    return {{x[query], y[query], height[query]},
            normal[query],
            grid.material(column[query], row[query]),
            triangle[query]};
  }

  /// Defines what later loops over whole vectors read.
  void clear_lanes(std::size_t first, std::size_t count) {
    for (std::size_t query = first; query < first + count; ++query) {
      on_face[query] = 0;
      normal.set(query, {});
      offset.set(query, {});
      measure[query] = 0;
    }
  }

  QuerySet touching = 0;
  QuerySet missing = 0;  ///< Known to have no contact.
  PerQuery<double> x;
  PerQuery<double> y;
  PerQuery<float> height;
  PerQuery<TriangleId> triangle;
  PerQuery<std::int32_t> column;
  PerQuery<std::int32_t> row;
  PerQuery<std::int32_t> on_face;
  PointPerQuery<float> normal;
  PointPerQuery<float> offset;  ///< As in `Candidate`.
  PerQuery<float> measure;      ///< As the query's formula has it.
};

}  // namespace terrain::detail
