# Links the target terrain_replay into a program replay_NAME for each name in `replay_hosts`: alone,
# and inside hosts that could change the library's arithmetic.
set(replay_hosts scenes)
add_executable(replay_scenes)

# WebAssembly has neither fused multiplication nor a mode that flushes denormals.
if(NOT EMSCRIPTEN AND NOT MSVC)
  list(APPEND replay_hosts fast_math flushing)
  add_executable(replay_fast_math ${CMAKE_CURRENT_LIST_DIR}/host_copies.cpp)
  add_executable(replay_flushing ${CMAKE_CURRENT_LIST_DIR}/flush_denormals.cpp)

  # conda-forge's Clang, which makes the sanitized build, has no linker that optimises.
  set(flags -ffast-math $<$<NOT:$<BOOL:${TERRAIN_SANITIZED}>>:-flto>)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND flags -march=native)
  endif()
  target_compile_options(replay_fast_math PRIVATE ${flags})
  # A sanitizer's checks would keep the optimiser from the mischief that this host is for.
  if(TERRAIN_SANITIZED)
    target_compile_options(replay_fast_math PRIVATE -O3 -fno-sanitize=all)
  endif()
  target_link_options(replay_fast_math PRIVATE ${flags})
endif()

foreach(host IN LISTS replay_hosts)
  target_sources(replay_${host} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/host_queries.cpp)
  target_link_libraries(replay_${host} PRIVATE terrain_replay)
endforeach()
