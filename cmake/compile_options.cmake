option(TERRAIN_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

# Gives one of our targets our warnings, and arithmetic that does not depend on the host's flags.
function(terrain_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    INTERPROCEDURAL_OPTIMIZATION OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /fp:precise /EHsc /GL-)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
      -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto -fexceptions -frtti
      $<$<PLATFORM_ID:Linux,Android,FreeBSD>:-fno-semantic-interposition>
      $<$<BOOL:${TERRAIN_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  # On Windows, GCC spills AVX vectors with aligned moves to a stack that it has not aligned.
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
endfunction()
