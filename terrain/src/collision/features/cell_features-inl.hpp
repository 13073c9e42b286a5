// The parts of a cell in each lane: the cells of a window for one query, or a cell for each of many
// queries. Compiled once per SIMD target.
#if defined(TERRAIN_CELL_FEATURES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_CELL_FEATURES_INL
#undef TERRAIN_CELL_FEATURES_INL
#else
#define TERRAIN_CELL_FEATURES_INL
#endif

#include "collision/features/features-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

struct Cells {
  Corners heights;
  Floats column;  ///< Counted from the cell of the lane's centre.
  Floats row;
  std::uint32_t anti;                    ///< A bit for each lane, as in `present`.
  std::array<std::uint32_t, 2> present;  ///< For each half.
};

template <class Formula>
class CellFeatures {
 public:
  HWY_INLINE CellFeatures(const CellShape& shape, const Formula& formula, const Centres& centres,
                          const Cells& cells)
      : shape_(shape), formula_(formula), centres_(centres), cells_(cells) {}

  /// Offers these parts to `best`, which keeps what it has on a tie.
  template <Part... parts>
  HWY_INLINE void meet(Contacts& best) const {
    const auto offer = [&](Part part, const Touch& touch) HWY_ATTR {
      const Floats key = formula_.key(touch.measure, all(rank_of(part)));
      const std::uint32_t holders = (cells_.present[0] & cells_holding(0, cells_.anti, part)) |
                                    (cells_.present[1] & cells_holding(1, cells_.anti, part));
      const Floats counted = pick(both(among(holders, 0), touch.is_within), key, all(infinity));
      const Floats least = lesser(counted, best.key);
      best.take(counted < best.key,
                {key, touch.measure, touch.offset, all(static_cast<std::int32_t>(part))});
      best.key = least;
    };
    (offer(parts, touch<parts>()), ...);
  }

  /// `meet` for the cell's own parts. Those on the right and far sides count only if there is a
  /// neighbour there.
  HWY_INLINE void meet_own(bool has_right, bool has_far, Contacts& best) const {
    with_own_parts(
        has_right, has_far, [&]<Part... parts>(Parts<parts...>) HWY_ATTR { meet<parts...>(best); });
  }

  /// The key that `meet_own` would find if every triangle were present, at less cost.
  HWY_INLINE Floats least_key(bool has_right, bool has_far) const {
    Floats key = zero();
    with_own_parts(
        has_right,
        has_far, [&]<Part... parts>(Parts<parts...>) HWY_ATTR { key = least_key_of<parts...>(); });
    return key;
  }

 private:
  template <Part...>
  struct Parts {};

  /// Each case is straight-line code, which lets the parts' chains of latency overlap.
  template <class Use>
  static HWY_INLINE void with_own_parts(bool has_right, bool has_far, Use use) {
    using enum Part;
    if (has_far && has_right) {
      use(Parts<far_right, face_0, face_1, diagonal, far_edge, right_edge>());
    } else if (has_far) {
      use(Parts<face_0, face_1, diagonal, far_edge>());
    } else if (has_right) {
      use(Parts<face_0, face_1, diagonal, right_edge>());
    } else {
      use(Parts<face_0, face_1, diagonal>());
    }
  }

  /// With a part taken as unbounded.
  struct Touch {
    Flags is_within;
    Floats measure;
    Vectors offset;
  };

  static constexpr float rank_of(Part part) {
    return is_face(part) ? face_rank : is_vertex(part) ? vertex_rank : edge_rank;
  }

  template <Part... parts>
  HWY_INLINE Floats least_key_of() const {
    std::array<Floats, 3> of_rank = {all(infinity), all(infinity), all(infinity)};
    const auto include = [&](Part part, const Touch& touch) HWY_ATTR {
      Floats& least = of_rank[static_cast<std::size_t>(rank_of(part))];
      least = pick(touch.is_within, lesser(touch.measure, least), least);
    };
    (include(parts, touch<parts>()), ...);
    const Floats key =
        lesser(formula_.key(of_rank[1], all(edge_rank)), formula_.key(of_rank[0], all(face_rank)));
    return (is_vertex(parts) || ...) ? lesser(formula_.key(of_rank[2], all(vertex_rank)), key)
                                     : key;
  }

  template <Part part>
  HWY_INLINE Touch touch() const {
    if constexpr (is_face(part)) {
      return touch_face<part>();
    } else if constexpr (is_vertex(part)) {
      return touch_vertex<part>();
    } else {
      return touch_edge<part>();
    }
  }

  template <Part part>
  HWY_INLINE Touch touch_face() const {
    constexpr int half = half_of_face(part);
    constexpr std::array<int, 4> main = leg_corners(half, 0);
    constexpr std::array<int, 4> anti = leg_corners(half, 1);
    const Floats rise_x = height<main[2]>() - height<main[0]>();
    const Floats rise_y = height<main[3], anti[3]>() - height<main[1], anti[1]>();
    const Face face(rise_x * all(shape_.per_unit_x), rise_y * all(shape_.per_unit_y));
    const Meeting meeting = formula_.meet(face, centre_from<part>(), formula_.travel());
    const Vectors offset = face.offset(meeting.centre, meeting.lift);
    // From the right angle, a leg runs against its axis if it starts at the cell's far end.
    const auto per_leg = [&](int end, float per_unit)
                             HWY_ATTR { return all(end == 0 ? per_unit : -per_unit); };
    const Floats per_leg_x = pick(is_anti(), per_leg(leg_column(half, 1), shape_.per_unit_x),
                                  per_leg(leg_column(half, 0), shape_.per_unit_x));
    const Flags within =
        is_within((meeting.centre.x - offset.x) * per_leg_x,
                  (meeting.centre.y - offset.y) * per_leg(half, shape_.per_unit_y));
    return {within, meeting.measure, offset};
  }

  template <Part part>
  HWY_INLINE Touch touch_edge() const {
    constexpr std::array<int, 2> main = ends_of(part, 0);
    constexpr std::array<int, 2> anti = ends_of(part, 1);
    constexpr bool along_x = row_of_corner(main[0]) == row_of_corner(main[1]);
    const Floats per_length = all(part == Part::diagonal ? shape_.per_diagonal
                                  : along_x              ? shape_.per_unit_x
                                                         : shape_.per_unit_y);
    // Into the edge's axes for a `sign` of 1, and back for −1.
    const auto turn = [&](const Vectors& vector, float sign) HWY_ATTR -> Vectors {
      if constexpr (part == Part::diagonal) {
        return turned(vector, pick(is_anti(), all(-shape_.diagonal_x), all(shape_.diagonal_x)),
                      all(sign * shape_.diagonal_y));
      }
      return along_x ? vector : Vectors{vector.y, vector.x, vector.z};
    };
    const Edge edge((height<main[1], anti[1]>() - height<main[0], anti[0]>()) * per_length);
    const Meeting meeting =
        formula_.meet(edge, turn(centre_from<part>(), 1), turn(formula_.travel(), 1));
    const Vectors offset = edge.offset(meeting.centre, meeting.lift);
    return {is_within((meeting.centre.x - offset.x) * per_length), meeting.measure,
            turn(offset, -1)};
  }

  template <Part part>
  HWY_INLINE Touch touch_vertex() const {
    const Meeting meeting = formula_.meet(Vertex(), centre_from<part>(), formula_.travel());
    return {hn::FirstN(floats, lanes), meeting.measure,
            Vertex::offset(meeting.centre, meeting.lift)};
  }

  HWY_INLINE Flags is_anti() const { return among(cells_.anti, 0); }

  /// At one corner in the cells with the main diagonal, and at another in the rest.
  template <int main, int anti = main>
  HWY_INLINE Floats height() const {
    return main == anti ? cells_.heights.at(main)
                        : pick(is_anti(), cells_.heights.at(anti), cells_.heights.at(main));
  }

  /// Seen from the part's start.
  template <Part part>
  HWY_INLINE Vectors centre_from() const {
    constexpr int main = ends_of(part, 0)[0];
    constexpr int anti = ends_of(part, 1)[0];
    const auto after = [](Floats first, int steps)
                           HWY_ATTR { return steps == 0 ? first : first + all(1.0F); };
    const Floats column = main == anti
                              ? after(cells_.column, column_of_corner(main))
                              : pick(is_anti(), after(cells_.column, column_of_corner(anti)),
                                     after(cells_.column, column_of_corner(main)));
    return centres_.from(shape_, column, after(cells_.row, row_of_corner(main)),
                         height<main, anti>());
  }

  const CellShape& shape_;
  const Formula& formula_;
  const Centres& centres_;
  Cells cells_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
