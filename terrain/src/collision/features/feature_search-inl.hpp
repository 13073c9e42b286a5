// The best contact among the features of a window. Compiled once per SIMD target.
#if defined(TERRAIN_FEATURE_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_FEATURE_SEARCH_INL
#undef TERRAIN_FEATURE_SEARCH_INL
#else
#define TERRAIN_FEATURE_SEARCH_INL
#endif

#include "collision/features/cell_features-inl.hpp"
#include "collision/features/quad_features-inl.hpp"
#include "collision/features/sieve-inl.hpp"
#include "collision/search/tree_search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

class FeatureSearch {
 public:
  template <class Formula>
  HWY_INLINE FeatureSearch(const Grid& grid, const Window& window, Outline outline,
                           const Origin& origin, const Formula& formula)
      : frame_(origin, window.cells) {
    const Centres centres = frame_.centres();
    const bool needs_own_parts_only = outline != Outline::in_reach && window.has_every_triangle();
    constexpr std::uint32_t first_quad = 0x33;
    if (needs_own_parts_only && outline == Outline::out_of_reach &&
        (window.inside & ~first_quad) == 0) {
      HWY_UNROLL(2)
      for (int first = 0; first < squares; first += lanes) {
        keep(meet_quad(grid.cell_shape(), formula, centres, window, all(frame_.column),
                       all(frame_.row), first),
             first);
      }
      find_winner(squares);
      return;
    }
    const int used_lanes = lanes == squares ? squares : leaf_cells * window.cells.rows;
    for (int first = 0; first == 0 || first < used_lanes; first += lanes) {
      const CellFeatures<Formula> features(
          grid.cell_shape(), formula, centres,
          {corners_of(window, first),
           all(frame_.column) + column_of_square(first),
           all(frame_.row) + row_of_square(first),
           window.anti >> first,
           {window.present[0] >> first, window.present[1] >> first}});
      Contacts best = Contacts::none();
      features.template meet<Part::far_right, Part::face_0, Part::face_1, Part::diagonal,
                             Part::far_edge, Part::right_edge>(best);
      if (!needs_own_parts_only) {
        features.template meet<Part::near_edge, Part::left_edge, Part::near_left, Part::near_right,
                               Part::far_left>(best);
      }
      best.part = best.part + hn::Iota(ints, first) * all(parts_per_square);
      keep(best, first);
    }
    find_winner(used_lanes);
  }

  /// Infinite if there is no contact.
  HWY_INLINE float key() const { return key_; }
  HWY_INLINE float measure() const { return measures_[winner_]; }

  /// Records the contact if it beats `best`. The centre was `moved` from the origin then.
  HWY_INLINE void offer(const Grid& grid, const Window& window, const Point<float>& moved,
                        double key, double measure, Candidate& best) const {
    const std::size_t lane = winner_;
    const auto code = static_cast<std::uint32_t>(parts_[lane]);
    const std::uint32_t square = code / parts_per_square;
    const std::uint32_t part = code % parts_per_square;
    const auto across = static_cast<int>(square % leaf_cells);
    const auto down = static_cast<int>(square / leaf_cells);
    const std::uint32_t in_half_0 =
        (parts_of_half_0 >> (2 * part + ((window.anti >> square) & 1U))) &
        (window.present[0] >> square);
    const Point<float> offset = {offsets_[0][lane], offsets_[1][lane], offsets_[2][lane]};
    const Location at = {window.cells.column + across, window.cells.row + down,
                         offset_into_cell(frame_.x, frame_.column + static_cast<float>(across),
                                          moved.x - offset.x, grid.cell_shape().per_unit_x),
                         offset_into_cell(frame_.y, frame_.row + static_cast<float>(down),
                                          moved.y - offset.y, grid.cell_shape().per_unit_y),
                         static_cast<int>(~in_half_0 & 1U)};
    const TriangleId triangle = grid.triangle_id(at.column, at.row, at.half);
    if (best.loses_to(key, triangle)) {
      best = {key, triangle, at, is_face(static_cast<Part>(part)), offset, measure};
    }
  }

 private:
  HWY_INLINE void keep(const Contacts& contacts, int first) {
    hn::Store(contacts.key, floats, keys_ + first);
    hn::Store(contacts.measure, floats, measures_ + first);
    hn::Store(contacts.offset.x, floats, offsets_[0] + first);
    hn::Store(contacts.offset.y, floats, offsets_[1] + first);
    hn::Store(contacts.offset.z, floats, offsets_[2] + first);
    hn::Store(contacts.part, ints, parts_ + first);
  }

  HWY_INLINE void find_winner(int used_lanes) {
    Floats least = hn::Load(floats, keys_);
    for (int first = lanes; first < used_lanes; first += lanes) {
      least = lesser(hn::Load(floats, keys_ + first), least);
    }
    least = hn::MinOfLanes(floats, least);
    key_ = hn::GetLane(least);
    std::uint32_t winners = 0;
    for (int first = 0; first < used_lanes; first += lanes) {
      winners |= bits_of(floats, hn::Load(floats, keys_ + first) == least) << first;
    }
    winner_ = static_cast<std::size_t>(std::countr_zero(winners)) % squares;
  }

  // `Contacts`, lane by lane.
  alignas(64) float keys_[squares];
  alignas(64) float measures_[squares];
  alignas(64) float offsets_[3][squares];
  alignas(64) std::int32_t parts_[squares];

  WindowFrame frame_;
  float key_ = infinity;
  std::size_t winner_ = 0;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
