terrain_require(eigen highway)

add_library(terrain_core STATIC
  src/base/buffer.cpp
  src/base/dispatch.cpp
  src/base/status.cpp
  src/character/arguments.cpp
  src/character/balls/ball.cpp
  src/character/balls/ball_path.cpp
  src/character/balls/contact_response.cpp
  src/character/character.cpp
  src/character/company.cpp
  src/character/crease.cpp
  src/character/drift.cpp
  src/character/flight.cpp
  src/character/footing.cpp
  src/character/full_step.cpp
  src/character/jumping.cpp
  src/character/landing.cpp
  src/character/lip.cpp
  src/character/obstacles.cpp
  src/character/props/prop_casts.cpp
  src/character/props/prop_sieve.cpp
  src/character/props/prop_store.cpp
  src/character/props/prop_sweep.cpp
  src/character/props/props.cpp
  src/character/props/solid.cpp
  src/character/settling.cpp
  src/character/sliding.cpp
  src/character/state_bytes.cpp
  src/character/steps.cpp
  src/character/stride.cpp
  src/character/surroundings.cpp
  src/character/swimming.cpp
  src/character/walking.cpp
  src/character/walls.cpp
  src/collision/arc/arc.cpp
  src/collision/arc/gaps.cpp
  src/collision/arc/track.cpp
  src/collision/arcs.cpp
  src/collision/casts.cpp
  src/collision/curved_sight.cpp
  src/collision/features/exact_triangle.cpp
  src/collision/nearest/closest_point.cpp
  src/collision/nearest/nearest_blocks.cpp
  src/collision/nearest/rest_height.cpp
  src/collision/proximity.cpp
  src/collision/ray/ray.cpp
  src/collision/ray/ray_bundle.cpp
  src/collision/ray/ray_end.cpp
  src/collision/regions.cpp
  src/collision/search/contact.cpp
  src/collision/search/window.cpp
  src/collision/solid/depenetration.cpp
  src/collision/solid/exact_cast.cpp
  src/collision/solid/overlap.cpp
  src/collision/solid/ray_batches.cpp
  src/collision/solid/ray_casts.cpp
  src/collision/solid/shape_casts.cpp
  src/collision/solid/sight_lines.cpp
  src/collision/solid/sphere_arcs.cpp
  src/collision/sweep/capsule_sweep.cpp
  src/collision/sweep/exact_sweep.cpp
  src/collision/sweep/sphere_blocks.cpp
  src/collision/sweep/sphere_sweep.cpp
  src/collision/sweep/sweep.cpp
  src/collision/sweeps.cpp
  src/geometry/plane.cpp
  src/geometry/triangle.cpp
  src/geometry/trigonometry.cpp
  src/grid/bounds_tree.cpp
  src/grid/edits/attribute_edits.cpp
  src/grid/edits/brushes.cpp
  src/grid/edits/change_bytes.cpp
  src/grid/edits/changes.cpp
  src/grid/edits/height_edits.cpp
  src/grid/edits/ledger.cpp
  src/grid/edits/page.cpp
  src/grid/edits/step_rounding.cpp
  src/grid/edits/tile_parts.cpp
  src/grid/edits/transaction.cpp
  src/grid/grid.cpp
  src/grid/leaf_bounds.cpp
  src/grid/placement.cpp
  src/grid/terrain.cpp
  src/grid/tile.cpp
  src/grid/tiling.cpp
  src/grid/units.cpp
  src/placing/alignment.cpp
  src/placing/grounding.cpp
  src/placing/plane_solver.cpp
  src/placing/posing.cpp
  src/placing/resting_plane.cpp
  src/placing/scans.cpp
  src/surface/batch_kernel.cpp
  src/surface/batches.cpp
  src/surface/cell_locator.cpp
  src/surface/layers.cpp
  src/surface/mesh.cpp
  src/surface/point_query.cpp
  src/surface/resampling.cpp
  src/surface/slope.cpp
  src/surface/smooth_normal.cpp
  src/surface/triangles.cpp
)
add_library(terrain::core ALIAS terrain_core)
terrain_compile_options(terrain_core)
target_include_directories(terrain_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src)
target_link_libraries(terrain_core PUBLIC Eigen3::Eigen PRIVATE hwy::hwy)

# The kernels are long chains of dependent steps, which overlap only if they are interleaved. GCC does
# not do that unasked, packs scalars into vectors at a loss, and keeps structs of vectors in memory.
target_compile_options(terrain_core PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:-fschedule-insns -fsched-pressure -fno-tree-slp-vectorize
    --param=sra-max-scalarization-size-Ospeed=8192>)

# These have plain loops with a cast in each lane. GCC vectorises a choice between two values only
# if it may compute both, which changes no result.
set_source_files_properties(src/collision/ray/ray_bundle.cpp src/collision/solid/ray_batches.cpp
  src/collision/sweep/sphere_blocks.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>)

add_subdirectory(src/navigation)
add_subdirectory(src/streaming)
add_subdirectory(src/visibility)
add_subdirectory(jolt)

add_library(terrain_terrain INTERFACE)
add_library(terrain::terrain ALIAS terrain_terrain)
target_link_libraries(terrain_terrain INTERFACE terrain::core terrain::navigation terrain::streaming
  terrain::visibility)

if(TERRAIN_BUILD_IO)
  add_subdirectory(src/io)
  target_link_libraries(terrain_terrain INTERFACE terrain::io)
endif()
if(TERRAIN_BUILD_IO AND TERRAIN_BUILD_TOOL)
  add_subdirectory(cli)
endif()
if(TERRAIN_BUILD_IO AND TERRAIN_BUILD_C)
  add_subdirectory(src/c_api)
endif()
if(TERRAIN_BUILD_IO AND TERRAIN_BUILD_PYTHON)
  add_subdirectory(python)
endif()
