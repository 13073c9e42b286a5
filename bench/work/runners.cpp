#include "work/runners.hpp"

#include "terrain/casts.hpp"
#include "terrain/grounding.hpp"
#include "terrain/surface.hpp"

namespace terrain::bench {
namespace {

/// The least whole number of batches that holds this many queries.
std::size_t whole_batches(std::size_t queries, std::size_t batch) {
  return (queries + batch - 1) / batch * batch;
}

/// A runner from `call(first, slot)`, which answers a batch of the pool from `first` on and stores
/// the results from `slot` on.
template <class Call>
Runner batch_runner(std::size_t pool, std::size_t chunk, std::size_t batch, Call call) {
  return {.pool = pool, .chunk = chunk, .run = [=](std::size_t first) {
            for (std::size_t slot = 0; slot < chunk; slot += batch) {
              if (const BatchResult result = call(first + slot, slot); !result) {
                throw std::runtime_error(std::string(result.error().message));
              }
            }
          }};
}

template <class T>
std::span<T> slice(std::vector<T>& values, std::size_t first, std::size_t count) {
  return {values.data() + first, count};
}

template <class T>
std::span<const T> slice(const std::vector<T>& values, std::size_t first, std::size_t count) {
  return {values.data() + first, count};
}

Outcome outcome_of(float height, const Vec3& normal) {
  return {height, {normal.x(), normal.y(), normal.z()}};
}

template <class Scalar>
Outcome outcome_of(const Answer<Hit<Scalar>>& hit, const Probe<Scalar>& probe) {
  return hit ? Outcome{static_cast<float>(hit->fraction) * probe.length} : Outcome{};
}

template <class Scalar>
Outcome outcome_of(const Answer<GroundPoint<Scalar>>& closest, const Probe<Scalar>& /*probe*/) {
  return closest ? Outcome{static_cast<float>(closest->distance)} : Outcome{};
}

/// From the single form of a query, `one(probe)`, and its batch form, `many(probes, answers)`.
template <class Scalar, class One, class Many>
Runner either_form(const std::vector<Probe<Scalar>>& probes, std::size_t batch, One one,
                   Many many) {
  if (batch == single_calls) {
    return query_runner(
        probes.size(), probes_per_chunk,
        [=, all = probes.data()](std::size_t i) { return one(all[i]); },
        [&probes](const auto& answer, std::size_t i) { return outcome_of(answer, probes[i]); });
  }
  struct Results {
    std::vector<decltype(one(probes.front()))> answers;
    std::size_t first = 0;
  };
  const std::size_t chunk = whole_batches(probes_per_chunk, batch);
  const auto results = std::make_shared<Results>();
  results->answers.resize(chunk);
  Runner runner =
      batch_runner(probes.size(), chunk, batch, [=, &probes](std::size_t first, std::size_t slot) {
        results->first = first - slot;
        return many(slice(probes, first, batch), slice(results->answers, slot, batch));
      });
  runner.outcome = [=, &probes](std::size_t i) {
    return outcome_of(results->answers[i], probes[results->first + i]);
  };
  return runner;
}

}  // namespace

template <class Scalar>
Runner height_runner(const Terrain& terrain, const Points<Scalar>& points, std::size_t batch) {
  if (batch == single_calls) {
    return query_runner(points.xs.size(), points_per_chunk,
                        [&terrain, xs = points.xs.data(), ys = points.ys.data()](std::size_t i) {
                          return height_at(terrain, xs[i], ys[i]).value_or(no_answer);
                        });
  }
  const std::size_t chunk = whole_batches(points_per_chunk, batch);
  const auto heights = std::make_shared<std::vector<float>>(chunk);
  Runner runner = batch_runner(
      points.xs.size(), chunk, batch, [=, &terrain, &points](std::size_t first, std::size_t slot) {
        return heights_at(terrain, slice(points.xs, first, batch), slice(points.ys, first, batch),
                          slice(*heights, slot, batch));
      });
  runner.outcome = [=](std::size_t i) { return Outcome{(*heights)[i]}; };
  return runner;
}

template <class Scalar>
Runner surface_runner(const Terrain& terrain, const Points<Scalar>& points, std::size_t batch) {
  if (batch == single_calls) {
    return query_runner(
        points.xs.size(), points_per_chunk,
        [&terrain, xs = points.xs.data(), ys = points.ys.data()](std::size_t i) {
          return surface_at(terrain, xs[i], ys[i]);
        },
        [](const Answer<Surface>& surface, std::size_t /*query*/) {
          return surface ? outcome_of(surface->height, surface->normal) : Outcome{};
        });
  }
  const std::size_t chunk = whole_batches(points_per_chunk, batch);
  const auto heights = std::make_shared<std::vector<float>>(chunk);
  const auto normals = std::make_shared<std::vector<Vec3>>(chunk);
  Runner runner = batch_runner(
      points.xs.size(), chunk, batch, [=, &terrain, &points](std::size_t first, std::size_t slot) {
        return surfaces_at(terrain, slice(points.xs, first, batch), slice(points.ys, first, batch),
                           slice(*heights, slot, batch), slice(*normals, slot, batch));
      });
  runner.outcome = [=](std::size_t i) { return outcome_of((*heights)[i], (*normals)[i]); };
  return runner;
}

template <class Scalar>
Runner probe_runner(const Terrain& terrain, const Probing& probing,
                    const std::vector<Probe<Scalar>>& probes, std::size_t batch) {
  using P = Probe<Scalar>;
  using Some = std::span<const P>;
  using Hits = std::span<Answer<Hit<Scalar>>>;
  const float radius = probing.radius;
  switch (probing.query) {
    case Query::ray:
      return either_form(
          probes, batch, [&terrain](const P& p) { return raycast(terrain, p.from, p.delta); },
          [&terrain](Some some, Hits hits) {
            return raycasts(terrain, strided(some, &P::from), strided(some, &P::delta), hits);
          });
    case Query::sphere:
      return either_form(
          probes, batch,
          [&terrain, radius](const P& p) { return cast_sphere(terrain, p.from, radius, p.delta); },
          [&terrain, radius](Some some, Hits hits) {
            return cast_spheres(terrain, strided(some, &P::from), radius, strided(some, &P::delta),
                                hits);
          });
    case Query::capsule:
      return either_form(
          probes, batch,
          [&terrain, radius](const P& p) {
            return cast_capsule(terrain, p.from, p.other_end, radius, p.delta);
          },
          [&terrain, radius](Some some, Hits hits) {
            return cast_capsules(terrain, strided(some, &P::from), strided(some, &P::other_end),
                                 radius, strided(some, &P::delta), hits);
          });
    case Query::closest_point:
      break;
  }
  return either_form(
      probes, batch, [&terrain](const P& p) { return closest_point(terrain, p.from); },
      [&terrain](Some some, std::span<Answer<GroundPoint<Scalar>>> closest) {
        return ground(terrain, strided(some, &P::from), closest);
      });
}

template Runner height_runner(const Terrain&, const Points<float>&, std::size_t);
template Runner height_runner(const Terrain&, const Points<double>&, std::size_t);
template Runner surface_runner(const Terrain&, const Points<float>&, std::size_t);
template Runner surface_runner(const Terrain&, const Points<double>&, std::size_t);
template Runner probe_runner(const Terrain&, const Probing&, const std::vector<Probe<float>>&,
                             std::size_t);
template Runner probe_runner(const Terrain&, const Probing&, const std::vector<Probe<double>>&,
                             std::size_t);

}  // namespace terrain::bench
