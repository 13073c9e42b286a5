# Shortens a sanitized build. Optimising instrumented code is slow, and pays only where the tests
# spend their time.
function(terrain_add_options_if_built target)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE ${ARGN})
  endif()
endfunction()

terrain_add_options_if_built(terrain_c -O0)
terrain_add_options_if_built(terrain_tool -O0)
if(TARGET terrain_io)
  target_compile_options(terrain_io PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Og>)
  # xxHash 0.8.3 does not compile at -Og.
  set_source_files_properties(terrain/src/io/baked/format.cpp TARGET_DIRECTORY terrain_io
    PROPERTIES COMPILE_OPTIONS -O1)
endif()
# The oracle is not what is on trial, and its brute force is most of a test's work.
terrain_add_options_if_built(terrain_test_support -fno-sanitize=all)
terrain_add_options_if_built(terrain_generator -fno-sanitize=all)
