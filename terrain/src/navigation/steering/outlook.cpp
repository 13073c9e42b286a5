// One member is in each SIMD lane, and all of them meet the same candidates, one after the other.
// So nothing is gathered, and no branch depends on who is near whom. A lane is changed only by its
// own neighbours, whose order is fixed, so the width of a vector changes no bit.
#include "navigation/steering/outlook.hpp"

#include "base/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "navigation/steering/outlook.cpp"
#include <hwy/foreach_target.h>

#include "grid/sample_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace {

using navigation::Gaze;
using navigation::Outlook;
using navigation::Presence;
using navigation::Run;

/// The share of the distance to the one ahead that a convoy's rank grows by.
constexpr float convoy_discount = 0.125F;
/// The cosine of the angle within which two go the same way.
constexpr float same_way_cosine = 0.5F;
/// In radii. Two that meet pass on the right, unless they are this far to the other side already.
constexpr double keep_right_bias = 0.5;
/// The tangent of the angle that it veers by for one that it touches, straight ahead.
constexpr float full_swerve = 2;

using Floats = hn::CappedTag<float, navigation::NeighbourGrid::longest_block>;
using Words = hn::RebindToUnsigned<Floats>;
using Lanes = hn::Vec<Floats>;
using Mask = hn::Mask<Floats>;
constexpr std::uint32_t lanes = hn::MaxLanes(Floats());

template <class Number>
HWY_INLINE Lanes all(Number value) {
  return hn::Set(Floats(), static_cast<float>(value));
}

/// The members of a block that fill one vector.
class Lookout {
 public:
  Lookout(const navigation::Build& build, const navigation::Gazes& gazes, std::uint32_t first,
          std::uint32_t count)
      : gazes_(gazes),
        first_(first),
        count_(count),
        x_(column(0)),
        y_(column(1)),
        x_rest_(column(2)),
        y_rest_(column(3)),
        z_(column(4)),
        course_x_(field(&Gaze::course_x)),
        course_y_(field(&Gaze::course_y)),
        height_(hn::IfThenElseZero(hn::FirstN(Floats(), count), all(build.height))),
        range_(all(navigation::neighbour_range * build.radius)),
        width_(all(2 * build.radius + build.spacing)),
        bias_(all(keep_right_bias * build.radius)),
        swerve_rate_(all(full_swerve / ((navigation::neighbour_range - 2) * build.radius *
                                        (2 * build.radius + build.spacing)))),
        swerve_(all(0)),
        convoy_rank_(all(navigation::no_errand)),
        follows_a_squeezer_(hn::FirstN(Floats(), 0)) {}

  /// Lists those that are in range of any lane, and returns how many. `own` is the first lane's.
  HWY_INLINE std::size_t sift(std::span<const Presence> everyone,
                              const navigation::NeighbourGrid::Runs& runs, std::uint32_t own,
                              const Presence** sifted) const {
    std::size_t count = 0;
    for (const Run& run : runs) {
      for (std::uint32_t at = run.begin; at < run.end; ++at) {
        sifted[count] = &everyone[at];
        count += hn::AllFalse(Floats(), sight_of(everyone[at], at - own).is_near) ? 0 : 1;
      }
    }
    return count;
  }

  /// Takes in up to 64 of those.
  HWY_INLINE void meet(std::span<const Presence* const> others, const Presence* own,
                       Outlook* outlooks) {
    constexpr std::size_t word_bits = 32;
    alignas(64) std::uint32_t close[2][lanes];
    for (std::size_t half = 0; half < 2; ++half) {
      auto bits = hn::Zero(Words());
      auto bit = hn::Set(Words(), 1);
      for (std::size_t at = half * word_bits; at < std::min(others.size(), (half + 1) * word_bits);
           ++at) {
        const Presence& other = *others[at];
        const Sight sight = sight_of(other, static_cast<std::uint32_t>(&other - own));
        look_ahead(other.signal, sight);
        bits = hn::Or(
            bits, hn::IfThenElseZero(hn::RebindMask(Words(), is_close(other.signal, sight)), bit));
        bit = bit + bit;
      }
      hn::Store(bits, Words(), close[half]);
    }
    for (std::uint32_t lane = 0; lane < count_; ++lane) {
      auto& list = outlooks[lane].close;
      for (std::uint64_t rest = close[0][lane] | std::uint64_t{close[1][lane]} << word_bits;
           rest != 0 && !list.is_full(); rest &= rest - 1) {
        list.add(others[std::countr_zero(rest)]);
      }
    }
  }

  HWY_INLINE void report(Outlook* outlooks) const {
    alignas(64) float swerves[lanes];
    alignas(64) float ranks[lanes];
    hn::Store(swerve_, Floats(), swerves);
    hn::Store(convoy_rank_, Floats(), ranks);
    const std::uint32_t followers = bits_of(Floats(), follows_a_squeezer_);
    for (std::uint32_t lane = 0; lane < count_; ++lane) {
      outlooks[lane].swerve = swerves[lane];
      outlooks[lane].convoy_rank = ranks[lane];
      outlooks[lane].follows_a_squeezer = ((followers >> lane) & 1U) != 0;
    }
  }

 private:
  /// From each lane's member to another.
  struct Sight {
    Lanes x;
    Lanes y;
    Lanes squared_distance;
    Mask is_near;
  };

  /// The first of a gaze's fields are those of its place.
  HWY_INLINE Lanes column(std::size_t index) const {
    return hn::Load(Floats(), gazes_.column(index) + first_);
  }
  HWY_INLINE Lanes field(float Gaze::*name) const {
    return hn::Load(Floats(), gazes_.column(name) + first_);
  }

  /// `lane` is the other's own, or else any number past the last lane.
  HWY_INLINE Sight sight_of(const Presence& other, std::uint32_t lane) const {
    const Lanes x = (all(other.place.x) - x_) + (all(other.place.x_rest) - x_rest_);
    const Lanes y = (all(other.place.y) - y_) + (all(other.place.y_rest) - y_rest_);
    const Lanes squared_distance = x * x + y * y;
    const Mask is_self = hn::RebindMask(Floats(), hn::Iota(Words(), 0) == hn::Set(Words(), lane));
    return {x, y, squared_distance,
            hn::AndNot(is_self, hn::And(squared_distance < range_ * range_,
                                        hn::Abs(all(other.place.z) - z_) < height_))};
  }

  HWY_INLINE Mask is_close(const CrowdSignal& other, const Sight& sight) const {
    const Lanes reach = hn::IfThenElse(all(other.rank) <= field(&Gaze::own_rank),
                                       field(&Gaze::reach_of_firsts), field(&Gaze::reach));
    return hn::And(sight.is_near, sight.squared_distance < reach * reach);
  }

  /// It follows one in its way that goes the same way, and veers around any other.
  HWY_INLINE void look_ahead(const CrowdSignal& other, const Sight& sight) {
    const Lanes distance = hn::Sqrt(sight.squared_distance);
    const Lanes ahead = sight.x * course_x_ + sight.y * course_y_;
    const Lanes aside = sight.y * course_x_ - sight.x * course_y_;
    const Lanes overlap = width_ - hn::Abs(aside);
    const Mask is_in_the_way = hn::And(sight.is_near, hn::And(ahead > all(0), overlap > all(0)));
    const Lanes heading_x = all(other.heading[0]);
    const Lanes heading_y = all(other.heading[1]);
    const Lanes agreement = heading_x * course_x_ + heading_y * course_y_;
    const Mask goes_along = agreement >= all(same_way_cosine);

    // It is ahead by both their headings, so no two follow each other.
    const Mask leads = hn::And(hn::And(is_in_the_way, goes_along),
                               hn::And(all(other.rank) == all(other.own_rank),
                                       heading_x * sight.x + heading_y * sight.y > all(0)));
    const Lanes offered = all(other.is_usher ? navigation::no_errand : other.own_rank) +
                          all(convoy_discount) * distance;
    convoy_rank_ = hn::IfThenElse(leads, lesser(offered, convoy_rank_), convoy_rank_);
    if (other.is_squeezing) {
      follows_a_squeezer_ = hn::Or(follows_a_squeezer_, leads);
    }

    const Mask is_met =
        hn::AndNot(goes_along, hn::And(is_in_the_way, ahead < field(&Gaze::distance_to_target)));
    const Lanes bias = hn::IfThenElseZero(agreement < all(-same_way_cosine), bias_);
    const Lanes size = (range_ - distance) * overlap * swerve_rate_;
    swerve_ = swerve_ + hn::IfThenElseZero(
                            is_met, hn::IfThenElse(aside + bias >= all(0), hn::Neg(size), size));
  }

  const navigation::Gazes& gazes_;
  std::uint32_t first_;
  std::uint32_t count_;
  Lanes x_;
  Lanes y_;
  Lanes x_rest_;
  Lanes y_rest_;
  Lanes z_;
  Lanes course_x_;
  Lanes course_y_;
  Lanes height_;  ///< Zero in the lanes that hold nobody, so they see nobody.
  Lanes range_;
  Lanes width_;  ///< How far to each side its way reaches.
  Lanes bias_;
  Lanes swerve_rate_;

  Lanes swerve_;
  Lanes convoy_rank_;
  Mask follows_a_squeezer_;
};

}  // namespace

void look_in_lanes(const navigation::NeighbourGrid& grid, Run block, const navigation::Build& build,
                   const navigation::Gazes& gazes, std::span<Outlook> outlooks,
                   std::span<const Presence*> room) {
  constexpr std::size_t met_at_once = 64;
  for (std::uint32_t first = 0; first < block.size(); first += lanes) {
    const Run part = {block.begin + first, std::min(block.begin + first + lanes, block.end)};
    navigation::NeighbourGrid::Runs runs;
    grid.find_around(part, runs);
    Lookout lookout(build, gazes, first, part.size());
    const std::size_t count = lookout.sift(grid.everyone(), runs, part.begin, room.data());
    for (std::size_t met = 0; met < count; met += met_at_once) {
      lookout.meet(room.subspan(met, std::min(count - met, met_at_once)),
                   &grid.everyone()[part.begin], &outlooks[first]);
    }
    lookout.report(&outlooks[first]);
  }
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(outlook_kernels, look_in_lanes);

void navigation::look_around(const NeighbourGrid& grid, Run block, const Build& build,
                             const Gazes& gazes, std::span<Outlook> outlooks,
                             std::span<const Presence*> room) {
  for (Outlook& outlook : outlooks) {
    outlook.close.shrink_to(0);
  }
  TERRAIN_DISPATCH(outlook_kernels)(grid, block, build, gazes, outlooks, room);
}

}  // namespace terrain::detail
#endif
