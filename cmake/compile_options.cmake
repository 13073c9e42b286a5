option(TERRAIN_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

# Gives one of our targets our warnings, and arithmetic that does not depend on the host's flags.
function(terrain_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    INTERPROCEDURAL_OPTIMIZATION OFF)
  if(MSVC)
    # Not /EHsc: our callbacks throw through C libraries. clang-cl fuses products even when precise.
    target_compile_options(${target} PRIVATE /W4 /utf-8 /permissive- /bigobj /fp:precise /EHs /EHc-
      $<IF:$<CXX_COMPILER_ID:Clang>,/clang:-ffp-contract=off,/GL->)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
      -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto -fexceptions -frtti
      $<$<PLATFORM_ID:Linux,Android,FreeBSD>:-fno-semantic-interposition>
      $<$<BOOL:${TERRAIN_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  # On Windows, GCC spills AVX vectors with aligned moves to a stack that it has not aligned. And
  # unless it optimises, it calls MinGW's `sqrt`, which rounds twice and so gives other bits.
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move
      $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-O1>)
  endif()
endfunction()
