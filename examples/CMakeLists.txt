# Built with the tests, which keeps them in step with the library.
add_subdirectory(game_loop)
terrain_compile_options(game_loop)
