# Built with the tests, which keeps them in step with the library.
add_subdirectory(game_loop)
terrain_compile_options(game_loop)

if(TARGET terrain_c)
  add_subdirectory(c)
  if(NOT MSVC)
    target_compile_options(hike PRIVATE -Wall -Wextra -pedantic-errors)
  endif()
endif()
