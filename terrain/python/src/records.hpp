// The records that only Python has. records.cpp describes them to NumPy, with the library's own.
#pragma once

#include "terrain/crowd.hpp"

namespace terrain::python {

/// A `CrowdMember` whose goal and field NumPy can set. Each step copies them into `member`.
struct MemberRecord {
  Vec3d goal = detail::missing<Vec3d>();  ///< All NaN for none.
  std::int32_t field = -1;                ///< An index into the crowd's fields, or −1.
  CrowdMember member;
};

/// A `Route` whose waypoints are a part of one array for the whole batch.
struct RouteRecord {
  double length = 0;
  double cost = 0;
  std::uint64_t first_waypoint = 0;
  std::uint64_t waypoint_count = 0;
  Status status = Status::ok;
  RouteEnd at_fault = RouteEnd::neither;
};

}  // namespace terrain::python
