add_library(terrain_navigation STATIC
  building/crossings.cpp
  building/drops.cpp
  building/free_halves.cpp
  building/gates.cpp
  building/linker.cpp
  building/pass_finder.cpp
  building/repair.cpp
  building/roadmap_edges.cpp
  building/stops.cpp
  building/walkable_ground.cpp
  ground/clearance.cpp
  ground/components.cpp
  ground/lattice.cpp
  ground/passes.cpp
  ground/walk_map.cpp
  ground/watchers.cpp
  routes/flow_field.cpp
  routes/funnel.cpp
  routes/itinerary.cpp
  routes/margin.cpp
  routes/nearest_ground.cpp
  routes/pass_flow.cpp
  routes/place.cpp
  routes/queries.cpp
  routes/refraction.cpp
  routes/route_finder.cpp
  routes/route_search.cpp
  routes/route_writer.cpp
  routes/smoother.cpp
  search/anchoring.cpp
  search/corner_search.cpp
  search/gate_search.cpp
  search/node_search.cpp
  search/patch_crossing.cpp
  search/patch_search.cpp
  search/trail_search.cpp
  search/wavefront.cpp
  steering/avoidance.cpp
  steering/crowd_steering.cpp
  steering/foothold.cpp
  steering/neighbours.cpp
  steering/outlook.cpp
  steering/turn.cpp
  steering/wayfinder.cpp
  walking/firm_ground.cpp
  walking/follower.cpp
  walking/outline.cpp
  walking/rehearsal.cpp
  walking/standing.cpp
  walking/straight_way.cpp
)
add_library(terrain::navigation ALIAS terrain_navigation)
terrain_compile_options(terrain_navigation)
# When GCC 12 packs scalars into vectors, it fuses products although contraction is off.
target_compile_options(terrain_navigation PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
target_include_directories(terrain_navigation PRIVATE ..)
target_link_libraries(terrain_navigation PUBLIC terrain::core PRIVATE hwy::hwy)
