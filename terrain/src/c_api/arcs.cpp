#include "terrain/arcs.hpp"

#include <cstddef>

#include "c_api/hits.hpp"
#include "terrain/scans.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

constexpr TerrainArcOptions default_arc_options = {0, 0, ArcOptions{}.gravity, ArcOptions{}.radius};

template <class Ask>
auto with_arc_options(const TerrainArcOptions* given, Ask ask) -> decltype(ask(ArcOptions{})) {
  TerrainArcOptions options = default_arc_options;
  if (!read_sized(given, options)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  return ask(
      ArcOptions{options.gravity, static_cast<float>(options.radius), options.underground != 0});
}

TerrainLaunch launch_to_c(const Launch& launch) {
  return {to_c(launch.velocity), launch.duration, to_c(launch.path.status), {}};
}

static_assert(sizeof(Pose) == sizeof(TerrainScanPose) &&
              offsetof(Pose, rotation) == offsetof(TerrainScanPose, rotation));
static_assert(sizeof(ScanRay) == sizeof(TerrainScanRay) &&
              same_number(TERRAIN_SCAN_BODY, ScanFrame::body));

/// A scan's inputs, checked and viewed in place.
template <class Element>
struct Scan {
  Scan(const TerrainMap* map, std::size_t pose_count, const TerrainScanPose* given_poses,
       std::size_t element_count, const void* elements, std::int32_t given_frame)
      : outputs(map, pose_count * element_count, TERRAIN_F32),
        frame(static_cast<ScanFrame>(given_frame)) {
    BatchArrays of_poses(map, pose_count, TERRAIN_F32);
    BatchArrays of_pattern(map, element_count, TERRAIN_F32);
    poses = of_poses.view<const Pose>(given_poses, 0);
    pattern = of_pattern.view<const Element>(elements, 0);
    refusal = std::min(of_poses.status(), of_pattern.status());
    if (!is_up_to(given_frame, ScanFrame::body) ||
        (pose_count != 0 && element_count > SIZE_MAX / pose_count)) {
      refusal = TERRAIN_ERROR_INVALID;
    }
  }

  TerrainStatus status() const { return refusal != TERRAIN_OK ? refusal : outputs.status(); }

  /// Calls `ask(numbers, options)`.
  template <class Ask>
  TerrainMisses into_floats(float* out, const TerrainBatchOptions* given, Ask ask) {
    TerrainBatchOptions options = {0, c_no_value, nullptr};
    if (!read_sized(given, options)) {
      return TERRAIN_ERROR_STRUCT_SIZE;
    }
    const Strided<float> numbers = outputs.view<float>(out, 0);
    const auto statuses =
        options.statuses == nullptr ? Strided<Status>() : outputs.view<Status>(options.statuses, 0);
    if (status() != TERRAIN_OK) {
      return status();
    }
    const BatchResult result = ask(numbers, BatchOptions{options.fallback, statuses});
    for (std::size_t index = 0; result && index < statuses.size(); ++index) {
      options.statuses[index] = to_c(statuses[index]);
    }
    return to_c(result);
  }

  BatchArrays outputs;
  ScanFrame frame;
  Strided<const Pose> poses;
  Strided<const Element> pattern;
  TerrainStatus refusal = TERRAIN_OK;
};

}  // namespace

TerrainStatus terrain_init_arc_options(TerrainArcOptions* options, size_t size) {
  return write_sized(default_arc_options, options, size);
}

TerrainStatus terrain_cast_arc(const TerrainMap* map, TerrainVec3d from, TerrainVec3d velocity,
                               double duration, const TerrainArcOptions* options, TerrainHit* hit) {
  return with_arc_options(options, [&](const ArcOptions& flight) -> TerrainStatus {
    if (any_null(map, hit)) {
      return TERRAIN_ERROR_NULL;
    }
    return deliver(
        cast_arc(map->terrain, position_of(from), displacement_of(velocity), duration, flight),
        *hit);
  });
}

TerrainMisses terrain_cast_arcs(const TerrainMap* map, size_t count, TerrainInput froms,
                                TerrainInput velocities, double duration,
                                const TerrainArcOptions* options, TerrainHit* hits) {
  return with_arc_options(options, [&](const ArcOptions& flight) -> TerrainMisses {
    const auto cast = [&](auto answers, auto starts, auto speeds) {
      return cast_arcs(map->terrain, starts, speeds, duration, answers, flight);
    };
    return cast_batch(map, count, hits, cast, froms, velocities);
  });
}

TerrainStatus terrain_launches_to(const TerrainMap* map, TerrainVec3d from, TerrainVec3d to,
                                  double speed, const TerrainArcOptions* options,
                                  TerrainLaunch* low, TerrainLaunch* high) {
  return with_arc_options(options, [&](const ArcOptions& flight) -> TerrainStatus {
    if (any_null(map, low, high)) {
      return TERRAIN_ERROR_NULL;
    }
    const Answer<Launches> launches =
        launches_to(map->terrain, position_of(from), position_of(to), speed, flight);
    *low = launch_to_c(launches.value_or_nan().low);
    *high = launch_to_c(launches.value_or_nan().high);
    return to_c(launches.status());
  });
}

TerrainMisses terrain_scan_heights(const TerrainMap* map, size_t pose_count,
                                   const TerrainScanPose* poses, size_t point_count,
                                   const TerrainVec3* pattern, int32_t frame,
                                   const TerrainBatchOptions* misses, float* heights) {
  Scan<Vec3> scan(map, pose_count, poses, point_count, pattern, frame);
  return scan.into_floats(heights, misses, [&](Strided<float> out, const BatchOptions& options) {
    return scan_heights(map->terrain, scan.poses, scan.pattern, out, scan.frame, options);
  });
}

TerrainMisses terrain_scan_ranges(const TerrainMap* map, size_t pose_count,
                                  const TerrainScanPose* poses, size_t ray_count,
                                  const TerrainScanRay* fan, int32_t frame,
                                  const TerrainBatchOptions* misses,
                                  const TerrainCastOptions* options, float* ranges) {
  return with_options(options, [&](CastOptions settings) -> TerrainMisses {
    Scan<ScanRay> scan(map, pose_count, poses, ray_count, fan, frame);
    return scan.into_floats(ranges, misses, [&](Strided<float> out, const BatchOptions& batch) {
      return scan_ranges(map->terrain, scan.poses, scan.pattern, out, scan.frame, batch, settings);
    });
  });
}

TerrainMisses terrain_scan_rays(const TerrainMap* map, size_t pose_count,
                                const TerrainScanPose* poses, size_t ray_count,
                                const TerrainScanRay* fan, int32_t frame,
                                const TerrainCastOptions* options, TerrainHit* hits) {
  return with_options(options, [&](CastOptions settings) -> TerrainMisses {
    Scan<ScanRay> scan(map, pose_count, poses, ray_count, fan, frame);
    if (scan.status() != TERRAIN_OK) {
      return scan.status();
    }
    // A chunk is the rest of one pose's fan, some whole fans, and the start of another.
    const auto ask = [&](Chunk chunk, Strided<Answer<Hit<double>>> answers) -> BatchResult {
      BatchResult misses = scan_rays(map->terrain, {}, {}, {}, scan.frame, settings);
      for (std::size_t done = 0; misses && done < chunk.count;) {
        const std::size_t ray = (chunk.first + done) % ray_count;
        const Chunk rays = {ray, std::min(ray_count - ray, chunk.count - done)};
        const Chunk some = {(chunk.first + done) / ray_count,
                            rays.count == ray_count ? (chunk.count - done) / ray_count : 1};
        const Chunk out = {done, some.count * rays.count};
        *misses += *scan_rays(map->terrain, some.of(scan.poses), rays.of(scan.pattern),
                              out.of(answers), scan.frame, settings);
        done += out.count;
      }
      return misses;
    };
    return answer_in_chunks<Answer<Hit<double>>>(
        scan.outputs, hits, ask, [](const auto& answer, TerrainHit& hit) { deliver(answer, hit); });
  });
}
