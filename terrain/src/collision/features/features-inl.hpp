// Faces, edges and vertices, one in each lane. Compiled once per SIMD target.
//
// A feature is first taken as unbounded, a plane, a line or a point, where a query about a point or
// a sphere has a closed form. That answer counts if its contact is within the feature, and the best
// one wins. So no branch depends on the ground.
//
// The lanes may hold many features for one query, or one feature for many queries. Either way a
// feature is measured from its own start, by the same steps, and so gets the same bits.
//
// A query's formula has:
//   value_of(measure)              the distance, depth or time that is reported;
//   travel()                       how far its centre moves in a unit of its measure;
//   meet(feature, centre, travel)  a `Meeting`, for vectors from the feature's start;
//   key(measure, rank)             what it minimises, which never falls as the measure grows, and
//                                  prefers a lower rank within rounding;
//   sphere_at(key, centre, lift)   of its spheres at keys up to this one, that whose centre has the
//                                  least x² + y² + 2·lift·z, which sieve-inl.hpp needs.
// For batches it has either `has_few_cells` (block_search-inl.hpp) or `in_order`
// (cell_list-inl.hpp).
//
// A feature's `across` reduces a vector to what matters for the distance from it, with the height
// over it as z, and its `dot` multiplies two reduced vectors. `offset` leads from the contact to a
// centre that is `lift` above it.
#if defined(TERRAIN_FEATURES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_FEATURES_INL
#undef TERRAIN_FEATURES_INL
#else
#define TERRAIN_FEATURES_INL
#endif

#include "collision/features/cell_parts.hpp"
#include "collision/search/tolerance.hpp"
#include "collision/search/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

constexpr float face_rank = 0;
constexpr float edge_rank = 1;
constexpr float vertex_rank = 2;

/// The length of a feature's simplified normal, (−slope_x, −slope_y, 1), and its rank.
struct Feature {
  HWY_INLINE Feature(Floats slope_squared, Floats its_rank)
      : normal_squared(slope_squared + all(1.0F)),
        per_normal_squared(all(1.0F) / normal_squared),
        rank(its_rank) {}

  Floats normal_squared;
  Floats per_normal_squared;
  Floats rank;
};

struct Face : Feature {
  HWY_INLINE Face(Floats along_x, Floats along_y)
      : Feature(along_x * along_x + along_y * along_y, all(face_rank)),
        slope_x(along_x),
        slope_y(along_y) {}

  HWY_INLINE Vectors across(const Vectors& vector) const {
    return {zero(), zero(), vector.z - (vector.x * slope_x + vector.y * slope_y)};
  }
  HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) const {
    return a.z * (b.z * per_normal_squared);
  }
  static HWY_INLINE Floats beside_squared(const Vectors& /*reduced*/) { return zero(); }
  HWY_INLINE Vectors offset(const Vectors& /*centre*/, Floats lift) const {
    return {negated(slope_x) * lift, negated(slope_y) * lift, lift};
  }

  Floats slope_x;
  Floats slope_y;
};

/// In axes of its own, in which it runs along x.
struct Edge : Feature {
  HWY_INLINE explicit Edge(Floats along_x)
      : Feature(along_x * along_x, all(edge_rank)), slope(along_x) {}

  HWY_INLINE Vectors across(const Vectors& vector) const {
    return {zero(), vector.y, vector.z - vector.x * slope};
  }
  HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) const {
    return a.y * b.y + a.z * (b.z * per_normal_squared);
  }
  static HWY_INLINE Floats beside_squared(const Vectors& reduced) { return reduced.y * reduced.y; }
  HWY_INLINE Vectors offset(const Vectors& centre, Floats lift) const {
    return {negated(slope) * lift, centre.y, lift};
  }

  Floats slope;
};

struct Vertex : Feature {
  HWY_INLINE Vertex() : Feature(zero(), all(vertex_rank)) {}

  static HWY_INLINE Vectors across(const Vectors& vector) { return vector; }
  static HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) { return shapes::dot(a, b); }
  static HWY_INLINE Floats beside_squared(const Vectors& reduced) {
    return reduced.x * reduced.x + reduced.y * reduced.y;
  }
  static HWY_INLINE Vectors offset(const Vectors& centre, Floats lift) {
    return {centre.x, centre.y, lift};
  }
};

/// A face in some lanes, and in the others an edge, whose slope along y is 0.
struct FaceOrEdge : Face {
  HWY_INLINE FaceOrEdge(Floats along_x, Floats along_y, Floats its_rank) : Face(along_x, along_y) {
    static_assert(face_rank == 0 && edge_rank == 1, "the rank switches the edge's terms on");
    rank = its_rank;
  }

  HWY_INLINE Vectors across(const Vectors& vector) const {
    return {zero(), vector.y * rank, Face::across(vector).z};
  }
  HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) const {
    return a.y * b.y + Face::dot(a, b);
  }
  static HWY_INLINE Floats beside_squared(const Vectors& reduced) {
    return Edge::beside_squared(reduced);
  }
  HWY_INLINE Vectors offset(const Vectors& centre, Floats lift) const {
    return {negated(slope_x) * lift, centre.y * rank - slope_y * lift, lift};
  }
};

/// A vector in the axes whose x has this direction.
HWY_INLINE Vectors turned(const Vectors& vector, Floats cosine, Floats sine) {
  return {vector.x * cosine + vector.y * sine, vector.y * cosine - vector.x * sine, vector.z};
}

/// Along one axis, where in a cell a contact lies that is `beyond` the centre, in world units. The
/// cell counts from the centre's.
template <class F>
HWY_INLINE F offset_into_cell(F centre, F cell, F beyond, F per_unit) {
  return (centre - cell) + beyond * per_unit;
}

struct Spheres {
  Vectors centre;
  Floats radius;
};

/// What a formula makes of an unbounded feature.
struct Meeting {
  Floats measure;  ///< A distance, a depth or a time: less is better. NaN or infinite if none.
  Vectors centre;  ///< Where the centre is then. Only x and y count.
  Floats lift;     ///< The centre's height over the contact.
};

/// Whether a contact that is these shares of the way along a face's two legs is on it. One within
/// rounding of it is, so that none falls between two faces in one plane.
HWY_INLINE Flags is_within(Floats along, Floats aside) {
  return both(lesser(along, aside) >= all(-arithmetic_rounding),
              along + aside <= all(1 + arithmetic_rounding));
}

/// The same for an edge, where `aside` would be 0.
HWY_INLINE Flags is_within(Floats along) {
  return both(along >= all(-arithmetic_rounding), along <= all(1 + arithmetic_rounding));
}

/// The best contact that each lane has found.
struct Contacts {
  static HWY_INLINE Contacts none() {
    return {all(infinity), all(infinity), {zero(), zero(), zero()}, hn::Zero(ints)};
  }

  HWY_INLINE void take(Flags which, const Contacts& other) {
    *this = {pick(which, other.key, key), pick(which, other.measure, measure),
             pick(which, other.offset, offset), pick(which, other.part, part)};
  }

  Floats key;  ///< Infinite if there is none.
  Floats measure;
  Vectors offset;  ///< From the contact to the centre.
  Ints part;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
