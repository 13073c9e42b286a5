// A scan is placed a chunk at a time, on the stack, and each chunk goes to the batch query.
#include "terrain/scans.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/point.hpp"

namespace terrain {
namespace {

using detail::Point;

constexpr std::size_t chunk_size = 256;

Vec3d vector_of(const Point<double>& point) { return {point.x, point.y, point.z}; }

/// A pose, as the world's images of the body's axes.
class Frame {
 public:
  Frame(const Pose& pose, ScanFrame frame, UpAxis up)
      : origin_{pose.position.x(), pose.position.y(), pose.position.z()} {
    const Point<double> axis = {pose.rotation.x, pose.rotation.y, pose.rotation.z};
    const double w = pose.rotation.w;
    const double scale = 2 / (dot(axis, axis) + w * w);
    const auto turned = [&](const Point<double>& vector) {
      return vector + cross(axis, cross(axis, vector) + vector * w) * scale;
    };
    x_ = turned({1, 0, 0});
    y_ = turned({0, 1, 0});
    z_ = turned({0, 0, 1});
    if (frame == ScanFrame::heading) {
      level(up);
    }
  }

  Point<double> direction(const Vec3& own) const {
    return x_ * own.x() + y_ * own.y() + z_ * own.z();
  }
  Point<double> place(const Vec3& own) const { return origin_ + direction(own); }

 private:
  void level(UpAxis up) {
    const Point<double> vertical =
        up == UpAxis::z ? Point<double>{0, 0, 1} : Point<double>{0, 1, 0};
    Point<double> ahead = x_ - vertical * dot(x_, vertical);
    // A body whose x axis is upright to within a float's rounding still has a level side.
    constexpr double upright = 0x1p-20;
    if (length(ahead) < upright) {
      ahead = up == UpAxis::z ? cross(y_, vertical) : cross(vertical, z_);
    }
    x_ = ahead / length(ahead);
    y_ = up == UpAxis::z ? cross(vertical, x_) : vertical;
    z_ = up == UpAxis::z ? vertical : cross(x_, vertical);
  }

  Point<double> origin_;
  Point<double> x_;
  Point<double> y_;
  Point<double> z_;
};

template <class T>
Strided<T> part_of(const Strided<T>& whole, std::size_t first, std::size_t count) {
  return whole.empty() ? whole : Strided<T>(&whole[first], count, whole.stride());
}

/// Calls `place(frame, element, slot)` for each pose and element of the pattern, and
/// `ask(first, count)` for each chunk of them.
template <class Element, class Place, class Ask>
BatchResult scan(const Terrain& terrain, const Strided<const Pose>& poses,
                 const Strided<const Element>& pattern, std::size_t outputs, std::size_t statuses,
                 ScanFrame frame, Place place, Ask ask) {
  const bool fits = pattern.empty()
                        ? outputs == 0
                        : outputs % pattern.size() == 0 && outputs / pattern.size() == poses.size();
  if (!fits || (statuses != 0 && statuses != outputs)) {
    return BatchError{
        "a scan's output needs an element for each pose and each element of the pattern"};
  }
  std::size_t misses = 0;
  // An empty scan is asked too, since it refuses what any other would.
  for (std::size_t first = 0; first == 0 || first < outputs; first += chunk_size) {
    const std::size_t count = std::min(chunk_size, outputs - first);
    std::size_t pose = count == 0 ? 0 : first / pattern.size();
    for (std::size_t slot = 0, element = first - pose * pattern.size(); slot < count; element = 0) {
      const Frame placed(poses[pose++], frame, terrain.layout().up);
      const std::size_t run = std::min(count - slot, pattern.size() - element);
      for (std::size_t step = 0; step < run; ++step) {
        place(placed, pattern[element + step], slot + step);
      }
      slot += run;
    }
    const BatchResult missed = ask(first, count);
    if (!missed) {
      return missed;
    }
    misses += *missed;
  }
  return misses;
}

/// `ask(first, origins, deltas)` casts a chunk.
template <class Ask>
BatchResult scan_fan(const Terrain& terrain, const Strided<const Pose>& poses,
                     const Strided<const ScanRay>& fan, std::size_t outputs, std::size_t statuses,
                     ScanFrame frame, Ask ask) {
  std::array<Vec3d, chunk_size> origins;
  std::array<Vec3d, chunk_size> deltas;
  return scan(
      terrain, poses, fan, outputs, statuses, frame,
      [&](const Frame& placed, const ScanRay& ray, std::size_t slot) {
        origins[slot] = vector_of(placed.place(ray.origin));
        deltas[slot] = vector_of(placed.direction(ray.delta));
      },
      [&](std::size_t first, std::size_t count) {
        return ask(first, std::span(origins).first(count), std::span(deltas).first(count));
      });
}

}  // namespace

BatchResult scan_heights(const Terrain& terrain, Strided<const Pose> poses,
                         Strided<const Vec3> pattern, Strided<float> heights, ScanFrame frame,
                         const BatchOptions& options) noexcept {
  std::array<double, chunk_size> xs;
  std::array<double, chunk_size> ys;
  const bool is_z_up = terrain.layout().up == UpAxis::z;
  if (terrain.layout().units != Units::uniform) {
    return BatchError{"a scan needs one unit on every axis, which this map has not"};
  }
  return scan(
      terrain, poses, pattern, heights.size(), options.statuses.size(), frame,
      [&](const Frame& placed, const Vec3& offset, std::size_t slot) {
        const Point<double> point = placed.place(offset);
        xs[slot] = point.x;
        ys[slot] = is_z_up ? point.y : point.z;
      },
      [&](std::size_t first, std::size_t count) {
        return heights_at(terrain, std::span(xs).first(count), std::span(ys).first(count),
                          part_of(heights, first, count),
                          {options.fallback, part_of(options.statuses, first, count)});
      });
}

BatchResult scan_rays(const Terrain& terrain, Strided<const Pose> poses, Strided<const ScanRay> fan,
                      Strided<Answer<Hit<double>>> hits, ScanFrame frame,
                      CastOptions options) noexcept {
  return scan_fan(
      terrain, poses, fan, hits.size(), 0, frame,
      [&](std::size_t first, std::span<const Vec3d> origins, std::span<const Vec3d> deltas) {
        return raycasts(terrain, origins, deltas, part_of(hits, first, origins.size()), options);
      });
}

BatchResult scan_ranges(const Terrain& terrain, Strided<const Pose> poses,
                        Strided<const ScanRay> fan, Strided<float> ranges, ScanFrame frame,
                        const BatchOptions& misses, CastOptions options) noexcept {
  std::array<Answer<Hit<double>>, chunk_size> hits;
  return scan_fan(
      terrain, poses, fan, ranges.size(), misses.statuses.size(), frame,
      [&](std::size_t first, std::span<const Vec3d> origins, std::span<const Vec3d> deltas) {
        const BatchResult missed =
            raycasts(terrain, origins, deltas, std::span(hits).first(origins.size()), options);
        for (std::size_t slot = 0; missed && slot < origins.size(); ++slot) {
          const double range =
              length(Point<double>{deltas[slot].x(), deltas[slot].y(), deltas[slot].z()});
          ranges[first + slot] =
              hits[slot] ? static_cast<float>(hits[slot]->fraction * range) : misses.fallback;
          if (!misses.statuses.empty()) {
            misses.statuses[first + slot] = hits[slot].status();
          }
        }
        return missed;
      });
}

}  // namespace terrain
