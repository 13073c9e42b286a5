#include "geometry/trigonometry.hpp"

#include <cmath>
#include <numbers>

namespace terrain::detail {

double cos_degrees(double angle) {
  // cos a = sin(90° − |a|), whose Taylor series is exact at the right angle.
  const double x = (90 - std::abs(angle)) * (std::numbers::pi / 180);
  double sum = 1;
  for (int power = 21; power > 1; power -= 2) {
    sum = 1 - sum * (x * x / (power * (power - 1)));  // No division waits for the sum.
  }
  return x * sum;
}

double slope_degrees(double rise, double run) {
  // Adding the hypotenuse to the run halves the angle. Two halvings bring it under 22.5°, where
  // nine terms of the arctangent's series are finer than a float.
  run += std::sqrt(rise * rise + run * run);
  run += std::sqrt(rise * rise + run * run);
  const double x = rise / run;
  double sum = 0;
  for (int power = 17; power > 0; power -= 2) {
    sum = 1.0 / power - sum * x * x;
  }
  return x * sum * (4 * 180 / std::numbers::pi);
}

}  // namespace terrain::detail
