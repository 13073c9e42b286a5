// The features inside 2×2 cells, which are all that a character usually touches. The eight faces
// and eight edges fill one vector, where a cell in each lane would take five. Compiled once per
// SIMD target.
//
//      +-------+-------+     The lanes are in the order of cell_parts.hpp. Lane 0 also tries the
//      | 10  / | 14  / |     vertex in the middle.
//      |  11  12  15   |
//      | /   9 | /  13 |
//      +---3---+---8---+
//      | 1   / | 6   / |
//      |   2   4   7   |
//      | /   0 | /   5 |
//      +-------+-------+
#if defined(TERRAIN_QUAD_FEATURES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_QUAD_FEATURES_INL
#undef TERRAIN_QUAD_FEATURES_INL
#else
#define TERRAIN_QUAD_FEATURES_INL
#endif

#include "collision/features/features-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// A `Contacts::part` of a window names its square too, in steps of this.
constexpr std::int32_t parts_per_square = 16;

/// What each lane holds, for one pattern of diagonals. Vertices are numbered as squares are.
struct QuadLanes {
  template <class T>
  using Each = std::array<T, squares>;

  /// A feature runs from `start` to `end`, and a face also to `side`.
  alignas(64) Each<std::int32_t> start{};
  Each<std::int32_t> end{};
  Each<std::int32_t> side{};
  Each<std::int32_t> part{};
  Each<std::int32_t> last_square{};  ///< The bit of the last cell that the feature needs.
  Each<float> column{};              ///< Of `start`.
  Each<float> row{};
  Each<float> rank{};
  // Which way it runs to `end`: one of these is ±1, where the sign is that along x.
  Each<float> on_x{};
  Each<float> on_y{};
  Each<float> on_diagonal{};
  Each<float> to_side{};  ///< 1 if `side` is to the left of that, −1 to the right, 0 for an edge.
};

/// `antis` has a bit for each of the four cells, which are numbered as corners are.
constexpr QuadLanes quad_lanes_for(unsigned antis) {
  const auto square_of = [](int corner) {
    return column_of_corner(corner) + leaf_cells * row_of_corner(corner);
  };
  QuadLanes quad;
  int lane = 0;
  for (int cell = 0; cell < 4; ++cell) {
    const int anti = static_cast<int>((antis >> cell) & 1U);
    for (const Part part :
         {Part::face_0, Part::face_1, Part::diagonal, Part::far_edge, Part::right_edge}) {
      const int neighbour =
          corner_at(part == Part::right_edge ? 1 : 0, part == Part::far_edge ? 1 : 0);
      if ((cell & neighbour) != 0) {
        continue;  // It is on the outline.
      }
      const auto [start, end] = ends_of(part, anti);
      const int side = is_face(part) ? detail::corners_of(half_of_face(part), anti)[2] : start;
      const int across = column_of_corner(end) - column_of_corner(start);
      const int down = row_of_corner(end) - row_of_corner(start);
      quad.start[lane] = square_of(cell) + square_of(start);
      quad.end[lane] = square_of(cell) + square_of(end);
      quad.side[lane] = square_of(cell) + square_of(side);
      quad.part[lane] = square_of(cell) * parts_per_square + static_cast<int>(part);
      quad.last_square[lane] = 1 << square_of(cell | neighbour);
      quad.column[lane] = static_cast<float>(column_of_corner(cell) + column_of_corner(start));
      quad.row[lane] = static_cast<float>(row_of_corner(cell) + row_of_corner(start));
      quad.rank[lane] = is_face(part) ? face_rank : edge_rank;
      quad.on_x[lane] = static_cast<float>(down == 0 ? across : 0);
      quad.on_y[lane] = static_cast<float>(across == 0 ? down : 0);
      quad.on_diagonal[lane] = static_cast<float>(across * down);
      quad.to_side[lane] =
          static_cast<float>(across * (row_of_corner(side) - row_of_corner(start)));
      ++lane;
    }
  }
  return quad;
}

HWY_INLINE const QuadLanes& quad_lanes_of(const Window& window) {
  static constexpr std::array<QuadLanes, 16> patterns = [] {
    std::array<QuadLanes, 16> each;
    for (unsigned antis = 0; antis < each.size(); ++antis) {
      each[antis] = quad_lanes_for(antis);
    }
    return each;
  }();
  return patterns[(window.anti & 0b11U) | ((window.anti >> 2U) & 0b1100U)];
}

HWY_INLINE Floats heights_at_vertices(const Window& window,
                                      const QuadLanes::Each<std::int32_t>& of_lane, int first) {
  const Ints vertices = hn::Load(ints, of_lane.data() + first);
  if constexpr (lanes < 8) {
    return hn::GatherIndex(floats, window.heights[0], vertices);
  } else {
    // Eight lanes hold the two rows of vertices that their features use.
    return hn::TableLookupLanes(hn::Load(floats, window.heights[first / 4]),
                                hn::IndicesFromVec(floats, vertices - hn::Set(ints, first / 2)));
  }
}

/// For a window of up to 2×2 cells that has every triangle, and whose outline is out of reach. Its
/// `column` and `row` count from the centre's cell.
template <class Formula>
HWY_INLINE Contacts meet_quad(const CellShape& shape, const Formula& formula,
                              const Centres& centres, const Window& window, Floats column,
                              Floats row, int first) {
  const QuadLanes& quad = quad_lanes_of(window);
  const auto of = [first](const QuadLanes::Each<float>& each)
                      HWY_ATTR { return hn::Load(floats, each.data() + first); };
  const Floats on_diagonal = hn::Abs(of(quad.on_diagonal));
  const Floats cosine = of(quad.on_x) + of(quad.on_diagonal) * all(shape.diagonal_x);
  const Floats sine = of(quad.on_y) + on_diagonal * all(shape.diagonal_y);
  const Floats per_length = hn::Abs(of(quad.on_x)) * all(shape.per_unit_x) +
                            of(quad.on_y) * all(shape.per_unit_y) +
                            on_diagonal * all(shape.per_diagonal);
  const Floats per_width = of(quad.to_side) * all(shape.per_unit_y);

  const Floats at_start = heights_at_vertices(window, quad.start, first);
  const FaceOrEdge feature((heights_at_vertices(window, quad.end, first) - at_start) * per_length,
                           (heights_at_vertices(window, quad.side, first) - at_start) * per_width,
                           of(quad.rank));
  const Vectors centre =
      centres.from(shape, column + of(quad.column), row + of(quad.row), at_start);
  const Meeting meeting =
      formula.meet(feature, turned(centre, cosine, sine), turned(formula.travel(), cosine, sine));
  const Vectors offset = feature.offset(meeting.centre, meeting.lift);
  const Flags within = is_within((meeting.centre.x - offset.x) * per_length,
                                 (meeting.centre.y - offset.y) * per_width);
  const Flags exists =
      hn::RebindMask(floats, hn::TestBit(all(static_cast<std::int32_t>(window.inside)),
                                         hn::Load(ints, quad.last_square.data() + first)));
  Contacts best = {
      pick(both(exists, within), lesser(formula.key(meeting.measure, feature.rank), all(infinity)),
           all(infinity)),
      meeting.measure, turned(offset, cosine, hn::Neg(sine)),
      hn::Load(ints, quad.part.data() + first)};

  if (first == 0) {
    constexpr int last_square = leaf_cells + 1;
    const Floats height = all(window.heights[corner_at(1, 1)][0]);
    const Meeting vertex =
        formula.meet(Vertex(), centres.from(shape, column + all(1.0F), row + all(1.0F), height),
                     formula.travel());
    const Floats key = formula.key(vertex.measure, all(vertex_rank));
    best.take(both(among((window.inside >> last_square) & 1U, 0), key <= best.key),
              {key, vertex.measure, Vertex::offset(vertex.centre, vertex.lift),
               all(static_cast<std::int32_t>(Part::far_right))});
  }
  return best;
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
