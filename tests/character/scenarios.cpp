#include "character/scenarios.hpp"

#include <algorithm>
#include <cmath>

namespace terrain::test {

Profile incline(double angle) {
  return [slope = tan_degrees(angle)](double x, double /*y*/) { return slope * x; };
}

Profile foot_of(double angle) {
  return [slope = tan_degrees(angle)](double x, double /*y*/) { return slope * std::max(x, 0.0); };
}

Profile ledge(double rise) {
  return [rise](double x, double /*y*/) { return x > 1e-6 ? rise : 0; };
}

Profile gully(double angle, double pitch) {
  return [across = tan_degrees(angle), along = tan_degrees(pitch)](double x, double y) {
    return across * std::abs(x) + along * y;
  };
}

double creep_on(const Conditions& conditions, double angle) {
  Course course(conditions, 3, incline(angle));
  course.stand_at(0.13, 0.27);
  const Vec3d start = course.state().position;
  course.play(10, {});
  return (course.state().position - start).norm();
}

Traverse traverse(const Conditions& conditions, double angle, double heading) {
  Course course(conditions, 4, incline(angle));
  const Intent intent = going(6, heading);
  const Vec3d start = intent.velocity / -2;
  course.stand_at(start.x(), start.y());
  Traverse result;
  course.play(1, intent, [&] {
    const double error = std::abs(course.moved().norm() / course.dt() / 6 - 1);
    result.worst_speed_error = std::max(result.worst_speed_error, error);
    result.ticks_off_the_ground += course.is(Stance::grounded) ? 0 : 1;
  });
  result.sideways = std::abs((course.position() - start).dot(going(1, heading + 90).velocity));
  return result;
}

Fall run_off_cliff(const Conditions& conditions) {
  Course course(conditions, 10, ledge(-5));
  course.stand_at(-2, 0);
  Fall fall;
  course.play(1.8, going(6), [&] {
    fall.was_airborne |= course.is(Stance::airborne);
    fall.landings += course.state().landed ? 1 : 0;
    fall.landing_speed = std::max<double>(fall.landing_speed, course.state().landing_speed);
  });
  fall.final_height = course.position().z();
  return fall;
}

Jump jump_on(const Conditions& conditions, double angle, double speed) {
  Course course(conditions, 6, incline(angle));
  course.stand_at(-4, 0);
  course.play(0.2, going(speed));
  const double start = course.position().z();
  course.tick({.velocity = going(speed).velocity, .jump = true});
  Jump jump = {.airborne_at_once = course.is(Stance::airborne)};
  std::vector<double> heights = {start, course.position().z()};
  while (course.moved().z() > 0 && course.is(Stance::airborne)) {
    course.tick(going(speed));
    heights.push_back(course.position().z());
  }
  if (heights.size() > 2) {
    const double before = heights.end()[-3];
    const double top = heights.end()[-2];
    const double after = heights.back();
    jump.peak =
        top + (after - before) * (after - before) / (8 * (2 * top - before - after)) - start;
  }
  return jump;
}

Wedged drop_into_gully(Conditions conditions) {
  conditions.settings.radius = 0.5F;
  Course course(conditions, 4, gully(60));
  course.spawn({1, 0.1, 3});
  course.play(3, {});
  Wedged wedged;
  course.play(2, {}, [&] {
    wedged.jitter = std::max(wedged.jitter, course.moved().norm());
    wedged.grounded &= course.is(Stance::grounded);
  });
  const double sole = course.position().z();
  wedged.centre_height = sole + 0.5;
  course.tick({.jump = true});
  course.play(1, {}, [&] {
    wedged.jump_height = std::max(wedged.jump_height, course.position().z() - sole);
  });
  return wedged;
}

double height_after_plunge(const Conditions& conditions) {
  Course course(conditions, 2, incline(0));
  course.spawn({0.2, 0.3, 50}, {0, 0, -100 * conditions.rate});
  course.tick();
  return course.position().z();
}

double height_after_burial(const Conditions& conditions) {
  Course course(conditions, 2, incline(0));
  course.spawn({0.2, 0.3, -50});
  course.tick();
  return course.position().z();
}

double height_gained(const Conditions& conditions, double angle, Assault assault) {
  Course course(conditions, 9, foot_of(angle));
  const double run_up = std::min(conditions.cell, 2.0) + 0.5;
  course.stand_at(-run_up, assault == Assault::slanting ? -5 : 0);
  for (int leg = 0; leg < 20; ++leg) {
    const double turn = leg % 2 == 0 ? 70 : -70;
    Intent intent = assault == Assault::zigzag ? going(6, turn)
                                               : going(3, assault == Assault::slanting ? 50 : 0);
    intent.jump = assault == Assault::jumping;
    course.play(0.2, intent);
  }
  course.play(3, {});
  return course.position().z();
}

double bumps_on_the_flat(const Conditions& conditions) {
  Course course(conditions, 6, incline(0));
  course.stand_at(-5, 0);
  double worst = 0;
  course.play(2, going(5), [&] {
    worst = std::max({worst, course.normal().head<2>().norm(), std::abs(course.moved().z())});
  });
  return worst;
}

double charge_at_ridge(const Conditions& conditions) {
  // Off the grid's axes it takes a band a cell and a half wide to leave no gap.
  const double width = conditions.cell * (std::fmod(conditions.bearing, 90) == 0 ? 0.5 : 0.75);
  Course course(conditions, 8, [=](double x, double /*y*/) { return std::abs(x) < width ? 5 : 0; });
  course.stand_at(-6.3, 0.2);
  double farthest = course.position().x();
  course.play(0.5, going(50), [&] { farthest = std::max(farthest, course.position().x()); });
  return farthest;
}

Crossing cross_ledge(const Conditions& conditions, double rise, double heading) {
  Course course(conditions, 5, ledge(rise));
  course.stand_at(-0.7, heading > 0 ? -3 : 0);
  Crossing crossing;
  course.play(heading > 0 ? 2 : 1, going(3, heading),
              [&] { crossing.ticks_off_the_ground += course.is(Stance::grounded) ? 0 : 1; });
  crossing.crossed = course.position().x() > 0.5;
  return crossing;
}

}  // namespace terrain::test
