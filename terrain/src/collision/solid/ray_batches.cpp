// Batches of rays and of sight lines, a bundle at a time. Nearly all start in the air, and those
// are made into rays with one in each SIMD lane. The others are sorted one by one, and any that a
// trace alone cannot answer goes to the single query.
#include "collision/solid/ray_batches.hpp"

#include <algorithm>
#include <new>
#include <numeric>

#include "base/dispatch.hpp"
#include "collision/answers/reports.hpp"
#include "collision/ray/ray_bundle.hpp"
#include "collision/ray/ray_end.hpp"
#include "collision/solid/slide_normal.hpp"
#include "surface/batch_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/solid/ray_batches.cpp"
#include <hwy/foreach_target.h>

#include "surface/located_surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace {

constexpr std::size_t capacity = RayBundle::capacity;
static_assert(RayBundle::granule % batch_granule == 0);

/// A bundle's worth of a caller's vectors, with z up.
template <class Scalar>
class Arguments {
 public:
  HWY_INLINE Arguments(const Grid& grid, const Strided<const Vector3<Scalar>>& vectors,
                       std::size_t first, std::size_t count)
      : count_(RayBundle::padded(count)) {
    Scalar* const second = grid.layout.up == UpAxis::z ? ys_ : zs_;
    Scalar* const third = grid.layout.up == UpAxis::z ? zs_ : ys_;
    for (std::size_t slot = 0; slot < count_; ++slot) {
      const Position<Scalar> vector(vectors[first + std::min(slot, count - 1)]);
      xs_[slot] = static_cast<Scalar>(vector.x);
      second[slot] = static_cast<Scalar>(vector.y);
      third[slot] = static_cast<Scalar>(vector.z);
    }
  }

  HWY_INLINE Point<double> operator[](std::size_t slot) const {
    return {xs_[slot], ys_[slot], zs_[slot]};
  }

  /// The ground under each, or NaN. On a large map a bound will do, if all are high in the air.
  HWY_INLINE void find_heights(const Grid& grid, float* heights) const {
    std::size_t bounded = 0;
    for (; grid.outgrows_caches() && bounded < count_; ++bounded) {
      const std::optional<float> bound = bound_far_below(grid, (*this)[bounded]);
      if (!bound) {
        break;
      }
      heights[bounded] = *bound;
    }
    if (bounded < count_) {
      run_batch(grid, BatchJob<Scalar>{.xs = xs_, .ys = ys_, .count = count_, .heights = heights});
    }
  }

 private:
  alignas(64) Scalar xs_[capacity];
  alignas(64) Scalar ys_[capacity];
  alignas(64) Scalar zs_[capacity];
  std::size_t count_;
};

/// 1 if a ray from here needs no care: it starts clear of the ground, and is not too long, too far
/// away or along an axis. 0 for what is not finite.
HWY_INLINE int is_ordinary(const Grid& grid, const Point<double>& from, float ground,
                           const Point<double>& travel, const Ray& ray) {
  return static_cast<int>(is_clear_of(grid, from.z, ground)) &
         static_cast<int>(magnitude(from) + magnitude(travel) <= farthest_start) &
         static_cast<int>(is_oblique(ray));
}

/// Calls `sort(slot)` for each slot that is not ordinary, and so not marked to be traced yet. That
/// gives the ray to trace, or else it has answered the slot. False if no slot is left to trace.
template <class Sort>
HWY_INLINE bool sort_the_rest(RayBundle& bundle, Sort sort) {
  const std::size_t count = bundle.count;
  std::fill(bundle.is_traced + count, bundle.is_traced + RayBundle::padded(count), 0);
  auto traced =
      static_cast<std::size_t>(std::accumulate(bundle.is_traced, bundle.is_traced + count, 0));
  for (std::size_t slot = 0; slot < count && traced < count; ++slot) {
    if (bundle.is_traced[slot] != 0) {
      continue;
    }
    if (const std::optional<Ray> ray = sort(slot)) {
      bundle.rays.set(slot, *ray);
      bundle.is_traced[slot] = 1;
      ++traced;
    }
  }
  return traced > 0;
}

/// What `contact_at` gives for each ray that was stopped, worked out with one in each lane.
template <class Scalar>
class Contacts {
 public:
  HWY_NOINLINE Contacts(const Grid& grid, const RayBundle& bundle, const RayBundle::List& stopped,
                        const Arguments<Scalar>& froms, const Arguments<Scalar>& travels) {
    const std::size_t padded = RayBundle::padded(bundle.count);
    Columns<Facet<float>, float, capacity> facets;
    for (std::size_t slot = 0; slot < padded; ++slot) {
      facets.set(slot, {});
    }
    for (const Slot slot : stopped) {
      const Location at = bundle.location(slot);
      facets.set(slot, grid.coding().is_float() ? read_facet<float>(grid, at)
                                                : read_facet<std::uint16_t>(grid, at));
    }
    const SlopeScale scale = grid.uniform_scale();
    TERRAIN_EACH_IN_A_LANE
    for (std::size_t slot = 0; slot < padded; ++slot) {
      const Facet<float> facet = facets[slot];
      const Point<double> from = froms[slot];
      const Point<double> travel = travels[slot];
      const double fraction = bundle.fractions[slot];
      const Point<double> reached = from + travel * fraction;
      const Contact contact = {
          .point = {reached.x, reached.y, height_on(grid.coding(), facet, bundle.location(slot))},
          .normal = normal_on(scale, facet)};
      points_.set(slot, convert<Scalar>(contact.point));
      normals_.set(slot, contact.normal);
      at_once_[slot] =
          static_cast<int>(may_be_stopped_at_once(grid, from, travel, contact.normal, fraction));
    }
  }

  bool may_be_in_crease(Slot slot) const { return at_once_[slot] != 0; }

  HWY_INLINE Hit<Scalar> hit(const Grid& grid, const RayBundle& bundle, Slot slot) const {
    const Location at = bundle.location(slot);
    return {static_cast<Scalar>(bundle.fractions[slot]),
            to_world<Scalar>(points_[slot], grid.layout.up),
            to_world<float>(normals_[slot], grid.layout.up),
            grid.triangle_id(at.column, at.row, at.half), grid.material(at.column, at.row)};
  }

 private:
  Columns<Point<Scalar>, Scalar, capacity> points_;
  Columns<Point<float>, float, capacity> normals_;
  std::int32_t at_once_[capacity];
};

template <class Scalar>
std::size_t cast_bundle(const Grid& grid, const RayBatch<Scalar>& batch, std::size_t first,
                        std::size_t count) {
  constexpr Precision precision = precision_of<Scalar>;
  const UpAxis up = grid.layout.up;
  const Arguments<Scalar> froms(grid, batch.froms, first, count);
  const Arguments<Scalar> travels(grid, batch.deltas, first, count);
  float grounds[capacity];
  froms.find_heights(grid, grounds);

  RayBundle bundle;
  bundle.count = count;
  const std::size_t padded = RayBundle::padded(count);
  TERRAIN_EACH_IN_A_LANE
  for (std::size_t slot = 0; slot < padded; ++slot) {
    const Point<double> from = froms[slot];
    const Point<double> travel = travels[slot];
    const Ray ray = including_its_end(grid, ray_at(grid, in_cells(grid, from), travel));
    bundle.rays.set(slot, ray);
    bundle.is_traced[slot] = is_ordinary(grid, from, grounds[slot], travel, ray);
  }

  // Answers are built in place, since a copy would stall on the fresh stores.
  using Output = Answer<Hit<Scalar>>;
  std::size_t hits = 0;
  const auto answer_alone = [&](std::size_t slot) HWY_ATTR {
    const Answer<Impact> contact =
        cast_ray(grid, froms[slot], travels[slot], precision, batch.options);
    new (&batch.hits[first + slot]) Output(report_hit<Scalar>(contact, up));
    hits += contact ? 1 : 0;
  };
  const auto sort = [&](std::size_t slot) HWY_ATTR {
    const bool is_low = !is_nan(grounds[slot]) && !is_clear_of(grid, froms[slot].z, grounds[slot]);
    const std::optional<Ray> ray =
        is_low ? std::nullopt : free_ray(grid, froms[slot], travels[slot], precision);
    if (!ray) {
      answer_alone(slot);
    }
    return ray;
  };
  if (!sort_the_rest(bundle, sort)) {
    return count - hits;
  }
  trace(grid, bundle);

  RayBundle::List stopped;
  RayBundle::List missed;
  for (std::size_t slot = 0; slot < count; ++slot) {
    stopped.add_if(bundle.is_hit(slot), slot);
    missed.add_if(bundle.is_traced[slot] > static_cast<int>(bundle.is_hit(slot)), slot);
  }
  for (const Slot slot : missed) {
    new (&batch.hits[first + slot]) Output(bundle.status(slot));
  }
  const Contacts<Scalar> contacts(grid, bundle, stopped, froms, travels);
  for (const Slot slot : stopped) {
    if (HWY_UNLIKELY(contacts.may_be_in_crease(slot))) {
      answer_alone(slot);
    } else {
      new (&batch.hits[first + slot]) Output(contacts.hit(grid, bundle, slot));
      ++hits;
    }
  }
  return count - hits;
}

template <class Scalar>
std::size_t look_along_bundle(const Grid& grid, const SightBatch<Scalar>& batch, std::size_t first,
                              std::size_t count) {
  constexpr Precision precision = precision_of<Scalar>;
  const Arguments<Scalar> froms(grid, batch.froms, first, count);
  const Arguments<Scalar> tos(grid, batch.tos, first, count);
  const CastOptions options = batch.options;
  float start_grounds[capacity];
  float end_grounds[capacity];
  froms.find_heights(grid, start_grounds);
  tos.find_heights(grid, end_grounds);

  RayBundle bundle;
  bundle.count = count;
  const std::size_t padded = RayBundle::padded(count);
  TERRAIN_EACH_IN_A_LANE
  for (std::size_t slot = 0; slot < padded; ++slot) {
    const Point<double> from = froms[slot];
    const Point<double> to = tos[slot];
    const Ray ray = as_sight_line(ray_at(grid, in_cells(grid, from), to - from), options);
    bundle.rays.set(slot, ray);
    bundle.is_traced[slot] = is_ordinary(grid, from, start_grounds[slot], to - from, ray) &
                             static_cast<int>(is_clear_of(grid, to.z, end_grounds[slot]));
  }

  std::size_t misses = 0;
  const auto answer = [&](std::size_t slot, Status status) HWY_ATTR {
    batch.sights[first + slot] = {status};
    misses += status == Status::ok ? 0 : 1;
  };
  const auto sort = [&](std::size_t slot) HWY_ATTR -> std::optional<Ray> {
    const SightPlan plan = plan_sight(grid, froms[slot], tos[slot], precision, options);
    if (const Ray* const ray = std::get_if<Ray>(&plan)) {
      return *ray;
    }
    answer(slot, *std::get_if<Status>(&plan));
    return std::nullopt;
  };
  if (sort_the_rest(bundle, sort)) {
    trace(grid, bundle);
    for (std::size_t slot = 0; slot < count; ++slot) {
      if (bundle.is_traced[slot] != 0) {
        answer(slot, bundle.status(slot));
      }
    }
  }
  return misses;
}

}  // namespace

// Kernel tables cannot name templates.
std::size_t cast_floats(const Grid& grid, const RayBatch<float>& batch, std::size_t first,
                        std::size_t count) {
  return cast_bundle(grid, batch, first, count);
}
std::size_t cast_doubles(const Grid& grid, const RayBatch<double>& batch, std::size_t first,
                         std::size_t count) {
  return cast_bundle(grid, batch, first, count);
}
std::size_t look_floats(const Grid& grid, const SightBatch<float>& batch, std::size_t first,
                        std::size_t count) {
  return look_along_bundle(grid, batch, first, count);
}
std::size_t look_doubles(const Grid& grid, const SightBatch<double>& batch, std::size_t first,
                         std::size_t count) {
  return look_along_bundle(grid, batch, first, count);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {
namespace {

TERRAIN_KERNELS(float_rays, cast_floats);
TERRAIN_KERNELS(double_rays, cast_doubles);
TERRAIN_KERNELS(float_sights, look_floats);
TERRAIN_KERNELS(double_sights, look_doubles);

/// Cuts a batch into bundles of much the same size, so that the last is not a short one.
template <class Batch, class Kernel>
std::size_t in_bundles(const Grid& grid, const Batch& batch, Kernel kernel) {
  const std::size_t total = batch.froms.size();
  std::size_t misses = 0;
  for (std::size_t first = 0, size = 0; first < total; first += size) {
    const std::size_t left = total - first;
    const std::size_t bundles = (left + RayBundle::capacity - 1) / RayBundle::capacity;
    size = std::min(left, RayBundle::padded((left + bundles - 1) / bundles));
    misses += kernel(grid, batch, first, size);
  }
  return misses;
}

}  // namespace

std::size_t answer_together(const Grid& grid, const RayBatch<float>& batch) {
  return in_bundles(grid, batch, TERRAIN_DISPATCH(float_rays));
}

std::size_t answer_together(const Grid& grid, const RayBatch<double>& batch) {
  return in_bundles(grid, batch, TERRAIN_DISPATCH(double_rays));
}

std::size_t answer_together(const Grid& grid, const SightBatch<float>& batch) {
  return in_bundles(grid, batch, TERRAIN_DISPATCH(float_sights));
}

std::size_t answer_together(const Grid& grid, const SightBatch<double>& batch) {
  return in_bundles(grid, batch, TERRAIN_DISPATCH(double_sights));
}

}  // namespace terrain::detail
#endif
