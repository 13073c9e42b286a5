// Jolt Physics' height field with its default storage, queried directly: no body and no broad
// phase stand in its way. Jolt has y up, so y and z are swapped on the way in and out.
#pragma once

#include "harness/row.hpp"
#include "peers/square_map.hpp"
#include "work/queries.hpp"

namespace JPH {
class HeightFieldShape;
}

namespace terrain::bench {

/// New heights for a rectangle of samples. Jolt needs it to start and end on its blocks.
struct Patch {
  GridRect samples;
  std::vector<float> heights;
};

class JoltGround {
 public:
  /// Also starts Jolt up, the first time.
  explicit JoltGround(const SquareMap& map);

  Runner surface_runner(const Points<float>& points) const;
  Runner probe_runner(const Probing& probing, const std::vector<Probe<float>>& probes) const;

  /// Applies each patch in turn. It changes this ground.
  Runner edit_runner(const std::vector<Patch>& patches) const;

  std::size_t memory_bytes() const;
  /// The ground after Jolt's lossy compression.
  SquareMap stored_map() const;
  /// For files of this directory, which alone can include Jolt's headers.
  JPH::HeightFieldShape& shape() const { return *shape_; }

 private:
  std::int32_t size_;
  std::shared_ptr<JPH::HeightFieldShape> shape_;
};

}  // namespace terrain::bench
