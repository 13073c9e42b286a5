// Comparisons and failure messages for Google Test.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <iomanip>
#include <limits>
#include <ostream>
#include <sstream>
#include <string>

#include "terrain/answer.hpp"
#include "terrain/vector.hpp"

namespace terrain {

// NOLINTNEXTLINE(readability-identifier-naming): Google Test looks for this name.
inline void PrintTo(Status status, std::ostream* stream) { *stream << name_of(status); }

namespace test {

inline constexpr double float_epsilon = std::numeric_limits<float>::epsilon();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::array non_finite_numbers = {not_a_number, infinity, -infinity};

/// What rounding leaves of a unit vector that is worked out in floats.
inline constexpr double unit_tolerance = 4 * float_epsilon;

/// With every digit, so that a failure can be replayed.
template <class Vector>
std::string text_of(const Vector& vector) {
  std::ostringstream text;
  text << std::setprecision(17) << '(' << vector.x() << ", " << vector.y() << ", " << vector.z()
       << ')';
  return text.str();
}

template <class Vector>
testing::AssertionResult is_near(const Vector& actual, const Vec3d& expected, double tolerance) {
  const double distance = (Vec3d(actual.x(), actual.y(), actual.z()) - expected).norm();
  if (distance <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << text_of(actual) << " is " << distance << " from "
                                     << text_of(expected) << ", more than " << tolerance;
}

/// Counts the cases that a test skips, and fails the test if too few are left to judge.
class Tally {
 public:
  explicit Tally(double least_share) : least_share_(least_share) {}
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;

  ~Tally() {
    if (!testing::Test::HasFailure() && (judged_ == 0 || judged_ < least_share_ * cases_)) {
      ADD_FAILURE() << "only " << judged_ << " of " << cases_
                    << " cases were judged, which is under a share of " << least_share_;
    }
  }

  /// Counts one case, and passes on whether it can be judged.
  bool admits(bool can_be_judged) {
    ++cases_;
    judged_ += can_be_judged ? 1 : 0;
    return can_be_judged;
  }

 private:
  double least_share_;
  int cases_ = 0;
  int judged_ = 0;
};

/// That a `Result` is an error whose message holds `cause`.
template <class Outcome>
testing::AssertionResult is_refused(const Outcome& result, std::string_view cause) {
  if (result) {
    return testing::AssertionFailure() << "it was accepted";
  }
  return testing::AssertionResult(result.error().message.find(cause) != std::string_view::npos)
         << "the message is: " << result.error().message;
}

}  // namespace test
}  // namespace terrain
