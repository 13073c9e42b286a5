// The features of a whole window, with a cell in each lane. Compiled once per SIMD target.
//
//      C-------D     A cell answers for its two faces, the edges AB, AC and its diagonal, and the
//      | 1   / |     vertex A. Its neighbours answer for the rest, unless one of them is missing
//      |   /   |     or is not in the window.
//      | /   0 |
//      A-------B
#if defined(TERRAIN_CELL_FEATURES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_CELL_FEATURES_INL
#undef TERRAIN_CELL_FEATURES_INL
#else
#define TERRAIN_CELL_FEATURES_INL
#endif

#include "collision/features/features-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// The features of the cells in one part of a window.
template <class Query>
class CellFeatures {
 public:
  HWY_INLINE CellFeatures(const CellShape& shape, const Window& window, const Frame& frame,
                          const Query& query, int first)
      : shape_(shape), window_(window), query_(query), first_(first), travel_(query.travel()) {
    const Corners at = corners_of(window, first);
    const Floats column = column_of_square(first);
    const Floats row = row_of_square(first);
    const Floats left = (all(frame.x) - column) * all(shape.spacing_x);
    const Floats right = (all(frame.x) - (column + all(1.0F))) * all(shape.spacing_x);
    const Floats near = (all(frame.y) - row) * all(shape.spacing_y);
    const Floats far = (all(frame.y) - (row + all(1.0F))) * all(shape.spacing_y);
    from_ = {{{left, near, frame.over(at.near_left)},
              {right, near, frame.over(at.near_right)},
              {left, far, frame.over(at.far_left)},
              {right, far, frame.over(at.far_right)}}};
    slopes_ = {(at.near_right - at.near_left) * all(shape.per_unit_x),
               (at.far_right - at.far_left) * all(shape.per_unit_x),
               (at.far_left - at.near_left) * all(shape.per_unit_y),
               (at.far_right - at.near_right) * all(shape.per_unit_y),
               (at.far_right - at.near_left) * all(shape.per_diagonal)};
  }

  HWY_INLINE void meet_own() {
    const std::uint32_t anti = window_.anti;
    meet_inner();
    meet_edge_along_x(held_by(every, 0), from_[0], slopes_.near);
    meet_edge_along_y(held_by(anti, ~anti), from_[0], slopes_.left);
    meet_vertex(held_by(every, ~anti), from_[0]);
  }

  HWY_INLINE void meet_neighbours() {
    const std::uint32_t anti = window_.anti;
    meet_edge_along_x(held_by(0, every), from_[2], slopes_.far);
    meet_edge_along_y(held_by(~anti, anti), from_[1], slopes_.right);
    meet_vertex(held_by(every, anti), from_[1]);
    meet_vertex(held_by(anti, every), from_[2]);
    meet_vertex(held_by(~anti, every), from_[3]);
  }

  HWY_INLINE Contacts best() const {
    return better_of(better_of(ranked(vertices_, vertex_rank), ranked(edges_, edge_rank)),
                     ranked(faces_, face_rank));
  }

 private:
  /// Of a cell's four sides and its main diagonal.
  struct Slopes {
    Floats near;
    Floats far;
    Floats left;
    Floats right;
    Floats diagonal;
  };

  /// The best contact among the features of one rank.
  struct Best {
    HWY_INLINE Best() : measure(all(infinity)), offset{zero(), zero(), zero()}, half(zero()) {}

    Floats measure;
    Vectors offset;
    Floats half;  ///< All bits are set for half 1.
  };

  /// The cells in which a feature exists, and those in which it counts as part of half 1.
  struct Holders {
    std::uint32_t any;
    std::uint32_t upper;
  };

  static constexpr std::uint32_t every = ~0U;

  /// From the cells in which each half would hold the feature.
  HWY_INLINE Holders held_by(std::uint32_t lower, std::uint32_t upper) const {
    lower &= window_.present[0];
    upper &= window_.present[1];
    return {lower | upper, upper & ~lower};
  }

  HWY_INLINE void keep_better(Holders holders, Flags within, Floats measure, const Vectors& offset,
                              Best& best) const {
    const Flags better = both(both(among(holders.any, first_), within), measure < best.measure);
    best.measure = pick(better, measure, best.measure);
    best.offset = pick(better, offset, best.offset);
    best.half = pick(better, hn::VecFromMask(floats, among(holders.upper, first_)), best.half);
  }

  HWY_INLINE Contacts ranked(const Best& best, float rank) const {
    const Ints square = hn::Iota(ints, first_);
    return {query_.key(best.measure, all(rank)), best.measure, best.offset,
            square + square + hn::Set(ints, rank == face_rank ? Contacts::on_face : 0) -
                hn::BitCast(ints, best.half)};
  }

  /// The faces and the diagonal. Mirrored along x, a cell with the anti diagonal has the main one.
  HWY_INLINE void meet_inner() {
    Vectors centre = from_[0];
    Slopes slopes = slopes_;
    Floats mirror = zero();
    if (window_.anti != 0) {
      const Corners at = corners_of(window_, first_);
      const Flags anti = among(window_.anti, first_);
      mirror = hn::IfThenElseZero(anti, all(-0.0F));
      centre = mirrored(pick(anti, from_[1], from_[0]), mirror);
      slopes = {
          hn::Xor(slopes_.near, mirror), hn::Xor(slopes_.far, mirror),
          pick(anti, slopes_.right, slopes_.left), pick(anti, slopes_.left, slopes_.right),
          pick(anti, (at.far_left - at.near_right) * all(shape_.per_diagonal), slopes_.diagonal)};
    }
    const Vectors travel = mirrored(travel_, mirror);
    meet_face<0>(Face(slopes.near, slopes.right), centre, travel);
    meet_face<1>(Face(slopes.far, slopes.left), centre, travel);
    faces_.offset = mirrored(faces_.offset, mirror);

    const Floats cosine = all(shape_.diagonal_x);
    const Floats sine = all(shape_.diagonal_y);
    meet_edge(held_by(every, every), turned(centre, cosine, sine), turned(travel, cosine, sine),
              slopes.diagonal, shape_.diagonal, [&](const Vectors& offset) HWY_ATTR {
                return mirrored(turned(offset, cosine, hn::Neg(sine)), mirror);
              });
  }

  static HWY_INLINE Vectors mirrored(const Vectors& vector, Floats sign) {
    return {hn::Xor(vector.x, sign), vector.y, vector.z};
  }

  static HWY_INLINE Vectors transposed(const Vectors& vector) {
    return {vector.y, vector.x, vector.z};
  }

  /// A contact within rounding of a face is on it, so that none falls between two in one plane.
  template <int half>
  HWY_INLINE void meet_face(const Face& face, const Vectors& centre, const Vectors& travel) {
    const Meeting meeting = query_.meet(face, centre, travel);
    const Vectors offset = face.offset(meeting.centre, meeting.lift);
    const Floats x = (meeting.centre.x - offset.x) * all(shape_.per_unit_x);
    const Floats y = (meeting.centre.y - offset.y) * all(shape_.per_unit_y);
    const Floats less = half == 0 ? y : x;
    const Floats more = half == 0 ? x : y;
    const Flags within =
        both(both(less >= all(-arithmetic_rounding), more <= all(1 + arithmetic_rounding)),
             less - more <= all(arithmetic_rounding));
    keep_better(half == 0 ? held_by(every, 0) : held_by(0, every), within, meeting.measure, offset,
                faces_);
  }

  /// For vectors in the edge's axes, which `to_world` undoes.
  template <class ToWorld>
  HWY_INLINE void meet_edge(Holders holders, const Vectors& centre, const Vectors& travel,
                            Floats slope, float length, ToWorld to_world) {
    const Edge edge(slope);
    const Meeting meeting = query_.meet(edge, centre, travel);
    const Vectors offset = edge.offset(meeting.centre, meeting.lift);
    const Floats along = meeting.centre.x - offset.x;
    keep_better(holders, both(along >= zero(), along <= all(length)), meeting.measure,
                to_world(offset), edges_);
  }

  HWY_INLINE void meet_edge_along_x(Holders holders, const Vectors& centre, Floats slope) {
    meet_edge(holders, centre, travel_, slope, shape_.spacing_x,
              [](const Vectors& offset) HWY_ATTR { return offset; });
  }

  HWY_INLINE void meet_edge_along_y(Holders holders, const Vectors& centre, Floats slope) {
    meet_edge(holders, transposed(centre), transposed(travel_), slope, shape_.spacing_y,
              [](const Vectors& offset) HWY_ATTR { return transposed(offset); });
  }

  HWY_INLINE void meet_vertex(Holders holders, const Vectors& centre) {
    const Meeting meeting = query_.meet(Vertex(), centre, travel_);
    keep_better(holders, hn::FirstN(floats, lanes), meeting.measure,
                Vertex::offset(meeting.centre, meeting.lift), vertices_);
  }

  const CellShape& shape_;
  const Window& window_;
  const Query& query_;
  int first_;
  Vectors travel_;
  std::array<Vectors, 4> from_;  ///< The centre, from each corner.
  Slopes slopes_;
  Best faces_;
  Best edges_;
  Best vertices_;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
