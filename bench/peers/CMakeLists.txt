find_package(Jolt REQUIRED CONFIG HINTS ${TERRAIN_PEERS_DIR})
find_package(embree 4 REQUIRED CONFIG HINTS ${TERRAIN_PEERS_DIR})
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
find_library(DETOUR_CROWD_LIBRARY DetourCrowd REQUIRED)

# The packaged Jolt is built without its renderer, profiler and assertions, whatever its target says.
get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED")
list(APPEND definitions JPH_NO_DEBUG)
set_property(TARGET Jolt::Jolt PROPERTY INTERFACE_COMPILE_DEFINITIONS ${definitions})
set_property(TARGET Jolt::Jolt PROPERTY IMPORTED_GLOBAL TRUE) # For the tests and the example.

terrain_use_jolt(Jolt::Jolt)
terrain_compile_options(terrain_jolt)

# Jolt is private, so that its -mavx2 reaches the peers' code and not ours.
add_library(terrain_bench_peers STATIC
  detour_crowd.cpp
  embree_ground.cpp
  jolt_characters.cpp
  jolt_ground.cpp
  jolt_shapes.cpp
  plain_code.cpp
  recast_ground.cpp
)
terrain_compile_options(terrain_bench_peers)
target_link_libraries(terrain_bench_peers PUBLIC terrain_bench_work PRIVATE terrain::jolt Jolt::Jolt embree
  ${RECAST_LIBRARY} ${DETOUR_LIBRARY} ${DETOUR_CROWD_LIBRARY})

# The peers may be built against a newer C++ runtime than the system's, which comes with them.
if(EXISTS ${TERRAIN_PEERS_DIR}/lib/libstdc++.so)
  target_link_libraries(Jolt::Jolt INTERFACE ${TERRAIN_PEERS_DIR}/lib/libstdc++.so)
endif()
