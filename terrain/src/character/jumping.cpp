#include "character/jumping.hpp"

#include <array>

#include "character/stride.hpp"

namespace terrain::detail {
namespace {

/// How long a jump rises, in seconds, or one second if gravity is too weak to end it sooner.
double rise_time(const CharacterSettings& settings) {
  return settings.jump_speed < settings.gravity ? settings.jump_speed / settings.gravity : 1;
}

/// The heights across a lane as wide as the character's radius.
struct Rung {
  double middle = 0;
  double cross_slope = 0;
};

std::optional<Rung> rung_at(const Surroundings& world, const Vector& place, const Vector& heading) {
  const double width = world.body().radius;
  const Vector aside = cross(upwards, heading) * (width / 2);
  const std::optional<double> left = world.terrain_height(place + aside);
  const std::optional<double> right = world.terrain_height(place - aside);
  return left && right ? std::optional(Rung{(*left + *right) / 2, (*left - *right) / width})
                       : std::nullopt;
}

/// The mean speed that steering adds during the rise of a jump, towards a gain of `lacking`.
double mean_steering_gain(const CharacterSettings& settings, double lacking) {
  const double time = rise_time(settings);
  const double most = settings.air_acceleration * time;
  return most <= lacking ? most / 2 : lacking * (1 - lacking / (2 * most));
}

/// What the walls at hand leave of a flattened velocity. One that pushes at a wall climbs nothing.
Vector run_past_walls(Surroundings& world, const Footing& footing, const Vector& run) {
  if (run == Vector{}) {
    return run;
  }
  const Stride stride = take_stride(world, footing, run, world.body().stride / 2);
  return stride.deflected ? headway_of(stride, footing.point, length(run)) : run;
}

}  // namespace

double hill_slope(const Surroundings& world, const Barrier& underfoot, const Vector& velocity) {
  const Body& body = world.body();
  const Vector& position = underfoot.point;
  const double height = body.settings.height;
  const double stretch =
      std::clamp(length(velocity) * rise_time(body.settings) / 2, height / 2, 2 * height);
  const Vector heading = unit(velocity);

  constexpr int stretches = 5;
  std::array<double, stretches> slopes = {};
  std::size_t count = 0;
  double sum_ahead = 0;
  double count_ahead = 0;
  std::optional<Rung> behind;
  for (int rung = 0; rung <= stretches; ++rung) {
    const std::optional<Rung> ahead =
        rung_at(world, position + heading * ((rung - stretches / 2.0) * stretch), heading);
    if (behind && ahead) {
      const Vector gradient = {(ahead->middle - behind->middle) / stretch,
                               (ahead->cross_slope + behind->cross_slope) / 2, 0};
      // Nothing runs up a cliff, so it counts as level.
      const double slope = body.can_stand_on(unit(upwards - gradient)) ? gradient.x : 0;
      slopes[count++] = slope;
      sum_ahead += rung > stretches / 2 ? slope : 0;
      count_ahead += rung > stretches / 2 ? 1 : 0;
    }
    behind = ahead;
  }
  // Beside a border or a hole, too few may be left to outvote a cliff's foot.
  if (count <= stretches / 2) {
    slopes[count++] = body.can_stand_on(underfoot.normal) ? underfoot.along(heading).z : 0;
  }
  const auto median = slopes.begin() + (count - 1) / 2;
  std::nth_element(slopes.begin(), median, slopes.begin() + count);
  // A hill that ends within the jump has less climb to give.
  return count_ahead > 0 ? std::min(*median, std::max(sum_ahead / count_ahead, 0.0)) : *median;
}

void jump(Surroundings& world, Motion& motion, double speed) {
  const CharacterSettings& settings = world.body().settings;
  const Vector run = motion.wanted + motion.drift;
  const Vector real_run = run_past_walls(world, motion.ground, run);
  double slope = 0;
  if (real_run != Vector{}) {
    slope = motion.ground.plane >= 0 ? motion.ground.along(unit(real_run)).z
                                     : hill_slope(world, motion.ground, real_run);
  }
  const double level_share = 1 / std::sqrt(1 + slope * slope);

  // In the air, steering brings it up to the input's full speed, and the hill comes faster.
  const double lacking = std::min(length(motion.wanted), length(real_run)) * (1 - level_share);
  const double headway = length(real_run) * level_share + mean_steering_gain(settings, lacking);
  const double climb = settings.jump_climb * std::max(slope, 0.0) * headway;

  motion.drift = motion.drift * level_share;
  take_off(world, motion, run * level_share + upwards * (climb + speed));
}

}  // namespace terrain::detail
