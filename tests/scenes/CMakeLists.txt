# No Google Test here, so that the scenes can be replayed wherever the library builds.
add_library(terrain_scenes STATIC
  edit_scene.cpp
  query_scenes.cpp
  scenes.cpp
  walk_scene.cpp
)
terrain_test_options(terrain_scenes)
target_link_libraries(terrain_scenes PUBLIC terrain_test_support)

add_executable(replay_scenes replay_scenes.cpp)
terrain_test_options(replay_scenes)
target_link_libraries(replay_scenes PRIVATE terrain_scenes)
add_test(NAME scenes COMMAND replay_scenes)
