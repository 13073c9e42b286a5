// A pipeline. Each vector of points is located in SIMD; has its samples fetched with scalar loads,
// which beat hardware gathers; and is evaluated in SIMD. The stages work on different vectors at
// once, so that none waits for the one before.
#include "surface/batch_kernel.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/dispatch.hpp"
#include "surface/point_query.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "surface/batch_kernel.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "surface/batch_points-inl.hpp"
#include "surface/facet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace terrain::detail::HWY_NAMESPACE {
namespace batches {
namespace {

constexpr std::size_t pipeline_length = 32;
/// How many vectors the evaluation runs behind the fetch: a wide load stalls on recent narrow
/// stores.
constexpr std::size_t store_lag = 3;
/// How many vectors are fetched at a go from a large map. Cache misses overlap only when their
/// loads are back to back. Prefetches gain nothing over that, and lose when they are spread out.
constexpr std::size_t longest_burst = pipeline_length - store_lag - 1;
/// In points. It covers the latency of memory.
constexpr std::size_t prefetch_distance = 192;

template <class Scalar, class Stored, bool tiled>
class Batch {
  using Points = BatchPoints<Stored, tiled>;

 public:
  HWY_INLINE Batch(const Grid& grid, const BatchJob<Scalar>& job)
      : grid_(grid), job_(job), coding_(grid.coding()) {}

  HWY_INLINE std::size_t run() {
    const std::size_t vectors = job_.count / lanes;
    const std::size_t burst = std::min(grid_.outgrows_caches() ? longest_burst : 1, vectors - 1);
    const std::size_t lag = std::min(burst + store_lag, vectors - 1);
    Points pipeline[pipeline_length];
    for (std::size_t step = 0, fetched = 0; step < vectors + lag; ++step) {
      if (step < vectors) {
        prefetch_arrays(step * lanes + prefetch_distance);
        pipeline[step % pipeline_length].locate(grid_, job_.xs + step * lanes,
                                                job_.ys + step * lanes);
      }
      if (step == fetched + burst) {
        const std::size_t end = std::min(fetched + std::max<std::size_t>(burst, 1), vectors);
        for (; fetched < end; ++fetched) {
          pipeline[fetched % pipeline_length].fetch(grid_);
        }
      }
      if (step >= lag) {
        evaluate(pipeline[(step - lag) % pipeline_length], (step - lag) * lanes);
      }
    }
    return misses_;
  }

 private:
  /// Amid the scattered loads of samples, the processor's own prefetcher loses track of the
  /// caller's arrays, and a million points would take twice as long.
  HWY_INLINE void prefetch_arrays(std::size_t index) const {
    prefetch_run(job_.xs, index, lanes);
    prefetch_run(job_.ys, index, lanes);
    prefetch_run(job_.heights, index, lanes);
    if (job_.normals != nullptr) {
      prefetch_run(job_.normals, 3 * index, 3 * lanes);
    }
  }

  /// The run may lie past the array's end, where a caller's next batch often does. So its address
  /// is an integer, and a prefetch does not mind a wrong one.
  template <class T>
  static HWY_INLINE void prefetch_run(const T* array, std::size_t first, std::size_t count) {
    constexpr std::size_t cache_line = 64;
    const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(array) + first * sizeof(T);
    for (std::size_t offset = 0; offset < count * sizeof(T); offset += cache_line) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      hwy::Prefetch(reinterpret_cast<const char*>(start + offset));
    }
  }

  HWY_INLINE void evaluate(const Points& points, std::size_t index) {
    const Floats one = hn::Set(floats, 1);
    const Floats x = points.x;
    const Floats y = points.y;
    const Flags anti = points.anti(grid_.diagonals());
    const Floats diagonal_y = hn::Abs(x - hn::IfThenElseZero(anti, one));
    const Flags half = y > diagonal_y;

    const Corners at = points.corners(coding_);
    const Facet<Floats> facet = {
        hn::IfThenElse(half, at.far_left, at.near_left),
        hn::IfThenElse(half, at.far_right - at.far_left, at.near_right - at.near_left),
        hn::IfThenElse(hn::Xor(half, anti), at.far_left - at.near_left,
                       at.far_right - at.near_right)};
    Floats height = facet.height(x, y - hn::IfThenElseZero(half, one),
                                 hn::Set(floats, coding_.scale), hn::Set(floats, coding_.offset));
    if (points.may_be_cut()) {
      height = hn::IfThenElse(points.is_cut(half), hn::NaN(floats), height);
    }
    Normal<Floats> normal = {one, one, one};
    if (job_.normals != nullptr) {
      normal = normal_of(facet, points);
    }

    // The locator leaves NaN in the offsets of a point that is not within the borders.
    const Flags missed = hn::IsNaN(height);
    if (HWY_LIKELY(hn::AllFalse(floats, missed))) {
      store(index, height, normal);
      return;
    }
    const Floats level = hn::Set(floats, normal_of_miss(job_.fallback).x);
    const Floats upright = hn::Set(floats, normal_of_miss(job_.fallback).z);
    const Flags on_edge =
        hn::Or(hn::Or(hn::Min(x, y) <= hn::Set(floats, edge_rounding), hn::Max(x, y) == one),
               y == diagonal_y);
    const std::uint32_t outside = bits_of(floats, hn::IsNaN(x));
    const std::uint32_t missing = bits_of(floats, missed);
    // A point on a border or a rim may have ground after all, and one in a tile needs its reason.
    const std::uint32_t unsure =
        missing & ((outside & points.near_border(grid_)) |
                   (~outside & (tiled && points.may_be_cut() ? ~0U : bits_of(floats, on_edge))));
    // Copied first, because a caller may write heights over its coordinates.
    Scalar xs[lanes];
    Scalar ys[lanes];
    std::memcpy(xs, job_.xs + index, sizeof xs);
    std::memcpy(ys, job_.ys + index, sizeof ys);
    store(index, hn::IfThenElse(missed, hn::Set(floats, job_.fallback), height),
          {hn::IfThenElse(missed, level, normal.x), hn::IfThenElse(missed, level, normal.y),
           hn::IfThenElse(missed, upright, normal.z)});
    settle_misses(index, xs, ys, missing, outside, unsure);
  }

  HWY_INLINE Normal<Floats> normal_of(const Facet<Floats>& facet, const Points& points) const {
    Floats scale_x = hn::Set(floats, grid_.uniform_scale().x);
    Floats scale_y = hn::Set(floats, grid_.uniform_scale().y);
    if (grid_.layout.units == Units::degrees) {
      HWY_ALIGN float along_x[lanes];
      HWY_ALIGN float along_y[lanes];
      for (std::size_t each = 0; each < lanes; ++each) {
        const SlopeScale scale = grid_.slope_scale(points.rows[each]);
        along_x[each] = scale.x;
        along_y[each] = scale.y;
      }
      scale_x = hn::Load(floats, along_x);
      scale_y = hn::Load(floats, along_y);
    }
    return normal_of_slopes(facet.rise_x * scale_x, facet.rise_y * scale_y, hn::Zero(floats),
                            hn::Set(floats, 1));
  }

  HWY_INLINE void store(std::size_t index, Floats height, const Normal<Floats>& normal) const {
    hn::StoreU(height, floats, job_.heights + index);
    if (job_.normals != nullptr) {
      const bool z_up = grid_.layout.up == UpAxis::z;
      hn::StoreInterleaved3(normal.x, z_up ? normal.y : normal.z, z_up ? normal.z : normal.y,
                            floats, job_.normals + 3 * index);
    }
    if (job_.statuses != nullptr) {
      std::fill_n(job_.statuses + index, lanes, Status::ok);
    }
  }

  HWY_INLINE void settle_misses(std::size_t index, const Scalar* xs, const Scalar* ys,
                                std::uint32_t missing, std::uint32_t outside,
                                std::uint32_t unsure) {
    misses_ += hwy::PopCount(missing);
    for (std::uint32_t rest = job_.statuses != nullptr ? missing : 0; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      job_.statuses[index + lane] = ((outside >> lane) & 1U) != 0 ? Status::outside : Status::hole;
    }
    for (; unsure != 0; unsure &= unsure - 1) {
      const int lane = std::countr_zero(unsure);
      misses_ -= answer_with_care(grid_, job_, index + lane, xs[lane], ys[lane]) ? 1 : 0;
    }
  }

  static HWY_NOINLINE bool answer_with_care(const Grid& grid, BatchJob<Scalar> job,
                                            std::size_t index, Scalar x, Scalar y) {
    const Answer<Location> at = locate(grid, x, y, precision_of<Scalar>);
    if (job.statuses != nullptr) {
      job.statuses[index] = at.status();
    }
    if (!at) {
      return false;
    }
    const SurfacePoint surface = surface_of(grid, *at);
    job.heights[index] = surface.height;
    if (job.normals != nullptr) {
      const bool z_up = grid.layout.up == UpAxis::z;
      job.normals[3 * index] = surface.normal.x;
      job.normals[3 * index + (z_up ? 1 : 2)] = surface.normal.y;
      job.normals[3 * index + (z_up ? 2 : 1)] = surface.normal.z;
    }
    return true;
  }

  const Grid& grid_;
  // Copies, which the compiler knows that no store of a result can change.
  const BatchJob<Scalar> job_;
  const SampleCoding coding_;
  std::size_t misses_ = 0;
};

template <class Scalar, class Stored, bool tiled>
HWY_NOINLINE std::size_t run_pipeline(const Grid& grid, const BatchJob<Scalar>& job) {
  return Batch<Scalar, Stored, tiled>(grid, job).run();
}

template <class Scalar>
std::size_t run_any(const Grid& grid, const BatchJob<Scalar>& job) {
  // A terrain with no ground has no tiles to look in either.
  if (!grid.is_tiled() || !grid.has_cell(0, 0)) {
    return (grid.coding().is_float() ? run_pipeline<Scalar, float, false>
                                     : run_pipeline<Scalar, std::uint16_t, false>)(grid, job);
  }
  return (grid.coding().is_float() ? run_pipeline<Scalar, float, true>
                                   : run_pipeline<Scalar, std::uint16_t, true>)(grid, job);
}

}  // namespace
}  // namespace batches

std::size_t run_floats(const Grid& grid, const BatchJob<float>& job) {
  return batches::run_any(grid, job);
}
std::size_t run_doubles(const Grid& grid, const BatchJob<double>& job) {
  return batches::run_any(grid, job);
}

}  // namespace terrain::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrain::detail {

TERRAIN_KERNELS(float_batches, run_floats);
TERRAIN_KERNELS(double_batches, run_doubles);

std::size_t run_batch(const Grid& grid, const BatchJob<float>& job) {
  return TERRAIN_DISPATCH(float_batches)(grid, job);
}

std::size_t run_batch(const Grid& grid, const BatchJob<double>& job) {
  return TERRAIN_DISPATCH(double_batches)(grid, job);
}

}  // namespace terrain::detail
#endif
