// The horizon of one sector of directions, as far as it has been swept. Compiled once per SIMD
// target.
//
// A *bearing* is a direction, counted in bins from the sector's first. Each bin has a lower and an
// upper bound of the horizon's elevation, and knows the highest few edges that cross it.
#if defined(TERRAIN_HORIZON_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRAIN_HORIZON_INL
#undef TERRAIN_HORIZON_INL
#else
#define TERRAIN_HORIZON_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "collision/search/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE::shapes {

/// `first`, `first + 1` and so on.
HWY_INLINE Floats counting_from(int first) {
  return hn::Iota(floats, 0) + all(static_cast<float>(first));
}

/// Packs the chosen lanes together. It writes a whole vector.
HWY_INLINE void store_chosen(Floats values, Flags chosen, float* to) {
  hn::StoreU(hn::Compress(values, chosen), floats, to);
}

/// A point in each lane, as the eye sees it.
struct Sightings {
  Floats bearing;
  Floats elevation;
};

/// What may be wrong with the ground, as heights. Divided by a distance, they are elevations.
struct Doubt {
  float over;   ///< It may be so much higher.
  float under;  ///< A line so much lower may still be clear,
  float slope;  ///< and lower again by this elevation.
};

/// The horizon's elevation in one direction.
struct Estimate {
  float at_least = -infinity;  ///< Lines beneath it are blocked.
  float likely = -infinity;
  float at_most = -infinity;  ///< Lines over it are clear.
};

class Horizon {
 public:
  /// With more, the sweep's state would outgrow the first cache, and a fibre's stack.
  static constexpr int bins = 128;
  /// The most edges that may wait: three for each cell of a row.
  static constexpr int most_waiting = 3 * (bins + 2 * squares);

  void reset(double bins_per_direction) {
    bins_per_direction_ = static_cast<float>(bins_per_direction);
    for (Bins* const bound : {&lower_, &upper_}) {
      bound->fill(-infinity);
    }
    for (Bins& rank : ranks_) {
      rank.fill(-infinity);
    }
    std::iota(free_.begin(), free_.end(), std::uint16_t{0});
    free_count_ = most_edges;
    waiting_ = 0;
  }

  /// How far a bearing in floats may be from the truth, for a point at the distance 1 / `per_u`.
  /// Such bearings count from the sector, and reach a few cells beyond it.
  HWY_INLINE float bearing_rounding(float per_u) const {
    // In bins: a few roundings of a bearing within the sector.
    constexpr float within_sector = 0x1p-13F;
    // In cells: a few roundings of a point's offset from the sector's side.
    constexpr float offset_rounding = 0x1p-18F;
    return within_sector + offset_rounding * bins_per_direction_ * std::min(per_u, 1.0F);
  }

  /// NaN becomes bin 0.
  template <class Number>
  static HWY_INLINE int bin_of(Number bearing) {
    return static_cast<int>(std::min(std::max(Number{0}, bearing), Number{bins - 1}));
  }

  struct Bounds {
    Floats lower;
    Floats upper;
  };

  /// For bearings that lie in `vectors` vectors of bins, from the one with the bearing `first`.
  /// A few shuffles take a fraction of a gather's time.
  HWY_INLINE Bounds bounds_at(Floats bearings, float first, int vectors) const {
    const Ints bin = hn::ConvertTo(ints, clamp(bearings, zero(), all(bins - 1.0F)));
    const auto lane = hn::IndicesFromVec(floats, hn::And(bin, hn::Set(ints, lanes - 1)));
    Bounds bounds = {all(-infinity), all(infinity)};
    int start = std::min(bin_of(first) / lanes, bins / lanes - vectors) * lanes;
    for (; vectors > 0; --vectors, start += lanes) {
      const Flags is_here = hn::RebindMask(floats, bin > hn::Set(ints, start - 1));
      bounds = {pick(is_here, hn::TableLookupLanes(load(lower_, start), lane), bounds.lower),
                pick(is_here, hn::TableLookupLanes(load(upper_, start), lane), bounds.upper)};
    }
    return bounds;
  }

  /// The least lower bound between two bearings.
  HWY_INLINE float floor_between(double first, double last) const {
    const int first_bin = bin_of(first);
    const int last_bin = bin_of(last);
    Floats least = all(infinity);
    for (int start = first_bin / lanes * lanes; start <= last_bin; start += lanes) {
      const Floats bin = counting_from(start);
      const Flags is_between =
          both(bin >= all(static_cast<float>(first_bin)), bin <= all(static_cast<float>(last_bin)));
      least = pick(is_between, lesser(load(lower_, start), least), least);
    }
    return hn::GetLane(hn::MinOfLanes(floats, least));
  }

  /// Notes that, in a vector of bins, lines beneath these elevations have met the ground.
  HWY_INLINE void raise_lower(int start, Flags which, Floats elevations) {
    const Floats old = load(lower_, start);
    const Flags is_known = load(upper_, start) < all(infinity);
    store(pick(both(which, is_known), greater(elevations, old), old), lower_, start);
  }

  /// Sets the chosen lanes' edges aside for `add_waiting`. None is nearer than 1 / `per_u`.
  HWY_INLINE void queue(Flags chosen, const Sightings& one, const Sightings& other, float per_u) {
    store_chosen(one.bearing, chosen, &queue_.left[waiting_]);
    store_chosen(one.elevation, chosen, &queue_.at_left[waiting_]);
    store_chosen(other.bearing, chosen, &queue_.right[waiting_]);
    store_chosen(other.elevation, chosen, &queue_.at_right[waiting_]);
    hn::StoreU(all(per_u), floats, &queue_.per_u[waiting_]);
    waiting_ += static_cast<int>(hn::CountTrue(floats, chosen));
  }

  /// Returns a bit for each 16 bins in which any of them may stand out.
  HWY_INLINE std::uint32_t add_waiting(const Doubt& doubt) {
    std::uint32_t changed = 0;
    for (int first = 0; first < waiting_; first += lanes) {
      const auto read = [&](const Queue::Field& field)
                            HWY_ATTR { return hn::Load(floats, &field[first]); };
      const Floats per_u = read(queue_.per_u);
      const Floats rounding =
          all(bearing_rounding(0)) +
          all(bearing_rounding(1) - bearing_rounding(0)) * lesser(per_u, all(1.0F));
      const Flags is_turned = read(queue_.right) < read(queue_.left);
      const Floats left = lesser(read(queue_.right), read(queue_.left));
      // An edge that points at the eye is given a little width.
      const Floats right =
          greater(greater(read(queue_.right), read(queue_.left)), left + rounding * all(0.25F));
      const Floats at_left = pick(is_turned, read(queue_.at_right), read(queue_.at_left));
      const Floats at_right = pick(is_turned, read(queue_.at_left), read(queue_.at_right));
      alignas(64) float fields[8][lanes];
      int field = 0;
      for (const Floats& values :
           {left, right, at_left, (at_right - at_left) / (right - left), per_u, rounding,
            clamp(left - rounding, zero(), all(bins - 1.0F)),
            clamp(right + rounding, zero(), all(bins - 1.0F))}) {
        hn::Store(values, floats, fields[field++]);
      }
      const int count = std::min(waiting_ - first, lanes);
      for (int lane = 0; lane < count; ++lane) {
        changed |= add(
            {fields[0][lane], fields[1][lane], fields[2][lane], fields[3][lane], fields[4][lane]},
            fields[5][lane], static_cast<int>(fields[6][lane]), static_cast<int>(fields[7][lane]),
            doubt);
      }
    }
    waiting_ = 0;
    return changed;
  }

  /// Notes ground that has a hole, and is no higher than `top`. That is infinite for ground that is
  /// not known, and what lies behind such ground settles no line.
  void add_gap(double first, double last, float top) {
    if (last < -1 || first > bins + 1) {
      return;
    }
    for (int bin = bin_of(first - 1); bin <= bin_of(last + 1); ++bin) {
      ranks_[ranked][bin] = std::max(ranks_[ranked][bin], top);
      upper_[bin] = std::max(upper_[bin], top);
    }
  }

  /// Whether all the ground in this direction is known.
  bool is_known_at(float bearing) const { return upper_[bin_of(bearing)] < infinity; }

  /// From the edges themselves, leaving out some that are beneath `least`.
  HWY_INLINE Estimate estimate_at(float bearing, float least, const Doubt& doubt) const {
    const int bin = bin_of(bearing);
    Estimate horizon = {.at_most = ranks_[ranked][bin]};
    for (int rank = 0; rank < ranked && ranks_[rank][bin] >= std::max(least, horizon.at_least);
         ++rank) {
      const Edge& edge = edges_[edge_of(ranks_[rank][bin])];
      const float rounding = bearing_rounding(edge.per_u);
      const float within = std::min(bearing - edge.left, edge.right - bearing);
      const float elevation =
          edge.at_left + edge.slope * (std::clamp(bearing, edge.left, edge.right) - edge.left);
      const float blur = std::abs(edge.slope) * rounding;
      const float if_near = within >= -rounding ? 0 : -infinity;
      const float if_across = within >= rounding ? 0 : -infinity;
      horizon = {std::max(horizon.at_least,
                          elevation - blur - edge.per_u * doubt.under - doubt.slope + if_across),
                 std::max(horizon.likely, elevation + if_near),
                 std::max(horizon.at_most, elevation + blur + edge.per_u * doubt.over + if_near)};
    }
    return horizon;
  }

 private:
  static constexpr int ranked = 6;
  static constexpr int edge_bits = 10;
  static constexpr int most_edges = 1 << edge_bits;
  static_assert(ranked * bins < most_edges);

  using Bins = std::array<float, bins>;

  struct Edge {
    float left;  ///< The bearings of its ends.
    float right;
    float at_left;  ///< An elevation.
    float slope;
    float per_u;
  };

  struct Queue {
    using Field = std::array<float, most_waiting + squares>;
    Field left;
    Field right;
    Field at_left;
    Field at_right;
    Field per_u;
  };

  static HWY_INLINE Floats load(const Bins& values, int start) {
    return hn::Load(floats, &values[start]);
  }
  static HWY_INLINE void store(Floats vector, Bins& values, int start) {
    hn::Store(vector, floats, &values[start]);
  }

  /// A bin ranks its edges by *keys*: an elevation that the edge stays under in that bin, with the
  /// edge's number in the lowest bits. Sorting them then takes only minima and maxima.
  static HWY_INLINE Floats keys_of(Floats top, int edge) {
    constexpr float room_for_number = 0x1p-22F * most_edges;
    // A processor may be set to flush the smallest floats to zero.
    const Floats least = all(0x1p-60F);
    const Floats raised =
        pick(hn::Abs(top) < least, least, top + hn::Abs(top) * all(room_for_number));
    return hn::BitCast(floats,
                       hn::Or(hn::And(hn::BitCast(ints, raised), hn::Set(ints, -most_edges)),
                              hn::Set(ints, edge)));
  }
  static HWY_INLINE int edge_of(float key) {
    return std::bit_cast<std::int32_t>(key) & (most_edges - 1);
  }

  HWY_INLINE std::uint32_t add(const Edge& edge, float rounding, int first_bin, int last_bin,
                               const Doubt& doubt) {
    if (HWY_UNLIKELY(free_count_ == 0)) {
      free_unranked_edges();
    }
    const int number = free_[free_count_ - 1];
    edges_[number] = edge;
    const Floats left = all(edge.left);
    const Floats right = all(edge.right);
    std::uint32_t changed = 0;
    for (int start = first_bin & -lanes; start <= last_bin; start += lanes) {
      const Floats from = counting_from(start) - all(rounding);
      const Floats to = counting_from(start + 1) + all(rounding);
      const Floats at_from = all(edge.at_left) + all(edge.slope) * (greater(from, left) - left);
      const Floats at_to = all(edge.at_left) + all(edge.slope) * (lesser(to, right) - left);
      const Floats top = greater(at_from, at_to) + all(edge.per_u * doubt.over);
      const Flags stands_out = both(both(from <= right, to >= left), top >= load(lower_, start));
      if (none(stands_out)) {
        continue;
      }
      changed |= 1U << (start / squares);
      raise_lower(start, both(from >= left, to <= right),
                  lesser(at_from, at_to) - all(edge.per_u * doubt.under + doubt.slope));
      store(pick(stands_out, greater(top, load(upper_, start)), load(upper_, start)), upper_,
            start);
      Floats keys = pick(stands_out, keys_of(top, number), all(-infinity));
      HWY_UNROLL(8)
      for (Bins& rank : ranks_) {
        const Floats held = load(rank, start);
        store(greater(keys, held), rank, start);
        keys = lesser(keys, held);
      }
    }
    free_count_ -= static_cast<int>(changed != 0);
    return changed;
  }

  HWY_NOINLINE void free_unranked_edges() {
    std::array<bool, most_edges> is_ranked = {};
    for (int rank = 0; rank < ranked; ++rank) {
      for (const float key : ranks_[rank]) {
        is_ranked[edge_of(key)] = true;
      }
    }
    for (int number = 0; number < most_edges; ++number) {
      free_[free_count_] = static_cast<std::uint16_t>(number);
      free_count_ += static_cast<int>(!is_ranked[number]);
    }
  }

  alignas(64) Bins lower_;
  alignas(64) Bins upper_;
  /// The highest keys, in order, and last a bound on all the ground that has none of them.
  alignas(64) std::array<Bins, ranked + 1> ranks_;
  alignas(64) Queue queue_ = {};
  std::array<Edge, most_edges> edges_;
  std::array<std::uint16_t, most_edges> free_;
  int free_count_ = 0;
  int waiting_ = 0;
  float bins_per_direction_ = 1;
};

}  // namespace terrain::detail::HWY_NAMESPACE::shapes
HWY_AFTER_NAMESPACE();

#endif
