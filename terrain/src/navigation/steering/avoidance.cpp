#include "navigation/steering/avoidance.hpp"

namespace terrain::detail::navigation {
namespace {

/// In seconds: the time in which it would close the gap to one that goes first, and to any other.
constexpr double following_time = 0.1;
constexpr double closing_time = 0.05;
/// In radii. Steering never brings two this far into each other, so they were put there or have
/// squeezed, and limits would only lock them together.
constexpr double deep_overlap = 1.0 / 16;
/// In radii, for each member that a rank is passed on by, so that nearer pushes count for more.
constexpr double rank_lost_in_a_push = 1.0 / 8;
/// The share of the distance to the one ahead that a convoy's rank grows by.
constexpr double convoy_discount = 0.125;
/// The cosine of the angle within which one is in the way of another.
constexpr double least_push_cosine = 0.1;
/// How much a way out leads aside, against 1 for straight away from the pusher.
constexpr double sidestep_share = 0.7;
/// The cosine of the angle within which two go the same way.
constexpr double same_way_cosine = 0.5;
/// In radii. Two that meet pass on the right, unless they are this far to the other side already.
constexpr double keep_right_bias = 0.5;
/// In spacings: how near two must be to count as side by side.
constexpr double touching_gap = 1.5;

bool goes_before(float rank, std::uint32_t index, float other_rank, std::uint32_t other_index) {
  return rank < other_rank || (rank == other_rank && index < other_index);
}

/// For members in the very same place: a direction that differs for each.
Flat scattered(std::uint32_t index) {
  // The R2 sequence, in 32-bit fractions.
  const auto part = [&](std::uint32_t step) {
    return static_cast<double>(static_cast<std::int32_t>((index + 1) * step));
  };
  return Flat{part(0xC13FA9A9), part(0x91E10DA5)}.direction();
}

}  // namespace

// Incremental linear programming: a limit that the best so far breaks has the new best on its line.
Flat Limits::nearest_to(const Flat& wish) const {
  Flat best = wish;
  for (std::size_t index = 0; index < limits_.size(); ++index) {
    const auto& [direction, speed] = limits_[index];
    if (dot(best, direction) <= speed) {
      continue;
    }
    const Flat foot = direction * speed;
    const Flat along = direction.left();
    double offset = dot(wish, along);
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      const double room = limits_[earlier].speed - dot(foot, limits_[earlier].direction);
      const double rate = dot(along, limits_[earlier].direction);
      if (offset * rate > room && rate != 0) {
        offset = room / rate;
      }
    }
    best = foot + along * offset;
  }
  // Limits that are all but parallel can round to a point far away.
  return dot(best, best) <= dot(wish, wish) ? best * share_of(best) : Flat{};
}

double Limits::share_of(const Flat& velocity) const {
  // Of the speed. Sliding along a limit breaks it by rounding, which must not stop the slide.
  constexpr double rounding = 1e-9;
  const double slack = rounding * (std::abs(velocity.x) + std::abs(velocity.y));
  double share = 1;
  for (const auto& [direction, speed] : limits_) {
    const double closing = dot(velocity, direction);
    if (closing * share > speed + slack) {
      share = speed / closing;
    }
  }
  return share;
}

Encounter::Encounter(const Walker& walker, const Neighbours& neighbours) {
  struct Near {
    const Presence* who;
    Flat towards;
    double gap;
  };
  ShortList<Near, most_neighbours> near;
  const double closing_rate = 1 / std::max(closing_time, 2 * walker.dt);
  const double following_rate = std::min(1 / following_time, closing_rate);
  const double reach =
      std::max(touching_gap * walker.spacing, walker.spacing + walker.speed / following_rate);
  const double width = 2 * walker.radius + walker.spacing;
  const double farthest = 2 * walker.radius + reach;
  // Sifted without a branch, since neither test can be predicted.
  std::array<const Neighbour*, most_neighbours> ahead;
  std::array<const Neighbour*, most_neighbours> close;
  std::size_t ahead_count = 0;
  std::size_t close_count = 0;
  for (const Neighbour& neighbour : neighbours) {
    ahead[ahead_count] = close[close_count] = &neighbour;
    ahead_count += std::size_t{dot(neighbour.offset, walker.course) > 0} &
                   std::size_t{std::abs(dot(neighbour.offset, walker.course.left())) < width};
    close_count += std::size_t{dot(neighbour.offset, neighbour.offset) < farthest * farthest};
  }
  for (const Neighbour* const neighbour : std::span(ahead).first(ahead_count)) {
    look_ahead(walker, *neighbour, width);
  }
  for (const Neighbour* const neighbour : std::span(close).first(close_count)) {
    const double distance = length(neighbour->offset);
    const double gap = distance - 2 * walker.radius;
    const Flat towards =
        distance > 0 ? neighbour->offset * (1 / distance) : scattered(walker.index);
    if (gap < walker.spacing) {
      heed_push(walker, *neighbour, towards, gap);
    }
    near.add({neighbour->who, towards, gap});
  }
  swerve = std::clamp(swerve, -1.0, 1.0);
  const float rank = push ? push->rank : walker.own_rank;

  for (const auto& [other, towards, gap] : near) {
    const bool is_first = other->signal.rank < no_errand &&
                          goes_before(other->signal.rank, other->index, rank, walker.index);
    const bool goes_along = other->signal.rank == other->signal.own_rank &&
                            dot(flat(other->signal.heading), walker.course) > 0;
    if (gap < touching_gap * walker.spacing) {
      heed_touch(walker, *other, dot(towards, walker.course) > 0, is_first, goes_along);
    }
    const bool is_deep = gap < -deep_overlap * walker.radius;
    is_hemmed_in |= is_deep;
    if (walker.is_squeezing && !(is_first && goes_along)) {
      continue;
    }
    if (is_deep && !walker.is_squeezing) {
      separation = separation + towards * (gap / walker.radius - 0.25);
    } else {
      limits.add(towards, std::max(0.0, is_first ? (gap - walker.spacing) * following_rate
                                                 : gap * closing_rate));
    }
  }
}

void Encounter::heed_touch(const Walker& walker, const Presence& other, bool is_ahead,
                           bool is_first, bool goes_along) {
  is_hemmed_in |= !goes_along && other.arrived_at != walker.goal_key && is_ahead;
  is_queueing |= is_first && is_ahead;
  if (other.arrived_at != 0 && other.arrived_at == walker.goal_key) {
    companion = &other;
  }
}

void Encounter::heed_push(const Walker& walker, const Neighbour& neighbour, const Flat& towards,
                          double gap) {
  const CrowdSignal& other = neighbour.who->signal;
  const Flat heading = flat(other.heading);
  const double cosine = -dot(heading, towards);
  if (walker.is_squeezing || cosine < least_push_cosine) {
    return;
  }
  // A rank is only passed on away from its source. In a ring of pushes it would outlive that.
  const Flat source = neighbour.offset + flat(other.source);
  const bool leads_away = dot(source, source) > dot(flat(other.source), flat(other.source));
  const float offered = leads_away ? other.rank : other.own_rank;
  const float rank =
      std::min(walker.own_rank, offered + static_cast<float>(rank_lost_in_a_push * walker.radius));
  if (offered == no_errand ||
      !goes_before(offered, neighbour.who->index, walker.own_rank, walker.index) ||
      (push && push->rank <= rank)) {
    return;
  }
  push = {.rank = rank,
          .source = to_floats(leads_away ? source : neighbour.offset),
          .cause = other.cause};
  const double side = dot(heading.left(), towards) > 0 ? -sidestep_share : sidestep_share;
  way_out = (heading.left() * side - towards).direction();
  urgency = std::min(2 * cosine * (1 - gap / walker.spacing), 1.0);
}

void Encounter::look_ahead(const Walker& walker, const Neighbour& neighbour, double width) {
  const double distance = length(neighbour.offset);
  const double ahead = dot(neighbour.offset, walker.course);
  const double aside = dot(neighbour.offset, walker.course.left());
  const CrowdSignal& other = neighbour.who->signal;
  const double agreement = dot(flat(other.heading), walker.course);
  if (agreement >= same_way_cosine) {
    // It is ahead by both their headings, so no two follow each other.
    if (other.rank == other.own_rank && dot(flat(other.heading), neighbour.offset) > 0) {
      follows_a_squeezer |= other.is_squeezing;
      convoy_rank =
          std::min(convoy_rank, other.own_rank + static_cast<float>(convoy_discount * distance));
    }
  } else if (ahead < walker.distance_to_target) {
    const double bias = agreement < -same_way_cosine ? keep_right_bias * walker.radius : 0;
    const double nearness =
        1 - (distance - 2 * walker.radius) / ((neighbour_range - 2) * walker.radius);
    swerve += (aside + bias >= 0 ? -2 : 2) * nearness * (1 - std::abs(aside) / width);
  }
}

Flat Encounter::giving_way(const Flat& wish, double speed) const {
  if (!push && separation == Flat{}) {
    return wish;
  }
  Flat velocity = wish + separation * speed;
  if (push) {
    // The more urgent the push, the less is left of its own errand.
    velocity = velocity * (1 - urgency);
    velocity = velocity + way_out * std::max(urgency * speed - dot(velocity, way_out), 0.0);
  }
  const double size = length(velocity);
  return size > speed ? velocity * (speed / size) : velocity;
}

}  // namespace terrain::detail::navigation
