# Loaded by time_python.py, to time C++ in the same process and on the same arrays.
add_library(terrain_cpp_batches MODULE cpp_batches.cpp)
terrain_compile_options(terrain_cpp_batches)
target_link_libraries(terrain_cpp_batches PRIVATE terrain::core terrain_generator)
