#include "character/balls/ball_path.hpp"

#include "character/props/prop_sweep.hpp"
#include "collision/search/tolerance.hpp"
#include "terrain/casts.hpp"
#include "terrain/proximity.hpp"

namespace terrain::detail {
namespace {

/// By what a move is multiplied to be at least this long.
double stretch_to(const Vector& delta, double least) {
  const double way = length(delta);
  return way > 0 && way < least ? least / way : 1;
}

}  // namespace

BallPath::BallPath(const Terrain& terrain, const PropStore* props, double radius,
                   const BallState& state, double dt)
    : terrain_(terrain),
      props_(props),
      up_(terrain.layout().up),
      radius_(static_cast<float>(radius)),
      dt_(dt),
      position_(to_z_up(state.position, up_)),
      underground_(state.underground) {
  // It then sees a surface that it approaches by 2° before it is a skin deep.
  constexpr double skins_ahead = 128;
  least_look_ = std::max(radius / 16, skins_ahead * skin_at(terrain.grid(), position_.z, radius));
}

std::optional<BallPath::Obstacle> BallPath::ground_in_the_way(const Vector& delta) {
  const double stretch = stretch_to(delta, least_look_);
  const Vec3d centre = to_world<double>(position_, up_);
  const Answer<Hit<double>> hit = cast_sphere(
      terrain_, centre, radius_, to_world<double>(delta * stretch, up_), {underground_});
  if (!hit) {
    status_ = hit.status() == Status::clear ? status_ : hit.status();
    return std::nullopt;
  }
  Obstacle ground = {
      {hit->fraction * stretch, {unit(to_z_up(hit->normal, up_)), {}, {}, hit->material}},
      std::nullopt};
  if (hit->started_inside) {
    const Answer<Overlap<double>> overlap = overlap_sphere(terrain_, centre, radius_);
    status_ = overlap.status() == Status::not_loaded ? Status::not_loaded : status_;
    ground.way_out = overlap ? Vector(to_z_up(overlap->normal, up_) * overlap->depth) : Vector{};
  }
  return ground.fraction <= 1 ? std::optional(ground) : std::nullopt;
}

std::optional<BallPath::Obstacle> BallPath::prop_in_the_way(const Vector& delta,
                                                            double time) const {
  std::optional<Obstacle> first;
  if (props_ == nullptr) {
    return first;
  }
  const auto rank = [](const Obstacle& one) {
    return std::tuple(one.fraction, !one.way_out, one.contact.prop.index);
  };
  const Bounds way = Bounds{position_, position_}.grown(radius_ + least_look_).swept(delta);
  props_->for_each_passing(way, dt_, [&](PropIndex index) {
    const NearProp prop(*props_, index);
    const Vector relative = delta - prop.velocity * time;
    const double stretch = stretch_to(relative, least_look_);
    const std::optional<PropContact> met =
        sweep_against(prop.solid, {prop.seen(position_, now_), {}, radius_, relative * stretch});
    if (!met || met->fraction * stretch > 1) {
      return;
    }
    const Separation& contact = met->contact;
    Obstacle found = {{met->fraction * stretch,
                       {contact.normal, prop.velocity, props_->id_of(index), prop.material}},
                      std::nullopt};
    if (met->started_inside) {
      found.way_out = contact.normal * (radius_ - contact.distance);
    }
    if (!first || rank(found) < rank(*first)) {
      first = found;
    }
  });
  return first;
}

void BallPath::move_by(const Vector& delta) {
  if (delta == Vector{}) {
    return;
  }
  position_ = position_ + delta;
  // Its centre gets below the surface only by way of a hole or a border. Beside a rim, and on the
  // way back up, it counts as beneath for as long as it overlaps the ground. The cast has the last
  // word, because the centre of a ball that is thinner than the skin sinks in wherever it lies.
  const Answer<float> height = height_at(terrain_, position_.x, position_.y);
  underground_ =
      (underground_ || !height || *height > position_.z) &&
      cast_sphere(terrain_, to_world<double>(position_, up_), radius_, {0, 0, 0}).has_value();
}

void BallPath::get_out_of_prop(const Obstacle& prop, bool goes_on_top) {
  const NearProp around(*props_, prop.contact.prop.index);
  const std::optional<Separation> rest = around.solid.rest(around.seen(position_, now_), radius_);
  if (goes_on_top && rest) {
    position_.z = rest->point.z + rest->normal.z * radius_ + around.velocity.z * now_;
    return;
  }
  const Vector way_out = prop.way_out.value_or(Vector{});
  const std::optional<Obstacle> ground = ground_in_the_way(way_out);
  move_by(way_out * (ground ? ground->fraction : 1));
}

std::optional<BallPath::Stop> BallPath::advance(const Vector& delta, double time) {
  // Things that push it into each other get this many tries, and then it goes on top of them.
  constexpr int most_pushes = 8;
  constexpr int most_rescues = 64;
  for (int round = 0; round < most_rescues && status_ == Status::ok; ++round) {
    const std::optional<Obstacle> ground = ground_in_the_way(delta);
    if (ground && ground->way_out) {
      position_ = position_ + *ground->way_out;
      ++rescues_;
      continue;
    }
    const std::optional<Obstacle> prop = prop_in_the_way(delta, time);
    if (prop && prop->way_out) {
      get_out_of_prop(*prop, round >= most_pushes);
      ++rescues_;
      continue;
    }
    const std::optional<Obstacle>& first =
        prop && (!ground || prop->fraction <= ground->fraction) ? prop : ground;
    const double fraction = first ? first->fraction : 1;
    move_by(delta * fraction);
    now_ += time * fraction;
    return first;
  }
  // It is under a pile of props, and goes on up in the next step.
  return std::nullopt;
}

}  // namespace terrain::detail
