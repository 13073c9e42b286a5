// Finds the buckets that may have a prop near any of many places, with a place in each SIMD lane.
#include "base/dispatch.hpp"
#include "character/props/prop_store.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "character/props/prop_sieve.cpp"
#include <hwy/foreach_target.h>

#include "grid/sample_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace {

using Words = hn::CappedTag<std::uint32_t, 16>;
using Lanes = hn::Vec<Words>;

HWY_INLINE Lanes all(std::uint32_t value) { return hn::Set(Words(), value); }

/// The cells at both ends of a range along one axis, which may be the same, and its strips in each.
struct Ends {
  HWY_INLINE Ends(int level, const std::uint32_t* middles, std::uint32_t half) {
    const Lanes middle = hn::LoadU(Words(), middles);
    const Lanes low = hn::ShiftRightSame(middle - all(half), 2 * level);
    const Lanes high = hn::ShiftRightSame(middle + all(half), 2 * level);
    cells[0] = hn::ShiftRight<PropStore::strip_shift>(low);
    cells[1] = hn::ShiftRight<PropStore::strip_shift>(high);
    const Lanes last_strip = all(PropStore::strips_in_a_cell - 1);
    const Lanes whole = all((1U << PropStore::strips_in_a_cell) - 1);
    const Lanes from_low = hn::And(whole << hn::And(low, last_strip), whole);
    const Lanes to_high = (all(2) << hn::And(high, last_strip)) - all(1);
    const auto is_one_cell = cells[0] == cells[1];
    strips[0] = hn::IfThenElse(is_one_cell, hn::And(from_low, to_high), from_low);
    strips[1] = hn::IfThenZeroElse(is_one_cell, to_high);
  }

  Lanes cells[2];
  Lanes strips[2];
};

}  // namespace

std::size_t sift_in_lanes(PropStore::Sieve& sieve, int level) {
  using Bucket = PropStore::Bucket;
  static_assert(offsetof(Bucket, rows) == offsetof(Bucket, columns) + sizeof(Bucket::columns));
  const auto* const words = reinterpret_cast<const std::uint32_t*>(sieve.buckets.data());
  const Lanes last_bucket = all(static_cast<std::uint32_t>(sieve.buckets.size() - 1));
  constexpr std::uint32_t lanes = hn::MaxLanes(Words());
  std::size_t found = 0;
  for (std::uint32_t first = 0; first < sieve.count; first += lanes) {
    const Ends x(level, &sieve.xs[first], sieve.half);
    const Ends y(level, &sieve.ys[first], sieve.half);
    const Lanes places = hn::Iota(Words(), first);
    const auto is_place = hn::FirstN(Words(), std::min(sieve.count - first, lanes));
    for (int along = 0; along < 2; ++along) {
      const Lanes row = y.cells[along] * all(PropStore::level_count) + all(level);
      const Lanes start = hn::ShiftRightSame(row * all(PropStore::golden_ratio), sieve.row_shift);
      for (int across = 0; across < 2; ++across) {
        const Lanes bucket = hn::And(start + x.cells[across], last_bucket);
        const Lanes offset = bucket * all(sizeof(Bucket)) + all(offsetof(Bucket, columns));
        const Lanes columns =
            hn::GatherOffset(Words(), words, hn::BitCast(hn::RebindToSigned<Words>(), offset));
        const Lanes rows = hn::ShiftRight<PropStore::strips_in_a_cell>(columns);
        const auto may_hold =
            hn::And(is_place, hn::And(hn::And(columns, x.strips[across]) != all(0),
                                      hn::And(rows, y.strips[along]) != all(0)));
        const Lanes finds = bucket * all(PropStore::Sieve::most_places) + places;
        hn::StoreU(hn::Compress(finds, may_hold), Words(), &sieve.finds[found]);
        found += hn::CountTrue(Words(), may_hold);
      }
    }
  }
  return found;
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(prop_sieve_kernels, sift_in_lanes);

bool PropStore::load(Sieve& sieve, std::span<const Vector> places, double reach) const {
  // A strip is added for rounding down, and a sliver for rounding.
  constexpr double spare_strips = 1 + 1.0 / 1024;
  const double strips = reach * strips_in_a_cell * cells_per_unit(0) + spare_strips;
  if (!(2 * strips <= strips_in_a_cell)) {
    return false;
  }
  sieve.buckets = buckets_;
  sieve.row_shift = row_shift_;
  sieve.half = static_cast<std::uint32_t>(strips);
  sieve.count = static_cast<std::uint32_t>(places.size());
  for (std::size_t index = 0; index < places.size(); ++index) {
    sieve.xs[index] = static_cast<std::uint32_t>(strip_of(places[index].x));
    sieve.ys[index] = static_cast<std::uint32_t>(strip_of(places[index].y));
  }
  return true;
}

std::span<const std::uint32_t> PropStore::sift(Sieve& sieve, int level) {
  return std::span(sieve.finds).first(TERRAIN_DISPATCH(prop_sieve_kernels)(sieve, level));
}

}  // namespace terrain::detail
#endif
