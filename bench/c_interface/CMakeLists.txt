add_executable(terrain_c_bench c_rows.cpp)
terrain_compile_options(terrain_c_bench)
target_link_libraries(terrain_c_bench PRIVATE terrain_bench_harness terrain_bench_work terrain::c)

# Loaded by python_batch.py, to time C++ in the same process and on the same arrays.
add_library(terrain_cpp_batch MODULE cpp_batch.cpp)
terrain_compile_options(terrain_cpp_batch)
target_link_libraries(terrain_cpp_batch PRIVATE terrain::core terrain_generator)
add_dependencies(terrain_c_bench terrain_cpp_batch)
