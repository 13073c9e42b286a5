// The same work through Jolt's own interface, on our shape and on its height field.
#pragma once

#include "peers/jolt_ground.hpp"

namespace terrain::bench {

/// Calls `Shape::CastRay`, as `JoltGround::probe_runner` does for rays.
Runner shape_ray_runner(const Terrain& terrain, const std::vector<Probe<float>>& probes);

/// A simulation in which 1,000 boxes drop onto the ground, tumble and slide for two seconds. Its
/// figure is the mean time of a step. `terrain` has z up, and places the boxes.
Runner falling_boxes_runner(const Terrain& terrain);
Runner falling_boxes_runner(const Terrain& terrain, const JoltGround& height_field);

}  // namespace terrain::bench
