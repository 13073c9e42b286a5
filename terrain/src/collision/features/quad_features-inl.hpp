// The features inside 2×2 cells, which are all that a character usually touches. The eight faces
// and eight edges fill one vector, where a cell in each lane would take five. Compiled once per
// SIMD target.
//
//      +-------+-------+     Lanes 0 to 7 are the near row of cells, and 8 to 15 the far one.
//      | 9   / | 11  / |     Each lane also tries the vertex in the middle.
//      |  12   14 13   |
//      | /   8 | /  10 |
//      +---7---+---15--+
//      | 1   / | 3   / |
//      |   4   6   5   |
//      | /   0 | /   2 |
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

/// What each lane holds, for one pattern of diagonals. Vertices are numbered as squares are.
struct QuadLanes {
  template <class T>
  using Each = std::array<T, squares>;

  /// A face starts at its right angle. It and an edge run to `end`, and a face also to `side`.
  alignas(64) Each<std::int32_t> start{};
  Each<std::int32_t> end{};
  Each<std::int32_t> side{};
  Each<std::int32_t> triangle{};     ///< As in `Contacts`.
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

/// `anti` has a bit for each square with that diagonal.
constexpr QuadLanes quad_lanes_for(unsigned anti) {
  QuadLanes quad;
  const auto is_anti = [anti](int square) { return static_cast<int>((anti >> square) & 1U); };
  const auto set = [&quad](int lane, int start, int end, int side, int triangle, int last_square) {
    const int across = end % 4 - start % 4;
    const int down = end / 4 - start / 4;
    const bool is_face = side != start;
    quad.start[lane] = start;
    quad.end[lane] = end;
    quad.side[lane] = side;
    quad.triangle[lane] = triangle + (is_face ? Contacts::on_face : 0);
    quad.last_square[lane] = 1 << last_square;
    quad.column[lane] = static_cast<float>(start % 4);
    quad.row[lane] = static_cast<float>(start >> 2);
    quad.rank[lane] = is_face ? face_rank : edge_rank;
    quad.on_x[lane] = static_cast<float>(down == 0 ? across : 0);
    quad.on_y[lane] = static_cast<float>(across == 0 ? down : 0);
    quad.on_diagonal[lane] = static_cast<float>(across * down);
    quad.to_side[lane] = static_cast<float>(across * ((side >> 2) - (start >> 2)));
  };
  for (int row = 0; row < 2; ++row) {
    for (int column = 0; column < 2; ++column) {
      const int square = 4 * row + column;
      for (int half = 0; half < 2; ++half) {
        const int right = half == is_anti(square) ? 1 : 0;
        const int start = square + 4 * half + right;
        set(8 * row + 2 * column + half, start, start + 1 - 2 * right, start + 4 - 8 * half,
            2 * square + half, square);
      }
      const int start = square + is_anti(square);
      set(8 * row + 4 + column, start, square + 5 - is_anti(square), start, 2 * square, square);
    }
    const int left = 4 * row;
    set(8 * row + 6, left + 1, left + 5, left + 1, 2 * left + is_anti(left), left + 1);
    set(8 * row + 7, 4 + row, 5 + row, 4 + row, 2 * row + 1, 4 + row);
  }
  return quad;
}

/// In every pattern, the diagonals of squares 0, 1 and 4 tell that of square 5.
HWY_INLINE const QuadLanes& quad_lanes_of(const Window& window) {
  static constexpr std::array<QuadLanes, 8> patterns = {
      quad_lanes_for(0x00), quad_lanes_for(0x21), quad_lanes_for(0x22), quad_lanes_for(0x03),
      quad_lanes_for(0x30), quad_lanes_for(0x11), quad_lanes_for(0x12), quad_lanes_for(0x33)};
  return patterns[(window.anti & 3U) | ((window.anti >> 2U) & 4U)];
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

/// For a window of up to 2×2 cells that has every triangle, and whose outline is out of reach.
template <class Query>
HWY_INLINE Contacts meet_quad(const CellShape& shape, const Window& window, const Frame& frame,
                              const Query& query, int first) {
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
  const Vectors centre = {(all(frame.x) - of(quad.column)) * all(shape.spacing_x),
                          (all(frame.y) - of(quad.row)) * all(shape.spacing_y),
                          frame.over(at_start)};
  const Meeting meeting =
      query.meet(feature, turned(centre, cosine, sine), turned(query.travel(), cosine, sine));
  const Vectors offset = feature.offset(meeting.centre, meeting.lift);
  const Floats along = (meeting.centre.x - offset.x) * per_length;
  const Floats aside = (meeting.centre.y - offset.y) * per_width;
  const Flags within =
      both(both(along >= all(-arithmetic_rounding), aside >= all(-arithmetic_rounding)),
           along + aside <= all(1 + arithmetic_rounding));
  const Flags exists =
      hn::RebindMask(floats, hn::TestBit(hn::Set(ints, static_cast<std::int32_t>(window.inside)),
                                         hn::Load(ints, quad.last_square.data() + first)));
  const Contacts lane = {
      pick(both(exists, within), lesser(query.key(meeting.measure, feature.rank), all(infinity)),
           all(infinity)),
      meeting.measure, turned(offset, cosine, hn::Neg(sine)),
      hn::Load(ints, quad.triangle.data() + first)};

  // The middle is the first corner of square 5, and half 1 of square 0 always has it.
  constexpr int middle_square = 5;
  const float middle = window.heights[0][middle_square];
  const Meeting vertex = query.meet(Vertex(),
                                    {all((frame.x - 1) * shape.spacing_x),
                                     all((frame.y - 1) * shape.spacing_y), frame.over(all(middle))},
                                    query.travel());
  const Flags is_inside = among(0U - ((window.inside >> middle_square) & 1U), 0);
  return better_of({pick(is_inside, query.key(vertex.measure, all(vertex_rank)), all(infinity)),
                    vertex.measure, Vertex::offset(vertex.centre, vertex.lift), hn::Set(ints, 1)},
                   lane);
}

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
