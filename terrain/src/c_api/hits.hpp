// What the C forms of casts, arcs and scans share.
#pragma once

#include "c_api/arrays.hpp"
#include "c_api/props.hpp"
#include "terrain/prop_casts.hpp"

namespace terrain::detail {

template <class Scalar>
TerrainStatus deliver(const Answer<Hit<Scalar>>& answer, TerrainHit& hit) {
  const Hit<Scalar>& found = answer.value_or_nan();
  hit = {widened(found.point),
         found.fraction,
         found.triangle,
         to_c(found.normal),
         found.material,
         to_c(answer.status()),
         found.started_inside,
         {},
         {}};
  return hit.status;
}

inline TerrainStatus deliver(const Answer<WorldHit>& answer, TerrainHit& hit) {
  deliver(answer ? Answer<Hit<double>>(*answer) : answer.status(), hit);
  hit.prop = to_c(answer.value_or_nan().prop);
  return hit.status;
}

/// Calls `ask` with the caller's options, unless those are not initialised. Props in them are a
/// second argument, and are refused if `ask` takes none.
template <class Ask>
auto with_options(const TerrainCastOptions* given, Ask ask) -> decltype(ask(CastOptions{})) {
  TerrainCastOptions options = {};
  if (!read_sized(given, options)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  const CastOptions settings = {.underground = options.underground != 0};
  if (options.props == nullptr) {
    return ask(settings);
  }
  if constexpr (std::is_invocable_v<Ask, CastOptions, const Props&>) {
    return ask(settings, options.props->props);
  } else {
    return TERRAIN_ERROR_INVALID;
  }
}

/// Runs `cast(hits, vectors...)` on each chunk of the inputs.
template <bool HasProps = false, class Cast, class... Inputs>
TerrainMisses cast_batch(const TerrainMap* map, std::size_t count, TerrainHit* hits, Cast cast,
                         const Inputs&... inputs) {
  const TerrainType type = std::array{inputs.type...}.front();
  BatchArrays arrays(map, count, type);
  return with_scalar(type, [&](auto scalar) {
    using Scalar = decltype(scalar);
    const auto run = [&](auto... vectors) {
      return answer_in_chunks<Answer<std::conditional_t<HasProps, WorldHit, Hit<Scalar>>>>(
          arrays, hits,
          [&](Chunk chunk, auto answers) { return cast(answers, chunk.of(vectors)...); },
          [](const auto& answer, TerrainHit& hit) { deliver(answer, hit); });
    };
    return run(arrays.input<Vector3<Scalar>>(inputs)...);
  });
}

}  // namespace terrain::detail
