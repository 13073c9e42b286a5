// Props and environments on their way between C and C++.
#pragma once

#include "c_api/conversions.hpp"
#include "c_api/sized_structs.hpp"
#include "terrain/props.hpp"

struct TerrainProps {
  terrain::Props props;
};

namespace terrain::detail {

inline PropId from_c(TerrainPropId id) { return {id.index, id.generation}; }
inline TerrainPropId to_c(PropId id) { return {id.index, id.generation}; }

inline const Props* props_of(const TerrainProps* given) {
  return given != nullptr ? &given->props : nullptr;
}

inline Environment from_c(const TerrainEnvironment& given) {
  return {props_of(given.props),
          given.has_water != 0 ? std::optional(given.water_level) : std::nullopt};
}

/// Nothing if it was never initialised.
inline std::optional<Environment> read_environment(const TerrainEnvironment* given) {
  TerrainEnvironment environment = {};
  return read_sized(given, environment) ? std::optional(from_c(environment)) : std::nullopt;
}

}  // namespace terrain::detail
