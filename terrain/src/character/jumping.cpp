#include "character/jumping.hpp"

#include <array>

#include "character/stride.hpp"

namespace terrain::detail {
namespace {

/// How long a jump rises, in seconds, or one second if gravity is too weak to end it sooner.
double rise_time(const CharacterSettings& settings) {
  return settings.jump_speed < settings.gravity ? settings.jump_speed / settings.gravity : 1;
}

/// The terrain along a character's way, in a lane as wide as its radius.
class Lane {
 public:
  Lane(const Surroundings& world, const Vector& start, const Vector& heading)
      : world_(world), start_(start), heading_(heading) {}

  struct Stretch {
    double slope = 0;  ///< Nothing runs up a cliff, so that counts as level.
    bool is_cliff = false;
  };

  /// Between two distances ahead, if there is ground at both.
  std::optional<Stretch> stretch(double from, double to) const {
    const std::optional<Section> behind = section_at(from);
    const std::optional<Section> ahead = section_at(to);
    if (!behind || !ahead) {
      return std::nullopt;
    }
    const Vector gradient = {(ahead->height - behind->height) / (to - from),
                             (ahead->cross_slope + behind->cross_slope) / 2, 0};
    const bool is_cliff = !world_.body().can_stand_on(unit(upwards - gradient));
    return Stretch{is_cliff ? 0 : gradient.x, is_cliff};
  }

 private:
  struct Section {
    double height = 0;
    double cross_slope = 0;
  };

  std::optional<Section> section_at(double distance) const {
    const double width = world_.body().radius;
    const Vector place = start_ + heading_ * distance;
    const Vector aside = cross(upwards, heading_) * (width / 2);
    const std::optional<double> left = world_.terrain_height(place + aside);
    const std::optional<double> right = world_.terrain_height(place - aside);
    return left && right ? std::optional(Section{(*left + *right) / 2, (*left - *right) / width})
                         : std::nullopt;
  }

  const Surroundings& world_;
  Vector start_;
  Vector heading_;
};

/// The median of five stretches around the start. A lip spoils two of them at most.
double slope_around(const Lane& lane, double stretch, double slope_underfoot) {
  std::array<double, 5> slopes = {};
  std::size_t count = 0;
  for (const double middle : {-2, -1, 0, 1, 2}) {
    if (const auto part = lane.stretch((middle - 0.5) * stretch, (middle + 0.5) * stretch)) {
      slopes[count++] = part->slope;
    }
  }
  // Beside a border or a hole, too few may be left to outvote a cliff's foot.
  if (count <= slopes.size() / 2) {
    slopes[count++] = slope_underfoot;
  }
  double* const median = slopes.data() + (count - 1) / 2;
  std::nth_element(slopes.data(), median, slopes.data() + count);
  return *median;
}

/// The slope of a hill that begins at the start: the least of a short stretch and two whole ones.
double slope_from_here(const Lane& lane, double stretch) {
  const auto slope = [&](double from, double to) {
    return lane.stretch(from * stretch, to * stretch).value_or(Lane::Stretch{}).slope;
  };
  return std::min({slope(0, 0.25), slope(0, 1), slope(1, 2)});
}

/// The mean of three stretches ahead, none counting for more than `most`. A hill that ends within a
/// jump, at its crest or at a cliff, has less climb to give.
double slope_that_lasts(const Lane& lane, double stretch, double most) {
  double sum = 0;
  for (const double from : {0, 1, 2}) {
    const auto part = lane.stretch(from * stretch, (from + 1) * stretch);
    if (part && part->is_cliff) {
      break;
    }
    sum += part ? std::min(part->slope, most) : most;
  }
  return std::max(sum / 3, 0.0);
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

/// The edge of a prop is no hill, and nor is a prop that ends before a stretch does.
double floor_slope(const Surroundings& world, const Footing& floor, const Vector& velocity) {
  const Vector heading = unit(velocity);
  if (!world.obstacles.is_prop(floor)) {
    return floor.along(heading).z;
  }
  const std::optional<Perch> here = world.obstacles.perch_on(floor, floor.point);
  const std::optional<Perch> ahead =
      world.obstacles.perch_on(floor, floor.point + heading * (world.body().height() / 2));
  const auto slope_at = [&](const std::optional<Perch>& perch) {
    return perch && world.body().can_stand_on(perch->face)
               ? dot(Barrier{{}, perch->face}.gradient(), heading)
               : 0;
  };
  return std::min(slope_at(here), std::max(slope_at(ahead), 0.0));
}

}  // namespace

double hill_slope(const Surroundings& world, const Barrier& underfoot, const Vector& velocity) {
  const Body& body = world.body();
  const double height = body.settings.height;
  const double stretch =
      std::clamp(length(velocity) * rise_time(body.settings) / 2, height / 2, 2 * height);
  const Vector heading = unit(velocity);
  const Lane lane(world, underfoot.point, heading);
  const double around = slope_around(
      lane, stretch, body.can_stand_on(underfoot.normal) ? underfoot.along(heading).z : 0);
  const double rising = std::max(around, slope_from_here(lane, stretch));
  return rising > 0 ? slope_that_lasts(lane, stretch, rising) : around;
}

void jump(Surroundings& world, Motion& motion, double speed) {
  const CharacterSettings& settings = world.body().settings;
  const Vector run = motion.wanted + motion.drift;
  const Vector real_run = run_past_walls(world, motion.ground, run);
  double slope = 0;
  if (real_run != Vector{}) {
    slope = motion.ground.plane >= 0 ? floor_slope(world, motion.ground, real_run)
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
