// A quick look at the planes of all the triangles in a window. Compiled once per SIMD target.
//
// A triangle's plane bounds its key from below, and the bound is exact if the plane's contact is
// inside the triangle. So when the least bound is exact, as it mostly is, that face is the answer
// and no edge needs testing.
#if defined(TERRAIN_FACE_SCAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_FACE_SCAN_INL
#undef TERRAIN_FACE_SCAN_INL
#else
#define TERRAIN_FACE_SCAN_INL
#endif

#include "collision/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// What a query makes of one plane in each lane.
struct PlaneContact {
  Floats key;
  Floats drop;  ///< The contact is at (slope_x, slope_y, −1)·drop from the shape's centre.
};

/// A scanning query also has:
///   on_plane(clearance, normal_squared)  for planes that are this far below its origin;
///   bound(key, excess_squared)           a lower bound, for a contact this far off its triangle;
///   measure_of(key), best()              to record a contact on a face.
class FaceScan {
 public:
  template <class Query>
  HWY_INLINE FaceScan(const Grid& grid, const Window& window, const Query& query) {
    const Frame frame(query.origin, window);
    HWY_UNROLL(2)
    for (int first = 0; first < 16; first += lanes) {
      if (first >= 8 && window.cells.rows <= 2) {
        queue.set(first, hn::FirstN(floats, 0), zero());
      } else {
        scan(grid, window, frame, query, first);
      }
    }
  }

  /// Offers the face that gave a cell its bound. False if that bound was not exact.
  template <class Query>
  HWY_INLINE bool offer_face(const Grid& grid, const Window& window, int square,
                             Query& query) const {
    if (!(excess_[square] <= 0)) {
      return false;
    }
    const int half = static_cast<int>(half_[square]);
    const std::int32_t column = window.cells.column + (square & 3);
    const std::int32_t row = window.cells.row + (square >> 2);
    const TriangleId triangle = grid.triangle_id(column, row, half);
    if (query.best().loses_to(key_[square], triangle)) {
      // In the mirrored cell, half 0 has its right angle at (1,0), and half 1 at (0,1).
      query.best() = {key_[square],
                      triangle,
                      column,
                      row,
                      half,
                      std::abs(1 - half_[square] - x_[square]),
                      std::abs(half_[square] - y_[square]),
                      true,
                      {},
                      Query::measure_of(key_[square])};
    }
    return true;
  }

  SquareQueue queue;

 private:
  struct Half {
    Floats bound;
    Floats key;
    Floats excess;
    Floats x;
    Floats y;
  };

  template <class Query>
  HWY_INLINE void scan(const Grid& grid, const Window& window, const Frame& frame,
                       const Query& query, int first) {
    const Floats column = hn::Load(floats, column_of_square + first);
    const Floats row = hn::Load(floats, row_of_square + first);
    Floats x = all(frame.x) - column;
    const Floats y = all(frame.y) - row;
    Floats near_left = heights_from(window, first % 4, first / 4);
    Floats near_right = heights_from(window, first % 4 + 1, first / 4);
    Floats far_left = heights_from(window, first % 4, first / 4 + 1);
    Floats far_right = heights_from(window, first % 4 + 1, first / 4 + 1);
    if (grid.layout.diagonal != Diagonal::main) {
      // Mirrored along x, a cell with the anti diagonal has the main one.
      const Flags anti =
          hn::RebindMask(floats, anti_bits(grid, window, hn::ConvertTo(ints, column),
                                           hn::ConvertTo(ints, row)) == hn::Set(ints, 1));
      x = pick(anti, all(1.0F) - x, x);
      swap_where(anti, near_left, near_right);
      swap_where(anti, far_left, far_right);
    }
    const Floats over_corner = zero() - frame.above(near_left);
    const Half lower = half_of<0>(grid, query, {x, y, over_corner}, near_right - near_left,
                                  far_right - near_right);
    const Half upper =
        half_of<1>(grid, query, {x, y, over_corner}, far_right - far_left, far_left - near_left);

    const Floats lower_bound =
        pick(is_uncut(window, first, 0), lesser(lower.bound, all(infinity)), all(infinity));
    const Flags upper_wins = both(is_uncut(window, first, 1), upper.bound < lower_bound);
    const Floats bound = pick(upper_wins, upper.bound, lower_bound);
    queue.set(first, bound < all(infinity), bound);
    hn::Store(hn::IfThenElseZero(upper_wins, all(1.0F)), floats, half_ + first);
    hn::Store(pick(upper_wins, upper.key, lower.key), floats, key_ + first);
    hn::Store(pick(upper_wins, upper.excess, lower.excess), floats, excess_ + first);
    hn::Store(pick(upper_wins, upper.x, lower.x), floats, x_ + first);
    hn::Store(pick(upper_wins, upper.y, lower.y), floats, y_ + first);
  }

  /// `origin` is the query's, from the cell's corner (0,0), with x and y in cells.
  template <int half, class Query>
  static HWY_INLINE Half half_of(const Grid& grid, const Query& query, const Vectors& origin,
                                 Floats rise_x, Floats rise_y) {
    const Floats one = all(1.0F);
    const Floats slope_x = rise_x * all(grid.cell_shape.per_unit_x);
    const Floats slope_y = rise_y * all(grid.cell_shape.per_unit_y);
    const PlaneContact contact = query.on_plane(origin.z - (origin.x * rise_x + origin.y * rise_y),
                                                slope_x * slope_x + (slope_y * slope_y + one));
    const Floats x = origin.x + slope_x * all(grid.cell_shape.per_unit_x) * contact.drop;
    const Floats y = origin.y + slope_y * all(grid.cell_shape.per_unit_y) * contact.drop;
    // How far the contact is beyond the triangle's edges, seen from above.
    const Floats past_legs = half == 0 ? greater((x - one) * all(grid.cell_shape.spacing_x),
                                                 (zero() - y) * all(grid.cell_shape.spacing_y))
                                       : greater((zero() - x) * all(grid.cell_shape.spacing_x),
                                                 (y - one) * all(grid.cell_shape.spacing_y));
    const Floats excess = greater(
        greater((half == 0 ? y - x : x - y) * all(grid.cell_shape.altitude), zero()), past_legs);
    return {query.bound(contact.key, excess * excess), contact.key, excess, x, y};
  }

  static HWY_INLINE Flags is_uncut(const Window& window, int first, int half) {
    static constexpr auto bits = [] {
      std::array<std::int32_t, 16> of_square{};
      for (int square = 0; square < 16; ++square) {
        of_square[square] = 1 << (2 * square);
      }
      return of_square;
    }();
    return hn::RebindMask(
        floats, hn::TestBit(hn::Set(ints, static_cast<std::int32_t>(window.uncut >> half)),
                            hn::LoadU(ints, bits.data() + first)));
  }

  static HWY_INLINE void swap_where(Flags which, Floats& a, Floats& b) {
    const Floats was_a = a;
    a = pick(which, b, a);
    b = pick(which, was_a, b);
  }

  // For each cell, of the half with the lesser bound.
  alignas(32) float half_[16];
  alignas(32) float key_[16];
  alignas(32) float excess_[16];
  alignas(32) float x_[16];
  alignas(32) float y_[16];
};

/// Searches a window for a scanning query.
template <class Query>
HWY_INLINE void scan_window(const Grid& grid, const Window& window, Query& query) {
  FaceScan scan(grid, window, query);
  for (std::int32_t next = scan.queue.front(); SquareQueue::key_of(next) <= query.limit();
       next = scan.queue.front()) {
    if (scan.offer_face(grid, window, SquareQueue::square_of(next), query)) {
      return;
    }
    test_quarter(window, scan.queue.take_quarter(next), query);
  }
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
