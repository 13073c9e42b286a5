// What the C forms of casts, arcs and scans share.
#pragma once

#include "c_api/arrays.hpp"
#include "c_api/sized_structs.hpp"
#include "terrain/casts.hpp"

namespace terrain::detail {

template <class Scalar>
TerrainStatus deliver(const Answer<Hit<Scalar>>& answer, TerrainHit& hit) {
  const Hit<Scalar>& found = answer.value_or_nan();
  hit = {widened(found.point), found.fraction,        found.triangle,       to_c(found.normal),
         found.material,       to_c(answer.status()), found.started_inside, {}};
  return hit.status;
}

/// Calls `ask` with the caller's options, unless those are not initialised.
template <class Ask>
auto with_options(const TerrainCastOptions* given, Ask ask) -> decltype(ask(CastOptions{})) {
  TerrainCastOptions options = {};
  if (!read_sized(given, options)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  return ask(CastOptions{.underground = options.underground != 0});
}

/// Runs `cast(hits, vectors...)` on each chunk of the inputs.
template <class Cast, class... Inputs>
TerrainMisses cast_batch(const TerrainMap* map, std::size_t count, TerrainHit* hits, Cast cast,
                         const Inputs&... inputs) {
  const TerrainType type = std::array{inputs.type...}.front();
  BatchArrays arrays(map, count, type);
  return with_scalar(type, [&](auto scalar) {
    using Scalar = decltype(scalar);
    const auto run = [&](auto... vectors) {
      return answer_in_chunks<Answer<Hit<Scalar>>>(
          arrays, hits,
          [&](Chunk chunk, auto answers) { return cast(answers, chunk.of(vectors)...); },
          [](const auto& answer, TerrainHit& hit) { deliver(answer, hit); });
    };
    return run(arrays.input<Vector3<Scalar>>(inputs)...);
  });
}

}  // namespace terrain::detail
