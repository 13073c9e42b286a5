# No Google Test here, so that the scenes can be replayed wherever the library builds.
add_library(terrain_scenes STATIC
  crowd_scene.cpp
  edit_scene.cpp
  inlined_scene.cpp
  prop_scenes.cpp
  query_scenes.cpp
  route_scene.cpp
  scenes.cpp
  sight_scenes.cpp
  walk_scene.cpp
)
terrain_test_options(terrain_scenes)
target_link_libraries(terrain_scenes PUBLIC terrain_test_support terrain::navigation terrain::visibility)

add_library(terrain_replay OBJECT replay_scenes.cpp)
terrain_test_options(terrain_replay)
target_link_libraries(terrain_replay PUBLIC terrain_scenes)

include(platforms/hosts.cmake)
if(TERRAIN_SANITIZED)
  set(replay_hosts fast_math)  # They would all lead a sanitizer through the same code.
endif()
foreach(host IN LISTS replay_hosts)
  add_test(NAME replay_${host} COMMAND replay_${host})
endforeach()
