# Each engine that is installed beside the benchmarks' peers checks its own preset.
if(NOT TARGET terrain_bench_peers OR NOT TARGET terrain::io)
  return()
endif()

terrain_add_tests(engines
  SOURCES jolt_test.cpp
  LIBRARIES terrain::io terrain_map_files terrain_bench_peers Jolt::Jolt)

# Jolt forces AVX2 on whatever links it, which the shared precompiled header lacks.
set_target_properties(engines_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

find_package(Bullet QUIET)
if(BULLET_FOUND)
  target_sources(engines_tests PRIVATE bullet_test.cpp)
  target_include_directories(engines_tests SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(engines_tests PRIVATE ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
else()
  message(WARNING "terrain: Bullet is not installed, so its preset is not run against it")
endif()

find_package(mujoco 3.12 QUIET CONFIG HINTS ${TERRAIN_PEERS_DIR}/mujoco)
if(mujoco_FOUND)
  target_sources(engines_tests PRIVATE mujoco_test.cpp)
  target_link_libraries(engines_tests PRIVATE mujoco::mujoco)
else()
  message(WARNING "terrain: MuJoCo is not installed, so its preset is not run against it")
endif()
