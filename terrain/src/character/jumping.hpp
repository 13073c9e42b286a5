// Taking off. A jump keeps the climb of a run up a hill, or the hill would swallow it, but a lip
// or a bump underfoot is no hill.
#pragma once

#include "character/motion.hpp"

namespace terrain::detail {

/// The rise over the run of the terrain around a point, for a character that passes with a
/// horizontal velocity. It is judged by stretches that are each a quarter of a jump long.
double hill_slope(const Surroundings& world, const Barrier& underfoot, const Vector& velocity);

/// Lifts a grounded character off at `speed` upwards, plus the climb that it keeps.
void jump(Surroundings& world, Motion& motion, double speed);

}  // namespace terrain::detail
