// DetourCrowd, on the mesh that Recast builds.
#pragma once

#include <memory>

#include "peers/recast_ground.hpp"

class dtCrowd;

namespace terrain::bench {

/// It is spared all that it can do without: paths are given to it, it neither shortens them nor
/// adds separation, and it looks no farther for neighbours than we do.
class DetourCrowd {
 public:
  /// With `avoids`, it uses the lowest quality of its sample program. Without, agents walk into
  /// each other and are pushed apart afterwards.
  DetourCrowd(const RecastGround& ground, const CharacterSettings& settings, int capacity,
              bool avoids);

  void add(const Vec3d& start, const Vec3d& goal, float speed);
  void step(float dt);

 private:
  CharacterSettings settings_;
  bool avoids_;
  std::shared_ptr<dtCrowd> crowd_;
};

}  // namespace terrain::bench
