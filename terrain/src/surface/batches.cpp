// Fits callers' views to the batch kernel: in place where they are plain arrays, and through small
// buffers where they are strided. The points that do not fill a vector are answered singly.
#include <algorithm>
#include <array>
#include <cstring>

#include "surface/batch_kernel.hpp"
#include "terrain/surface.hpp"

namespace terrain::detail {
namespace {

/// Long enough for the kernel's bursts, and short enough for a small stack.
constexpr std::size_t staged_points = 512;

/// A run of a view's elements as a plain array of `Element`.
template <class T, class Element = std::remove_const_t<T>>
class Staged {
  using Pointer = std::conditional_t<std::is_const_v<T>, const Element*, Element*>;

 public:
  explicit Staged(const Strided<T>& view) : view_(view) {}

  bool is_plain() const { return view_.empty() || view_.stride() == sizeof(T); }

  /// Null for an empty view. An input's elements are copied in if they have to be.
  Pointer open(std::size_t first, std::size_t count) {
    if (view_.empty()) {
      return nullptr;
    }
    if (is_plain()) {
      return reinterpret_cast<Pointer>(&view_[first]);
    }
    if constexpr (std::is_const_v<T>) {
      for (std::size_t index = 0; index < count; ++index) {
        std::memcpy(&buffer_[index], &view_[first + index], sizeof(T));
      }
    }
    return buffer_.data();
  }

  /// Copies an output's elements out, if they have to be.
  void close(std::size_t first, std::size_t count) const {
    for (std::size_t index = 0; !is_plain() && index < count; ++index) {
      std::memcpy(static_cast<void*>(&view_[first + index]), &buffer_[index * width], sizeof(T));
    }
  }

 private:
  static constexpr std::size_t width = std::is_same_v<T, Vec3> ? 3 : 1;

  const Strided<T>& view_;
  std::array<Element, staged_points * width> buffer_;
};

/// Runs the kernel on the first `total` points.
template <class Scalar>
std::size_t run_staged(const Grid& grid, const PointBatch<Scalar>& batch, std::size_t total) {
  Staged<const Scalar> x_run(batch.xs);
  Staged<const Scalar> y_run(batch.ys);
  Staged<float> height_run(batch.heights);
  Staged<Vec3, float> normal_run(batch.normals);
  Staged<Status> status_run(batch.statuses);
  const bool all_plain = x_run.is_plain() && y_run.is_plain() && height_run.is_plain() &&
                         normal_run.is_plain() && status_run.is_plain();
  std::size_t misses = 0;
  for (std::size_t first = 0, count = 0; first < total; first += count) {
    const std::size_t left = total - first;
    count = all_plain ? left : std::min(left, staged_points);
    misses += run_batch(grid, {x_run.open(first, count), y_run.open(first, count), count,
                               height_run.open(first, count), normal_run.open(first, count),
                               status_run.open(first, count), batch.fallback});
    height_run.close(first, count);
    normal_run.close(first, count);
    status_run.close(first, count);
  }
  return misses;
}

}  // namespace

template <bool with_normals, class Scalar>
BatchResult batch_by_call(const Terrain& terrain, const PointBatch<Scalar>& batch) noexcept {
  const Grid& grid = terrain.grid();
  const std::size_t total = batch.xs.size();
  if (with_normals && batch.normals.size() != total) {
    return BatchError{"normals and the coordinates have unequal lengths"};
  }
  if (with_normals && !has_true_slopes(grid.layout)) {
    return BatchError{"the map may be in degrees, so its normals are not known; load it with crs"};
  }
  if (batch.ys.size() != total) {
    return BatchError{"xs and ys have unequal lengths"};
  }
  if (batch.heights.size() != total) {
    return BatchError{"heights and the coordinates have unequal lengths"};
  }
  if (!batch.statuses.empty() && batch.statuses.size() != total) {
    return BatchError{"statuses and the coordinates have unequal lengths"};
  }
  const bool kernel_lacks_slopes = with_normals && grid.stretch_varies();
  const std::size_t in_kernel = kernel_lacks_slopes ? 0 : total - total % batch_granule;
  return run_staged(grid, batch, in_kernel) +
         answer_singly<with_normals>(terrain, batch, in_kernel);
}

template BatchResult batch_by_call<false>(const Terrain&, const PointBatch<float>&) noexcept;
template BatchResult batch_by_call<false>(const Terrain&, const PointBatch<double>&) noexcept;
template BatchResult batch_by_call<true>(const Terrain&, const PointBatch<float>&) noexcept;
template BatchResult batch_by_call<true>(const Terrain&, const PointBatch<double>&) noexcept;

}  // namespace terrain::detail
