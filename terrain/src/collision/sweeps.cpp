// The interface of sphere and capsule casts: into the library's frame, and out again.
#include "collision/answers/block_batches.hpp"
#include "collision/solid/solid_ground.hpp"
#include "collision/sweep/sphere_blocks.hpp"
#include "terrain/casts.hpp"

namespace terrain {
namespace detail {
namespace {

template <class Scalar>
Answer<Hit<Scalar>> capsule(const Grid& grid, const Position<Scalar>& a, const Position<Scalar>& b,
                            float radius, const Displacement& delta, CastOptions options) {
  const UpAxis up = grid.layout.up;
  const Shape shape = capsule_between(to_z_up(a, up), to_z_up(b, up), radius);
  return report_hit<Scalar>(
      cast_shape(grid, shape, to_z_up(delta, up), precision_of<Scalar>, options), up);
}

template <class Scalar>
class CapsuleBatch {
 public:
  using Vectors = Strided<const Vector3<Scalar>>;
  static constexpr Status miss = Status::clear;

  CapsuleBatch(const Grid& grid, Vectors as, Vectors bs, float radius, Vectors deltas,
               CastOptions options)
      : grid_(grid), as_(as), bs_(bs), deltas_(deltas), radius_(radius), options_(options) {}

  void search(std::size_t first, std::size_t count, BlockContacts& found) {
    const UpAxis up = grid_.layout.up;
    std::size_t spheres = 0;
    for (std::size_t query = 0; query < count; ++query) {
      const std::size_t index = first + query;
      const Point<double> a = to_z_up(read_ahead(as_, index), up);
      const Shape shape = &as_[index] == &bs_[index]
                              ? Shape{a, {}}
                              : capsule_between(a, to_z_up(read_ahead(bs_, index), up), radius_);
      block_.centres.set(query, shape.is_sphere() ? shape.centre : Point<double>{no_number});
      spheres += shape.is_sphere() ? 1 : 0;
      block_.travels.set(query, to_z_up(read_ahead(deltas_, index), up));
    }
    block_.radius = radius_;
    if (spheres >= least_block) {
      sweep_spheres(grid_, block_, count, found);
    }
  }

  Answer<Hit<Scalar>> touching(std::size_t query, const BlockContacts& found) const {
    return report_hit<Scalar>(Impact{found.contact(grid_, query), block_.times[query]},
                              grid_.layout.up);
  }

  HWY_INLINE void prefetch(std::size_t index) const { GroundUnder<Scalar>{grid_, as_}(index); }

  Answer<Hit<Scalar>> single(std::size_t index) const {
    return capsule<Scalar>(grid_, as_[index], bs_[index], radius_, deltas_[index], options_);
  }

 private:
  SphereBlock block_;
  const Grid& grid_;
  Vectors as_;
  Vectors bs_;
  Vectors deltas_;
  float radius_;
  CastOptions options_;
};

template <class Scalar>
BatchResult capsules(const Grid& grid, const Strided<const Vector3<Scalar>>& as,
                     const Strided<const Vector3<Scalar>>& bs, float radius,
                     const Strided<const Vector3<Scalar>>& deltas,
                     const Strided<Answer<Hit<Scalar>>>& hits, CastOptions options) {
  if (!is_radius(radius)) {
    return bad_radius;
  }
  if (const std::optional<BatchError> refusal = refusal_of(grid, hits, as, bs, deltas)) {
    return *refusal;
  }
  if (hits.size() < least_block) {
    return answer_singly(grid, hits, GroundUnder<Scalar>{grid, as}, [&](std::size_t index) {
      return capsule<Scalar>(grid, as[index], bs[index], radius, deltas[index], options);
    });
  }
  CapsuleBatch<Scalar> batch(grid, as, bs, radius, deltas, options);
  return answer_in_blocks(grid, batch, hits);
}

}  // namespace
}  // namespace detail

Answer<Hit<float>> cast_sphere(const Terrain& terrain, Position<float> centre, float radius,
                               Displacement delta, CastOptions options) noexcept {
  return detail::capsule(terrain.grid(), centre, centre, radius, delta, options);
}

Answer<Hit<double>> cast_sphere(const Terrain& terrain, Position<double> centre, float radius,
                                Displacement delta, CastOptions options) noexcept {
  return detail::capsule(terrain.grid(), centre, centre, radius, delta, options);
}

Answer<Hit<float>> cast_capsule(const Terrain& terrain, Position<float> a, Position<float> b,
                                float radius, Displacement delta, CastOptions options) noexcept {
  return detail::capsule(terrain.grid(), a, b, radius, delta, options);
}

Answer<Hit<double>> cast_capsule(const Terrain& terrain, Position<double> a, Position<double> b,
                                 float radius, Displacement delta, CastOptions options) noexcept {
  return detail::capsule(terrain.grid(), a, b, radius, delta, options);
}

BatchResult cast_spheres(const Terrain& terrain, Strided<const Vec3> centres, float radius,
                         Strided<const Vec3> deltas, Strided<Answer<Hit<float>>> hits,
                         CastOptions options) noexcept {
  return detail::capsules<float>(terrain.grid(), centres, centres, radius, deltas, hits, options);
}

BatchResult cast_spheres(const Terrain& terrain, Strided<const Vec3d> centres, float radius,
                         Strided<const Vec3d> deltas, Strided<Answer<Hit<double>>> hits,
                         CastOptions options) noexcept {
  return detail::capsules<double>(terrain.grid(), centres, centres, radius, deltas, hits, options);
}

BatchResult cast_capsules(const Terrain& terrain, Strided<const Vec3> as, Strided<const Vec3> bs,
                          float radius, Strided<const Vec3> deltas,
                          Strided<Answer<Hit<float>>> hits, CastOptions options) noexcept {
  return detail::capsules<float>(terrain.grid(), as, bs, radius, deltas, hits, options);
}

BatchResult cast_capsules(const Terrain& terrain, Strided<const Vec3d> as, Strided<const Vec3d> bs,
                          float radius, Strided<const Vec3d> deltas,
                          Strided<Answer<Hit<double>>> hits, CastOptions options) noexcept {
  return detail::capsules<double>(terrain.grid(), as, bs, radius, deltas, hits, options);
}

}  // namespace terrain
