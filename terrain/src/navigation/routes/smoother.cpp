#include "navigation/routes/smoother.hpp"

#include "navigation/ground/clearance.hpp"

namespace terrain::detail::navigation {
namespace {

/// A way that costs this share more, which is rounding, is still worth a point fewer.
constexpr double cost_rounding = 1e-9;
/// A cut must save this share of the two ways beside the corner, since it adds a point.
constexpr double least_saving = 0.002;

}  // namespace

void Smoother::reserve(std::size_t points) {
  room_ = points;
  funnel_.reserve(points);
  taut_.reserve(points);
  corners_.reserve(points);
  shortened_.reserve(points);
}

void Smoother::clear() {
  corners_.clear();
  shortened_.clear();
}

void Smoother::start(const Path& path, Kind kind) {
  path_ = &path;
  is_taut_ = false;
  stage_ = kind == Kind::plain && path.size() > 2 ? Stage::pulling : Stage::measuring;
  if (kind == Kind::taut) {
    taut_.assign(path.begin(), path.end());
    stage_ = Stage::checking;
  }
  corners_.assign(1, {path.front(), {}});
  next_ = 0;
  has_gained_ = cuts_corners_ = false;
}

bool Smoother::advance(std::size_t& work) {
  switch (stage_) {
    case Stage::pulling:
      work += funnel_.pull(*path_, taut_);
      stage_ = Stage::checking;
      return true;
    case Stage::checking:
      check_taut_way(work);
      return true;
    case Stage::measuring:
      measure_way(work);
      return true;
    case Stage::shortening:
      break;
  }
  return shorten(work);
}

void Smoother::check_taut_way(std::size_t& work) {
  const PathPoint& point = taut_[corners_.size()];
  const std::optional<StraightWay> way =
      straight_way(map_, corners_.back().point.spot, point.spot, work);
  if (!way) {
    corners_.resize(1);
    stage_ = Stage::measuring;
    return;
  }
  corners_.push_back({point, *way});
  is_taut_ = corners_.size() == taut_.size();
  stage_ = is_taut_ ? Stage::shortening : Stage::checking;
}

void Smoother::measure_way(std::size_t& work) {
  const Spot& from = corners_.back().point.spot;
  const PathPoint& point = (*path_)[corners_.size()];
  const StraightWay blocked = {infinity, false};
  std::optional<StraightWay> way = point.is_drop
                                       ? StraightWay{map_.lattice.distance(from, point.spot), false}
                                       : straight_way(map_, from, point.spot, work);
  // A rehearsal goes there and back, and the one that made this leg may have begun at its other
  // end.
  way = way ? way : straight_way(map_, point.spot, from, work);
  corners_.push_back({point, way.value_or(blocked)});
  stage_ = corners_.size() == path_->size() ? Stage::shortening : Stage::measuring;
}

bool Smoother::shorten(std::size_t& work) {
  if (next_ == 0) {
    shortened_.clear();
  }
  const Corner& corner = corners_[next_++];
  if (next_ == corners_.size()) {
    shortened_.push_back(corner);
    corners_.swap(shortened_);
    next_ = 0;
    if (std::exchange(has_gained_, false)) {
      return true;
    }
    // Corners are cut once no more can be left out, and not at all if a funnel has made them.
    for (Corner& each : corners_) {
      each.is_settled = each.is_settled && is_taut_;
    }
    return !is_taut_ && !std::exchange(cuts_corners_, true);
  }
  Corner& next = corners_[next_];
  if (shortened_.empty() || corner.is_settled || corner.point.is_drop || next.point.is_drop ||
      is_slight_and_held(corner, next)) {
    shortened_.push_back(corner);
    return true;
  }
  const std::optional<StraightWay> direct =
      straight_way(map_, shortened_.back().point.spot, next.point.spot, work);
  const bool can_go =
      direct && direct->cost <= (corner.way.cost + next.way.cost) * (1 + cost_rounding);
  if (can_go) {
    next.way = *direct;
    shortened_.back().is_settled = false;
  } else if (!cuts_corners_ || !cut_corner(corner, next, work)) {
    shortened_.push_back(corner);
    shortened_.back().is_settled = true;
    return true;
  }
  has_gained_ = true;
  next.is_settled = false;
  // The next corner waits for the next pass. So ways double in length, and few long ones are tried.
  if (next_ + 1 < corners_.size()) {
    shortened_.push_back(corners_[next_++]);
  }
  return true;
}

/// Only a way on the other side of the obstacle that holds a taut corner can do without it. At a
/// slight corner that would save next to nothing, and its test is the longest.
bool Smoother::is_slight_and_held(const Corner& corner, const Corner& next) const {
  const Spot& spot = corner.point.spot;
  return is_taut_ && saves_little(corner, next) &&
         !is_vertex_free(map_, cell_of(spot.x + 0.5), cell_of(spot.y + 0.5));
}

/// Whether even the straight way past a corner would.
bool Smoother::saves_little(const Corner& corner, const Corner& next) const {
  const double cost = corner.way.cost + next.way.cost;
  const double least =
      map_.lattice.distance(shortened_.back().point.spot, next.point.spot) * map_.least_cost();
  return map_.has_one_cost() && cost - least < least_saving * cost;
}

/// Puts two points in a corner's place, as far along the ways beside it as it can.
bool Smoother::cut_corner(const Corner& corner, Corner& next, std::size_t& work) {
  const bool has_room = shortened_.size() + corners_.size() - next_ + 2 <= room_;
  if (!has_room || !corner.way.is_bare || !next.way.is_bare || saves_little(corner, next)) {
    return false;
  }
  const Spot before = shortened_.back().point.spot;
  const Spot& spot = corner.point.spot;
  const Spot& after = next.point.spot;
  const double cost = corner.way.cost + next.way.cost;
  // The shares of the two ways that are cut off. With a whole one, the corner only slides.
  constexpr std::array<std::array<double, 2>, 9> cuts = {{{1, 0.5},
                                                          {0.5, 1},
                                                          {0.5, 0.5},
                                                          {1, 0.125},
                                                          {0.125, 1},
                                                          {0.25, 0.25},
                                                          {0.5, 0.0625},
                                                          {0.0625, 0.5},
                                                          {0.0625, 0.0625}}};
  for (const auto& [back, on] : cuts) {
    const Spot first = between(spot, before, back);
    const Spot second = between(spot, after, on);
    const std::optional<StraightWay> cut = straight_way(map_, first, second, work);
    if (!cut || !cut->is_bare) {
      continue;
    }
    const StraightWay head = {cost_of_clear_way(map_, before, first)};
    const StraightWay tail = {cost_of_clear_way(map_, second, after)};
    if (head.cost + cut->cost + tail.cost < cost * (1 - least_saving)) {
      shortened_.back().is_settled = false;
      if (back < 1) {
        shortened_.push_back({{first}, head});
      }
      if (on < 1) {
        shortened_.push_back({{second}, *cut});
      }
      next.way = on < 1 ? tail : *cut;
      return true;
    }
  }
  return false;
}

}  // namespace terrain::detail::navigation
