// Conservative advancement, as in capsule_sweep.cpp. The tree search only picks the windows, so it
// is compiled for the baseline target alone.
#include "collision/sweep/exact_sweep.hpp"

#include <optional>

#include "base/dispatch.hpp"
#include "collision/features/exact_triangle.hpp"

// After the choice of targets.
#include "collision/sweep/sweep_query-inl.hpp"

namespace terrain::detail {
namespace {

namespace shapes = HWY_NAMESPACE::shapes;
using Vector = Point<double>;

/// What a few steps of double arithmetic lose, relative to the lengths involved.
constexpr double double_rounding = 0x1p-46;

/// A triangle beside the path, whose points count from the shape's centre at the start.
struct Passed {
  ExactTriangle triangle;
  Location at;
  Stretch times;  ///< When the shape is over its cell.
};

/// Calls `visit(passed)` for each triangle near a path, until `best` is sooner than the rest.
template <class Visit>
class TrianglesAlong : public shapes::SweepQuery {
 public:
  struct Question {
    Sweep widened;  ///< By what the search's floats may lose.
    const Visit& visit;
  };

  TrianglesAlong(const Grid& grid, const Question& question, Candidate& best)
      : SweepQuery(grid, question.widened, best), visit_(question.visit) {}

  shapes::Floats keys(const shapes::Boxes& boxes) const {
    return SweepQuery::keys(boxes.widened_for(shapes::all(sweep_.shape.axis)));
  }

  void search(const Window& window, shapes::Outline /*outline*/) const {
    for (std::uint32_t rest = window.present[0] | window.present[1]; rest != 0; rest &= rest - 1) {
      const int square = std::countr_zero(rest);
      const std::int32_t column = window.cells.column + square % 4;
      const std::int32_t row = window.cells.row + square / 4;
      const Stretch times = times_over(column, row);
      const auto& heights = window.heights;
      const Cell cell = {
          {heights[0][square], heights[1][square], heights[2][square], heights[3][square]},
          static_cast<int>((window.anti >> square) & 1U)};
      if (times.empty() || stays_apart(cell, column, row)) {
        continue;
      }
      for (int half = 0; half < 2; ++half) {
        if (window.has(square, half)) {
          visit_(
              Passed{{grid_, cell, column, row, half, origin}, {column, row, 0, 0, half}, times});
        }
      }
    }
  }

 private:
  /// Whether a plane parts a cell from all that the shape sweeps through until `best`. On cells
  /// that are smaller than the shape, most are parted by the one that faces the path.
  bool stays_apart(const Cell& cell, std::int32_t column, std::int32_t row) const {
    const bool is_worth_asking = 8 * size_ > grid_.cell_shape().diagonal;
    if (!is_worth_asking ||
        is_nan(cell.heights[0] + cell.heights[1] + cell.heights[2] + cell.heights[3])) {
      return false;
    }
    const Shape& shape = sweep_.shape;
    const auto [near_left, near_right, far_left, far_right] = cell.heights;
    const Vector half = {grid_.x.spacing / 2, grid_.y.spacing / 2, 0};
    const double height = (double{near_left} + far_right) / 2;
    const Vector middle = {(column - origin.x) * grid_.x.spacing + half.x,
                           (row - origin.y) * grid_.y.spacing + half.y, height - origin.z};
    const Vector path = sweep_.travel * limit();
    const Vector on_path = path * fraction_nearest(middle - shape.axis * 0.5, path);
    const Vector away =
        on_path + shape.axis * fraction_nearest(middle - on_path, shape.axis) - middle;
    const auto reach_of = [&](double x, double y, float z) {
      return dot({x, y, z - height}, away);
    };
    const double cell_reach = std::max(
        std::max(reach_of(-half.x, -half.y, near_left), reach_of(half.x, -half.y, near_right)),
        std::max(reach_of(-half.x, half.y, far_left), reach_of(half.x, half.y, far_right)));
    const double gap = std::min(dot(path, away), 0.0) + std::min(dot(shape.axis, away), 0.0) -
                       dot(middle, away) - cell_reach;
    return gap > 0 && gap * gap > shape.radius * shape.radius * dot(away, away);
  }

  Stretch times_over(std::int32_t column, std::int32_t row) const {
    const Shape& shape = sweep_.shape;
    Stretch times;
    const auto keep = [&](double cells, double spacing, double axis, double travel) {
      times.keep_within(0, travel, cells * spacing - std::max(axis, 0.0) - shape.radius,
                        (cells + 1) * spacing - std::min(axis, 0.0) + shape.radius);
    };
    keep(column - origin.x, grid_.x.spacing, shape.axis.x, sweep_.travel.x);
    keep(row - origin.y, grid_.y.spacing, shape.axis.y, sweep_.travel.y);
    return times;
  }

  const Visit& visit_;
};

/// False if a missing tile might hold something sooner than `best`.
template <class Visit>
bool for_each_passed(const Grid& grid, const Sweep& sweep, Candidate& best, const Visit& visit) {
  Sweep widened = sweep;
  widened.shape.radius += arithmetic_skin(grid, sweep.shape.radius + magnitude(sweep.shape.axis));
  return shapes::search<TrianglesAlong<Visit>>(
      grid, cells_under(grid, widened.shape, sweep.travel),
      typename TrianglesAlong<Visit>::Question{widened, visit}, best);
}

TriangleId id_of(const Grid& grid, const Passed& passed) {
  return grid.triangle_id(passed.at.column, passed.at.row, passed.at.half);
}

struct Moment {
  double time;
  Separation separation;
};

Candidate candidate_of(const Grid& grid, const Shape& shape, const Passed& passed,
                       const Moment& moment) {
  const Separation& separation = moment.separation;
  const Vector origin = in_cells(grid, shape.centre);
  Location at = passed.at;
  at.x = static_cast<float>(origin.x - at.column + separation.on_ground.x * grid.x.per_unit);
  at.y = static_cast<float>(origin.y - at.row + separation.on_ground.y * grid.y.per_unit);
  return {moment.time,
          id_of(grid, passed),
          at,
          separation.on_face,
          convert<float>(separation.normal * separation.distance),
          moment.time};
}

/// When the shape's axis comes within `reach` of a triangle, if it does by the time `last`. Each
/// step at least halves the product of the gap and the closing speed, so the steps need no limit.
std::optional<Moment> approach(const Sweep& sweep, const Passed& passed, double reach,
                               double last) {
  for (double time = passed.times.first;;) {
    const Vector moved = sweep.travel * time;
    const Separation separation = passed.triangle.separation_from(moved, sweep.shape.axis);
    const double gap = separation.distance - reach;
    const double closing = -dot(separation.normal, sweep.travel);
    const double next = gap > 0 ? time + gap / closing : time;
    if (!(closing > 0 && next <= last)) {
      return std::nullopt;
    }
    if (gap <= double_rounding * (reach + magnitude(moved)) || next == time) {
      return Moment{time, separation};
    }
    time = next;
  }
}

/// Whether the axis keeps farther than `reach` above a triangle's plane.
bool clears_plane(const Sweep& sweep, const Passed& passed, double reach) {
  const Vector& normal = passed.triangle.normal();
  const double gain = dot(normal, sweep.travel);
  return passed.triangle.distance_of({}) + std::min(dot(normal, sweep.shape.axis), 0.0) +
             std::min(gain * passed.times.first, gain * passed.times.last) >
         reach;
}

/// Whether a contact is on the outside of the ground, with no ground beside it cutting into the
/// shape.
bool is_from_above(const Grid& grid, const Candidate& candidate) {
  const Point<double> offset = convert<double>(candidate.offset);
  const double lean = std::sqrt(offset.x * offset.x + offset.y * offset.y);
  if (candidate.on_face || lean == 0) {
    return offset.z > 0;
  }
  // Look at the ground just beside the contact, on the shape's side. There is none at a rim.
  const Point<double> contact = contact_of<Impact>(grid, candidate)->point;
  const Point<double> across = {offset.x / lean, offset.y / lean, 0};
  const double step = std::min(grid.x.spacing, grid.y.spacing) / 1024;
  const Answer<Location> beside =
      locate(grid, contact.x + across.x * step, contact.y + across.y * step, Precision::full);
  if (!beside) {
    return offset.z > 0;
  }
  const Point<double> normal = convert<double>(surface_of(grid, *beside).normal);
  const Point<double> along_ground = {across.x, across.y, -dot(across, normal) / normal.z};
  // The sine of the angle by which that ground may seem to enter the shape through rounding.
  constexpr double tolerated_sine = 0.01;
  return dot(offset, normal) > 0 &&
         dot(offset, along_ground) <= tolerated_sine * length(offset) * length(along_ground);
}

/// Takes a contact back from when the shape had sunk in to when it first touched.
Answer<ExactTouch> back_out(const Grid& grid, const Sweep& sweep, const Passed& passed,
                            const Moment& sunk) {
  const Shape& shape = sweep.shape;
  const Vector& normal = sunk.separation.normal;
  const double closing = -dot(normal, sweep.travel);
  const double sunk_by = shape.radius - sunk.separation.distance;
  Moment first = approach(sweep, passed, shape.radius, sunk.time).value_or(sunk);

  // At a shallow angle it may have been sinking since an earlier triangle of the same slope.
  const double on_plane = std::max(sunk.time - sunk_by / closing, 0.0);
  if (sunk.separation.on_face && !first.separation.on_face && on_plane < first.time) {
    const double slack = sunk_by / 4;
    const Answer<ExactTouch> earlier = deepest_touch(
        grid, {shape.centre + sweep.travel * on_plane, shape.axis, shape.radius + slack});
    if (earlier.status() == Status::not_loaded) {
      return earlier;
    }
    if (earlier && earlier->normal.z > 0 && -dot(earlier->normal, sweep.travel) > closing / 2) {
      ExactTouch touch = *earlier;
      touch.candidate.measure = on_plane;
      touch.depth -= slack;
      return touch;
    }
  }
  // The first touch of this triangle may be at an inner edge, whose normal would be false.
  first.separation = {first.separation.on_ground, normal, shape.radius, sunk.separation.on_face};
  return ExactTouch{candidate_of(grid, shape, passed, first), normal,
                    sunk_by - closing * (sunk.time - first.time), passed.triangle.normal()};
}

}  // namespace

Answer<ExactTouch> deepest_touch(const Grid& grid, const Shape& shape) {
  const Sweep at_rest = {shape, {}};
  ExactTouch deepest;
  Candidate unused;
  const bool is_known = for_each_passed(grid, at_rest, unused, [&](const Passed& passed) {
    if (clears_plane(at_rest, passed, shape.radius)) {
      return;
    }
    const Separation separation = passed.triangle.separation_from({}, shape.axis);
    if (separation.distance < shape.radius &&
        deepest.candidate.loses_to(separation.distance, id_of(grid, passed))) {
      deepest = {candidate_of(grid, shape, passed, {0, separation}), separation.normal,
                 shape.radius - separation.distance, passed.triangle.normal()};
      deepest.candidate.key = separation.distance;
    }
  });
  if (!is_known) {
    return Status::not_loaded;
  }
  return deepest.candidate.found() ? Answer<ExactTouch>(deepest) : Status::clear;
}

Answer<ExactTouch> sweep_exactly(const Grid& grid, const Sweep& sweep, const Sinking& sinking,
                                 Sides sides) {
  const Stretch near = stretch_near_map(grid, sweep);
  if (near.empty()) {
    return Status::clear;
  }
  const Sweep part = sweep.part(near);
  Candidate best;
  std::optional<std::pair<Passed, Moment>> blocker;
  const bool is_known = for_each_passed(grid, part, best, [&](const Passed& passed) {
    const double reach = part.shape.radius - sinking.into(passed.triangle.normal());
    if (clears_plane(part, passed, reach)) {
      return;
    }
    const double last = std::min(passed.times.last, best.key);
    std::optional<Moment> sunk = approach(part, passed, reach, last);
    if (sunk && sunk->time == 0) {
      const double distance = sunk->separation.distance;
      if (part.shape.radius - distance > sinking.at_start + sinking.stray && distance < reach) {
        return;  // It is half buried in this one.
      }
      sunk = approach(part, passed, std::min(reach, distance) - sinking.stray, last);
    }
    if (!sunk || !best.loses_to(sunk->time, id_of(grid, passed))) {
      return;
    }
    const Candidate candidate = candidate_of(grid, part.shape, passed, *sunk);
    if (sides == Sides::both || is_from_above(grid, candidate)) {
      best = candidate;
      blocker = {passed, *sunk};
    }
  });
  if (!is_known || !blocker) {
    return is_known ? Status::clear : Status::not_loaded;
  }
  const Answer<ExactTouch> touch = back_out(grid, part, blocker->first, blocker->second);
  if (!touch) {
    return touch;
  }
  ExactTouch of_whole = *touch;
  of_whole.candidate.measure = near.at(touch->candidate.measure);
  return of_whole;
}

}  // namespace terrain::detail
