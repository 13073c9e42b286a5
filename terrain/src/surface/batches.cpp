// Fits callers' views to the batch kernel: in place where they are plain arrays, and through small
// buffers where they are strided or do not fill a vector.
#include <algorithm>
#include <array>
#include <cstring>

#include "base/up_axis.hpp"
#include "surface/batch_kernel.hpp"
#include "terrain/surface.hpp"

namespace terrain {
namespace {

using detail::batch_granule;

/// Long enough for the kernel's bursts, and short enough for a small stack.
constexpr std::size_t staged_points = 512;

/// A run of a view's elements as a plain array of `Element`.
template <class T, class Element = std::remove_const_t<T>>
class Staged {
  using Pointer = std::conditional_t<std::is_const_v<T>, const Element*, Element*>;

 public:
  explicit Staged(Strided<T> view) : view_(view) {}

  bool is_plain() const { return view_.empty() || view_.stride() == sizeof(T); }

  /// Null for an empty view. An input's elements are copied in if they have to be.
  Pointer open(std::size_t first, std::size_t count) {
    if (view_.empty()) {
      return nullptr;
    }
    in_place_ = is_plain() && count % batch_granule == 0;
    if (in_place_) {
      return reinterpret_cast<Pointer>(&view_[first]);
    }
    if constexpr (std::is_const_v<T>) {
      for (std::size_t index = 0; index < count; ++index) {
        std::memcpy(&buffer_[index], &view_[first + index], sizeof(T));
      }
      // The spare lanes repeat a real point, which is as cheap as any.
      std::fill_n(&buffer_[count], batch_granule, buffer_[0]);
    }
    return buffer_.data();
  }

  /// Copies an output's elements out, if they have to be.
  void close(std::size_t first, std::size_t count) const {
    for (std::size_t index = 0; !in_place_ && index < count; ++index) {
      std::memcpy(static_cast<void*>(&view_[first + index]), &buffer_[index * width], sizeof(T));
    }
  }

 private:
  static constexpr std::size_t width = std::is_same_v<T, Vec3> ? 3 : 1;

  Strided<T> view_;
  bool in_place_ = true;
  std::array<Element, (staged_points + batch_granule) * width> buffer_;
};

/// Below this, filling the kernel's pipeline takes longer than single calls do.
constexpr std::size_t fewest_for_kernel = 6;

template <class Scalar>
std::size_t sample_singly(const Terrain& terrain, const Strided<const Scalar>& xs,
                          const Strided<const Scalar>& ys, const Strided<float>& heights,
                          const Strided<Vec3>& normals, const BatchOptions& options) {
  std::size_t misses = 0;
  for (std::size_t index = 0; index < xs.size(); ++index) {
    const Answer<Surface> surface = surface_at(terrain, xs[index], ys[index]);
    heights[index] = surface ? surface->height : options.fallback;
    if (!normals.empty()) {
      normals[index] = surface ? surface->normal
                               : detail::to_world<float>(detail::normal_of_miss(options.fallback),
                                                         terrain.grid().layout.up);
    }
    if (!options.statuses.empty()) {
      options.statuses[index] = surface.status();
    }
    misses += surface ? 0 : 1;
  }
  return misses;
}

template <class Scalar>
BatchResult sample_points(const Terrain& terrain, const Strided<const Scalar>& xs,
                          const Strided<const Scalar>& ys, const Strided<float>& heights,
                          const Strided<Vec3>& normals, const BatchOptions& options) {
  const std::size_t total = xs.size();
  if (ys.size() != total) {
    return BatchError{"xs and ys have unequal lengths"};
  }
  if (heights.size() != total) {
    return BatchError{"heights and the coordinates have unequal lengths"};
  }
  if (!options.statuses.empty() && options.statuses.size() != total) {
    return BatchError{"statuses and the coordinates have unequal lengths"};
  }
  const bool kernel_lacks_slopes = terrain.grid().stretch_varies() && !normals.empty();
  if (kernel_lacks_slopes ||
      (total < fewest_for_kernel && detail::has_true_slopes(terrain.grid().layout))) {
    return sample_singly(terrain, xs, ys, heights, normals, options);
  }

  Staged<const Scalar> x_run(xs);
  Staged<const Scalar> y_run(ys);
  Staged<float> height_run(heights);
  Staged<Vec3, float> normal_run(normals);
  Staged<Status> status_run(options.statuses);
  const bool all_plain = x_run.is_plain() && y_run.is_plain() && height_run.is_plain() &&
                         normal_run.is_plain() && status_run.is_plain();
  std::size_t misses = 0;
  for (std::size_t first = 0, count = 0; first < total; first += count) {
    const std::size_t left = total - first;
    count = all_plain && left >= batch_granule ? left - left % batch_granule
                                               : std::min(left, staged_points);
    misses += detail::run_batch(
        terrain.grid(),
        {x_run.open(first, count), y_run.open(first, count), count, height_run.open(first, count),
         normal_run.open(first, count), status_run.open(first, count), options.fallback});
    height_run.close(first, count);
    normal_run.close(first, count);
    status_run.close(first, count);
  }
  return misses;
}

template <class Scalar>
BatchResult sample_surfaces(const Terrain& terrain, const Strided<const Scalar>& xs,
                            const Strided<const Scalar>& ys, const Strided<float>& heights,
                            const Strided<Vec3>& normals, const BatchOptions& options) {
  if (normals.size() != xs.size()) {
    return BatchError{"normals and the coordinates have unequal lengths"};
  }
  if (!detail::has_true_slopes(terrain.grid().layout)) {
    return BatchError{"the map may be in degrees, so its normals are not known; load it with crs"};
  }
  return sample_points(terrain, xs, ys, heights, normals, options);
}

}  // namespace

BatchResult heights_at(const Terrain& terrain, Strided<const float> xs, Strided<const float> ys,
                       Strided<float> heights, const BatchOptions& options) noexcept {
  return sample_points(terrain, xs, ys, heights, {}, options);
}

BatchResult heights_at(const Terrain& terrain, Strided<const double> xs, Strided<const double> ys,
                       Strided<float> heights, const BatchOptions& options) noexcept {
  return sample_points(terrain, xs, ys, heights, {}, options);
}

BatchResult surfaces_at(const Terrain& terrain, Strided<const float> xs, Strided<const float> ys,
                        Strided<float> heights, Strided<Vec3> normals,
                        const BatchOptions& options) noexcept {
  return sample_surfaces(terrain, xs, ys, heights, normals, options);
}

BatchResult surfaces_at(const Terrain& terrain, Strided<const double> xs, Strided<const double> ys,
                        Strided<float> heights, Strided<Vec3> normals,
                        const BatchOptions& options) noexcept {
  return sample_surfaces(terrain, xs, ys, heights, normals, options);
}

}  // namespace terrain
