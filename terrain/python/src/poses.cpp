// Queries for a posed body: scans, tilts, feet and wheels.
#include "batch.hpp"
#include "terrain/terrain.hpp"

namespace terrain::python {
namespace {

/// Runs `scan(poses, values, statuses)` with a whole pattern of values for each pose.
template <class T, class Scan>
void scan_rows(In<Vec3d> positions, In<Rotation> rotations, Rows<T> rows, Statuses statuses,
               std::size_t width, const Scan& scan) {
  std::array<Pose, 64> poses;
  const bool adjoin =
      rows.stride() == width * sizeof(T) && (statuses.empty() || statuses.stride() == width);
  for_each_block(rows.size(), adjoin ? poses.size() : 1, [&](std::size_t first, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
      poses[index] = {positions[first + index], rotations[first + index]};
    }
    value_of(scan(
        In<Pose>(poses.data(), count, sizeof(Pose)),
        rows.empty() ? Out<T>() : rows.row(first, count * width),
        statuses.empty() ? Statuses() : Statuses(&statuses[first], count * width, sizeof(Status))));
  });
}

Batch scan_batch(const World& world, const nb::dict& options, std::size_t width) {
  return {&world, Needs::shapes, options, 512 / (width + 1) + 1, width};
}

ScanFrame frame_of(bool tilts) { return tilts ? ScanFrame::body : ScanFrame::heading; }

void bind_scans(nb::class_<World>& world) {
  world.def("scan_heights", [](const World& self, Value positions, Value rotations, Value points,
                               bool tilts, float fallback, const nb::dict& options) {
    const auto pattern = Array<Vec3>::from_list(points);
    const Batch batch = scan_batch(self, options, pattern.elements.size());
    return batch.run({positions, rotations}, [&](In<Vec3d> at, In<Rotation> turn, Rows<float> rows,
                                                 Statuses statuses) {
      scan_rows(at, turn, rows, statuses, batch.width, [&](auto poses, auto heights, auto why) {
        return scan_heights(self.terrain, poses, pattern.elements, heights, frame_of(tilts),
                            {fallback, why});
      });
    });
  });
  world.def(
      "scan_ranges", [](const World& self, Value positions, Value rotations, Value rays, bool tilts,
                        float fallback, Flag underground, const nb::dict& options) {
        const auto fan = Array<ScanRay>::from_list(rays);
        const Batch batch = scan_batch(self, options, fan.elements.size());
        return batch.run({positions, rotations}, [&](In<Vec3d> at, In<Rotation> turn,
                                                     Rows<float> rows, Statuses statuses) {
          std::vector<Status> unasked;
          scan_rows(at, turn, rows, statuses, batch.width,
                    [&](auto poses, auto ranges, Out<Status> why) {
                      if (why.empty()) {
                        unasked.resize(ranges.size());
                        why = Out<Status>(unasked.data(), unasked.size(), sizeof(Status));
                      }
                      const BatchResult result =
                          scan_ranges(self.terrain, poses, fan.elements, ranges, frame_of(tilts),
                                      {no_number, why}, {underground});
                      // A ray that could not be cast must not read as one that met nothing.
                      for (std::size_t index = 0; result && index < ranges.size(); ++index) {
                        ranges[index] = why[index] == Status::clear ? fallback : ranges[index];
                      }
                      return result;
                    });
        });
      });
  world.def("scan_rays", [](const World& self, Value positions, Value rotations, Value rays,
                            bool tilts, Flag underground, const nb::dict& options) {
    const auto fan = Array<ScanRay>::from_list(rays);
    const Batch batch = scan_batch(self, options, fan.elements.size());
    return batch.run({positions, rotations}, [&](In<Vec3d> at, In<Rotation> turn,
                                                 Rows<Answer<Hit<double>>> rows) {
      scan_rows(at, turn, rows, {}, batch.width, [&](auto poses, auto hits, auto /*why*/) {
        return scan_rays(self.terrain, poses, fan.elements, hits, frame_of(tilts), {underground});
      });
    });
  });
}

void bind_posing(nb::class_<World>& world) {
  world.def("smallest_tilts", [](const World& self, Value normals, const nb::dict& options) {
    return Batch{&self, Needs::heights, options}.each_value(
        {normals}, [&](const Vec3d& normal) { return align_to_ground(self.terrain, normal); });
  });
  world.def("tilts", [](const World& self, Value normals, Value headings, const nb::dict& options) {
    return Batch{&self, Needs::heights, options}.each_value(
        {normals, headings}, [&](const Vec3d& normal, const Vec3d& heading) {
          return align_to_ground(self.terrain, normal, heading);
        });
  });
  world.def(
      "place_feet", [](const World& self, Value positions, Value soles, std::size_t feet,
                       float max_rise, float max_drop, float max_tilt, const nb::dict& options) {
        return scan_batch(self, options, feet)
            .run({positions, soles}, [&](In<Vec3d> at, Rows<const Vec3d> sole_rows,
                                         Out<float> drops, Rows<Foothold> holds) {
              const Foothold none = {detail::missing<Vec3d>(), detail::missing<Vec3>(), 0, 0,
                                     Status::invalid};
              for (std::size_t index = 0; index < drops.size(); ++index) {
                std::fill_n(&holds[index], feet, none);
                drops[index] = place_feet(self.terrain, at[index], sole_rows.row(index, feet),
                                          holds.row(index, feet), {max_rise, max_drop, max_tilt})
                                   .value_or_nan();
              }
            });
      });
  world.def("resting_poses", [](const World& self, Value x, Value y, Value facing, Value offsets,
                                float wheel_radius, float suspension, const nb::dict& options) {
    const auto contacts = Array<Vec3>::from_list(offsets);
    const std::size_t width = contacts.elements.size();
    if (width > max_pose_contacts) {
      refuse("a body has at most " + std::to_string(max_pose_contacts) + " contacts");
    }
    return scan_batch(self, options, width)
        .run({x, y, facing}, [&](In<double> xs, In<double> ys, In<Vec3d> headings,
                                 Out<Answer<RestingPose>> poses, Rows<float> gaps) {
          for (std::size_t index = 0; index < poses.size(); ++index) {
            std::fill_n(&gaps[index], width, no_number);
            poses[index] =
                resting_pose(self.terrain, xs[index], ys[index], headings[index], contacts.elements,
                             {wheel_radius, suspension, gaps.row(index, width)});
          }
        });
  });
}

}  // namespace

void bind_poses(nb::class_<World>& world) {
  bind_scans(world);
  bind_posing(world);
}

}  // namespace terrain::python
