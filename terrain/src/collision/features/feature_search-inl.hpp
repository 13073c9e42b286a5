// The best contact among the features of a window. Compiled once per SIMD target.
#if defined(TERRAIN_FEATURE_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_FEATURE_SEARCH_INL
#undef TERRAIN_FEATURE_SEARCH_INL
#else
#define TERRAIN_FEATURE_SEARCH_INL
#endif

#include "collision/features/cell_features-inl.hpp"
#include "collision/features/quad_features-inl.hpp"
#include "collision/search/tree_search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

class FeatureSearch {
 public:
  template <class Query>
  HWY_INLINE FeatureSearch(const Grid& grid, const Window& window, Outline outline,
                           const Frame& frame, const Query& query) {
    const bool has_neighbours = outline == Outline::out_of_reach && window.has_every_triangle();
    constexpr std::uint32_t first_quad = 0x33;
    if (has_neighbours && (window.inside & ~first_quad) == 0) {
      HWY_UNROLL(2)
      for (int first = 0; first < squares; first += lanes) {
        keep(meet_quad(grid.cell_shape, window, frame, query, first), first);
      }
      find_winners(squares);
      return;
    }
    const int used_lanes = lanes == squares ? squares : leaf_cells * window.cells.rows;
    for (int first = 0; first == 0 || first < used_lanes; first += lanes) {
      CellFeatures<Query> features(grid.cell_shape, window, frame, query, first);
      features.meet_own();
      if (!has_neighbours) {
        features.meet_neighbours();
      }
      keep(features.best(), first);
    }
    find_winners(used_lanes);
  }

  /// Infinite if there is no contact.
  HWY_INLINE float key() const { return key_; }
  HWY_INLINE float measure() const { return measures_[std::countr_zero(winners_)]; }

  /// Records the contact if it beats `best`. The centre was `moved` from the frame's origin then.
  HWY_INLINE void offer(const Grid& grid, const Window& window, const Frame& frame,
                        const Point<float>& moved, double key, double measure,
                        Candidate& best) const {
    const int lane = std::countr_zero(winners_);
    const std::int32_t code = triangles_[lane];
    const int across = (code >> 1) & 3;
    const int down = (code >> 3) & 3;
    const Point<float> offset = {offsets_[0][lane], offsets_[1][lane], offsets_[2][lane]};
    const Location at = {
        window.cells.column + across, window.cells.row + down,
        (frame.x - static_cast<float>(across)) + (moved.x - offset.x) * grid.cell_shape.per_unit_x,
        (frame.y - static_cast<float>(down)) + (moved.y - offset.y) * grid.cell_shape.per_unit_y,
        code & 1};
    const TriangleId triangle = grid.triangle_id(at.column, at.row, at.half);
    if (best.loses_to(key, triangle)) {
      best = {key, triangle, at, code >= Contacts::on_face, offset, measure};
    }
  }

 private:
  HWY_INLINE void keep(const Contacts& contacts, int first) {
    hn::Store(contacts.key, floats, keys_ + first);
    hn::Store(contacts.measure, floats, measures_ + first);
    hn::Store(contacts.offset.x, floats, offsets_[0] + first);
    hn::Store(contacts.offset.y, floats, offsets_[1] + first);
    hn::Store(contacts.offset.z, floats, offsets_[2] + first);
    hn::Store(contacts.triangle, ints, triangles_ + first);
  }

  HWY_INLINE void find_winners(int used_lanes) {
    Floats least = hn::Load(floats, keys_);
    for (int first = lanes; first < used_lanes; first += lanes) {
      least = lesser(hn::Load(floats, keys_ + first), least);
    }
    least = hn::MinOfLanes(floats, least);
    key_ = hn::GetLane(least);
    for (int first = 0; first < used_lanes; first += lanes) {
      winners_ |= bits_of(floats, hn::Load(floats, keys_ + first) == least) << first;
    }
  }

  // `Contacts`, lane by lane.
  alignas(64) float keys_[squares];
  alignas(64) float measures_[squares];
  alignas(64) float offsets_[3][squares];
  alignas(64) std::int32_t triangles_[squares];

  float key_ = infinity;
  std::uint32_t winners_ = 0;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
