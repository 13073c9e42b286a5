// Embree's hierarchy over the ground's triangles.
#pragma once

#include "harness/row.hpp"
#include "peers/square_map.hpp"
#include "work/queries.hpp"

namespace terrain::bench {

enum class EmbreeGeometry : std::uint8_t {
  triangles,
  quads,  ///< For maps without voids.
  grid,   ///< Likewise, and for rays only.
};

class EmbreeGround {
 public:
  EmbreeGround(const SquareMap& map, EmbreeGeometry geometry);

  /// Rays or closest points.
  Runner probe_runner(const Probing& probing, const std::vector<Probe<float>>& probes) const;

  /// Rays in packets, as wide as the processor's vectors.
  Runner packet_runner(const std::vector<Probe<float>>& probes) const;

 private:
  struct Mesh;
  std::shared_ptr<Mesh> mesh_;
};

}  // namespace terrain::bench
