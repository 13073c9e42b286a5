// The ground is cast against first, and then the props, as far as the ground's hit.
#include "terrain/prop_casts.hpp"

#include "base/batch_errors.hpp"
#include "character/props/near_props.hpp"
#include "character/props/prop_sweep.hpp"

namespace terrain {
namespace detail {
namespace {

constexpr BatchError other_up_axis = {"the props and the terrain have different up axes"};
using detail::unequal_lengths;

bool fits(const Terrain& terrain, const Props& props) { return props.up() == terrain.layout().up; }

/// The first hit on a prop, up to a fraction. One that it starts in comes first, and a tie goes to
/// the lowest index.
std::optional<WorldHit> search_props(const Props& props, const SweptShape& shape, double limit) {
  const PropStore* const store = store_of(&props);
  if (store == nullptr) {
    return std::nullopt;
  }
  std::optional<PropContact> first;
  PropIndex first_index = 0;
  const auto rank = [](const PropContact& contact, PropIndex index) {
    return std::tuple(contact.fraction, !contact.started_inside, index);
  };
  const Bounds box =
      shape.bounds().grown(double_rounding * (magnitude(shape.start) + magnitude(shape.delta)));
  const auto test = [&](PropIndex index) {
    const std::optional<PropContact> found = box.meets_on_the_way(store->bounds(index), shape.delta)
                                                 ? sweep_against(store->solid(index), shape)
                                                 : std::nullopt;
    if (found && found->fraction <= limit &&
        (!first || rank(*found, index) < rank(*first, first_index))) {
      first = found;
      first_index = index;
    }
    return first ? first->fraction : limit;
  };
  store->for_each_along(box, shape.delta, test, limit);
  if (!first) {
    return std::nullopt;
  }
  return WorldHit{{first->fraction, to_world<double>(first->contact.point, props.up()),
                   to_world<float>(first->contact.normal, props.up()), 0,
                   store->prop(first_index).material, first->started_inside},
                  store->id_of(first_index)};
}

/// As `search_props`, but a ray that starts on a floor neither catches on its seams nor slips down
/// one.
std::optional<WorldHit> first_prop_hit(const Props& props, const SweptShape& shape, double limit) {
  std::optional<WorldHit> hit = search_props(props, shape, limit);
  const PropStore* const store = store_of(&props);
  if (store == nullptr || shape.radius != 0 || (hit && hit->fraction == 0)) {
    return hit;
  }
  StartingSurface surface;
  store->for_each_in(StartingSurface::reach_of(shape),
                     [&](PropIndex index) { surface.add(store->solid(index), shape); });
  if (const std::optional<SweptShape> ray = surface.lifted(shape, hit.has_value())) {
    const std::optional<WorldHit> lifted = search_props(props, *ray, limit);
    hit = lifted && lifted->started_inside ? hit : lifted;
  }
  return hit;
}

/// A cast as the caller gave it. A ray has no radius, and only a capsule has two different ends.
template <class Scalar>
struct Cast {
  SweptShape shape(UpAxis up) const {
    return {to_z_up(a, up), to_z_up(b, up) - to_z_up(a, up), radius.value_or(0), to_z_up(delta, up),
            std::is_same_v<Scalar, float>};
  }

  Answer<Hit<Scalar>> on_ground(const Terrain& terrain, double share, CastOptions options) const {
    const Displacement part = {delta.x * share, delta.y * share, delta.z * share};
    if (!radius) {
      return raycast(terrain, Position<Scalar>(a), part, options);
    }
    return a == b ? cast_sphere(terrain, Position<Scalar>(a), *radius, part, options)
                  : cast_capsule(terrain, Position<Scalar>(a), Position<Scalar>(b), *radius, part,
                                 options);
  }

  Vector3<Scalar> a;
  Vector3<Scalar> b;
  std::optional<float> radius;
  Displacement delta;
};

template <class Scalar>
Answer<WorldHit> with_props(const Terrain& terrain, const Props& props, const Cast<Scalar>& cast,
                            const Answer<Hit<Scalar>>& ground, CastOptions options) {
  if (ground.status() == Status::invalid) {
    return Status::invalid;
  }
  const std::optional<WorldHit> prop =
      first_prop_hit(props, cast.shape(props.up()), ground ? ground->fraction : 1);
  if (!ground) {
    // A missing tile does not matter if a prop comes before it.
    const bool is_reached =
        prop && (ground.status() == Status::clear ||
                 cast.on_ground(terrain, prop->fraction, options).status() != Status::not_loaded);
    return is_reached ? Answer<WorldHit>(*prop) : ground.status();
  }
  if (prop && !ground->started_inside) {
    return *prop;
  }
  const Vector point = to_z_up(ground->point, UpAxis::z);
  return WorldHit{{ground->fraction, to_world<double>(point, UpAxis::z), ground->normal,
                   ground->triangle, ground->material, ground->started_inside}};
}

Answer<WorldHit> cast_one(const Terrain& terrain, const Props& props, const AnyPosition& a,
                          const AnyPosition& b, std::optional<float> radius,
                          const Displacement& delta, CastOptions options) {
  const auto cast_in = [&]<class Scalar>(Scalar) {
    const Cast<Scalar> cast = {to_world<Scalar>(to_z_up(a, UpAxis::z), UpAxis::z),
                               to_world<Scalar>(to_z_up(b, UpAxis::z), UpAxis::z), radius, delta};
    return with_props(terrain, props, cast, cast.on_ground(terrain, 1, options), options);
  };
  if (!fits(terrain, props)) {
    return Status::invalid;
  }
  // Whole numbers in braces count as floats, but keep every digit.
  const auto is_float = [](const AnyPosition& position) {
    const Vector given = to_z_up(position, UpAxis::z);
    return position.is_float && convert<double>(convert<float>(given)) == given;
  };
  return is_float(a) && is_float(b) ? cast_in(float{}) : cast_in(double{});
}

/// `bs` is null unless the shapes are capsules.
template <class Vectors>
BatchResult cast_many(const Terrain& terrain, const Props& props, Vectors as,
                      const std::type_identity_t<Vectors>* bs, std::optional<float> radius,
                      Vectors deltas, Strided<Answer<WorldHit>> hits, CastOptions options) {
  if (!fits(terrain, props)) {
    return other_up_axis;
  }
  if (as.size() != hits.size()) {
    return unequal_lengths;
  }
  using Scalar = typename std::remove_cvref_t<decltype(as[0])>::Scalar;
  // The ground's hits are smaller, so they can wait in the places of the final ones.
  using GroundHit = Answer<Hit<Scalar>>;
  static_assert(sizeof(GroundHit) <= sizeof(Answer<WorldHit>));
  const Strided<GroundHit> grounds(hits.empty() ? nullptr : &hits[0], hits.size(), hits.stride());
  const BatchResult result =
      !radius         ? raycasts(terrain, as, deltas, grounds, options)
      : bs == nullptr ? cast_spheres(terrain, as, *radius, deltas, grounds, options)
                      : cast_capsules(terrain, as, *bs, *radius, deltas, grounds, options);
  if (!result) {
    return result;
  }
  std::size_t misses = 0;
  for (std::size_t index = 0; index < hits.size(); ++index) {
    const Cast<Scalar> cast = {as[index], (bs != nullptr ? *bs : as)[index], radius, deltas[index]};
    const Answer<WorldHit> hit = with_props(terrain, props, cast, grounds[index], options);
    std::construct_at(&hits[index], hit);
    misses += hit ? 0 : 1;
  }
  return misses;
}

/// A prop in the way settles the question, even if a tile is missing.
Sight with_props(const Props& props, const AnyPosition& from, const AnyPosition& to, Sight ground) {
  if (ground.is_blocked() || ground.status == Status::invalid) {
    return ground;
  }
  const Vector start = to_z_up(from, props.up());
  const SweptShape line = {
      start, {}, 0, to_z_up(to, props.up()) - start, from.is_float || to.is_float, true};
  return first_prop_hit(props, line, 1) ? Sight{Status::ok} : ground;
}

template <class Vectors>
BatchResult look_along(const Terrain& terrain, const Props& props, Vectors froms, Vectors tos,
                       Strided<Sight> sights, CastOptions options) {
  if (!fits(terrain, props)) {
    return other_up_axis;
  }
  const BatchResult result = lines_of_sight(terrain, froms, tos, sights, options);
  if (!result) {
    return result;
  }
  std::size_t misses = 0;
  for (std::size_t index = 0; index < sights.size(); ++index) {
    sights[index] = with_props(props, froms[index], tos[index], sights[index]);
    misses += sights[index].is_blocked() ? 0 : 1;
  }
  return misses;
}

}  // namespace
}  // namespace detail

Answer<WorldHit> raycast(const Terrain& terrain, const Props& props, AnyPosition from,
                         Displacement delta, CastOptions options) noexcept {
  return detail::cast_one(terrain, props, from, from, std::nullopt, delta, options);
}

Sight line_of_sight(const Terrain& terrain, const Props& props, AnyPosition from, AnyPosition to,
                    CastOptions options) noexcept {
  return detail::fits(terrain, props)
             ? detail::with_props(props, from, to, line_of_sight(terrain, from, to, options))
             : Sight{Status::invalid};
}

Answer<WorldHit> cast_sphere(const Terrain& terrain, const Props& props, AnyPosition centre,
                             float radius, Displacement delta, CastOptions options) noexcept {
  return detail::cast_one(terrain, props, centre, centre, radius, delta, options);
}

Answer<WorldHit> cast_capsule(const Terrain& terrain, const Props& props, AnyPosition a,
                              AnyPosition b, float radius, Displacement delta,
                              CastOptions options) noexcept {
  return detail::cast_one(terrain, props, a, b, radius, delta, options);
}

BatchResult raycasts(const Terrain& terrain, const Props& props, Strided<const Vec3> froms,
                     Strided<const Vec3> deltas, Strided<Answer<WorldHit>> hits,
                     CastOptions options) noexcept {
  return detail::cast_many(terrain, props, froms, {}, std::nullopt, deltas, hits, options);
}

BatchResult raycasts(const Terrain& terrain, const Props& props, Strided<const Vec3d> froms,
                     Strided<const Vec3d> deltas, Strided<Answer<WorldHit>> hits,
                     CastOptions options) noexcept {
  return detail::cast_many(terrain, props, froms, {}, std::nullopt, deltas, hits, options);
}

BatchResult lines_of_sight(const Terrain& terrain, const Props& props, Strided<const Vec3> froms,
                           Strided<const Vec3> tos, Strided<Sight> sights,
                           CastOptions options) noexcept {
  return detail::look_along(terrain, props, froms, tos, sights, options);
}

BatchResult lines_of_sight(const Terrain& terrain, const Props& props, Strided<const Vec3d> froms,
                           Strided<const Vec3d> tos, Strided<Sight> sights,
                           CastOptions options) noexcept {
  return detail::look_along(terrain, props, froms, tos, sights, options);
}

BatchResult cast_spheres(const Terrain& terrain, const Props& props, Strided<const Vec3> centres,
                         float radius, Strided<const Vec3> deltas, Strided<Answer<WorldHit>> hits,
                         CastOptions options) noexcept {
  return detail::cast_many(terrain, props, centres, {}, radius, deltas, hits, options);
}

BatchResult cast_spheres(const Terrain& terrain, const Props& props, Strided<const Vec3d> centres,
                         float radius, Strided<const Vec3d> deltas, Strided<Answer<WorldHit>> hits,
                         CastOptions options) noexcept {
  return detail::cast_many(terrain, props, centres, {}, radius, deltas, hits, options);
}

BatchResult cast_capsules(const Terrain& terrain, const Props& props, Strided<const Vec3> as,
                          Strided<const Vec3> bs, float radius, Strided<const Vec3> deltas,
                          Strided<Answer<WorldHit>> hits, CastOptions options) noexcept {
  return detail::cast_many(terrain, props, as, &bs, radius, deltas, hits, options);
}

BatchResult cast_capsules(const Terrain& terrain, const Props& props, Strided<const Vec3d> as,
                          Strided<const Vec3d> bs, float radius, Strided<const Vec3d> deltas,
                          Strided<Answer<WorldHit>> hits, CastOptions options) noexcept {
  return detail::cast_many(terrain, props, as, &bs, radius, deltas, hits, options);
}

}  // namespace terrain
