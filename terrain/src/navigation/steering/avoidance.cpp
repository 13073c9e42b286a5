#include "navigation/steering/avoidance.hpp"

namespace terrain::detail::navigation {
namespace {

/// In seconds: the time in which it would close the gap to one that goes first, and to any other.
constexpr double following_time = 0.1;
constexpr double closing_time = 0.05;
/// The same for a swimmer, which is slow to stop.
constexpr double swimming_time = 1;
/// In radii. Steering never brings two this far into each other, so they were put there or have
/// squeezed, and limits would only lock them together.
constexpr double deep_overlap = 1.0 / 16;
/// In radii, for each member that a rank is passed on by, so that nearer pushes count for more.
constexpr double rank_lost_in_a_push = 1.0 / 8;
/// The cosine of the angle within which one is in the way of another, which slides past the rest.
/// Where the ground leaves no room for that it gets stuck, and then all ahead of it are in its way.
constexpr double least_push_cosine = 0.1;
/// How much a way out leads aside, against 1 for straight away from the pusher.
constexpr double sidestep_share = 0.7;
/// In spacings: how near two must be to count as side by side.
constexpr double touching_gap = 1.5;

bool goes_before(float rank, std::uint32_t index, float other_rank, std::uint32_t other_index) {
  return (rank < other_rank) | ((rank == other_rank) & (index < other_index));
}

/// For two members in the very same place: a direction from one to the other, as if each stood at
/// its point of the R2 sequence.
Flat scattered(std::uint32_t from, std::uint32_t to) {
  const auto offset = [&](std::uint32_t step) {
    return static_cast<double>(to * step) - static_cast<double>(from * step);
  };
  return Flat{offset(0xC13FA9A9), offset(0x91E10DA5)}.direction();
}

}  // namespace

// Incremental linear programming: a limit that the best so far breaks has the new best on its line.
Flat Limits::solve(const Flat& wish) const {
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

Pacing::Pacing(const Build& shared, double seconds)
    : build(shared),
      dt(seconds),
      greatest_speed(dt > 0 ? longest_step * build.radius / dt : 0),
      following_rate(1 / std::max(following_time, 2 * dt)),
      closing_rate(1 / std::max(closing_time, 2 * dt)) {}

Gaze Walker::gaze(const Pacing& pacing) const {
  // Farther away, a neighbour's limit is over its speed.
  const auto reach = [&](double gap) {
    return static_cast<float>(2 * pacing.build.radius +
                              std::max(gap, touching_gap * pacing.build.spacing));
  };
  const double range = neighbour_range * pacing.build.radius;
  return {presence.place,
          static_cast<float>(course.x),
          static_cast<float>(course.y),
          static_cast<float>(distance_to_target),
          own_rank,
          reach(is_afloat ? range : pacing.build.spacing + speed / pacing.following_rate),
          reach(is_afloat ? range : speed / pacing.closing_rate)};
}

// Who is where cannot be predicted, so conditions are combined with & and |, which do not branch.
void Encounter::heed(const Pacing& pacing, const Walker& walker, const Outlook& outlook) {
  const auto [radius, height, spacing] = pacing.build;
  const std::uint32_t index = walker.presence.index;
  ShortList<Neighbour, most_neighbours> neighbours;
  for (const Presence* const other : outlook.close) {
    const Flat offset = other->place.offset_from(walker.presence.place);
    const double distance = length(offset);
    const Neighbour neighbour = {
        other, distance > 0 ? offset * (1 / distance) : scattered(index, other->index),
        distance - 2 * radius};
    const float best_offer = std::min(other->signal.rank, other->signal.own_rank);
    const double cosine = -dot(flat(other->signal.heading), neighbour.towards);
    const bool is_in_its_way =
        (cosine >= least_push_cosine) | ((cosine > 0) & other->signal.is_stuck);
    if ((neighbour.gap < spacing) & is_in_its_way & (best_offer <= walker.own_rank) &
        !walker.is_squeezing) {
      heed_push(pacing.build, walker, neighbour);
    }
    neighbours.add(neighbour);
  }
  for (const Neighbour& neighbour : neighbours) {
    heed_limit(pacing, walker, neighbour);
  }
}

inline void Encounter::heed_limit(const Pacing& pacing, const Walker& walker,
                                  const Neighbour& neighbour) {
  const auto [radius, height, spacing] = pacing.build;
  const auto& [who, towards, gap] = neighbour;
  const CrowdSignal& other = who->signal;
  const bool is_first = (other.rank < no_errand) & goes_before(other.rank, who->index,
                                                               push ? push->rank : walker.own_rank,
                                                               walker.presence.index);
  const bool goes_along =
      (other.rank == other.own_rank) & (dot(flat(other.heading), walker.course) > 0);
  const bool touches = gap < touching_gap * spacing;
  const bool is_right_ahead = touches & (dot(towards, walker.course) > 0);
  const bool is_deep = gap < -deep_overlap * radius;
  // One that makes way for it has its rank of a step ago, which may be the better by now.
  is_queueing |=
      is_right_ahead & is_first & !other.is_usher & (other.leader != walker.presence.index);
  follows_an_usher |= is_right_ahead & is_first & other.is_usher;
  if (who->arrived_at != 0 && who->arrived_at == walker.goal) {
    if (touches) {
      companions.add(who);
    }
  } else {
    is_hemmed_in |= is_right_ahead & !goes_along;
    meets_a_bystander |= is_right_ahead & (other.own_rank == no_errand);
  }
  is_hemmed_in |= is_deep;
  if (walker.is_afloat) {
    separation = separation + towards * std::min((gap - spacing) / radius, 0.0);
    limits.add(towards, std::max((gap - spacing) / swimming_time, 0.0));
    return;
  }
  if (walker.is_squeezing && !(is_first && goes_along && !other.is_usher)) {
    return;
  }
  if (is_deep && !walker.is_squeezing) {
    separation = separation + towards * (gap / radius - 0.25);
    return;
  }
  const std::array speeds = {gap * pacing.closing_rate, (gap - spacing) * pacing.following_rate};
  const double speed = speeds[std::size_t{is_first}];
  limits.add(towards, (speed + std::abs(speed)) / 2);
}

void Encounter::heed_push(const Build& build, const Walker& walker, const Neighbour& neighbour) {
  const auto& [who, towards, gap] = neighbour;
  const CrowdSignal& other = who->signal;
  const Flat heading = flat(other.heading);
  const double cosine = -dot(heading, towards);
  // A rank is only passed on away from its source. In a ring of pushes it would outlive that.
  const Flat offset = who->place.offset_from(walker.presence.place);
  const Flat source = offset + flat(other.source);
  const bool leads_away = dot(source, source) > dot(flat(other.source), flat(other.source));
  const float offered = leads_away ? other.rank : other.own_rank;
  const float rank =
      std::min(walker.own_rank, offered + static_cast<float>(rank_lost_in_a_push * build.radius));
  if (offered == no_errand ||
      !goes_before(offered, who->index, walker.own_rank, walker.presence.index) ||
      (push && push->rank <= rank)) {
    return;
  }
  // One that is abreast of the pusher has to give up its errand and fall back. As its usher, it
  // would wedge them tighter.
  const bool is_abreast = cosine < least_push_cosine;
  push = {.rank = rank,
          .source = to_floats(leads_away ? source : offset),
          .cause = other.cause,
          .leader = other.leader,
          .is_stuck = other.is_stuck && leads_away && !is_abreast};
  const double side = dot(heading.left(), towards) > 0 ? -sidestep_share : sidestep_share;
  way_out = (heading.left() * side - towards).direction();
  urgency = std::min(2 * (is_abreast ? 1 : cosine) * (1 - gap / build.spacing), 1.0);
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
