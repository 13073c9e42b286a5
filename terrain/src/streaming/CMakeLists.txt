# Apart from the core, which needs no threads.
add_library(terrain_streaming STATIC streamer.cpp tile_worker.cpp wanted_tiles.cpp)
add_library(terrain::streaming ALIAS terrain_streaming)
terrain_compile_options(terrain_streaming)
target_include_directories(terrain_streaming PRIVATE ..)
target_link_libraries(terrain_streaming PUBLIC terrain::core)

# Emscripten has threads only if the host turns them on for the whole build.
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(terrain_streaming PRIVATE Threads::Threads)
endif()
